// Written by `tty7 hooks install`, which overwrites any changes.
import { spawn } from "node:child_process";

// Reports go one at a time, to stay in order, and a failure never reaches the agent.
let queue = Promise.resolve();
function report(event, payload) {
  const run = () =>
    new Promise((resolve) => {
      const child = spawn(PROGRAM, ["agent-hook", SLUG, event], { stdio: ["pipe", "ignore", "ignore"] });
      child.on("error", resolve).on("close", resolve);
      child.stdin.on("error", () => {}).end(JSON.stringify(payload));
    });
  return (queue = queue.then(run).catch(() => {}));
}
