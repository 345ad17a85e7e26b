package ssh

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"
)

// A report is a line from the far side: this marker, a word and a detail. Whatever else comes
// before it is the noise of rc files.
const (
	marker = "tty7-link"
	// reportReady is the bridge's greeting, with its protocol version, build, identity and network. yamux follows.
	reportReady   = "ready"
	reportFailed  = "failed"
	reportMissing = "missing"
	// The installer reports that the system is foreign, or asks for the archive and then is done.
	reportForeign   = "foreign"
	reportSend      = "send"
	reportInstalled = "installed"
)

const (
	// greetingTimeout covers ssh's connection, slow rc files and the far server's start.
	greetingTimeout = 30 * time.Second
	// maxNoise is far more than any message of the day.
	maxNoise = 1 << 20
)

var (
	errSilent   = errors.New("no answer")
	errNoisy    = errors.New("too much noise")
	errTerminal = errors.New("a terminal is in the way")
)

type report struct{ word, detail string }

// line starts with a newline because noise may not end with one.
func (r report) line() string { return fmt.Sprintf("\n%s %s %s\n", marker, r.word, r.detail) }

// say is the shell command that prints a report. The detail is shell code.
func say(word, detail string) string {
	return fmt.Sprintf(`printf '\n%%s %%s %%s\n' %s %s "%s"`, marker, word, detail)
}

// A shell is sh on the far machine.
type shell struct {
	*carrier
	target Target
	reader *bufio.Reader
}

// runScript starts the script on the far machine and returns its first report.
func runScript(ctx context.Context, target Target, env []string, script string) (*shell, report, error) {
	argv, err := target.carrierCommand()
	if err != nil {
		return nil, report{}, err
	}
	c, err := startCarrier(target.Dir, env, argv)
	if err != nil {
		return nil, report{}, fmt.Errorf("cannot start the link to %s: %w", target.Label(), err)
	}
	far := &shell{carrier: c, target: target, reader: bufio.NewReader(c.out)}
	// The braces make sh read the whole script first, which leaves the rest of its input to the
	// script. A carrier that has already ended is explained by the read that follows.
	_, _ = io.WriteString(c.in, "{\n"+script+"\nexit\n}\n")
	first, err := far.awaitReport(ctx)
	return far, first, err
}

// awaitReport returns the next report, or ends the carrier and says what went wrong.
func (s *shell) awaitReport(ctx context.Context) (report, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, greetingTimeout, errSilent)
	defer cancel()
	defer context.AfterFunc(ctx, s.close)()
	next, err := readReport(s.reader)
	if err = errors.Join(err, context.Cause(ctx)); err != nil {
		return report{}, diagnose(s.target, s.finish(), err)
	}
	return next, nil
}

// readReport reads up to the end of the next report, and no further.
func readReport(reader *bufio.Reader) (report, error) {
	for noise := 0; noise < maxNoise; {
		line, err := reader.ReadSlice('\n')
		noise += len(line)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil {
			return report{}, err
		}
		rest, isReport := strings.CutPrefix(string(line), marker+" ")
		if !isReport {
			continue
		}
		if strings.HasSuffix(rest, "\r\n") {
			return report{}, errTerminal
		}
		word, detail, _ := strings.Cut(rest, " ")
		return report{word, summary(detail)}, nil
	}
	return report{}, errNoisy
}

// farPath is a shell word for a path that starts at the far home, unless it is absolute.
func farPath(path string) string {
	// check has refused the control characters that sh has no way to quote.
	quoted, _ := syntax.Quote(strings.TrimPrefix(path, "~/"), syntax.LangPOSIX)
	if strings.HasPrefix(path, "/") {
		return quoted
	}
	return `"$HOME"/` + quoted
}
