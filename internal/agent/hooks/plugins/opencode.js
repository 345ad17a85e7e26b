const subagents = new Set();
let busy = false;

async function handle(type, data = {}) {
  if (type === "session.created" && data.info?.parentID) subagents.add(data.info.id);
  const session_id = data.sessionID ?? data.info?.id;
  const own = !subagents.has(session_id);
  // A subagent's dialog holds the user up like any other, but its turns and its id are not the pane's.
  const payload = own ? { session_id } : {};
  const end = (event, more) => {
    if (!own || !busy) return;
    busy = false;
    return report(event, { ...payload, ...more });
  };
  switch (type) {
    case "session.status":
      if (data.status?.type === "idle") return end("stop");
      if (!own || busy) return;
      busy = true;
      return report("prompt-submit", payload);
    case "session.idle":
      return end("stop");
    case "session.error":
      if (data.error?.name === "MessageAbortedError") return end("interrupt");
      return end("stop-failure", { message: data.error?.data?.message });
    case "permission.asked":
      return report("permission-request", { ...payload, tool_name: data.permission, tool_input: { command: data.patterns?.join(" ") } });
    case "question.asked":
      return report("question-asked", { ...payload, tool_input: { questions: data.questions } });
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      return report("tool-complete", payload);
  }
}

// Version 1 calls server; version 2 calls setup, by default in a service that belongs to no pane.
export default {
  id: "tty7",
  async server() {
    await report("session-start", {});
    return { event: ({ event }) => handle(event.type, event.properties) };
  },
  setup(context) {
    if (process.argv.includes("--service")) return;
    const stop = new AbortController();
    report("session-start", {});
    (async () => {
      for await (const event of context.event.subscribe({ signal: stop.signal })) await handle(event.type, event.data);
    })().catch(() => {});
    return () => stop.abort();
  },
};
