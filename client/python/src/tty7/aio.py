"""tty7 for asyncio. Each method is a verb of the command line, and its options are that verb's flags."""

import base64
import os
from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import Literal

from . import results
from ._aio_batch import Batch
from ._decode import decode
from ._protocol import Error, Json, Path, Timeout, Value, flags, outcome

__all__ = ["Error", "Pane", "Server", "Timeout", "connect", "private", "results"]


def connect(machine: str | None = None, *, config_dir: Path | None = None, program: Path | None = None) -> "Server":
    """The user's server, or a machine that is linked to it. Closing it leaves its panes running."""
    return Server(Batch(program, config_dir, private=False), machine)


def private(*, program: Path | None = None) -> "Server":
    """A server of its own. It goes, with its panes and files, when it is closed or this process ends."""
    return Server(Batch(program, None, private=True), None)


class Server:
    """One machine's server. Its calls run side by side."""

    def __init__(self, batch: Batch, machine: str | None) -> None:
        self._batch = batch
        self.machine = machine

    async def __aenter__(self) -> "Server":
        await self._batch.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._batch.close()

    @property
    def config_dir(self) -> Path | None:
        """The TTY7_CONFIG_DIR by which other programs reach a private server, once it has started."""
        return self._batch.config_dir

    def on(self, machine: str) -> "Server":
        """A linked machine, over the same connection."""
        return Server(self._batch, machine)

    async def call(self, *args: str, stdin: str | bytes = "") -> Json:
        """Any verb, as the words after `tty7`. It gives the verb's --json, and what that streamed as "events"."""
        call, events = await self._batch.begin([*flags(machine=self.machine), *args], stdin), []
        try:
            while "exit" not in (line := await self._batch.next(call)):
                events.append(line["event"])
        finally:
            self._batch.end(call)
        return outcome(line) | {"events": events} if events else outcome(line)

    async def _follow(self, args: Sequence[str], since: int | None, place: str) -> AsyncGenerator[Json, None]:
        """What a verb streams. One that was stopped for a slow reader is opened again after the last `place`."""
        while True:
            call = await self._batch.begin([*flags(machine=self.machine), *args, *flags(since=since)], resumable=True)
            try:
                while "exit" not in (line := await self._batch.next(call)):
                    event = line["event"]
                    since = (event if place in event else next(iter(event.values())))[place]
                    yield event
            finally:
                self._batch.end(call)
            if line.get("error", {}).get("code") != "cancelled":
                outcome(line)
                return

    def _path(self, path: Path | None) -> Path:
        return (path or "~") if self.machine else os.path.abspath(path or ".")

    async def _open(self, argv: Sequence[str], cwd: Path | None, **options: Value) -> "Pane":
        made = await self.call("new", *flags(cwd=self._path(cwd), **options), *argv)
        return Pane(self, made["pane"], made["id"])

    async def shell(
        self,
        shell: Path | None = None,
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        cols: int | None = None,
        rows: int | None = None,
    ) -> "Pane":
        """A shell, by default the user's, in a new workspace."""
        return await self._open([], cwd, shell=shell, env=env, cols=cols, rows=rows)

    async def spawn(
        self,
        argv: Sequence[str],
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        cols: int | None = None,
        rows: int | None = None,
    ) -> "Pane":
        """A program, with no shell, in a new workspace."""
        return await self._open(_command(argv), cwd, env=env, cols=cols, rows=rows)

    async def run(
        self,
        argv: Sequence[str],
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        stdin: str | bytes | None = None,
        timeout: float | None = None,
    ) -> results.RunResult:
        """Runs a program on a terminal to its end, and gives its text."""
        options = flags(plain=True, hangup=True, cwd=self._path(cwd), env=env, stdin=stdin is not None, timeout=timeout)
        return decode(results.RunResult, await self.call("run", *options, *_command(argv), stdin=stdin or ""))

    def pane(self, address: int | str) -> "Pane":
        """A pane that exists, as 42, "%web" or "devbox:%7"."""
        return Pane(self, address)

    async def panes(self) -> list[results.Pane]:
        return decode(results.Panes, await self.call("pane", "ls", "--all")).panes

    async def workspaces(self) -> list[results.Workspace]:
        return decode(results.Workspaces, await self.call("ls")).workspaces

    async def agents(self) -> list[results.Agent]:
        return decode(results.Agents, await self.call("agents")).agents

    async def machines(self) -> list[results.Machine]:
        return decode(results.Machines, await self.call("machine", "ls")).machines

    async def events(self, *, since: int | None = None, kinds: Sequence[str] = ()) -> AsyncGenerator[results.Event, None]:
        """Each event after the number `since`, or from the first read on."""
        async for event in self._follow(["events", *flags(kind=kinds)], since, "seq"):
            yield decode(results.Event, event)

    async def _worktree(self, verb: str, repo: Path | None, *args: str, **options: Value) -> Json:
        return await self.call("worktree", verb, *flags(repo=self._path(repo), **options), *args)

    async def worktrees(self, *, repo: Path | None = None) -> list[results.Worktree]:
        return decode(results.Worktrees, await self._worktree("ls", repo)).worktrees

    async def new_worktree(
        self, name: str, *, repo: Path | None = None, agent: str | None = None, task: str | None = None, base: str | None = None
    ) -> results.WorktreeMade:
        return decode(results.WorktreeMade, await self._worktree("new", repo, name, agent=agent, task=task, base=base))

    async def diff_worktree(self, name: str, *, repo: Path | None = None, since: str | None = None) -> results.DiffResult:
        return decode(results.DiffResult, await self._worktree("diff", repo, name, since=since))

    async def merge_worktree(
        self,
        name: str,
        *,
        repo: Path | None = None,
        tree: str | None = None,
        message: str | None = None,
        commit: bool = False,
        squash: bool = False,
    ) -> results.WorktreeMerged:
        """Raises Error on a conflict, with the paths in its result."""
        merged = await self._worktree("merge", repo, name, tree=tree, message=message, commit=commit, squash=squash)
        return decode(results.WorktreeMerged, merged)

    async def remove_worktree(self, name: str, *, repo: Path | None = None, force: bool = False) -> results.WorktreeRemoved:
        return decode(results.WorktreeRemoved, await self._worktree("rm", repo, name, force=force))


def _command(argv: Sequence[str]) -> list[str]:
    if isinstance(argv, str) or not argv:
        raise Error("usage", 'give a command as a list of words, such as ["ls", "-l"]')
    return ["--", *argv]


class Pane:
    """One terminal. Timeouts are in seconds, and None means none."""

    def __init__(self, server: Server, address: int | str, workspace: str | None = None) -> None:
        self.server = server
        self.address = f"%{address}" if isinstance(address, int) else address
        self._workspace = workspace

    def __repr__(self) -> str:
        return f"Pane({self.address!r})"

    async def __aenter__(self) -> "Pane":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _call(self, verb: str, *args: str, stdin: str | bytes = "") -> Json:
        return await self.server.call(*verb.split(), self.address, *args, stdin=stdin)

    async def exec(self, command: str, *, timeout: float | None = None) -> results.ExecResult:
        """Runs a line or a script at the shell's prompt. A command that fails is a result, with its `exit`."""
        return decode(results.ExecResult, await self._call("exec", *flags(timeout=timeout), "--", command))

    async def send(
        self,
        text: str = "",
        *,
        keys: Sequence[str] = (),
        enter: bool = False,
        paste: bool = False,
        expect: str | None = None,
        regex: str | None = None,
        settled: float | None = None,
        timeout: float | None = None,
    ) -> results.StepResult:
        """Types, and gives what the program printed in answer.

        It waits for a line that holds `expect` or matches `regex`, or for quiet that lasts `settled`. With none of
        these it waits until more input is wanted or the prompt is back. `write` and `press` do not wait.
        """
        typing = flags(stdin=text != "", key=keys, enter=enter, paste=paste)
        waiting = flags(wait=True, text=expect, regex=regex, settled=settled, timeout=timeout)
        return decode(results.StepResult, await self._call("send", *typing, *waiting, stdin=text))

    async def write(self, data: bytes) -> None:
        """Gives the terminal these bytes."""
        if data:
            await self._call("send", "--stdin", stdin=bytes(data))

    async def press(self, *keys: str) -> None:
        """Presses keys by their names, such as "enter" and "C-c"."""
        await self._call("send", *flags(key=keys))

    async def wait(
        self,
        *until: str,
        text: str | None = None,
        regex: str | None = None,
        screen: bool = False,
        gone: bool = False,
        settled: float | None = None,
        port: int | Literal["any"] | None = None,
        since: int | None = None,
        timeout: float | None = None,
    ) -> results.WaitResult:
        """Waits for a state, such as "exit" or "done", or for one of the other conditions. Its Timeout has the screen."""
        conditions = flags(until=",".join(until) or None, text=text, regex=regex, screen=screen, gone=gone, settled=settled)
        try:
            return decode(
                results.WaitResult, await self._call("wait", *conditions, *flags(port=port, since=since, timeout=timeout))
            )
        except Timeout as late:
            if late.result and late.result["status"] != "unknown":  # The server would not answer this either.
                late.output = (await self.screen()).text
            raise

    async def screen(self) -> results.CaptureResult:
        """The visible rows as `text`, with the caret, the modes and the styles."""
        return decode(results.CaptureResult, await self._call("capture", "--screen"))

    async def capture(self, *, since: int | None = None, tail: int | None = None) -> results.CaptureResult:
        """The text that is kept: all of it, or what came after a cursor."""
        return decode(
            results.CaptureResult,
            await self._call("capture", "--plain", *flags(scrollback=since is None, since=since, tail=tail)),
        )

    async def stream(self, since: int = 0) -> AsyncGenerator[bytes, None]:
        """The exact bytes from a cursor on, until the pane ends. It raises Error if any are no longer kept."""
        async for piece in self.server._follow(["capture", self.address, "--follow"], since, "cursor"):
            if "dropped" in piece:
                raise Error(
                    "dropped", f"{piece['dropped']} bytes of {self.address} before {piece['cursor']} are no longer kept", piece
                )
            yield base64.b64decode(piece["base64"]) if "base64" in piece else piece["text"].encode()

    async def history(self) -> list[results.Command]:
        return decode(results.History, await self._call("history")).commands

    async def screenshot(self, format: Literal["png", "svg", "ansi"] = "png") -> bytes:
        return decode(results.ScreenshotResult, await self._call("screenshot", *flags(format=format))).data

    async def resize(self, cols: int, rows: int) -> None:
        await self._call("pane resize", *flags(cols=cols, rows=rows))

    async def signal(self, signal: int | str) -> None:
        """Signals the process group that has the terminal."""
        await self._call("pane signal", signal if isinstance(signal, str) else str(int(signal)))

    async def prompt(self, message: str, *, timeout: float | None = None) -> results.WaitResult:
        """Gives the pane's agent a message, and waits until its turn ends or it has a question."""
        return decode(
            results.WaitResult, await self._call("prompt", *flags(stdin=True, wait=True, timeout=timeout), stdin=message)
        )

    async def answer(self, question: str, choice: int | Literal["yes", "no"]) -> results.AnswerResult:
        """Answers the question with this id, if it is still open."""
        return decode(results.AnswerResult, await self._call("answer", question, str(choice)))

    async def reply(self, turn: int | None = None) -> results.ReplyResult:
        """The agent's whole answer in a turn, by default its last."""
        return decode(results.ReplyResult, await self._call("reply", *flags(turn=turn)))

    async def close(self) -> None:
        """Ends the pane, and removes the workspace that was made for it unless that holds another."""
        await self._call("pane close")
        if self._workspace and not (await self.server.call("tab", "ls", self._workspace))["tabs"]:
            await self.server.call("ws", "rm", self._workspace)
