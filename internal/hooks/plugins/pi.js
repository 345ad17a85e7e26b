export default function (pi) {
  let busy = false;
  let last; // the turn's latest message from the model
  const on = (name, choose) =>
    pi.on(name, async (event, context) => {
      const [chosen, more] = [choose(event)].flat();
      if (chosen) await report(chosen, { session_id: context?.sessionManager?.getSessionId?.(), cwd: context?.cwd, ...more });
    });
  const end = (event) => {
    if (!busy) return;
    busy = false;
    const aborted = event?.aborted || last?.stopReason === "aborted";
    if (!aborted && last?.stopReason === "error") return ["stop-failure", { message: last.errorMessage }];
    const text = last?.content?.filter((part) => part.type === "text").map((part) => part.text).join("\n");
    return [aborted ? "interrupt" : "stop", { last_assistant_message: text }];
  };
  on("session_start", () => "session-start");
  on("agent_start", () => {
    [busy, last] = [true, undefined];
    return "prompt-submit";
  });
  on("ui_prompt_start", (event) => ["question-asked", { message: event?.title }]);
  on("ui_prompt_end", () => (busy ? "tool-complete" : "session-start"));
  on("session_shutdown", () => "session-end");
  // agent_end also fires between retries, so it counts only until this build is seen to have agent_settled.
  let settles = false;
  on("agent_end", (event) => {
    last = event?.messages?.findLast((message) => message.role === "assistant");
    return !settles && end(event);
  });
  on("agent_settled", (event) => (settles = true) && end(event));
}
