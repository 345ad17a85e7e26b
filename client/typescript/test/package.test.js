import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { test } from "node:test";
import * as tty7 from "tty7";

async function server(t) {
  const started = await tty7.private();
  t.after(() => started.close());
  return started;
}

test("results and failures", async (t) => {
  const own = await server(t);
  const sh = await own.shell({ cwd: "/usr", env: { WORD: "--a b" }, cols: 50 });
  const ran = await sh.exec('printf "%s  \\n\\n" "$WORD"; pwd; stty size; (exit 3)');
  assert.deepEqual([ran.output, ran.exit], ["--a b  \n\n/usr\n30 50\n", 3]);
  await assert.rejects(sh.exec("echo so far; cat", { timeout: 1.5 }), { name: "tty7.Timeout", output: "so far\n" });
  await assert.rejects(sh.wait({ text: "never", timeout: 0 }), { output: /so far/ });
  await assert.rejects(sh.wait({ text: "never", signal: AbortSignal.timeout(1) }), { name: "TimeoutError" });
  await sh.signal("INT");
  assert.equal((await sh.wait({ until: ["free"] })).exit_code, 130);
  await sh.close();
  await assert.rejects(sh.screen(), (error) => error instanceof tty7.Error && error.code === "no_pane");
  assert.deepEqual(await own.workspaces(), []);
  assert.equal((await own.run(["tr", "a", "b"], { stdin: "aa\n" })).output, "bb\n");
  assert.equal((await own.events({ since: 0, kinds: ["workspace_deleted"] }).next()).value.layout.delta, "workspace_deleted");
});

test("every byte comes back", async (t) => {
  const cat = await (await server(t)).spawn(["sh", "-c", "stty raw -echo -iexten; printf up; exec cat"]);
  const { cursor } = await cat.wait({ text: "up" });
  const sent = Buffer.from([...Array(256).keys(), ...Buffer.from("\u2028 and \u2029")]);
  await cat.write(sent);
  let got = Buffer.alloc(0);
  for await (const piece of cat.stream({ since: cursor })) {
    got = Buffer.concat([got, piece]);
    if (got.length >= sent.length) break;
  }
  assert.deepEqual(got, sent);
});

test("a hundred panes at once", async (t) => {
  const own = await server(t);
  const numbers = [...Array(100).keys()].map(String);
  const drive = async (n) => (await (await own.spawn(["cat"])).send(`n=${n}`, { enter: true, regex: "^n=(\\d+)" })).groups[0];
  assert.deepEqual(await Promise.all(numbers.map(drive)), numbers);
});

test("pending calls fail when batch dies", async (t) => {
  const own = await server(t);
  const cat = await own.spawn(["cat"]);
  const pending = cat.wait({ text: "never" });
  own.batch.process.kill("SIGKILL");
  await assert.rejects(pending, /killed by SIGKILL/);
  await assert.rejects(cat.screen(), { code: "disconnected" });
});

test("a private server goes when its owner is killed, or just ends", async () => {
  for (const end of ["process.kill(process.pid, 'SIGKILL')", ""]) {
    const owner = `const t = await (await import("tty7")).private(); await t.shell(); console.log(t.configDir); ${end}`;
    // Its standard error ends only once all that it started has.
    const dir = await new Promise((done) =>
      execFile(process.execPath, ["--input-type=module", "-e", owner], (_, out) => done(out)),
    );
    assert.match(dir, /tty7/);
    assert.equal(existsSync(dir.trim()), false);
  }
});
