export default function (pi) {
  let busy = false;
  const on = (name, choose) =>
    pi.on(name, async (_event, context) => {
      const event = choose();
      if (event) await report(event, { session_id: context?.sessionManager?.getSessionId?.(), cwd: context?.cwd });
    });
  const end = () => {
    const event = busy && "stop";
    busy = false;
    return event;
  };
  on("session_start", () => "session-start");
  on("agent_start", () => (busy = true) && "prompt-submit");
  on("ui_prompt_start", () => "question-asked");
  on("ui_prompt_end", () => (busy ? "tool-complete" : "session-start"));
  on("session_shutdown", () => "session-end");
  // agent_end also fires between retries, so it counts only until this build is seen to have agent_settled.
  let settles = false;
  on("agent_end", () => !settles && end());
  on("agent_settled", () => (settles = true) && end());
}
