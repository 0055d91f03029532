"""The command texelscope of gdb and cuda-gdb, which importing this adds. docs/debugger.md describes it."""

from texelscope.debugger._buffers import Buffer, ShowError, add_type
from texelscope.debugger._commands import add_commands

__all__ = ["Buffer", "ShowError", "add_type"]

add_commands()
