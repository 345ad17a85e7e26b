package session

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tty7/messages"
)

func TestPauses(t *testing.T) {
	// Each letter is an exit: f a quick failure, s a quick success, and F a failure after a long life.
	for _, c := range []struct {
		policy      messages.RestartPolicy
		exits, want string
	}{
		{"", "f", "stop"},
		{messages.RestartNever, "f", "stop"},
		{messages.RestartOnFailure, "ffs", "100ms 200ms stop"},
		{messages.RestartOnFailure, "ffffffffff", "100ms 200ms 400ms 800ms 1.6s 3.2s 6.4s 10s 10s gave-up"},
		{messages.RestartOnFailure, "fffffffffFf", "100ms 200ms 400ms 800ms 1.6s 3.2s 6.4s 10s 10s 100ms 200ms"},
		{messages.RestartAlways, "sssssssssss", "100ms 200ms 400ms 800ms 1.6s 3.2s 6.4s 10s 10s 10s 10s"},
		{messages.RestartAlways, "fffffffffsf", "100ms 200ms 400ms 800ms 1.6s 3.2s 6.4s 10s 10s 10s 10s"},
	} {
		var state RestartState
		var got []string
		now := time.Unix(1, 0)
		for _, exit := range c.exits {
			lived := time.Second
			if exit == 'F' {
				lived = time.Minute
			}
			switch state = state.Exited(c.policy, exit != 's', lived, now); {
			case state.Due != 0:
				got = append(got, fmt.Sprint(time.Unix(0, state.Due).Sub(now)))
			case state.GaveUp():
				got = append(got, "gave-up")
			default:
				got = append(got, "stop")
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q after %s: got %v, want %s", c.policy, c.exits, got, c.want)
		}
	}
}
