"""Finding and running the texelscope program."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from typing import Any

from texelscope._errors import TexelscopeError


def find_program() -> str:
    """That which TEXELSCOPE_PROGRAM names, or else the one on the PATH."""
    name = os.environ.get("TEXELSCOPE_PROGRAM", "texelscope")
    path = shutil.which(name)
    if path is None:
        raise TexelscopeError(f"There is no program {name}. Install Texelscope, or set TEXELSCOPE_PROGRAM to its path.")
    return path


def run_command(command: str, arguments: Sequence[str]) -> dict[str, Any]:
    """Runs one of the program's commands, and returns its JSON."""
    ended = subprocess.run([find_program(), command, "--json", *arguments], capture_output=True, check=False)
    if ended.returncode != 0:
        raise TexelscopeError(ended.stderr.decode(errors="replace").strip() or f"It ended with {ended.returncode}.")
    answer: dict[str, Any] = json.loads(ended.stdout)
    return answer
