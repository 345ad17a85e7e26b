import { Timeout, Tty7Error } from "./errors.js";
import { type Abortable, flags, type Timed } from "./flags.js";
import type * as results from "./results.js";
import type { Server } from "./server.js";

export interface Send extends Timed {
  keys?: string[];
  enter?: boolean;
  paste?: boolean;
  /** Wait for a line that holds this text. */
  expect?: string;
  /** Wait for a line that matches this, in the syntax of RE2. */
  regex?: string;
  /** Wait for quiet that lasts so many seconds. */
  settled?: number;
}

export interface Wait extends Timed {
  /** States, such as "exit" and "done". */
  until?: string[];
  text?: string;
  regex?: string;
  screen?: boolean;
  gone?: boolean;
  settled?: number;
  port?: number | "any";
  since?: number;
}

interface Piece {
  cursor: number;
  text?: string;
  base64?: string;
  dropped?: number;
}

/** One terminal. */
export class Pane implements AsyncDisposable {
  readonly address: string;

  constructor(
    readonly server: Server,
    address: number | string,
    private readonly workspace?: string,
  ) {
    this.address = typeof address === "number" ? `%${address}` : address;
  }

  #call<Result>(verb: string, args: string[] = [], signal?: AbortSignal, stdin?: string | Uint8Array): Promise<Result> {
    return this.server.call([...verb.split(" "), this.address, ...args], { signal, stdin });
  }

  /** Runs a line or a script at the shell's prompt. A command that fails is a result, with its `exit`. */
  exec(command: string, { timeout, signal }: Timed = {}): Promise<results.ExecResult> {
    return this.#call("exec", [...flags({ timeout }), "--", command], signal);
  }

  /**
   * Types, and gives what the program printed in answer. With no condition it waits until more input is wanted or the
   * prompt is back. `write` and `press` do not wait.
   */
  send(text: string, { keys, expect, signal, ...options }: Send = {}): Promise<results.StepResult> {
    return this.#call("send", flags({ stdin: text !== "", wait: true, key: keys, text: expect, ...options }), signal, text);
  }

  /** Gives the terminal these bytes. */
  async write(data: Uint8Array | string, { signal }: Abortable = {}): Promise<void> {
    if (data.length > 0) {
      await this.#call("send", ["--stdin"], signal, data);
    }
  }

  /** Presses keys by their names, such as "enter" and "C-c". */
  async press(...keys: string[]): Promise<void> {
    await this.#call("send", flags({ key: keys }));
  }

  /** Waits until one of the conditions holds. Its Timeout has the screen. */
  async wait({ until, signal, ...options }: Wait = {}): Promise<results.WaitResult> {
    try {
      return await this.#call("wait", flags({ until: until?.join(), ...options }), signal);
    } catch (error) {
      // A server that gave no status would not answer this either.
      if (error instanceof Timeout && ((error.result as results.WaitResult | undefined)?.status ?? "unknown") !== "unknown") {
        error.output = (await this.screen()).text;
      }
      throw error;
    }
  }

  /** The visible rows as `text`, with the caret, the modes and the styles. */
  screen(): Promise<results.CaptureResult> {
    return this.#call("capture", ["--screen"]);
  }

  /** The text that is kept: all of it, or what came after a cursor. */
  capture({ since, tail, signal }: Abortable & { since?: number; tail?: number } = {}): Promise<results.CaptureResult> {
    return this.#call("capture", flags({ plain: true, scrollback: since === undefined, since, tail }), signal);
  }

  /** The exact bytes from a cursor on, until the pane ends. It throws if any are no longer kept. */
  async *stream({ since = 0, signal }: Abortable & { since?: number } = {}): AsyncGenerator<Uint8Array> {
    const args = ["capture", this.address, "--follow"];
    for await (const piece of this.server.follow(args, (piece: Piece) => piece.cursor, { since, signal })) {
      if (piece.dropped) {
        throw new Tty7Error(
          "dropped",
          `${piece.dropped} bytes of ${this.address} before ${piece.cursor} are no longer kept`,
          piece,
        );
      }
      yield piece.base64 ? Buffer.from(piece.base64, "base64") : Buffer.from(piece.text ?? "");
    }
  }

  async history(): Promise<results.Command[]> {
    return (await this.#call<results.History>("history")).commands;
  }

  async screenshot(format: "png" | "svg" | "ansi" = "png"): Promise<Uint8Array> {
    return Buffer.from((await this.#call<results.ScreenshotResult>("screenshot", flags({ format }))).data ?? "", "base64");
  }

  async resize(cols: number, rows: number): Promise<void> {
    await this.#call("pane resize", flags({ cols, rows }));
  }

  /** Signals the process group that has the terminal. */
  async signal(signal: number | string): Promise<void> {
    await this.#call("pane signal", [String(signal)]);
  }

  /** Gives the pane's agent a message, and waits until its turn ends or it has a question. */
  prompt(message: string, { timeout, signal }: Timed = {}): Promise<results.WaitResult> {
    return this.#call("prompt", flags({ stdin: true, wait: true, timeout }), signal, message);
  }

  /** Answers the question with this id, if it is still open. */
  answer(question: string, choice: number | "yes" | "no"): Promise<results.AnswerResult> {
    return this.#call("answer", [question, String(choice)]);
  }

  /** The agent's whole answer in a turn, by default its last. */
  reply(turn?: number): Promise<results.ReplyResult> {
    return this.#call("reply", flags({ turn }));
  }

  /** Ends the pane, and removes the workspace that was made for it unless that holds another. */
  async close(): Promise<void> {
    await this.#call("pane close");
    if (this.workspace && (await this.server.call<results.Tabs>(["tab", "ls", this.workspace])).tabs.length === 0) {
      await this.server.call(["ws", "rm", this.workspace]);
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
