"""The lines that go to `tty7 batch` and come back from it, whatever carries them."""

import base64
import json
import os
import shutil
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
Path = str | os.PathLike[str]
Value = bool | float | Path | Sequence[str] | Mapping[str, str] | None

# A stream that holds this many bytes for a slow reader is stopped, and later opened again where it was.
MAX_BACKLOG = 16 << 20


class Error(Exception):
    """A call that failed. `code` is the kind of failure, such as "no_pane", and `result` what the verb still gave."""

    def __init__(self, code: str, message: str, result: Json | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return Error, (self.code, str(self), self.result)


class Timeout(Error, TimeoutError):
    """A call whose time ran out. `output` is what had been printed by then. The program is left running."""

    def __init__(self, message: str, result: Json | None = None) -> None:
        super().__init__("timeout", message, result)
        self.output: str = (result or {}).get("output", "")

    def __reduce__(self) -> tuple[Any, ...]:
        return Timeout, (str(self), self.result), self.__dict__


@dataclass
class Call:
    """One request, and the lines that have come for it and are not yet read, each with its size."""

    id: int
    resumable: bool
    lines: deque[tuple[Json, int]] = field(default_factory=deque)
    backlog: int = 0

    def take(self) -> Json:
        line, size = self.lines.popleft()
        self.backlog -= size
        return line


class Calls:
    """The requests in progress on one process. `failure` is set once that can answer no more."""

    def __init__(self) -> None:
        self.open: dict[int, Call] = {}
        self.failure: str | None = None
        self._last = 0
        self._partial = bytearray()

    def begin(self, args: Sequence[str], stdin: str | bytes, resumable: bool) -> tuple[Call, bytes]:
        self.check()
        self._last += 1
        request: Json = {"id": self._last, "args": args}
        if isinstance(stdin, bytes):
            request["stdin_base64"] = base64.b64encode(stdin).decode()
        elif stdin:
            request["stdin"] = stdin
        line = json.dumps(request, ensure_ascii=False).encode() + b"\n"
        if len(line) > 32 << 20:  # batch could not say whose line it has refused
            raise Error("too_large", "a request is at most 32 MiB")
        call = self.open[self._last] = Call(self._last, resumable)
        return call, line

    def end(self, call: Call) -> bytes:
        """Forgets a call, and gives what cancels it if it is still running."""
        return cancellation(call) if self.open.pop(call.id, None) else b""

    def receive(self, data: bytes) -> tuple[list[Call], bytes]:
        """Hands the lines out. It gives the calls that got any, and what cancels the streams that are too far ahead."""
        self._partial += data
        if b"\n" not in data:
            return [], b""
        *lines, self._partial = self._partial.split(b"\n")
        woken, cancels = [], b""
        for text in lines:
            line = json.loads(text)
            if call := self.open.get(line["id"]):
                if "exit" in line:
                    del self.open[call.id]
                elif call.resumable and call.backlog <= MAX_BACKLOG < call.backlog + len(text):
                    cancels += cancellation(call)
                call.lines.append((line, len(text)))
                call.backlog += len(text)
                woken.append(call)
        return woken, cancels

    def died(self, status: int) -> None:
        how = f"was killed by signal {-status}" if status < 0 else f"exited with code {status}"
        self.failure = self.failure or f"`tty7 batch` {how}; connect again"

    def check(self) -> None:
        if self.failure:
            raise Error("disconnected", self.failure)


def cancellation(call: Call) -> bytes:
    return b'{"cancel":%d}\n' % call.id


def outcome(answer: Json) -> Json:
    """Gives an answer's result, with the final newline that JSON leaves out of its text, or raises its error."""
    result: Json | None = answer.get("result")
    if result and result.get("newline"):
        result["output" if "output" in result else "text"] += "\n"
    if (error := answer.get("error")) is None:
        return result or {}
    if error["code"] == "timeout":
        raise Timeout(error["message"], result)
    raise Error(error["code"], error["message"], result)


def flags(**options: Value) -> list[str]:
    """Writes options as the command line takes them. None and False are left out, and a collection is repeated."""
    words = []
    for name, value in options.items():
        if value is None or value is False:
            continue
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, Mapping):
            words += [f"{flag}={key}={text}" for key, text in value.items()]
        elif isinstance(value, os.PathLike):
            words.append(f"{flag}={os.fspath(value)}")
        elif isinstance(value, str | int):
            words.append(f"{flag}={value}")
        elif isinstance(value, float):
            words.append(f"{flag}={value:f}")
        else:
            words += [f"{flag}={item}" for item in value]
    return words


def find_program(given: Path | None) -> str:
    """Prefers the `tty7` that came with this package, since its results are the ones that the types describe."""
    if given:
        return os.fspath(given)
    from importlib import metadata  # It is slow to import, and needed once.

    for installed in metadata.distributions(name="tty7"):
        for file in installed.files or ():
            if file.name == "tty7" and os.access(path := str(file.locate()), os.X_OK):
                return os.path.abspath(path)
    if found := shutil.which("tty7"):
        return found
    raise Error("command_not_found", "the program tty7 is neither in this package nor on PATH")


def environment(config_dir: Path | None) -> dict[str, str]:
    """A caller's own pane and workspace mean nothing to a server other than the one that it runs in."""
    if config_dir is None:
        return dict(os.environ)
    kept = {name: value for name, value in os.environ.items() if name not in ("TTY7_PANE", "TTY7_WS", "TTY7_ORIGIN")}
    return kept | {"TTY7_CONFIG_DIR": os.path.abspath(config_dir)}


# This command starts a server of its own, and removes it when its standard input ends.
TEMPORARY = ("server", "start", "--temporary", "--json")


def temporary_directory(first_line: bytes) -> str:
    report = json.loads(first_line or '{"error":{"code":"no_server","message":"the private server did not start"}}')
    if "error" in report:
        outcome(report)
    return str(report["config_dir"])
