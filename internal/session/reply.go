package session

import (
	"fmt"
	"slices"
	"time"

	"tty7/internal/agent"
	"tty7/messages"
)

// answerTime is how long a hook gets to bring the answer of a turn whose end the terminal has reported.
const answerTime = 3 * time.Second

// EndedTurn finds turn n of the pane's agent, or with 0 the last. It is not settled while its answer may still come.
func (s *Session) EndedTurn(n int, need *Need) (_ agent.Turn, settled bool, _ error) {
	if s.AgentChanging() {
		return agent.Turn{}, false, nil
	}
	turns := s.Agent.EndedTurns()
	if len(turns) == 0 {
		return agent.Turn{}, true, s.noTurn()
	}
	last := turns[len(turns)-1]
	at := slices.IndexFunc(turns, func(t agent.Turn) bool { return t.N == n || n == 0 && t == last })
	if at < 0 {
		return agent.Turn{}, true, messages.Failf("pane %%%d has no turn %d; it keeps turns %d to %d", s.ID, n, turns[0].N, last.N)
	}
	known := s.Agent
	awaited := turns[at] == last && last.Kept == 0 && last.Outcome == agent.Completed && known.Status == agent.Done && known.Memory.Hooked && known.Source != agent.SourceHook
	return turns[at], !awaited || s.Passed(time.UnixMilli(known.Since).Add(answerTime), need), nil
}

func (s *Session) noTurn() error {
	switch known := s.Agent; {
	case !known.Present():
		return messages.Failf("no agent has ended a turn in pane %%%[1]d; for a command's output use `tty7 capture %%%[1]d --plain`", s.ID)
	case known.Turns > 0:
		return messages.Failf("the turns of the agent in pane %%%[1]d ended before this server kept replies; `tty7 capture %%%[1]d --plain` shows its screen", s.ID)
	case known.Resumed() && !known.Memory.InTurn:
		return messages.Failf("the agent in pane %%%[1]d was resumed and has had no message since, and earlier replies were kept only in memory; `tty7 capture %%%[1]d --plain` shows its screen", s.ID)
	case known.Status == agent.Unknown:
		return messages.Failf("the agent in pane %%%d has reported no turn; `tty7 agents` says why", s.ID)
	}
	return messages.Failf("the agent in pane %%%[1]d has not ended a turn yet; `tty7 wait %%%[1]d` waits for one", s.ID)
}

// Replied is a turn with its answer, or with the reason why it has none.
func (s *Session) Replied(turn agent.Turn, answer agent.Answer) messages.Replied {
	known := s.Agent
	reply := messages.Replied{Reply: messages.Reply{
		Pane: s.ID, Turn: turn.N, Outcome: turn.Outcome, Text: answer.Text, Truncated: answer.Truncated, Source: messages.OrNull(answer.Source),
	}}
	subject, screen := fmt.Sprintf("turn %d of pane %%%d", turn.N, s.ID), fmt.Sprintf("`tty7 capture %%%d --plain` shows the screen", s.ID)
	kind, _ := agent.Lookup(known.Agent)
	switch {
	case answer.Text != "", answer.Source != "" && turn.Outcome == agent.Completed:
	case turn.Outcome == agent.Interrupted:
		reply.Problem = fmt.Sprintf("%s was interrupted, and has no answer; %s", subject, screen)
	case turn.Outcome == agent.Failed && known.Status == agent.Done && known.Turns == turn.N && known.Message != "":
		reply.Problem = fmt.Sprintf("%s ended in an error (%q), and has no answer", subject, known.Message)
	case turn.Outcome == agent.Failed:
		reply.Problem = fmt.Sprintf("%s ended in an error, and has no answer; %s", subject, screen)
	case turn.Kept != 0:
		reply.Problem = fmt.Sprintf("the answer of %s is no longer kept", subject)
	case !known.Memory.Hooked && kind.Hooks.Format != agent.NoHooks:
		reply.Problem = fmt.Sprintf("no hook gave the answer of %s; run `tty7 hooks install %s` and start the agent again; %s", subject, kind.Slug, screen)
	default:
		reply.Problem = fmt.Sprintf("the agent did not give the answer of %s; check `tty7 hooks status`; %s", subject, screen)
	}
	return reply
}

// OldestAnswer is the key of the oldest answer that a turn has or may yet get.
func (s *Session) OldestAnswer() int64 {
	keys := []int64{int64(s.Clock), s.Agent.Memory.Kept}
	for _, turn := range s.Agent.Ended {
		keys = append(keys, turn.Kept)
	}
	for _, pending := range s.Signals {
		keys = append(keys, pending.Signal.Kept)
	}
	return slices.Min(slices.DeleteFunc(keys, func(key int64) bool { return key == 0 }))
}
