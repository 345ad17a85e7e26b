package agent

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// Bounds on what a State keeps.
const (
	// MaxQuestion bounds a question's text. A longer one ends in an ellipsis.
	MaxQuestion = 8 << 10

	maxMessage   = 400  // a few lines
	maxSessionID = 128  // a UUID is 36
	maxCwd       = 1024 // a longer one is dropped, not cut
	maxArgv      = 4096 // the program and its flags
	maxWord      = 700  // a longer task or value is left out
	maxRecordID  = 64

	// MaxSignalSize is the most that a hook's signal takes in msgpack, without its answer.
	MaxSignalSize = MaxQuestion + 4<<10
)

// Cause says what a Signal tells of.
type Cause uint8

// The causes. Their values are stored and sent, so new ones go at the end.
const (
	CauseReport       Cause = iota + 1 // OSC 7501
	CauseHook                          // agent-hook, or the OSC 777 line
	CauseTitle                         // Gemini's window title
	CauseNotification                  // a desktop notification
	CauseForeground                    // the terminal's foreground process was looked at
	CausePrompt                        // the shell has the terminal again
	CauseReset                         // ESC c
	CauseInput                         // something was typed
	CauseTick                          // the State's Deadline has come
	CauseDialog                        // the screen has settled on a dialog, or on none
)

// Signal is one thing that happened in a pane. Only the fields of its Cause are set.
type Signal struct {
	Cause   Cause
	Agent   string // slug
	Message string

	Report Report  // reports and titles
	Record string  // the report's id; empty for the program as a whole
	Ending Outcome // what the screen says of the turn that a title ends
	Login  bool    // the report is blocked on signing in

	Event     Event
	SessionID string
	Cwd       string
	Reason    string // why a session started
	// Answer is taken out by whoever stores the signal, who sets Kept to where it was put. Zero is nowhere.
	Answer Answer `msgpack:",omitempty"`
	Kept   int64  `msgpack:",omitempty"`

	Argv       []string
	Key        Key
	Digit      int    `msgpack:",omitempty"` // the input was this one digit
	Dialog     Dialog `msgpack:",omitempty"`
	Said       uint64 `msgpack:",omitempty"` // the fingerprint of a message that was typed, or that a hook tells of
	LastOutput int64  // Unix milliseconds
	TakesText  bool   // the program takes pastes, and shows no menu
}

// Key is what typed input means to an agent's turn.
type Key uint8

// The keys that matter.
const (
	OtherKey Key = iota
	EscapeKey
	InterruptKey
	EnterKey
)

// Announces reports whether the signal shows that a pane holds an agent.
// Other signals mean nothing to a pane that has none.
func (s Signal) Announces() bool {
	switch s.Cause {
	case CauseReport:
		return s.Report != ReportClear
	case CauseHook:
		return s.Event != SessionEnd
	case CauseTitle:
		return s.Report == ReportIdle // the only title that nothing else would set
	case CauseForeground:
		return s.Agent != ""
	}
	return false
}

// Foreground tells of the process in the foreground; slug is from Recognise, and empty for any other program.
func Foreground(argv []string, slug string) Signal {
	signal := Signal{Cause: CauseForeground, Agent: slug}
	if slug == "" {
		return signal
	}
	const perWord = 3 // msgpack's header
	room := maxArgv
	for i, word := range argv {
		last, isFlag := i == len(argv)-1, strings.HasPrefix(word, "-")
		switch {
		case len(word) <= maxWord:
		case last && !isFlag && i > 0 && (argv[i-1] == "--" || !strings.HasPrefix(argv[i-1], "-")):
			return signal // the task
		case isFlag:
			word = "--" + elided
		default:
			word = elided
		}
		if room -= len(word) + perWord; room < 0 {
			signal.Argv = append(signal.Argv, "--"+elided) // A resume must know that flags are missing.
			break
		}
		signal.Argv = append(signal.Argv, word)
	}
	return signal
}

// Prompt tells that a shell prompt was shown, or that the pane's process ended.
func Prompt() Signal { return Signal{Cause: CausePrompt} }

// Reset tells that the terminal was reset.
func Reset() Signal { return Signal{Cause: CauseReset} }

// mouseMoved matches reports of the wheel and of motion with no button down, which answer nothing.
var mouseMoved = pattern(`^(\x1b\[<(35|64|65);\d+;\d+M)+$`)

// maxSaid is how much of a message tells it from another.
const maxSaid = 64 << 10

func fingerprintOfMessage(text string) uint64 { return Fingerprint(text[:min(len(text), maxSaid)]) }

// pattern compiles at first use, since every call of tty7 would pay for it otherwise.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// FromInput tells of one write to the terminal. It keeps none of the bytes.
func FromInput(typed []byte) (Signal, bool) {
	signal := Signal{Cause: CauseInput}
	switch string(typed) {
	case "", "\x1b[I", "\x1b[O": // focus reports
		return Signal{}, false
	case "\x1b", "\x1b[27u":
		signal.Key = EscapeKey
	case "\x03", "\x1b[99;5u", "\x1b[27;5;99~":
		signal.Key = InterruptKey
	default:
		if typed[0] == '\x1b' && mouseMoved().Match(typed) {
			return Signal{}, false
		}
		if text := bytes.TrimPrefix(typed, []byte("\x1b[200~")); len(text) > 1 && text[0] != '\x1b' {
			signal.Said = fingerprintOfMessage(string(bytes.TrimSuffix(text[:min(len(text), 2*maxSaid)], []byte("\x1b[201~"))))
		}
		if len(typed) == 1 && typed[0] >= '1' && typed[0] <= '9' {
			signal.Digit = int(typed[0] - '0')
		}
		if bytes.HasSuffix(typed, []byte("\r")) || string(typed) == "\x1b[13u" {
			signal.Key = EnterKey
		}
	}
	return signal, true
}

// Tick answers a Deadline with when the pane last printed and what its screen shows.
func Tick(lastOutput time.Time, screen []string, takesPastes bool) Signal {
	return Signal{Cause: CauseTick, LastOutput: lastOutput.UnixMilli(), Message: StartupDialog(screen), TakesText: takesPastes && OpenMenu(screen) == ""}
}

// clip makes a message valid UTF-8 of at most maxMessage bytes.
func clip(text string) string { return clipTo(text, maxMessage) }

func clipTo(text string, limit int) string {
	const ellipsis = "…"
	text = strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))
	if len(text) <= limit {
		return text
	}
	end := limit - len(ellipsis)
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}

// whole returns a value that is useless once cut, or nothing if it is blank or too long.
func whole(value string, limit int) string {
	if len(value) > limit || strings.TrimSpace(value) == "" {
		return ""
	}
	return value
}
