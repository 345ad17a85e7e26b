package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"tty7/client"
)

// keptRounds is larger than callRounds because a call on a kept connection is a twentieth as long.
const keptRounds = 5000

func init() {
	register(measure{21, "kept", "reading a screen on a kept connection: the Go client and batch, beside tmux -C", measureKept})
}

func measureKept(s *session) ([]row, error) {
	ours, theirs, err := s.startBoth()
	if err != nil {
		return nil, err
	}
	ourPane, err := ours.openShell()
	if err != nil {
		return nil, err
	}
	theirPane, err := theirs.openShell()
	if err != nil {
		return nil, err
	}
	attach := func() *exec.Cmd { return theirs.command("-C", "attach-session", "-f", "no-output,ignore-size") }
	control, err := s.converse(attach())
	if err != nil {
		return nil, err
	}
	if _, err := control.tmuxBlock(); err != nil { // the answer to attach-session
		return nil, err
	}
	samples, err := interleave(s, s.scaled(keptRounds, 100),
		readingPrompt(func() (string, error) {
			result, err := ours.client.Capture(s.ctx, client.Pane(uint64(ourPane)), client.CaptureOptions{Screen: true})
			return result.Text, err
		}),
		readingPrompt(func() (string, error) {
			fmt.Fprintln(control.requests, "capture-pane -p -t", theirPane)
			return control.tmuxBlock()
		}))
	if err != nil {
		return nil, err
	}
	var fromPython struct{ Batch, Tmux []float64 }
	args := append([]string{strconv.Itoa(s.scaled(keptRounds, 100)), ourPane.String(), theirPane.String(), ours.command().Path}, attach().Args...)
	if err := s.python(&fromPython, ours.rig.Env, "kept.py", args...); err != nil {
		return nil, err
	}
	return []row{
		versusTmux("`capture --screen` through the Go client (or `tmux -C`)", seconds, samples[0], samples[1], target{ratioToOther, atMost, 0.9}),
		versusTmux("The same from Python, through `batch`", seconds, fromPython.Batch, fromPython.Tmux, target{ratioToOther, atMost, 2}),
	}, nil
}

// readingPrompt is a trial that times read, and fails unless that gives a screen with only the prompt.
func readingPrompt(read func() (string, error)) func() (float64, error) {
	return func() (float64, error) {
		began := time.Now()
		text, err := read()
		elapsed := since(began)
		return elapsed, errors.Join(err, sameText("the screen", text, prompt))
	}
}

// A conversation is a program that answers lines with lines.
type conversation struct {
	requests io.Writer
	answers  *bufio.Reader
}

func (s *session) converse(cmd *exec.Cmd) (conversation, error) {
	requests, err := cmd.StdinPipe()
	if err != nil {
		return conversation{}, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return conversation{}, err
	}
	if err := cmd.Start(); err != nil {
		return conversation{}, err
	}
	s.atEnd(func() error { return errors.Join(requests.Close(), cmd.Wait()) })
	return conversation{requests, bufio.NewReader(answers)}, nil
}

// tmuxBlock reads the next answer of control mode, and skips the notifications before it.
func (c conversation) tmuxBlock() (string, error) {
	var block strings.Builder
	for {
		switch line, err := c.answers.ReadString('\n'); {
		case err != nil:
			return "", err
		case strings.HasPrefix(line, "%begin "):
			block.Reset()
		case strings.HasPrefix(line, "%end "):
			return block.String(), nil
		case strings.HasPrefix(line, "%error "):
			return "", fmt.Errorf("tmux: %s", block.String())
		default:
			block.WriteString(line)
		}
	}
}
