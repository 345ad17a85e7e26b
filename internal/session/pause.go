package session

import (
	"strings"
	"time"
	"unicode/utf8"
)

// This file tells a program's pause from its question.
//
// A program with an event loop reads the terminal all the time, so the kernel's word that it reads is
// not enough. It is taken to be pausing while it has a timer pending and has shown no prompt. Some
// timers repeat for ever, so that is believed only for a while.

const (
	// longestPause is the longest timer that counts. V8 keeps one of 8 s for its collector.
	longestPause = 7 * time.Second
	// pauseSlack is how long a program with a timer may be quiet beyond that timer.
	pauseSlack = 1500 * time.Millisecond
	// pausePatience ends the wait for one that keeps printing, as a blinking cursor does.
	pausePatience = 10 * time.Second
)

// pausing reports that a program that reads may yet go on by itself.
func (s *Session) pausing(need *Need) bool {
	wake := s.samples.latest.NextWake
	if !s.MayGoOn() || wake > longestPause {
		return false
	}
	stirred := s.LastInput.At
	if stirred.IsZero() {
		stirred = s.LastInput.Launched
	}
	need.Reading = true
	return !s.Passed(s.QuietSince().Add(wake+pauseSlack), need) && !s.Passed(stirred.Add(pausePatience), need)
}

// MayGoOn reports that a program that reads has a timer pending, and has not been seen to ask for anything.
// A full-screen program's timers are its clock.
func (s *Session) MayGoOn() bool {
	if s.samples.latest.NextWake == 0 || s.Screen.Modes().AltScreen {
		return false
	}
	caret, lines := s.Screen.Cursor(), s.Screen.ScreenLines()
	asked := s.LastOutput.After(s.LastInput.At) && caret.Col > 0 && caret.Row < len(lines)
	// Text that was typed without Enter is being edited at a prompt.
	return !asked || !looksLikePrompt(lines[caret.Row]) && (!s.LastInput.WasText || s.LastInput.Column == 0)
}

// looksLikePrompt is true of "Name:", "(Pdb)" and "...", and not of "Working...".
func looksLikePrompt(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(line)
	return strings.ContainsRune("?:>$#])|*»›❯？：", last) || strings.Trim(line, ". ") == ""
}
