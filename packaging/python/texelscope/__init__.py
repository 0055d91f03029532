"""Python's side of Texelscope, an inspector for GPU textures and volumes."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from texelscope import cluster
    from texelscope._computing import diff, filter, free_memory, measure
    from texelscope._errors import (
        ArgumentError,
        DeviceError,
        FileError,
        MissingEngineError,
        OutOfMemoryError,
        TexelscopeError,
        TexelscopeWarning,
    )
    from texelscope._files import read, write
    from texelscope._image import Image
    from texelscope._live import fetch, items, show, start
    from texelscope._pictures import Picture, render

__all__ = [
    "ArgumentError",
    "DeviceError",
    "FileError",
    "Image",
    "MissingEngineError",
    "OutOfMemoryError",
    "Picture",
    "TexelscopeError",
    "TexelscopeWarning",
    "cluster",
    "diff",
    "fetch",
    "filter",
    "free_memory",
    "items",
    "measure",
    "read",
    "render",
    "show",
    "start",
    "write",
]

# Each module is imported on first use, so gdb, whose Python may lack NumPy, can use the link alone.
_MODULES = {
    "_computing": ("diff", "filter", "free_memory", "measure"),
    "_errors": (
        "ArgumentError",
        "DeviceError",
        "FileError",
        "MissingEngineError",
        "OutOfMemoryError",
        "TexelscopeError",
        "TexelscopeWarning",
    ),
    "_files": ("read", "write"),
    "_image": ("Image",),
    "_live": ("fetch", "items", "show", "start"),
    "_pictures": ("Picture", "render"),
}


def __getattr__(name: str) -> object:
    if name == "cluster":
        return importlib.import_module("texelscope.cluster")
    for module, names in _MODULES.items():
        if name in names:
            return globals().setdefault(name, getattr(importlib.import_module(f"texelscope.{module}"), name))
    raise AttributeError(f"module 'texelscope' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
