import asyncio
import os
import pickle
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tty7
import tty7.aio
from tty7 import _protocol

pytest_plugins = ["pytester", "tty7.pytest_plugin"]

RAW_CAT = ["sh", "-c", "stty raw -echo -iexten; printf up; exec cat"]


def test_results_and_failures(tty7_server, tmp_path):
    sh = tty7_server.shell(cwd=tmp_path, env={"WORD": "--a b"}, cols=50)
    assert sh.exec('printf "%s  \\n\\n" "$WORD"; pwd; stty size; (exit 3)').output == f"--a b  \n\n{tmp_path}\n30 50\n"
    assert sh.history()[-1].exit == 3
    assert sh.exec("printf x").output == "x"
    with pytest.raises(tty7.Timeout) as late:
        sh.exec("echo so far; cat", timeout=1.5)
    assert pickle.loads(pickle.dumps(late.value)).output == "so far\n"
    with pytest.raises(tty7.Timeout) as late:
        sh.wait(text="never", timeout=0)
    assert "so far" in late.value.output
    sh.signal(signal.SIGINT)
    assert sh.wait("free").exit_code == 130
    sh.close()
    with pytest.raises(tty7.Error) as gone:
        sh.screen()
    assert gone.value.code == "no_pane"
    assert tty7_server.workspaces() == tty7_server.agents() == []
    assert tty7_server.machines()[0].connected
    ran = tty7_server.run(["sh", "-c", "tr a b; exit 4"], stdin="aa\n")
    assert (ran.exit, ran.output) == (4, "bb\n")
    assert next(e for e in tty7_server.events(since=0, kinds=["workspace_deleted"])).layout.delta.workspace_deleted


def test_every_byte_comes_back(tty7_server):
    cat = tty7_server.spawn(RAW_CAT)
    cursor, sent, got = cat.wait(text="up").cursor, bytes(range(256)) * 4, b""
    cat.write(sent)
    for piece in cat.stream(cursor):
        if len(got := got + piece) >= len(sent):
            break
    assert got == sent


def test_a_slow_reader_loses_nothing(tty7_server, monkeypatch):
    monkeypatch.setattr(_protocol, "MAX_BACKLOG", 1)
    sh = tty7_server.shell()
    stream, got = sh.stream(), b""
    while b"$ " not in got:
        got += next(stream)
    sh.exec("seq 50000")
    sh.send("exit", enter=True)
    assert b"".join(b"%d\r\n" % n for n in range(1, 50001)) in got + b"".join(stream)


def test_a_worktree_is_reviewed_and_merged(tty7_server, tmp_path):
    sh = tty7_server.shell(cwd=tmp_path)
    assert (
        sh.exec("git init -q; git config user.name t; git config user.email t@localhost; git commit -qm 0 --allow-empty").exit
        == 0
    )
    made = tty7_server.new_worktree("fix", repo=tmp_path)
    tty7_server.pane(made.pane).exec("echo new >file")
    diff = tty7_server.diff_worktree("fix", repo=tmp_path)
    assert [file.path for file in diff.files] == ["file"]
    tty7_server.merge_worktree("fix", repo=tmp_path, tree=diff.tree, commit=True, message="Add a file")
    tty7_server.remove_worktree("fix", repo=tmp_path)
    assert (tmp_path / "file").read_text() == "new\n"
    assert tty7_server.worktrees(repo=tmp_path) == []


def test_a_hundred_panes_at_once():
    async def drive(server, n):
        cat = await server.spawn(["cat"])
        return (await cat.send(f"n={n}", enter=True, regex=r"^n=(\d+)")).groups[0]

    async def main():
        async with tty7.aio.private() as server:
            return await asyncio.gather(*(drive(server, n) for n in range(100)))

    assert asyncio.run(main()) == [str(n) for n in range(100)]


def test_pending_calls_fail_when_batch_dies(tty7_server):
    cat = tty7_server.spawn(["cat"])
    with ThreadPoolExecutor() as pool:
        waits = [pool.submit(cat.wait, text="never") for _ in range(3)]
        assert cat.send("alive", enter=True).output == "alive\n"
        tty7_server._batch.start().kill()
        for wait in waits:
            assert "killed by signal 9" in str(wait.exception())


def test_tasks_are_cancelled_and_fail_when_batch_dies():
    async def main():
        async with tty7.aio.private() as server:
            cat = await server.spawn(["cat"])
            cancelled, pending = (asyncio.create_task(cat.wait(text="never")) for _ in range(2))
            await cat.screen()
            cancelled.cancel()
            await cat.screen()
            (await server._batch.start()).kill()
            with pytest.raises(tty7.Error, match="killed by signal 9"):
                await pending

    asyncio.run(main())


def test_a_private_server_goes_when_its_owner_is_killed(tmp_path):
    os.mkfifo(tmp_path / "alive")
    (tmp_path / "tmp").mkdir()
    owner = "import tty7, os; t = tty7.private(); t.shell().exec('exec 3>alive; trap \"\" HUP'); os.killpg(0, 9)"
    alive = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    env = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    # Its standard error ends only once all that it started has.
    killed = subprocess.run([sys.executable, "-c", owner], cwd=tmp_path, env=env, stderr=subprocess.PIPE, start_new_session=True)
    assert (killed.returncode, killed.stderr) == (-9, b"")
    assert select.select([alive], [], [], 0)[0] and os.read(alive, 1) == b""
    assert list((tmp_path / "tmp").iterdir()) == []


def test_a_failure_shows_the_screens(pytester):
    pytester.makepyfile("def test_it(tty7_server):\n  tty7_server.shell().exec('echo $((6 * 7))th')\n  assert False")
    pytester.runpytest_inprocess("-p", "tty7.pytest_plugin").stdout.fnmatch_lines(["*tty7 pane %1 (bash)*", "42th"])
