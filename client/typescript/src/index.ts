// Real terminals for scripts and coding agents. Each method is a verb of the command line, and its options are that verb's flags.
import { Batch } from "./batch.js";
import { Server } from "./server.js";

export { Timeout, Tty7Error as Error } from "./errors.js";
export { Pane } from "./pane.js";
export type * as results from "./results.js";
export { privateServer as private, Server };

/** The user's server, or a machine that is linked to it. Closing it leaves its panes running. */
export async function connect(options: { machine?: string; configDir?: string; program?: string } = {}): Promise<Server> {
  return new Server(await Batch.connect(options.program, options.configDir), options.machine);
}

/** A server of its own. It goes, with its panes and files, when it is closed or this process ends. */
async function privateServer(options: { program?: string } = {}): Promise<Server> {
  return new Server(await Batch.private(options.program));
}
