const subagents = new Set();
// The turn in progress: the text parts of its latest message, and how it would end if it ended now.
let turn;

function end(payload) {
  if (!turn) return;
  const { parts, ending, message } = turn;
  turn = undefined;
  if (ending === "stop-failure") return report(ending, { ...payload, message });
  return report(ending, { ...payload, last_assistant_message: parts && [...parts.values()].join("\n") });
}

async function handle(type, data = {}) {
  if (type === "session.created" && data.info?.parentID) subagents.add(data.info.id);
  const session_id = data.sessionID ?? data.part?.sessionID ?? data.info?.sessionID ?? data.info?.id;
  const own = !subagents.has(session_id);
  // A subagent's dialog holds the user up like any other, but its turns and its id are not the pane's.
  const payload = own ? { session_id } : {};
  switch (type) {
    case "session.status":
      if (!own) return;
      if (data.status?.type === "idle") return end(payload);
      if (turn) return;
      turn = { ending: "stop", seen: new Set() };
      return report("prompt-submit", payload);
    case "session.idle":
      return own ? end(payload) : undefined;
    case "message.updated":
      // A new message shows that the turn went on after an error or a refusal, as it does to compact.
      if (!own || !turn || data.info?.role !== "assistant" || turn.seen.has(data.info.id)) return;
      turn.seen.add(data.info.id);
      Object.assign(turn, { id: data.info.summary ? undefined : data.info.id, ending: "stop" });
      if (turn.id) turn.parts = new Map();
      return;
    case "message.part.updated":
      if (turn?.id && data.part?.messageID === turn.id && data.part.type === "text") turn.parts.set(data.part.id, data.part.text);
      return;
    case "session.error":
      if (!own || !turn) return;
      turn.ending = data.error?.name === "MessageAbortedError" ? "interrupt" : "stop-failure";
      turn.message = data.error?.data?.message;
      return;
    case "permission.asked":
      return report("permission-request", { ...payload, tool_name: data.permission, tool_input: { command: data.patterns?.join(" ") } });
    case "question.asked":
      return report("question-asked", { ...payload, tool_input: { questions: data.questions } });
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      if (own && turn && (type === "question.rejected" || data.reply === "reject")) turn.ending = "interrupt";
      return report("tool-complete", payload);
  }
}

// Version 1 calls server, and later setup with no events. Version 2 calls setup, by default in a service that belongs to no pane.
export default {
  id: "tty7",
  async server() {
    await report("session-start", {});
    return { event: ({ event }) => handle(event.type, event.properties) };
  },
  setup(context) {
    if (!context?.event || process.argv.includes("--service")) return;
    const stop = new AbortController();
    report("session-start", {});
    (async () => {
      for await (const event of context.event.subscribe({ signal: stop.signal })) await handle(event.type, event.data);
    })().catch(() => {});
    return () => stop.abort();
  },
};
