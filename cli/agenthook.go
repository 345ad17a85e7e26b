package cli

import (
	"context"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"tty7/client"
	"tty7/internal/agent"
	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// hookVerb never reaches cobra, whose exit code for bad usage makes an agent block the user's prompt.
	hookVerb = "agent-hook"
	// hookPatience bounds the whole hook. It is within the 3 s that Codex allows its shortest ones.
	hookPatience = 2 * time.Second
	// hookInputPatience leaves time to report even if the agent never closes standard input.
	hookInputPatience = time.Second
	// transcriptPatience is how long an agent's log gets to catch up with the end of its turn.
	transcriptPatience = 750 * time.Millisecond
	// maxHookInput is far above a tool's largest result. The rest is read and dropped.
	maxHookInput = 32 << 20
)

// agentHook reports an agent's event. It prints nothing, and no failure is its caller's concern.
func agentHook(args []string) {
	if len(args) < 2 {
		return
	}
	began := time.Now()
	ctx, cancel := context.WithTimeout(context.Background(), hookPatience)
	defer cancel()
	slug, input := args[0], hookInput()
	if os.Getenv("GROK_HOOK_EVENT") != "" {
		slug = "grok" // which runs Claude's hooks
	}
	// A shared daemon has the environment of whichever session started it.
	if kind, _ := agent.Lookup(slug); os.Getenv("TTY7") == "" && !kind.SharedDaemon {
		return
	}
	signal, ok := agent.FromHook(slug, agent.Event(args[1]), input)
	c, err := client.New("")
	if !ok || err != nil {
		return
	}
	if agent.TranscriptQuery(signal) {
		reading, stop := context.WithDeadline(ctx, began.Add(transcriptPatience))
		defer stop()
		if answer, found := agent.AwaitTranscript(reading, slug, input); found {
			signal = signal.WithAnswer(answer)
		}
	}
	named, _ := client.ParsePane(os.Getenv(client.PaneVariable))
	// A crash of the server must not lose the end of a turn, and hearing of one twice does no harm.
	_, _ = wire.Ask(ctx, c, messages.ReportHook{Signal: signal, Named: named})
}

// hookInput reads all of standard input, so that the agent's write never fails.
func hookInput() []byte {
	if term.IsTerminal(0) {
		return nil
	}
	read := make(chan []byte, 1)
	go func() {
		input, _ := io.ReadAll(io.LimitReader(os.Stdin, maxHookInput))
		_, _ = io.Copy(io.Discard, os.Stdin)
		read <- input
	}()
	select {
	case input := <-read:
		return input
	case <-time.After(hookInputPatience):
		return nil
	}
}
