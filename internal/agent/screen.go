package agent

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// startupPhrases mark the questions that agents ask before they report anything.
var startupPhrases = []string{
	"do you trust", "trust this folder", "trust the files", "trust the contents", "hooks need review",
	"select login method", "sign in with", "log in with", "login with google", "how would you like to authenticate",
	"do you want to use this api key", "choose the text style", "press enter to continue", "press enter to login",
}

// StartupDialog returns the line of a trust or login dialog on the screen, or nothing.
func StartupDialog(screen []string) string {
	// Gemini leaves an answered dialog on the screen, above its input box.
	for i, line := range slices.Backward(screen) {
		if strings.Contains(line, "Type your message") {
			return findLine(screen[i+1:], startupPhrases)
		}
	}
	return findLine(screen, startupPhrases)
}

func findLine(screen, phrases []string) string {
	for _, line := range screen {
		lower := strings.ToLower(line)
		for _, phrase := range phrases {
			if strings.Contains(lower, phrase) {
				return clip(strings.Trim(line, " │┃|>❯›●"))
			}
		}
	}
	return ""
}

// menuPhrases are in the last lines of a menu, such as the one that a slash command opens.
var menuPhrases = []string{
	"enter to select", "enter select", "enter to confirm", "enter confirm",
	"esc to cancel", "esc to close", "esc to go back", "esc back", "esc exit",
	"disable loop detection", // the last choice of a Gemini dialog that has no hint
}

// OpenMenu returns the hint at the foot of a menu, which agents do not report as a dialog, or nothing.
func OpenMenu(screen []string) string {
	const foot = 2
	screen = slices.DeleteFunc(slices.Clone(screen), func(line string) bool { return strings.Trim(line, " │╰─╯") == "" })
	return findLine(screen[max(0, len(screen)-foot):], menuPhrases)
}

// HasDraft reports whether something is typed in the agent's input box. Only the caret tells that from a placeholder.
func (k Kind) HasDraft(screen []string, caretRow, caretCol int) bool {
	margin := utf8.RuneCountInString(k.Box) + 1
	if k.Box == "" || caretCol < margin {
		return false
	}
	for row := min(caretRow, len(screen)-1); row >= 0; row-- {
		if strings.HasPrefix(screen[row], k.Box) {
			return row < caretRow || caretCol > margin
		}
		if screen[row] != "" && !strings.HasPrefix(screen[row], strings.Repeat(" ", margin)) {
			break
		}
	}
	return false
}

// Beside adds what the screen says to a signal that needs it. Neither Gemini's title nor its hooks
// tell a failed turn from a good one, but the error is then the last thing above its input box.
// Nor do they tell of its own dialogs, such as the one about a loop.
func (s Signal) Beside(screen func() []string) Signal {
	if s.Cause != CauseTitle || s.Report != ReportIdle {
		return s
	}
	kind, _ := Lookup(s.Agent)
	lines, boxes := screen(), 0
	if dialog := kind.ReadDialog(lines); dialog.Selected != 0 {
		s.Dialog = dialog
	}
	for _, line := range slices.Backward(lines) {
		if strings.HasPrefix(line, kind.Box) {
			boxes++ // the second is the message that began the turn
		}
		if boxes > 1 || strings.HasPrefix(line, "✦ ") {
			break
		}
		if problem, failed := strings.CutPrefix(line, "✕ [API Error"); failed {
			s.Ending, s.Message = Failed, clip("API Error"+strings.TrimSuffix(problem, "]"))
			break
		}
	}
	return s
}
