"""The socket to the window, and starting that. docs/link.md has the protocol. gdb uses this too, without NumPy."""

from __future__ import annotations

import json
import os
import signal
import socket
import struct
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from texelscope._errors import TexelscopeError
from texelscope._program import find_program

PING, SHOW, FETCH, LIST, DONE, REFUSED = 0, 1, 2, 4, 128, 129

_PREAMBLE = struct.Struct("<4sHHQQ")
_MAGIC, _VERSION = b"TXSC", 1
# A window that has not answered within the first many seconds is left alone for the second.
_PATIENCE, _REST = 10, 60

_starting = threading.Lock()
_has_tried_to_start = False
_resting_until = 0.0
_failure_to_start: str | None = None


def socket_path() -> str:
    folder = os.environ.get("XDG_RUNTIME_DIR")
    usual = f"{folder}/texelscope.sock" if folder else f"/tmp/texelscope-{os.geteuid()}.sock"
    return os.environ.get("TEXELSCOPE_SOCKET") or usual


@dataclass
class Answer:
    kind: int
    header: bytes
    connection: socket.socket

    def read_payload(self, out: memoryview) -> None:
        _fill(self.connection, out)


@dataclass
class Payload:
    """The bytes of an array in C order, which come a piece at a time."""

    size: int = 0
    pieces: Iterable[bytes | memoryview] = ()


def _fill(connection: socket.socket, out: memoryview) -> memoryview:
    rest = out
    while rest.nbytes:
        count = connection.recv_into(rest)
        if count == 0:
            raise ConnectionResetError
        rest = rest[count:]
    return out


def _send_with_proof(connection: socket.socket, data: bytes) -> None:
    """Passes the connection's own descriptor, which no relay forwards, to prove that this program is local."""
    descriptor = (socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", connection.fileno()))
    connection.sendmsg([data[:1]], [descriptor], socket.MSG_NOSIGNAL)
    connection.sendall(data[1:], socket.MSG_NOSIGNAL)


@contextmanager
def request(
    kind: int, header: dict[str, Any], payload: Payload | None = None, patience: float | None = _PATIENCE
) -> Iterator[Answer]:
    """Raises TexelscopeError for a refusal, and for a window that is gone or stuck."""
    global _resting_until
    stuck = TexelscopeError("the window does not answer.")
    if kind == SHOW and time.monotonic() < _resting_until:
        raise stuck
    text, payload = json.dumps(header).encode(), payload or Payload()
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(patience)
            connection.connect(socket_path())
            _, user, _ = struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
            if user not in (0, os.geteuid()):
                raise TexelscopeError(f"{socket_path()} belongs to another user.")
            # A refusal may come before all is sent.
            with suppress(ConnectionError):
                preamble = _PREAMBLE.pack(_MAGIC, _VERSION, kind, len(text), payload.size)
                _send_with_proof(connection, preamble + text)
                for piece in payload.pieces:
                    connection.sendall(piece, socket.MSG_NOSIGNAL)
            magic, _, answered, length, _ = _PREAMBLE.unpack(_fill(connection, memoryview(bytearray(_PREAMBLE.size))))
            if magic != _MAGIC:
                raise TexelscopeError(f"{socket_path()} is not Texelscope's socket.")
            answer = Answer(answered, bytes(_fill(connection, memoryview(bytearray(length)))), connection)
            if answer.kind == REFUSED:
                raise TexelscopeError(answer.header.decode(errors="replace"))
            yield answer
    except TimeoutError:
        _resting_until = time.monotonic() + _REST
        raise stuck from None
    except OSError as error:
        raise TexelscopeError(_failure_to_start or "the window is closed. texelscope.start() opens it.") from error


def ask(kind: int, header: dict[str, Any], payload: Payload | None = None) -> int:
    with request(kind, header, payload) as answer:
        return answer.kind


def _is_listening() -> bool:
    try:
        ask(PING, {})
    except TexelscopeError as error:
        return not isinstance(error.__cause__, OSError)
    return True


def start(device: int = 0) -> None:
    global _failure_to_start, _resting_until
    _failure_to_start, _resting_until = None, 0.0
    if _is_listening():
        return
    try:
        _run_window([find_program(), *(["--device", str(device)] if device else [])])
    except (TexelscopeError, OSError) as error:
        _failure_to_start = f"the window could not be started: {error}"
        raise TexelscopeError(_failure_to_start) from None


def _run_window(command: list[str]) -> None:
    """It outlives this process, and is not interrupted with it."""
    nothing = subprocess.DEVNULL
    with tempfile.TemporaryFile() as errors:
        window = subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=errors, start_new_session=True)
        # The thread must take no signals, which gdb waits for on its own thread.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        threading.Thread(target=window.wait, daemon=True).start()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        deadline = time.monotonic() + _PATIENCE
        while not _is_listening():
            if window.returncode or time.monotonic() > deadline:
                errors.seek(0)
                raise TexelscopeError(errors.read().decode(errors="replace").strip() or f"{socket_path()} is silent.")
            time.sleep(0.01)


def start_once(device: int) -> None:
    global _has_tried_to_start
    with _starting:
        if not _has_tried_to_start:
            _has_tried_to_start = True
            start(device)
