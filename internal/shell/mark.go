package shell

import (
	"bytes"
	"encoding/hex"
	"os"
	"strconv"
	"strings"
)

// The kinds of mark. The package comment says when each is sent.
const (
	PromptStart  byte = 'A'
	PromptEnd    byte = 'B'
	CommandStart byte = 'C'
	CommandEnd   byte = 'D'
	LineEntered  byte = 'E'
	Incomplete   byte = 'K'
	BufferLength byte = 'L'
	NoMarks      byte = 'N'
)

// maxToken is far above any token of ours. A pane stores those of its nested shells.
const maxToken = 64

// maxWhy bounds an N mark's reason, which a pane stores too.
const maxWhy = 200

// Mark is one report from a shell.
type Mark struct {
	Kind     byte
	Token    string // empty in another tool's mark
	Count    int    // the prompt that the mark belongs to, from 1
	Exit     int
	HasExit  bool
	Command  string  // in C, from zsh and fish
	Length   int     // in L, and in zsh's B
	Dialect  Dialect // in B
	Version  int     // in B: that of the script, or 0 for the first
	Why      string  // in N
	NoEditor bool    // in B: the shell reads whole lines and knows no private key
}

// ParseMark reads the body of an OSC, which is what lies between "ESC ]" and
// the terminator.
func ParseMark(oscBody []byte) (Mark, bool) {
	body, ok := bytes.CutPrefix(oscBody, []byte("133;"))
	if !ok {
		return Mark{}, false
	}
	// The command comes last and may hold semicolons.
	fields, command, _ := strings.Cut(string(body), ";cmd=")
	kind, fields, _ := strings.Cut(fields, ";")
	if len(kind) != 1 {
		return Mark{}, false
	}
	mark := Mark{Kind: kind[0], Command: strings.TrimRight(unescape(command), " ")}
	for field := range strings.SplitSeq(fields, ";") {
		mark.set(field)
	}
	if len(mark.Token) > maxToken {
		return Mark{}, false
	}
	switch mark.Kind {
	case PromptStart, PromptEnd, CommandStart, CommandEnd:
		return mark, true
	case LineEntered, Incomplete, BufferLength, NoMarks:
		// Other tools give these letters other meanings.
		if mark.Token != "" {
			return mark, true
		}
	}
	return Mark{}, false
}

func (m *Mark) set(field string) {
	key, value, _ := strings.Cut(field, "=")
	switch key {
	case "tty7":
		m.Token = value
	case "n":
		m.Count, _ = strconv.Atoi(value)
	case "len":
		m.Length, _ = strconv.Atoi(value)
	case "sh":
		m.Dialect = DialectOf(value)
	case "v":
		m.Version, _ = strconv.Atoi(value)
	case "why":
		m.Why = value[:min(len(value), maxWhy)]
	case "edit":
		m.NoEditor = value == "0"
	default:
		if exit, err := strconv.Atoi(field); err == nil && !m.HasExit {
			m.Exit, m.HasExit = exit, true
		}
	}
}

// PidOf is the process of a shell that made its own token, as one that loads InitScript does. It is
// 0 for the token that Command gave a pane's shell.
func PidOf(token string) int {
	digits, _, isOwn := strings.Cut(token, "x")
	if pid, err := strconv.Atoi(digits); isOwn && err == nil {
		return pid
	}
	return 0
}

// ParseDirectory reads the body of an OSC 7. It refuses a directory on another
// machine, such as an ssh shell reports.
func ParseDirectory(oscBody []byte) (string, bool) {
	location, ok := bytes.CutPrefix(oscBody, []byte("7;file://"))
	if !ok {
		return "", false
	}
	host, path, ok := strings.Cut(string(location), "/")
	if !ok || !isThisMachine(host) {
		return "", false
	}
	return "/" + unescape(path), true
}

func isThisMachine(host string) bool {
	if host == "" || host == "localhost" {
		return true
	}
	name, err := os.Hostname()
	return err == nil && strings.EqualFold(host, name)
}

// unescape undoes percent-encoding. Unlike net/url it keeps a stray percent
// sign, which prompts that do not encode at all send.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if decoded, err := hex.AppendDecode(plain, []byte(text[i+1:i+3])); err == nil {
				plain = decoded
				i += 2
				continue
			}
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}
