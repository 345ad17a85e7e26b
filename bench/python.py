"""Times the Python package beside pexpect and libtmux, and prints the samples. bench/python.go runs it."""

import hashlib
import json
import sys
import time
from collections.abc import Callable

import libtmux
from pexpect import replwrap

import tty7

calls, streams, flood = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]


def timed(trial: Callable[[int], str], n: int) -> float:
    began = time.perf_counter()
    output = trial(n)
    elapsed = time.perf_counter() - began
    assert output.strip() == str(n * 7), output
    return elapsed


def commands(server: tty7.Server, tmux: libtmux.Server) -> dict[str, list[float]]:
    shell, delayed, eager = server.shell(), replwrap.bash(), replwrap.bash()
    eager.child.delaybeforesend = None
    pane = tmux.new_session(window_command="bash").attached_pane

    def send_and_poll(n: int) -> str:
        pane.send_keys(f"echo $(({n} * 7))")
        while str(n * 7) not in pane.capture_pane():
            pass
        return str(n * 7)

    trials: dict[str, Callable[[int], str]] = {
        "tty7": lambda n: shell.exec(f"echo $(({n} * 7))").output,
        "pexpect": lambda n: delayed.run_command(f"echo $(({n} * 7))"),
        "eager": lambda n: eager.run_command(f"echo $(({n} * 7))"),
        "libtmux": send_and_poll,
    }
    # Each side has its calls in a row, as in a test, so none pays for waking up after another's pause.
    return {name: [timed(trial, n) for n in range(calls + 1)][1:] for name, trial in trials.items()}


def speed(server: tty7.Server, streamed: bool) -> float:
    with open(flood, "rb") as file:
        data = file.read()
    with server.spawn(["sh", "-c", 'stty raw -echo; printf up; read go; cat "$0"', flood]) as pane:
        cursor, pieces = pane.wait(text="up").cursor, []
        began = time.perf_counter()
        pane.write(b"\n")
        if streamed:
            pieces = list(pane.stream(cursor))
        else:
            pane.wait("exit")
        elapsed = time.perf_counter() - began
    assert not streamed or hashlib.sha256(b"".join(pieces)).digest() == hashlib.sha256(data).digest()
    return len(data) / elapsed


with tty7.connect() as server:
    tmux = libtmux.Server(socket_name="bench")
    try:
        samples = commands(server, tmux)
    finally:
        tmux.kill_server()
    samples["streamed"] = [speed(server, True) for _ in range(streams)]
    samples["unread"] = [speed(server, False) for _ in range(streams)]
print(json.dumps(samples))
