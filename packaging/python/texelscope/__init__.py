"""Python's side of Texelscope, an inspector for GPU textures and volumes."""

from texelscope import cluster
from texelscope._program import TexelscopeError

__all__ = ["TexelscopeError", "cluster"]
