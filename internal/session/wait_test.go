package session_test

import (
	"testing"
	"time"

	"tty7/internal/session"
	"tty7/internal/session/sessiontest"
	"tty7/messages"
)

func TestJudge(t *testing.T) {
	const running, ran = "prompt | send work | print work | mark C", "prompt | send work | print work | mark C | mark D;0 | prompt"
	until := func(states ...messages.State) messages.Wait { return messages.Wait{Until: states} }
	anew := messages.Wait{Until: []messages.State{messages.StateFree}, Changed: true}
	for _, c := range []struct {
		script  string
		request messages.Wait
		want    string
	}{
		{"prompt", until(messages.StateFree), "free"},
		{"prompt", anew, ""},
		{running, until(messages.StateFree), ""},
		{ran, anew, "free"},
		{ran + " | send more", until(messages.StateFree), ""},
		{running + " | reads cat", until(messages.StateInput), "input"},
		{running + " | reads cat | send answer", until(messages.StateInput), ""},
		{running + " | after 900ms", messages.Wait{Settled: time.Second}, ""},
		{running + " | after 1s", messages.Wait{Settled: time.Second}, "settled"},
		{running + " | exit 1", messages.Wait{}, "exit"},
		{running + " | exit 1", until(messages.StateFree), "failed at exit"},
		{running, messages.Wait{Port: 80}, ""},
		{ran + " | reads bash", messages.Wait{Port: 80}, "failed at free"},
	} {
		w, _, err := session.NewWait(c.request)
		if err != nil {
			t.Fatal(err)
		}
		result, answered := w.Judge(sessiontest.New().Play(c.script).Session, false, &session.Need{})
		got := string(result.Report.Status)
		if answered && !result.Report.Matched {
			got = "failed at " + got
		}
		if got != c.want {
			t.Errorf("%s, %+v: %q, want %q", c.script, c.request, got, c.want)
		}
	}
}
