"""One `tty7 batch` for any number of threads. Whichever of them is waiting does the reading, so none is woken for nothing."""

import contextlib
import os
import subprocess
import threading
from collections.abc import Sequence

from ._protocol import TEMPORARY, Call, Calls, Json, Path, environment, find_program, temporary_directory


class Batch:
    def __init__(self, program: Path | None, config_dir: Path | None, private: bool) -> None:
        self.config_dir = config_dir
        self._program, self._private = find_program(program), private
        self._calls = Calls()
        self._changed = threading.Condition()
        self._writing = threading.Lock()
        self._reading = False
        self._batch: subprocess.Popen[bytes] | None = None
        self._server: subprocess.Popen[bytes] | None = None

    def _spawn(self, *args: str) -> subprocess.Popen[bytes]:
        # In a session of its own it is spared the C-c that is meant for its owner, and can tidy up after that.
        pipe, env = subprocess.PIPE, environment(self.config_dir)
        return subprocess.Popen([self._program, *args], stdin=pipe, stdout=pipe, env=env, start_new_session=True)

    def start(self) -> subprocess.Popen[bytes]:
        with self._changed:
            if self._batch is None:
                self._calls.check()
                if self._private:
                    self._server = self._spawn(*TEMPORARY)
                    assert self._server.stdout
                    self.config_dir = temporary_directory(self._server.stdout.readline())
                self._batch = self._spawn("batch")
            return self._batch

    def _write(self, data: bytes) -> None:
        # If the process has gone, the next read says so.
        if data and self._batch and self._batch.stdin:
            with self._writing, contextlib.suppress(BrokenPipeError, ValueError):
                self._batch.stdin.write(data)
                self._batch.stdin.flush()

    def begin(self, args: Sequence[str], stdin: str | bytes = "", resumable: bool = False) -> Call:
        self.start()
        with self._changed:
            call, line = self._calls.begin(args, stdin, resumable)
        self._write(line)
        return call

    def next(self, call: Call) -> Json:
        while True:
            with self._changed:
                while not call.lines and self._reading:
                    self._changed.wait()
                if call.lines:
                    return call.take()
                self._calls.check()
                self._reading = True
            self._read()

    def _read(self) -> None:
        assert self._batch and self._batch.stdout
        data, cancels = None, b""
        try:
            data = os.read(self._batch.stdout.fileno(), 1 << 16)
        finally:
            with self._changed:
                if data:
                    _, cancels = self._calls.receive(data)
                elif data is not None:
                    self._calls.died(self._batch.wait())
                self._reading = False
                self._changed.notify_all()
        self._write(cancels)

    def end(self, call: Call) -> None:
        with self._changed:
            cancel = self._calls.end(call)
        self._write(cancel)

    def close(self) -> None:
        with self._changed:
            self._calls.failure = self._calls.failure or "the connection was closed"
        for process in (self._batch, self._server):
            if process and process.stdin and process.stdout:
                process.terminate()
                process.wait()
                with self._changed:
                    self._changed.wait_for(lambda: not self._reading)
                    process.stdout.close()
                with contextlib.suppress(BrokenPipeError):
                    process.stdin.close()
