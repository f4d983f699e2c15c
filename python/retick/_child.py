"""The Node process, and the frames that go to and from it. src/node/worlds/serve.ts is the other side."""

import contextlib
import io
import json
import os
import shutil
import struct
import subprocess
import sys
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

JSON, ARRAYS, ERROR = range(3)
HEAD = struct.Struct("<II")
PIPE_BYTES = 1 << 20
PARTING_SECONDS = 2


class RetickError(Exception):
    """What retick refused, or what the simulation threw. `code` is that of its RetickError."""

    def __init__(self, message: str, code: str = "usage") -> None:
        super().__init__(message)
        self.code = code


class ChildDiedError(RetickError):
    """The Node process is gone, and its worlds with it."""


def find_command(simulation: Path) -> list[str]:
    """Prefers the retick that the simulation itself would import."""
    installed = [folder / "node_modules" / "retick" for folder in (*simulation.parents, Path.cwd())]
    for package in (*installed, *simulation.parents, Path(__file__).resolve().parents[2]):
        main = package / "dist" / "cli" / "main.js"
        if main.is_file() and (package / "python" / "retick").is_dir():
            return ["node", str(main)]
    if on_path := shutil.which("retick"):
        return [on_path]
    raise RetickError(f"No retick was found for {simulation}. Install it there with npm, or pass `command`.", "io")


def _end(process: "subprocess.Popen[bytes]", owner: int) -> None:
    for pipe in (process.stdin, process.stdout):
        cast(io.FileIO, pipe).close()
    if os.getpid() != owner:
        return
    try:
        process.wait(PARTING_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"{value!r} cannot be sent to a simulation.")


class Child:
    def __init__(self, command: Sequence[str]) -> None:
        try:
            # In its own session, so that Ctrl-C is for Python to handle.
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True
            )
        except OSError as error:
            raise RetickError(f"{command[0]} cannot be run: {error.strerror}. retick needs Node.", "io") from error
        self._input = cast(io.FileIO, self.process.stdin)
        self._output = cast(io.FileIO, self.process.stdout)
        self._head = bytearray(HEAD.size)
        self._ended = "These worlds were closed."
        self.close = weakref.finalize(self, _end, self.process, os.getpid())
        if sys.platform == "linux":
            import fcntl

            # A frame that fits in the pipe wakes its reader only once.
            for pipe in (self._input, self._output):
                with contextlib.suppress(OSError):
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)

    def ask(self, request: dict[str, Any]) -> NDArray[np.uint8]:
        body = json.dumps(request, default=_plain, allow_nan=False).encode()
        return self.exchange(HEAD.pack(JSON, len(body)) + body)

    def exchange(self, frame: bytes | bytearray) -> NDArray[np.uint8]:
        """Sends a whole frame, and gives the body of the answer in memory of its own."""
        if self._input.closed:
            raise ChildDiedError(self._ended, "io")
        try:
            sent = self._input.write(frame)
            while sent < len(frame):
                sent += self._input.write(frame[sent:])
            self._fill(self._head)
            kind, length = HEAD.unpack(self._head)
            body = np.empty(length, np.uint8)
            self._fill(body)
        except (EOFError, OSError):
            self.close()
            status = self.process.returncode
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            self._ended = f"retick's Node process {how}, and its worlds are gone. See standard error for why."
            raise ChildDiedError(self._ended, "io") from None
        except BaseException:
            # The rest of the answer would be taken for the next one.
            self.process.kill()
            self.close()
            self._ended = "These worlds were interrupted in the middle of a call. Make a new environment."
            raise
        if kind == ERROR:
            raise RetickError(**json.loads(body.tobytes()))
        return body

    def _fill(self, buffer: Any) -> None:
        filled = self._output.readinto(buffer)
        while filled < len(buffer):
            count = self._output.readinto(memoryview(buffer)[filled:])
            if not count:
                raise EOFError
            filled += count
