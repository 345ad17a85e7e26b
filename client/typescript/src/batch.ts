// One `tty7 batch` process for any number of calls.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { Timeout, Tty7Error } from "./errors.js";
import { packagedProgram } from "./program.js";

/** A stream that holds this much for a slow reader is stopped, and later opened again where it was. */
const maxBacklog = 16 << 20;
/** batch could not say whose line it has refused. */
const maxRequest = 32 << 20;

type Child = ChildProcessByStdio<Writable, Readable, null>;

export interface Line {
  id: number;
  event?: unknown;
  exit?: number;
  result?: { newline?: boolean; output?: string; text?: string };
  error?: { code: string; message: string };
}

export interface Request {
  args: string[];
  stdin?: string | Uint8Array | undefined;
  signal?: AbortSignal | undefined;
  resumable?: boolean;
}

/** The lines that have come for a request and are not yet read. */
interface Call {
  lines: Line[];
  backlog: number;
  resumable: boolean;
  wake: () => void;
}

/** An answer's result, with the final newline that JSON leaves out of its text. It throws the answer's error. */
export function outcome({ result, error }: Line): unknown {
  if (result?.newline) {
    result["output" in result ? "output" : "text"] += "\n";
  }
  if (error?.code === "timeout") {
    throw new Timeout(error.message, result, result?.output ?? "");
  }
  if (error) {
    throw new Tty7Error(error.code, error.message, result);
  }
  return result;
}

async function launch(program: string | undefined, args: string[], configDir?: string): Promise<Child> {
  // A caller's own pane and workspace mean nothing to a server other than the one that it runs in.
  const own = configDir && {
    TTY7_CONFIG_DIR: resolve(configDir),
    TTY7_PANE: undefined,
    TTY7_WS: undefined,
    TTY7_ORIGIN: undefined,
  };
  // In a session of its own it is spared the C-c that is meant for its owner, and can tidy up after that.
  const child = spawn(program ?? packagedProgram() ?? "tty7", args, {
    env: { ...process.env, ...own },
    stdio: ["pipe", "pipe", "inherit"],
    detached: true,
  });
  await once(child, "spawn").catch((error: Error) => {
    throw new Tty7Error("command_not_found", `cannot start tty7: ${error.message}`);
  });
  child.stdin.on("error", () => {}); // Its "close" tells every caller.
  return child;
}

/** Lets a process keep Node running, or not. */
function hold(child: Child, wanted: boolean): void {
  for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) {
    handle[wanted ? "ref" : "unref"]();
  }
}

export class Batch {
  readonly #calls = new Map<number, Call>();
  #last = 0;
  #failure: string | undefined;

  private constructor(
    readonly process: Child,
    readonly configDir: string | undefined,
    readonly server: Child | undefined,
  ) {
    createInterface({ input: process.stdout }).on("line", (text) => this.#receive(text));
    process.on("close", (code, signal) => {
      this.#failure ??= `\`tty7 batch\` ${signal ? `was killed by ${signal}` : `exited with code ${code}`}; connect again`;
      for (const call of this.#calls.values()) {
        call.wake();
      }
    });
    hold(process, false);
  }

  static async connect(program?: string, configDir?: string, server?: Child): Promise<Batch> {
    return new Batch(await launch(program, ["batch"], configDir), configDir, server);
  }

  /** The command starts a server of its own, and removes it when its standard input ends. */
  static async private(program?: string): Promise<Batch> {
    const server = await launch(program, ["server", "start", "--temporary", "--json"]);
    for await (const text of createInterface({ input: server.stdout })) {
      const report: Line & { config_dir: string } = JSON.parse(text);
      outcome(report);
      hold(server, false);
      return Batch.connect(program, report.config_dir, server);
    }
    throw new Tty7Error("no_server", "the private server did not start");
  }

  #receive(text: string): void {
    let line: Line;
    try {
      line = JSON.parse(text);
    } catch {
      return; // The process died in the middle of it.
    }
    const call = this.#calls.get(line.id);
    if (call) {
      if (call.resumable && call.backlog <= maxBacklog && call.backlog + text.length > maxBacklog) {
        this.#cancel(line.id);
      }
      call.backlog += text.length;
      call.lines.push(line);
      call.wake();
    }
  }

  #cancel(id: number): void {
    this.process.stdin.write(`{"cancel":${id}}\n`);
  }

  /** A request's events, and last its answer. Leaving the loop, or the signal, cancels it. */
  async *lines({ args, stdin, signal, resumable = false }: Request): AsyncGenerator<Line> {
    signal?.throwIfAborted();
    const id = ++this.#last;
    const input = stdin instanceof Uint8Array ? { stdin_base64: Buffer.from(stdin).toString("base64") } : { stdin };
    const request = `${JSON.stringify({ id, args, ...input })}\n`;
    if (Buffer.byteLength(request) > maxRequest) {
      throw new Tty7Error("too_large", "a request is at most 32 MiB");
    }
    const call: Call = { lines: [], backlog: 0, resumable, wake: () => {} };
    const wake = () => call.wake();
    let answered = false;
    try {
      this.#calls.set(id, call);
      hold(this.process, true);
      signal?.addEventListener("abort", wake);
      this.process.stdin.write(request);
      while (!answered) {
        if (call.lines.length === 0 && !this.#failure && !signal?.aborted) {
          await new Promise<void>((resolve) => {
            call.wake = resolve;
          });
        }
        signal?.throwIfAborted();
        if (call.lines.length === 0) {
          throw new Tty7Error("disconnected", this.#failure ?? "");
        }
        call.backlog = 0;
        for (const line of call.lines.splice(0)) {
          answered = line.exit !== undefined;
          yield line;
        }
      }
    } finally {
      signal?.removeEventListener("abort", wake);
      this.#calls.delete(id);
      hold(this.process, this.#calls.size > 0);
      if (!answered) {
        this.#cancel(id);
      }
    }
  }

  async close(): Promise<void> {
    this.#failure ??= "the connection was closed";
    for (const child of [this.process, this.server]) {
      if (child && child.exitCode === null && child.signalCode === null) {
        const kept = setInterval(() => {}, 1 << 30); // Calls that end meanwhile let go of Node.
        child.kill();
        await once(child, "exit").finally(() => clearInterval(kept));
      }
    }
  }
}
