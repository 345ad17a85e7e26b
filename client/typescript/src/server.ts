import { resolve } from "node:path";
import { type Batch, outcome } from "./batch.js";
import { Tty7Error } from "./errors.js";
import { type Abortable, flags, type Timed } from "./flags.js";
import { Pane } from "./pane.js";
import type * as results from "./results.js";

export interface Launch extends Abortable {
  cwd?: string;
  env?: Record<string, string>;
  cols?: number;
  rows?: number;
}

interface InRepo extends Abortable {
  /** Any directory of the repository. */
  repo?: string;
}

function command(argv: readonly string[]): string[] {
  if (!Array.isArray(argv) || argv.length === 0) {
    throw new Tty7Error("usage", 'give a command as a list of words, such as ["ls", "-l"]');
  }
  return ["--", ...argv];
}

/** One machine's server. Its calls run side by side. */
export class Server implements AsyncDisposable {
  constructor(
    private readonly batch: Batch,
    readonly machine?: string,
  ) {}

  close(): Promise<void> {
    return this.batch.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** The TTY7_CONFIG_DIR by which other programs reach a private server. */
  get configDir(): string | undefined {
    return this.batch.configDir;
  }

  /** A linked machine, over the same connection. */
  on(machine: string): Server {
    return new Server(this.batch, machine);
  }

  /** Any verb, as the words after `tty7`. It gives the verb's --json, and what that streamed as `events`. */
  async call<Result = unknown>(
    args: string[],
    options: Abortable & { stdin?: string | Uint8Array | undefined } = {},
  ): Promise<Result> {
    const events: unknown[] = [];
    let result: unknown;
    for await (const line of this.batch.lines({ ...options, args: [...flags({ machine: this.machine }), ...args] })) {
      if (line.exit === undefined) {
        events.push(line.event);
      } else {
        result = outcome(line);
      }
    }
    return (events.length > 0 ? Object.assign({ events }, result) : result) as Result;
  }

  /** What a verb that takes --since streams. If it is stopped for a slow reader, it is opened again at the last `place`. */
  async *follow<Item>(
    args: string[],
    place: (item: Item) => number | undefined,
    options: Abortable & { since?: number },
  ): AsyncGenerator<Item> {
    for (let since = options.since, stopped = true; stopped; ) {
      const request = [...flags({ machine: this.machine }), ...args, ...flags({ since })];
      for await (const line of this.batch.lines({ args: request, signal: options.signal, resumable: true })) {
        if (line.exit === undefined) {
          since = place(line.event as Item);
          yield line.event as Item;
        } else if (line.error?.code !== "cancelled") {
          outcome(line);
          stopped = false;
        }
      }
    }
  }

  #path(path?: string): string {
    return this.machine ? (path ?? "~") : resolve(path ?? ".");
  }

  async #open(args: string[], { cwd, env, cols, rows, signal }: Launch): Promise<Pane> {
    const made = await this.call<results.NewResult>(["new", ...flags({ cwd: this.#path(cwd), env, cols, rows }), ...args], {
      signal,
    });
    return new Pane(this, made.pane, made.id);
  }

  /** A shell, by default the user's, in a new workspace. */
  shell(options: Launch & { shell?: string } = {}): Promise<Pane> {
    return this.#open(flags({ shell: options.shell }), options);
  }

  /** A program, with no shell, in a new workspace. */
  async spawn(argv: readonly string[], options: Launch = {}): Promise<Pane> {
    return this.#open(command(argv), options);
  }

  /** Runs a program on a terminal to its end, and gives its text. Aborting it ends the program. */
  async run(argv: readonly string[], options: Launch & Timed & { stdin?: string | Uint8Array } = {}): Promise<results.RunResult> {
    const { cwd, env, cols, rows, timeout, stdin, signal } = options;
    const given = flags({
      plain: true,
      hangup: true,
      cwd: this.#path(cwd),
      env,
      cols,
      rows,
      timeout,
      stdin: stdin !== undefined,
    });
    return this.call(["run", ...given, ...command(argv)], { stdin, signal });
  }

  /** A pane that exists, as 42, "%web" or "devbox:%7". */
  pane(address: number | string): Pane {
    return new Pane(this, address);
  }

  async panes(): Promise<results.Pane[]> {
    return (await this.call<results.Panes>(["pane", "ls", "--all"])).panes;
  }

  async workspaces(): Promise<results.Workspace[]> {
    return (await this.call<results.Workspaces>(["ls"])).workspaces;
  }

  async agents(): Promise<results.Agent[]> {
    return (await this.call<results.Agents>(["agents"])).agents;
  }

  async machines(): Promise<results.Machine[]> {
    return (await this.call<results.Machines>(["machine", "ls"])).machines;
  }

  /** Each event after the number `since`, or from the first read on. */
  events(options: Abortable & { since?: number; kinds?: string[] } = {}): AsyncGenerator<results.Event> {
    return this.follow(
      ["events", ...flags({ kind: options.kinds })],
      (event: results.Event) => Object.values(event)[0].seq,
      options,
    );
  }

  #worktree<Result>(args: string[], { repo, signal, ...options }: InRepo): Promise<Result> {
    return this.call(["worktree", ...args, ...flags({ repo: this.#path(repo), ...options })], { signal });
  }

  async worktrees(options: InRepo = {}): Promise<results.Worktree[]> {
    return (await this.#worktree<results.Worktrees>(["ls"], options)).worktrees;
  }

  newWorktree(
    name: string,
    options: InRepo & { agent?: string; task?: string; base?: string } = {},
  ): Promise<results.WorktreeMade> {
    return this.#worktree(["new", name], options);
  }

  diffWorktree(name: string, options: InRepo & { since?: string } = {}): Promise<results.DiffResult> {
    return this.#worktree(["diff", name], options);
  }

  /** Throws on a conflict, with the paths in the error's result. */
  mergeWorktree(
    name: string,
    options: InRepo & { tree?: string; message?: string; commit?: boolean; squash?: boolean } = {},
  ): Promise<results.WorktreeMerged> {
    return this.#worktree(["merge", name], options);
  }

  removeWorktree(name: string, options: InRepo & { force?: boolean } = {}): Promise<results.WorktreeRemoved> {
    return this.#worktree(["rm", name], options);
  }
}
