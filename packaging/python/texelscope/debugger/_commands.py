"""The commands texelscope show, watch and unwatch."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import gdb

from texelscope import _link
from texelscope._errors import TexelscopeError
from texelscope.debugger._buffers import Buffer, ShowError, buffer_of, bytes_of, element_of
from texelscope.debugger._memory import texels_of

_OPTION = re.compile(r"\s+(pitch|plane_pitch|type|channels|name|range|colormap)=(\S+)$")


@contextmanager
def _without_calls() -> Iterator[None]:
    """Has gdb refuse an expression that would run the program's code."""
    was_allowed = gdb.parameter("may-call-functions")
    gdb.execute("set may-call-functions off")
    try:
        yield
    finally:
        gdb.execute(f"set may-call-functions {'on' if was_allowed else 'off'}")


def _evaluated(expression: str) -> Any:
    try:
        return gdb.parse_and_eval(expression)
    except gdb.error as error:
        is_call = "may-call-functions" in str(error)
        raise ShowError(
            f"{expression} would run the program's code. Name a variable." if is_call else str(error)
        ) from None


def _size_of(text: str) -> tuple[int, ...]:
    """Numbers or expressions between commas, or as in 640x480."""
    parts = text.split(",")
    if len(parts) == 1 and not text.startswith("0x"):
        with suppress(ShowError):
            return (int(_evaluated(text)),)
        parts = re.split("[xX]", text)
    return tuple(int(_evaluated(part)) for part in parts)


def _is_complete(expression: str) -> bool:
    """Whether a text is a whole expression, whatever its names are."""
    try:
        _evaluated(expression)
    except ShowError as error:
        return "syntax error" not in str(error)
    return True


@dataclass
class _Request:
    """What the user has asked to see. Its expressions are evaluated anew each time that it is shown."""

    expression: str
    size: str | None
    options: dict[str, str]

    @staticmethod
    def of(text: str) -> _Request:
        options = {}
        while match := _OPTION.search(text):
            options[match[1]], text = match[2], text[: match.start()]
        if not text.strip():
            raise gdb.GdbError("Give an expression, as in: texelscope show pixels 640x480")
        *head, last = text.rsplit(maxsplit=1)
        with _without_calls():
            has_size = bool(head) and _is_complete(head[0])
        return _Request(head[0].strip(), last, options) if has_size else _Request(text.strip(), None, options)

    @property
    def name(self) -> str:
        return self.options.get("name", self.expression)

    def _buffer(self) -> Buffer:
        buffer = buffer_of(_evaluated(self.expression))
        own_size = buffer.size
        if own_size and min(own_size) <= 0:
            raise ShowError("it is empty." if min(own_size) == 0 else "its size is negative, so it is not initialised.")
        own_bytes = 0
        with suppress(ShowError):
            own_bytes = math.prod(own_size) * self._texel_bytes(buffer) if len(own_size) == 1 else 0
        if "type" in self.options:
            buffer.type, buffer.channels, buffer.channel_names = self.options["type"], None, ()
        for key in ("pitch", "plane_pitch", "channels"):
            if key in self.options:
                setattr(buffer, key, int(_evaluated(self.options[key])))
        if self.size:
            buffer.size, buffer.column_major = _size_of(self.size), False
            if len(buffer.size) == 4:
                buffer.size, buffer.channels = buffer.size[:3], buffer.size[-1]
        elif own_bytes:
            buffer.size = (own_bytes // self._texel_bytes(buffer),)
        if not buffer.size:
            raise ShowError(f"a pointer needs a size, as in: texelscope show {self.expression} 640x480")
        if len(buffer.size) > 3 or min(*buffer.size, 1 if buffer.channels is None else buffer.channels) <= 0:
            raise ShowError("a size should be one to three numbers above 0, as in 640x480 or width,height.")
        if 0 < own_bytes < math.prod(buffer.size) * self._texel_bytes(buffer):
            raise ShowError(f"it has {own_size[0]} elements, which are too few for {self.size}.")
        return buffer

    @staticmethod
    def _texel_bytes(buffer: Buffer) -> int:
        type_name, channels = element_of(buffer)
        return bytes_of(type_name) * channels

    def _header(self, buffer: Buffer) -> dict[str, Any]:
        type_name, channels = element_of(buffer)
        header: dict[str, Any] = {
            "name": self.name,
            "type": type_name,
            "shape": [*reversed(buffer.size), *([channels] if channels > 1 else [])],
            "axes": "zyx"[-len(buffer.size) :] + ("c" if channels > 1 else ""),
        }
        if len(buffer.channel_names) == channels:
            header["channel_names"] = buffer.channel_names
        if "colormap" in self.options:
            header["colormap"] = self.options["colormap"]
        if "range" in self.options:
            header["range"] = [float(_evaluated(end)) for end in self.options["range"].split(":")]
        return header

    def show(self) -> str:
        """Sends the value to the window, and describes it."""
        try:
            with _without_calls():
                buffer = self._buffer()
                header, texels = self._header(buffer), texels_of(buffer, self._texel_bytes(buffer))
            _link.ask(_link.SHOW, header, _link.Payload(len(texels), [memoryview(texels)]))
        except (ShowError, TexelscopeError, gdb.error) as error:
            raise gdb.GdbError(f"Cannot show {self.name}: {str(error).removeprefix(self.name + ': ')}") from None
        channels = f", {header['shape'][-1]} channels" if "c" in header["axes"] else ""
        return f"{self.name}: {'x'.join(map(str, buffer.size))} {header['type']}{channels}"


_shown: dict[str, _Request] = {}
#: The watched requests, and why each failed at the last stop, so that a failure is told once.
_watched: dict[str, _Request] = {}
_failures: dict[str, str] = {}


def _start_window() -> None:
    try:
        _link.start()
    except TexelscopeError as error:
        raise gdb.GdbError(f"Texelscope: {error}") from None


def _refresh(name: str) -> None:
    try:
        _watched[name].show()
        _failures.pop(name, None)
    except gdb.GdbError as error:
        if _failures.get(name) != str(error):
            print(error)
        _failures[name] = str(error)


class _Show(gdb.Command):  # type: ignore[misc]
    """Show a buffer in Texelscope, without running any of the program's code.
    Usage: texelscope show EXPR [SIZE] [OPTION=VALUE]...

    EXPR is a pointer, an array, a std::vector, a cv::Mat, an Eigen matrix or a thrust vector.
    SIZE goes x first, as in 640x480, 64x64x32 or width,height. A pointer needs one.
    The options are pitch and plane_pitch in bytes, type, channels, name, range=LOW:HIGH and colormap."""

    def invoke(self, text: str, _from_terminal: bool) -> None:
        request = _Request.of(text)
        _start_window()
        print(request.show())
        _shown[request.name] = request


class _Watch(gdb.Command):  # type: ignore[misc]
    """Show a buffer in Texelscope now, and again at every stop.
    Usage: texelscope watch [EXPR [SIZE] [OPTION=VALUE]...]

    The arguments are those of texelscope show. Without any, all that has been shown is watched."""

    def invoke(self, text: str, _from_terminal: bool) -> None:
        self.dont_repeat()
        requests = [_Request.of(text)] if text.strip() else list(_shown.values())
        if not requests and not _watched:
            raise gdb.GdbError("Nothing has been shown. Give an expression, as in: texelscope watch pixels 640x480")
        _start_window()
        for request in requests:
            _watched[request.name] = request
            if text.strip():
                _refresh(request.name)
        print(f"Watching {', '.join(_watched)}")


class _Unwatch(gdb.Command):  # type: ignore[misc]
    """Stop refreshing a buffer, or without a name all of them.
    Usage: texelscope unwatch [NAME]"""

    def invoke(self, text: str, _from_terminal: bool) -> None:
        for name in [text.strip()] if text.strip() else list(_watched):
            if _watched.pop(name, None) is None:
                raise gdb.GdbError(f"{name} is not watched.")


class _Prefix(gdb.Command):  # type: ignore[misc]
    """Look at the program's buffers in Texelscope."""


def _refresh_all(_stop: object) -> None:
    for name in _watched:
        _refresh(name)


def add_commands() -> None:
    _Prefix("texelscope", gdb.COMMAND_DATA, gdb.COMPLETE_COMMAND, True)
    for name, command in ("show", _Show), ("watch", _Watch), ("unwatch", _Unwatch):
        command(f"texelscope {name}", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
    gdb.events.stop.connect(_refresh_all)
