"""Times a call through batch beside one through tmux -C, and prints the samples. bench/kept.go runs it."""

import json
import subprocess
import sys
import time

rounds, our_pane, their_pane, tty7, *tmux = sys.argv[1:]
batch = subprocess.Popen([tty7, "batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
control = subprocess.Popen(tmux, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def through_batch() -> str:
    batch.stdin.write(json.dumps({"id": 1, "args": ["capture", our_pane, "--screen"]}).encode() + b"\n")
    batch.stdin.flush()
    return json.loads(batch.stdout.readline())["result"]["text"]


def tmux_block() -> str:
    lines = []
    while not (line := control.stdout.readline()).startswith(b"%end "):
        assert line and not line.startswith(b"%error "), line
        if line.startswith(b"%begin "):
            lines.clear()
        else:
            lines.append(line)
    return b"".join(lines).decode()


def through_tmux() -> str:
    control.stdin.write(f"capture-pane -p -t {their_pane}\n".encode())
    control.stdin.flush()
    return tmux_block()


tmux_block()  # the answer to attach-session
samples = {"batch": [], "tmux": []}
for _ in range(int(rounds)):
    for name, call in ("batch", through_batch), ("tmux", through_tmux):
        began = time.perf_counter()
        screen = call()
        samples[name].append(time.perf_counter() - began)
        assert screen.strip() == "$", screen
for program in batch, control:
    program.communicate()
print(json.dumps(samples))
