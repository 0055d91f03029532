"""The package's exceptions, which carry the program's own messages."""


class TexelscopeError(RuntimeError):
    """Texelscope is missing, or has refused something."""


class ArgumentError(TexelscopeError, ValueError):
    """A step, an option or an array is not one that the call can take."""


class NotNumbersError(ArgumentError, TypeError):
    """An array's elements cannot be had as numbers."""


class FileError(TexelscopeError, OSError):
    """A file cannot be read or written."""


class OutOfMemoryError(TexelscopeError, MemoryError):
    """The host or the GPU has no room for the work."""


class DeviceError(TexelscopeError):
    """The GPU cannot be used, or has failed."""


class MissingEngineError(TexelscopeError, ImportError):
    """The compiled module is not installed."""


class TexelscopeWarning(UserWarning):
    """Something was assumed, or could not be kept."""
