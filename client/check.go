package client

import (
	"errors"
	"fmt"

	"tty7/internal/agent"
	"tty7/messages"
)

// Check is nil only if the wait matched a turn that was completed, or a command or process whose code is 0.
func (r WaitResult) Check() error {
	said := ""
	if r.Message != nil {
		said = ": " + agent.OneLine(*r.Message)
	}
	switch {
	case !r.Matched:
		return errors.New(r.Problem)
	case r.Outcome == string(agent.Completed), r.ExitCode != nil && *r.ExitCode == 0:
		return nil
	case r.Outcome == string(agent.Interrupted):
		return fmt.Errorf("the turn in pane %%%d was interrupted", r.Pane)
	case r.Outcome != "":
		return fmt.Errorf("the turn in pane %%%d ended in an error%s", r.Pane, said)
	case r.ExitCode != nil:
		return fmt.Errorf("the command in pane %%%d exited with code %d", r.Pane, *r.ExitCode)
	case r.Status == messages.StateWaiting:
		return fmt.Errorf("the agent in pane %%%d needs an answer before its turn can end%s", r.Pane, said)
	}
	return fmt.Errorf("pane %%%d matched %s, which gives no outcome or exit code to check", r.Pane, r.Status)
}
