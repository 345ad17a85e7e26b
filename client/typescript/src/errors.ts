/** A call that failed. `code` is the kind of failure, such as "no_pane", and `result` what the verb still gave. */
export class Tty7Error extends Error {
  override name = "tty7.Error";

  constructor(
    readonly code: string,
    message: string,
    readonly result?: unknown,
  ) {
    super(message);
  }
}

/** A call whose time ran out. `output` is what had been printed by then. The program is left running. */
export class Timeout extends Tty7Error {
  override name = "tty7.Timeout";

  constructor(
    message: string,
    result: unknown,
    public output: string,
  ) {
    super("timeout", message, result);
  }
}
