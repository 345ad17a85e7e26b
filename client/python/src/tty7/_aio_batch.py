"""One `tty7 batch` for any number of tasks."""

import asyncio
import contextlib
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence

from ._protocol import TEMPORARY, Call, Calls, Json, Path, environment, find_program, temporary_directory


class Batch:
    def __init__(self, program: Path | None, config_dir: Path | None, private: bool) -> None:
        self.config_dir = config_dir
        self._program, self._private = find_program(program), private
        self._calls = Calls()
        self._starting = asyncio.Lock()
        self._waiters: dict[int, asyncio.Event] = {}
        self._batch: Process | None = None
        self._server: Process | None = None
        self._reader: asyncio.Task[None] | None = None

    async def _spawn(self, *args: str) -> Process:
        # In a session of its own it is spared the C-c that is meant for its owner, and can tidy up after that.
        env = environment(self.config_dir)
        return await asyncio.create_subprocess_exec(
            self._program, *args, stdin=PIPE, stdout=PIPE, env=env, start_new_session=True
        )

    async def start(self) -> Process:
        async with self._starting:
            if self._batch is None:
                self._calls.check()
                if self._private:
                    self._server = await self._spawn(*TEMPORARY)
                    assert self._server.stdout
                    self.config_dir = temporary_directory(await self._server.stdout.readline())
                self._batch = await self._spawn("batch")
                self._reader = asyncio.create_task(self._read(self._batch))
            return self._batch

    def _write(self, data: bytes) -> None:
        if data and self._batch and self._batch.stdin and not self._batch.stdin.is_closing():
            self._batch.stdin.write(data)

    async def _read(self, batch: Process) -> None:
        assert batch.stdout
        while data := await batch.stdout.read(1 << 20):
            woken, cancels = self._calls.receive(data)
            self._write(cancels)
            for call in woken:
                self._waiters[call.id].set()
        self._calls.died(await batch.wait())
        for waiter in self._waiters.values():
            waiter.set()

    async def begin(self, args: Sequence[str], stdin: str | bytes = "", resumable: bool = False) -> Call:
        if self._batch is None:
            await self.start()
        call, line = self._calls.begin(args, stdin, resumable)
        self._waiters[call.id] = asyncio.Event()
        self._write(line)
        return call

    async def next(self, call: Call) -> Json:
        while not call.lines:
            self._calls.check()
            self._waiters[call.id].clear()
            await self._waiters[call.id].wait()
        return call.take()

    def end(self, call: Call) -> None:
        del self._waiters[call.id]
        self._write(self._calls.end(call))

    async def close(self) -> None:
        self._calls.failure = self._calls.failure or "the connection was closed"
        for process in (self._batch, self._server):
            if process and process.stdin:
                with contextlib.suppress(ProcessLookupError):
                    process.terminate()
                process.stdin.close()
                await process.wait()
        if self._reader:
            await self._reader
