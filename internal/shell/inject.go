package shell

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// An Injection gives marks to a shell that has none, by typing alone: first the Probe, then the
// Loader for the dialect that answered, and then the Script. It is a number that no earlier output holds.
//
// Each line starts with a space, which keeps it out of most histories. The answers are OSC strings,
// so they show nothing, and the echo of a line is never taken for one.
type Injection uint32

// fishQuotes is what fish prints for the probe's last word. It takes \' inside quotes for a quote,
// where bash and zsh end the string and expand their versions.
const fishQuotes = `'"${BASH_VERSION-},${ZSH_VERSION-}"'`

// Probe makes bash, zsh and fish say which they are. To other languages it is a syntax error.
func (i Injection) Probe() string {
	return fmt.Sprintf(` printf '\033]133;Q;%s;%%s\007' '\'"${BASH_VERSION-},${ZSH_VERSION-}"'\'`, i.Tag())
}

// Tag is the part of the Probe by which its echo is known.
func (i Injection) Tag() string { return fmt.Sprintf("tty7=%08x", uint32(i)) }

// Answer finds the answer to the Probe in what was printed since. The dialect is empty until it has come.
func (i Injection) Answer(output []byte) (Dialect, error) {
	_, rest, _ := bytes.Cut(output, []byte("\x1b]133;Q;"+i.Tag()+";"))
	answer, _, whole := strings.Cut(string(rest), "\a")
	bash, zsh, _ := strings.Cut(strings.Trim(answer, `\`), ",")
	switch {
	case !whole:
		return "", nil
	case answer == fishQuotes:
		return Fish, nil
	case bash != "":
		return Bash, atLeast(Bash, bash, 4, 4)
	case zsh != "":
		return Zsh, atLeast(Zsh, zsh, 5, 1)
	}
	return "", errors.New("its shell is not bash, zsh or fish")
}

func atLeast(dialect Dialect, version string, major, minor int) error {
	var has [2]int
	_, _ = fmt.Sscanf(version, "%d.%d", &has[0], &has[1])
	if cmp.Or(has[0]-major, has[1]-minor) < 0 {
		return fmt.Errorf("its %s is %d.%d, and marks need %d.%d", dialect, has[0], has[1], major, minor)
	}
	return nil
}

// Loader is the line that reads the Script from the terminal, without an echo, and runs it.
func (i Injection) Loader(dialect Dialect) string {
	ready := `\033]133;R;` + i.Tag() + `\007`
	switch dialect {
	case Bash:
		return ` IFS= builtin read -rs -d $'\a' -p $'` + ready + `' __tty7_text && builtin eval "$__tty7_text"`
	case Zsh:
		return ` IFS= builtin read -rs -d $'\a' $'__tty7_text?` + ready + `' && builtin eval "$__tty7_text"`
	}
	// fish's own read is a line editor.
	lines := strconv.Itoa(strings.Count(InitScript(Fish), "\n"))
	return ` command sh -c 'stty -echo; printf "` + ready + `" >&2; head -n ` + lines + `; stty echo' | source`
}

// Ready reports that output shows the Loader to be reading.
func (i Injection) Ready(output []byte) bool {
	return bytes.Contains(output, []byte("\x1b]133;R;"+i.Tag()+"\a"))
}

// Script is what the Loader reads.
func (Injection) Script(dialect Dialect) string {
	if dialect == Fish {
		return InitScript(Fish)
	}
	return InitScript(dialect) + "\a"
}
