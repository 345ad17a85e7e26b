package e2e

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tty7/client"
	"tty7/messages"
)

var agentSeed = flag.Uint64("agents.seed", 1, "the seed of TestEachInputReachesItsOwnQuestionOrTurn")

// Two people answer every question at once while messages come, the agent dies and is replaced, and the server is killed.
func TestEachInputReachesItsOwnQuestionOrTurn(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	c, pane := s.client(), client.Address(s.pane())
	s.ok("send", string(pane), "while :; do claude; done", "--enter")
	s.turn("idle", "wait", string(pane), "--until", "idle")

	var lock sync.Mutex
	var wanted, unsure []string
	report := func(list *[]string, line string) {
		lock.Lock()
		defer lock.Unlock()
		*list = append(*list, line)
	}
	answering, stop := context.WithCancel(t.Context())
	var people sync.WaitGroup
	defer people.Wait()
	defer stop()
	for _, choice := range []string{"1", "2"} {
		people.Go(func() {
			for answering.Err() == nil {
				if _, err := c.Wait(answering, pane, client.WaitOptions{Until: []messages.State{messages.StateWaiting}}); err != nil {
					continue
				}
				open, err := c.Question(answering, pane)
				if err != nil {
					continue
				}
				text, n := open.Question.Text, 1
				if strings.Contains(text, "rm -r") {
					n = 2
				}
				line := fmt.Sprintf("%q to question %d of %s", choice, n, text[max(0, strings.Index(text, "ASKS")):])
				switch _, err := c.Answer(t.Context(), pane, open.Question.ID, client.AnswerOptions{Choice: choice}); messages.CauseOf(err) {
				case messages.CauseQuestionGone:
				case messages.CauseInputLost:
					report(&unsure, line)
				default:
					if report(&wanted, line); err != nil {
						t.Errorf("%s: %v", line, err)
					}
				}
			}
		})
	}

	random := rand.New(rand.NewPCG(*agentSeed, 0))
	queued := map[string]string{}
	for i, word := range []string{"ASKS", "say", "say", "DIE", "say", "say", "ASKS", "say", "ASKS", "say"} {
		text, options := fmt.Sprint(word, "-", i), client.PromptOptions{Queue: random.IntN(3) > 0, Timeout: new(time.Minute)}
		var result client.PromptResult
		var err error
		var prompting sync.WaitGroup
		prompting.Go(func() { result, err = c.Prompt(t.Context(), pane, text, options) })
		time.Sleep(time.Duration(random.IntN(600)) * time.Millisecond) // It only chooses the moment of the kill.
		s.crashServer()
		switch prompting.Wait(); {
		case err == nil && options.Queue:
			queued[result.Message] = text
		case err == nil && result.Problem == "":
			report(&wanted, text)
		case err == nil || !strings.Contains(err.Error(), "nothing was typed") && !strings.Contains(err.Error(), "inside a write"):
			t.Fatalf("%s: %+v, %v", text, result, err)
		case strings.Contains(err.Error(), "inside a write"):
			t.Skip("the kill fell inside a write, which may leave text in the agent's box")
		}
	}
	// Messages go in order, so this one ends the run.
	for tries := 0; ; tries++ {
		s.ok("wait", string(pane), "--until", "done", "--timeout", "60")
		if _, err := c.Prompt(t.Context(), pane, "last", client.PromptOptions{Wait: true, Timeout: new(time.Minute)}); err == nil {
			break
		} else if tries == 10 {
			t.Fatal(err)
		}
	}
	stop()
	people.Wait()

	held, err := c.Messages(t.Context(), pane)
	s.must(err)
	for _, message := range held.Messages {
		if delete(queued, message.ID); message.Status != messages.MessageFailed || !strings.Contains(message.Problem, "nothing was typed") {
			t.Errorf("still held: %+v", message)
		}
	}
	for _, text := range queued {
		wanted = append(wanted, text)
	}
	log, err := os.ReadFile(filepath.Join(s.Home, "messages-"+strings.TrimPrefix(string(pane), "%")))
	s.must(err)
	got := slices.DeleteFunc(strings.Split(strings.TrimSpace(string(log)), "\n"), func(line string) bool { return line == "last" || slices.Contains(unsure, line) })
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(wanted))) {
		t.Errorf("the agent got\n%s\nand its callers were told of\n%s", log, strings.Join(wanted, "\n"))
	}
}
