package session

import (
	"time"

	"tty7/internal/agent"
	"tty7/messages"
)

// promptTime is how long a shell gets to be seen at its prompt before a resume is refused.
const promptTime = time.Second

// Resumable gives the line that reopens the pane's conversation, for a request that has waited since
// a time. The line is empty until it is known that it may be typed.
func (s *Session) Resumable(since time.Time, need *Need) (line string, _ error) {
	last := s.LastConversation()
	switch untouched := s.Starting() && s.Prompt.Unrun == 0; {
	case s.Exit != nil:
		return "", s.Ended()
	case s.AgentChanging():
		return "", nil
	case last.Argv == nil:
		return "", messages.Failf("pane %%%d has no conversation to resume; an agent's hooks supply its id, so see `tty7 hooks status`", s.ID)
	case s.Agent.Present():
		return "", messages.Failf("an agent is running in pane %%%d already, so nothing was typed", s.ID)
	case !s.IsShell(), !untouched && !s.Free(need) && s.Passed(since.Add(promptTime), need):
		return "", messages.Failf("pane %%%d is not at a shell's prompt, so nothing was typed", s.ID)
	case !untouched && !s.Free(need):
		return "", nil
	case s.Prompt.Depth() > 0:
		return "", messages.Failf("pane %%%d is in another shell than its own, so nothing was typed; leave that first", s.ID)
	case s.Prompt.Dirty && max(s.LastInput.Stamp, s.TextSent, s.Person.Stamp) > s.Freed: // Dirty alone is also set by lines that the agent read.
		return "", messages.Failf("the command line of pane %%%[1]d may hold text, so nothing was typed; `tty7 send %%%[1]d --key C-c` clears it", s.ID)
	}
	return last.Line(s.Cwd), nil
}

// Offer is a conversation as clients see it.
func Offer(c agent.Conversation) messages.ResumeOffer {
	return messages.ResumeOffer{Agent: agent.Variant(c.Agent), Command: c.Argv, Interrupted: c.Interrupted, Note: c.Note()}
}
