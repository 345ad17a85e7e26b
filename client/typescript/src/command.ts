#!/usr/bin/env node
// The `tty7` command of the npm package, which runs this platform's program.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { packagedProgram } from "./program.js";

const program = packagedProgram();
if (program === undefined) {
  console.error(`tty7: the package tty7-${process.platform}-${process.arch} is missing; install with optional dependencies`);
  process.exit(127);
}
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => child.kill(signal));
}
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
