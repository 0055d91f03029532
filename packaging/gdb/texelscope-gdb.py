"""Adds the command texelscope to gdb and cuda-gdb. Load it with `source`, by hand or in ~/.gdbinit."""

import importlib
import os
import sys
from pathlib import Path

_share = Path(__file__).absolute().parent.parent
sys.path.insert(0, str(_share / "python"))
if (_program := _share.parent.parent / "bin/texelscope").exists():
    os.environ.setdefault("TEXELSCOPE_PROGRAM", str(_program))
importlib.import_module("texelscope.debugger")
