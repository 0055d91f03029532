"""Finds where a value of the debugged program keeps its elements, from debug information alone."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import gdb


class ShowError(Exception):
    """A value cannot be shown, for a reason that the user is told."""


@dataclass
class Buffer:
    """Elements in the debugged program's memory, on the host or on a GPU."""

    #: A gdb.Value that points to the first element. With `type`, it may be any address.
    pointer: Any
    #: The lengths along x, y and z, as far as they are known.
    size: tuple[int, ...] = ()
    #: NumPy's name for the scalars, and their number in a texel. By default both come from the pointer's type.
    type: str | None = None
    channels: int | None = None
    #: The bytes from one row to the next, and from one plane to the next. By default there are no gaps.
    pitch: int | None = None
    plane_pitch: int | None = None
    #: Whether the memory holds columns, and not rows. `pitch` then goes from one column to the next.
    column_major: bool = False
    channel_names: tuple[str, ...] = ()


_finders: list[tuple[re.Pattern[str], Callable[[Any], Buffer]]] = []


def add_type(pattern: str) -> Callable[[Callable[[Any], Buffer]], Callable[[Any], Buffer]]:
    """Decorates a function that gives the Buffer of a gdb.Value, for the types whose whole names match a pattern."""

    def add(finder: Callable[[Any], Buffer]) -> Callable[[Any], Buffer]:
        _finders.insert(0, (re.compile(pattern), finder))
        return finder

    return add


def bare(own: Any) -> Any:
    return own.strip_typedefs().unqualified()


def _bases_of(own: Any) -> Iterator[Any]:
    """A class, and then all that it derives from."""
    yield bare(own)
    if bare(own).code == gdb.TYPE_CODE_STRUCT:
        for field in bare(own).fields():
            if field.is_base_class:
                yield from _bases_of(field.type)


def _finder_of(own: Any) -> tuple[Any, Callable[[Any], Buffer]] | None:
    matches = (
        (base, finder) for base in _bases_of(own) for pattern, finder in _finders if pattern.fullmatch(base.tag or "")
    )
    return next(matches, None)


def _length_of(array: Any) -> int:
    low, high = array.range()
    return int(high - low + 1)


def _scalars_of(own: Any) -> list[str]:
    """NumPy's name for each scalar of a type, in order."""
    own = bare(own)
    name, bits = own.name or "", 8 * own.sizeof
    if re.fullmatch(r"(.*::)?(__half|half|Half|_Float16|float16_t)", name):
        return ["float16"]
    if re.fullmatch(r"(.*::)?(__nv_bfloat16|bfloat16|BFloat16|__bf16)", name):
        return ["bfloat16"]
    if own.code == gdb.TYPE_CODE_COMPLEX:
        return [f"complex{bits}"]
    if own.code == gdb.TYPE_CODE_FLT and bits <= 64:
        return [f"float{bits}"]
    if own.code == gdb.TYPE_CODE_BOOL:
        return ["bool"]
    if own.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_ENUM):
        # Plain char is signed on x86, but stands for bytes.
        is_signed = name != "char" and gdb.Value(-1).cast(own) < 0
        return [f"{'' if is_signed else 'u'}int{bits}"]
    if own.code == gdb.TYPE_CODE_ARRAY and own.sizeof <= 4096:
        return _scalars_of(own.target()) * _length_of(own)
    if own.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        members = [_scalars_of(field.type) for field in own.fields() if hasattr(field, "bitpos")]
        return (
            max(members, key=len)
            if own.code == gdb.TYPE_CODE_UNION
            else [name for member in members for name in member]
        )
    raise ShowError(f"{own} is no type of number. Give one, as in type=float32.")


def bytes_of(type_name: str) -> int:
    match = re.fullmatch(r"u?int(8|16|32|64)|float(16|32|64)|bfloat(16)|complex(64|128)|bool", type_name)
    if match is None:
        raise ShowError(f"{type_name} is not a type such as uint8, int32, float16 or float32.")
    return int(match[match.lastindex]) // 8 if match.lastindex else 1


def element_of(buffer: Buffer) -> tuple[str, int]:
    """The name of a buffer's scalars, and their number in a texel."""
    if buffer.type:
        return buffer.type, buffer.channels or 1
    own = bare(buffer.pointer.type).target()
    scalars = _scalars_of(own)
    if len(set(scalars)) != 1 or own.sizeof != len(scalars) * bytes_of(scalars[0]):
        raise ShowError(f"{own} is not made of numbers of one type. Give a type, as in type=float32 channels=3.")
    return scalars[0], len(scalars) * (buffer.channels or 1)


def _buffer_of_array(array: Any) -> Buffer:
    """An array of arrays has an axis for each, except that 2 to 4 innermost ones of three or more are channels."""
    if array.address is None:
        raise ShowError("it is not in memory.")
    lengths, own = [], bare(array.type)
    while own.code == gdb.TYPE_CODE_ARRAY:
        lengths.append(_length_of(own))
        own = bare(own.target())
    channels = lengths.pop() if len(lengths) > 3 or (len(lengths) == 3 and lengths[-1] <= 4) else None
    return Buffer(array.address.cast(own.pointer()), tuple(reversed(lengths)), channels=channels)


def buffer_of(value: Any) -> Buffer:
    if value.is_optimized_out:
        raise ShowError("it has been optimised away here.")
    own = bare(value.type)
    if own.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF) or (
        own.code == gdb.TYPE_CODE_PTR and _finder_of(own.target())
    ):
        return buffer_of(value.referenced_value())
    if found := _finder_of(own):
        return found[1](value.cast(found[0]))
    if own.code == gdb.TYPE_CODE_ARRAY:
        return _buffer_of_array(value)
    if own.code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_INT):
        return Buffer(value if own.code == gdb.TYPE_CODE_PTR else value.cast(gdb.lookup_type("void").pointer()))
    raise ShowError(f"{own} is no pointer, and no type that is known. texelscope.debugger.add_type adds one.")


def _first_pointer_in(value: Any) -> Any:
    """The pointer inside layers of wrappers."""
    own = bare(value.type)
    if own.code == gdb.TYPE_CODE_PTR:
        return value
    members = [field for field in own.fields() if hasattr(field, "bitpos")] if own.code == gdb.TYPE_CODE_STRUCT else []
    return next((found for field in members if (found := _first_pointer_in(value[field])) is not None), None)


def _member(value: Any, *names: str) -> Any:
    """The first of some members that a value has, or None."""
    for name in names:
        if any(field.name == name for base in _bases_of(value.type) for field in base.fields()):
            return value[name]
    return None


@add_type(r"std::(\w+::)?vector<.*>")
def _vector(vector: Any) -> Buffer:
    if bare(bare(vector.type).template_argument(0)).code == gdb.TYPE_CODE_BOOL:
        raise ShowError("std::vector<bool> holds bits, which cannot be shown.")
    parts = _member(vector, "_M_impl")
    begin, end = (vector["__begin_"], vector["__end_"]) if parts is None else (parts["_M_start"], parts["_M_finish"])
    return Buffer(begin, (int(end - begin),))


@add_type(r"std::(\w+::)?array<.*>")
def _array(array: Any) -> Buffer:
    return _buffer_of_array(_member(array, "_M_elems", "__elems_"))


@add_type(r"std::(\w+::)?(unique|shared)_ptr<.*>")
def _smart_pointer(owner: Any) -> Buffer:
    return buffer_of(_first_pointer_in(owner))


@add_type(r"thrust::(\w+::)*detail::vector_base<.*>")
def _thrust_vector(vector: Any) -> Buffer:
    return Buffer(_first_pointer_in(vector["m_storage"]["m_begin"]), (int(vector["m_size"]),))


@add_type("cudaPitchedPtr")
def _pitched(pitched: Any) -> Buffer:
    return Buffer(pitched["ptr"], pitch=int(pitched["pitch"]), plane_pitch=int(pitched["pitch"] * pitched["ysize"]))


@add_type(r"cv::(Mat|cuda::GpuMat)")
def _mat(mat: Any) -> Buffer:
    flags = int(mat["flags"])
    type_name = ("uint8", "int8", "uint16", "int16", "int32", "float32", "float64", "float16")[flags & 7]
    channels = ((flags >> 3) & 511) + 1
    names = ("B", "G", "R", "A")[:channels] if channels in (3, 4) else ()
    buffer = Buffer(mat["data"], (int(mat["cols"]), int(mat["rows"])), type_name, channels, channel_names=names)
    if _member(mat, "dims") is None:
        buffer.pitch = int(mat["step"])
    elif mat["dims"] == 3:
        buffer.size = tuple(int(mat["size"]["p"][axis]) for axis in (2, 1, 0))
        buffer.plane_pitch, buffer.pitch = (int(mat["step"]["p"][axis]) for axis in (0, 1))
    elif mat["dims"] <= 2:
        buffer.pitch = int(mat["step"]["p"][0])
    else:
        raise ShowError(f"it has {mat['dims']} axes, and the limit is 3. Show its data with a size.")
    return buffer


def _eigen_layout(own: Any) -> tuple[int, int, bool]:
    """The rows and the columns of an Eigen type, which are -1 if they are not fixed, and whether it stores columns."""
    match = re.search(r"Eigen::(?:Matrix|Array)<.*?, (-?\d+), (-?\d+), (\d+)", own.tag)
    if match is None:
        raise ShowError(f"{own} is an expression, which has no elements in memory.")
    return int(match[1]), int(match[2]), int(match[3]) % 2 == 0


def _eigen_buffer(pointer: Any, rows: int, columns: int, column_major: bool) -> Buffer:
    if 1 in (rows, columns):
        return Buffer(pointer, (math.prod((rows, columns)),))
    return Buffer(pointer, (columns, rows), column_major=column_major)


@add_type(r"Eigen::(Matrix|Array)<.*>")
def _eigen_matrix(matrix: Any) -> Buffer:
    rows, columns, column_major = _eigen_layout(bare(matrix.type))
    storage = matrix["m_storage"]
    data = storage["m_data"]
    pointer = data if bare(data.type).code == gdb.TYPE_CODE_PTR else _buffer_of_array(data["array"]).pointer
    rows, columns = rows if rows >= 0 else int(storage["m_rows"]), columns if columns >= 0 else int(storage["m_cols"])
    return _eigen_buffer(pointer, rows, columns, column_major)


def _eigen_number(holder: Any) -> int:
    """The value of a variable_if_dynamic, which has a fixed one in its type's name."""
    value = _member(holder, "m_value")
    return int(re.findall(r"-?\d+", bare(holder.type).tag)[-1] if value is None else value)


@add_type(r"Eigen::(Map|Ref|Block)<.*>")
def _eigen_view(view: Any) -> Buffer:
    column_major, rows, columns = (
        _eigen_layout(bare(view.type))[2],
        _eigen_number(view["m_rows"]),
        _eigen_number(view["m_cols"]),
    )
    strides = _member(view, "m_stride")
    outer = int(view["m_outerStride"]) if strides is None else _eigen_number(strides["m_outer"])
    is_across = strides is None and (rows if column_major else columns) == 1 < rows * columns
    if is_across or (strides is not None and _eigen_number(strides["m_inner"]) > 1):
        raise ShowError("its elements do not lie side by side. Show the matrix that it is part of.")
    buffer = _eigen_buffer(view["m_data"], rows, columns, column_major)
    if len(buffer.size) > 1 and outer > 0:
        buffer.pitch = outer * bare(view["m_data"].type).target().sizeof
    return buffer
