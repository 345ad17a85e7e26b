package agent

import "cmp"

// Guesses, for what an agent does not report. Times are in milliseconds.
const (
	// A working agent animates a spinner, so this much silence after Esc means that it stopped.
	escapeQuiet = 1_000
	// One that still prints this long after Esc was not interrupted: the key closed a menu.
	escapeReach = 5_000
	// A starting agent is looked at this often for a trust or login dialog, until it has been
	// silent for longer than one takes to load on a busy machine.
	dialogQuiet = 10_000
	slowStart   = 60_000
	// One that says nothing before its first message is ready once it has been this quiet.
	readyQuiet = 1_000
	// Time for a dialog to go from the screen once it is answered: as a rule, and on a busy machine.
	dialogRedraw = 300
	dialogLinger = 2_000
	// A turn with no hook and no output for this long ended unseen.
	forgottenTurn = 30 * 60_000
)

// Starting reports whether the agent may still be held up by a dialog that it does not report.
func (s State) Starting() bool {
	return s.Source != SourceReport && s.Turns == 0 && !s.Memory.InTurn
}

// mayGuessReady reports that the agent gives no status before its first message, and has had none.
func (m *step) mayGuessReady() bool {
	kind, _ := Lookup(m.Agent)
	return kind.SilentAtStart && m.Status == Unknown && !m.Memory.Spoken
}

// startPause is how soon a starting agent's screen is looked at.
func (m *step) startPause() int64 {
	if m.mayGuessReady() || m.Source == SourceScreen && m.Status == Idle {
		return readyQuiet
	}
	return dialogQuiet
}

func (m *step) escapedLately() bool {
	return m.Memory.Escaped != 0 && m.now-m.Memory.Escaped <= escapeReach
}

func (m *step) input(signal Signal) {
	m.Memory.Answered, m.Memory.Typed = m.Status == Waiting, m.stamp
	m.Question.Submitted = m.Memory.Answered && (signal.Key != OtherKey || signal.Digit != 0)
	if m.Memory.Answered && m.Question.Shape == 0 {
		m.Memory.Hint, m.Memory.Hints = "", 0 // They were of a dialog that could not be read.
	}
	m.Memory.Said = cmp.Or(signal.Said, m.Memory.Said)
	if signal.Key == EnterKey && !m.Memory.InTurn {
		m.Memory.Submitted = m.now
	}
	kind, _ := Lookup(m.Agent)
	interrupts := signal.Key == InterruptKey || signal.Key == EscapeKey && !kind.EscapeIsHarmless
	switch {
	case m.Source == SourceReport:
	case m.Source == SourceNotification:
		m.enter(Unknown, "", "")
	case m.Source == SourceScreen && m.Status == Waiting:
		m.Memory.Check = m.now + dialogRedraw
	case m.Source == SourceScreen && signal.Key == EnterKey:
		// From here on only its hooks can tell a quiet input box from a quiet dialog.
		m.enter(Unknown, "", "")
		m.Memory.Spoken = true
	case m.Starting():
		m.Memory.Check = m.now + m.startPause()
	case m.Memory.InTurn && interrupts:
		m.Memory.Escaped, m.Memory.Trouble = m.now, ""
		if m.Memory.Title == "" { // a title will say for certain
			m.Memory.Check = m.now + escapeQuiet
		}
	}
}

func (m *step) tick(signal Signal) {
	if m.Memory.Check == 0 || m.now < m.Memory.Check {
		return
	}
	m.Memory.Check = 0
	if m.Memory.Escaped != 0 && signal.LastOutput > m.Memory.Escaped+escapeReach {
		m.Memory.Escaped, m.Memory.Trouble = 0, ""
	}
	// quiet reports whether the pane has been still for so long, and otherwise asks to look again.
	quiet := func(span int64) bool {
		if due := signal.LastOutput + span; due > m.now {
			m.Memory.Check = due
		}
		return m.Memory.Check == 0
	}
	switch {
	case m.Source == SourceScreen && m.Status == Waiting:
		m.recheckDialog(signal)
	case m.Starting():
		if signal.Message != "" {
			m.guessDialog(signal.Message) // quiet or not: Gemini keeps drawing behind its dialog
		} else if m.mayGuessReady() && signal.TakesText {
			if quiet(readyQuiet) {
				m.rest(SourceScreen)
				m.Inferred, m.Memory.Check = true, m.now+readyQuiet
			}
		} else if m.now-signal.LastOutput < slowStart {
			m.Memory.Check = m.now + m.startPause()
		}
	case m.Source == SourceReport || m.Memory.Title != "":
	case m.Memory.Escaped != 0:
		if quiet(escapeQuiet) {
			outcome := Interrupted
			if m.Memory.Trouble != "" {
				outcome = Failed
			}
			m.finish(m.Source, outcome, m.Memory.Trouble)
			m.Inferred = true
		}
	case m.Status == Working:
		if quiet(forgottenTurn) {
			m.rest(m.Source)
			m.Inferred = true
		}
	}
}

func (m *step) guessDialog(line string) {
	m.enter(Waiting, SourceScreen, line)
	m.Inferred, m.Memory.Spoken = true, false // A line entered before it has begun no turn.
}

// recheckDialog follows a guessed dialog after something was typed at it.
func (m *step) recheckDialog(signal Signal) {
	switch line := signal.Message; {
	case line == m.Message:
		if m.now-signal.LastOutput < dialogQuiet { // it may only be slow to go
			m.Memory.Check = m.now + dialogLinger
		}
		return
	case line != "":
		m.guessDialog(line)
		return
	case m.Memory.Title == ReportIdle:
		m.rest(SourceTitle)
	case m.Memory.Hooked:
		m.rest(SourceHook)
	default:
		m.enter(Unknown, "", "")
	}
	m.Memory.Check = m.now + m.startPause() // another may follow
}
