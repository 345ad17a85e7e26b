package ssh

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

const (
	// The lines of a complaint that are passed on, and their length, fit a one-line error.
	summaryLines = 3
	summaryRunes = 400

	statusSSHFailed = 255
)

// A Refusal is a failure that dialling again is unlikely to mend. Repeating one quickly can get
// the caller banned.
type Refusal struct{ Message string }

func (r Refusal) Error() string { return r.Message }

func refusef(format string, args ...any) error { return Refusal{fmt.Sprintf(format, args...)} }

// diagnose explains why a carrier gave no report.
func diagnose(target Target, end ending, cause error) error {
	name, said := target.Label(), summary(end.stderr)
	if said != "" {
		said = " (" + said + ")"
	}
	switch {
	case errors.Is(cause, context.Canceled):
		return context.Canceled
	case errors.Is(cause, errSilent):
		return fmt.Errorf("%s did not answer within %v%s; check that %s works and asks nothing", name, greetingTimeout, said, target.trial())
	case errors.Is(cause, errNoisy):
		return refusef("%s printed over %d MiB before tty7 started; quieten its shell's rc files", name, maxNoise>>20)
	case errors.Is(cause, errTerminal):
		return refusef("the link to %s runs through a terminal, which garbles it; leave -t out of the command", name)
	case target.Via == "" && end.status == statusSSHFailed:
		return diagnoseSSH(target, end.stderr, said)
	case end.status == 0:
		return fmt.Errorf("the link to %s ended before tty7 started%s; %s must pass its standard input on to sh, as `docker exec -i` does", name, said, target.trial())
	}
	return fmt.Errorf("the link to %s ended with status %d%s; check that %s works and that the far tty7 is this version", name, end.status, said, target.trial())
}

// diagnoseSSH goes by OpenSSH's wording, which is not translated.
func diagnoseSSH(target Target, stderr, said string) error {
	name, trial := target.Label(), target.trial()
	has := func(text string) bool { return strings.Contains(stderr, text) }
	switch {
	case has("HOST IDENTIFICATION HAS CHANGED"):
		return refusef("the host key of %s, or of a jump host, has changed; run %s to see ssh's warning, and remove the old key only if you know why", name, trial)
	case has("Host key verification failed"):
		return refusef("the host key of %s, or of a jump host, is not known; run %s once to check and accept it", name, trial)
	case has("Permission denied ("), has("Too many authentication failures"):
		return refusef("%s refused the key%s; a link cannot ask for a password, so load a key with `ssh-add` or name one with `-- -i FILE`", name, said)
	case has("usage: ssh"):
		complaint, _, _ := strings.Cut(stderr, "usage: ssh")
		return refusef("ssh does not take the arguments after -- (%s); see `man ssh`", summary(complaint))
	}
	return fmt.Errorf("cannot reach %s%s; check that %s works", name, said, trial)
}

// trial is the command with which the user can try the route by hand.
func (t Target) trial() string {
	if t.Via != "" {
		return "`" + strings.TrimSpace(t.Via) + " sh`"
	}
	where, _ := parseDestination(t.Destination)
	words := append(append([]string{"ssh"}, where.arguments()...), t.SSHArgs...)
	return "`" + strings.Join(append(words, where.host), " ") + "`"
}

// summary makes one harmless line of the end of a text from the far side.
func summary(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	line := []rune(strings.TrimSpace(strings.Join(lines[max(0, len(lines)-summaryLines):], "; ")))
	line = line[max(0, len(line)-summaryRunes):]
	for i, r := range line {
		if unicode.IsControl(r) {
			line[i] = '?'
		}
	}
	return string(line)
}
