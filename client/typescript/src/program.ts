import { createRequire } from "node:module";

/** The `tty7` that came with this package, in a dependency for this platform. */
export function packagedProgram(): string | undefined {
  try {
    return createRequire(import.meta.url).resolve(`tty7-${process.platform}-${process.arch}/bin/tty7`);
  } catch {
    return undefined;
  }
}
