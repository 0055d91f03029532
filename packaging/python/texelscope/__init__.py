"""Python's side of Texelscope, an inspector for GPU textures and volumes."""

from texelscope import cluster
from texelscope._live import fetch, show, start
from texelscope._program import TexelscopeError

__all__ = ["TexelscopeError", "cluster", "fetch", "show", "start"]
