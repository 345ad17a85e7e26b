package agent

import (
	"slices"
	"strings"
)

// maxDialogs bounds the blocked records that are remembered. Any one of them makes the pane wait.
const maxDialogs = 4

// maxTasks bounds the working ones.
const maxTasks = 16

// report applies OSC 7501, which outranks every other source.
func (m *step) report(signal Signal) {
	if signal.Report == ReportClear && signal.Record == "" {
		m.clearReports()
		return
	}
	m.adopt(signal.Agent) // refused or not, the report counts: a fork may go by its parent's name
	m.Rich, m.Memory.Check = true, 0
	hadDialog := len(m.Memory.Dialogs) > 0
	if signal.Record == "" {
		m.Memory.Root = signal.Report
	} else if m.subrecord(signal) {
		m.enter(Waiting, SourceReport, signal.Message)
		return
	} else if !hadDialog && m.Source == SourceReport {
		return // a subtask's progress
	} else {
		signal.Message = ""
	}
	switch root := m.Memory.Root; {
	case len(m.Memory.Dialogs) > 0:
	case root == ReportBlocked:
		m.Memory.InTurn = m.Memory.InTurn || !signal.Login
		m.ask(SourceReport, signal.Message)
	case root == ReportWorking && m.Memory.Resting && len(m.Memory.Tasks) > 0:
		if m.Status != Done { // The dialog was a teammate's.
			m.finish(SourceReport, Completed, "")
		}
	case root == ReportWorking:
		m.Memory.Resting = false
		m.work(SourceReport)
	case root == ReportDone:
		m.finish(SourceReport, Completed, signal.Message)
	case root == ReportError:
		m.finish(SourceReport, Failed, signal.Message)
	case m.Memory.InTurn: // straight to idle is how an interrupt or a denial shows
		m.finish(SourceReport, Interrupted, "")
	case m.Status != Done: // Codex turns done into idle at the next keystroke
		m.rest(SourceReport)
	}
}

// subrecord notes a report about one part of the program, and says whether it opens a dialog.
func (m *step) subrecord(signal Signal) (opened bool) {
	known := slices.Contains(m.Memory.Dialogs, signal.Record)
	replaced := func(id string) bool {
		return id == signal.Record || signal.Report == ReportClear && strings.HasPrefix(id, signal.Record+"/")
	}
	if m.Memory.Tasks = slices.DeleteFunc(slices.Clone(m.Memory.Tasks), replaced); signal.Report == ReportWorking && len(m.Memory.Tasks) < maxTasks {
		m.Memory.Tasks = append(m.Memory.Tasks, signal.Record)
	}
	others := slices.DeleteFunc(slices.Clone(m.Memory.Dialogs), replaced)
	m.Memory.Dialogs = others
	if signal.Report != ReportBlocked {
		return false
	}
	m.Memory.Dialogs = append(others[max(0, len(others)+1-maxDialogs):], signal.Record)
	return !known || signal.Message != "" && signal.Message != m.Question.Reported
}

// clearReports withdraws what OSC 7501 said, as an agent does when it quits.
func (m *step) clearReports() {
	switch {
	case m.Source != SourceReport:
	case m.LaunchArgv == nil:
		m.forget()
	default:
		m.abandon()
		m.enter(Unknown, "", "")
		m.Memory, m.Left = Memory{Hooked: m.Memory.Hooked}, m.stamp
	}
}

func (m *step) hook(signal Signal) {
	if m.nested(signal) || !m.adopt(signal.Agent) {
		return
	}
	m.Rich, m.Memory.Hooked = true, true
	if signal.SessionID != "" {
		m.SessionID = signal.SessionID
	}
	if signal.Cwd != "" {
		m.Cwd = signal.Cwd
	}
	switch signal.Event {
	case SessionStart:
		m.CutOff = false
	case PromptSubmit:
		m.Memory.Heard = true
	case ToolComplete:
		m.Activity++
	case SessionEnd:
		m.Cwd = ""
	}
	if m.fromSubagent(signal.Event) {
		return
	}
	m.keep(signal)
	m.hint(signal)
	// Gemini runs these hooks before it draws the dialog or is ready again, and a key typed that early is lost.
	early := m.Memory.Title == ReportWorking && m.Memory.InTurn && (signal.Event == PermissionRequest || signal.Event == Stop)
	if m.Source == SourceReport || early {
		m.annotate(signal)
		m.followLead(signal)
		return
	}
	m.follow(signal)
	m.Memory.Escaped, m.Memory.Trouble = 0, ""
	if signal.Event == Trouble && m.Status == Working {
		m.Memory.Escaped, m.Memory.Trouble, m.Memory.Check = m.now, signal.Message, m.now+escapeQuiet
	} else if m.Status == Working {
		m.Memory.Check = m.now + forgottenTurn
	}
}

// nested reports whether a hook is from another session that the agent started as a tool.
func (m *step) nested(signal Signal) bool {
	kind, _ := Lookup(m.Agent)
	// Codex opens a session only once its first turn is under way.
	return m.Memory.InTurn && m.SessionID != "" && signal.SessionID != "" && signal.SessionID != m.SessionID &&
		(!kind.SharedDaemon || signal.Event != SessionStart)
}

// fromSubagent counts subagents, and reports whether an event ends one of their turns and not the agent's.
func (m *step) fromSubagent(event Event) bool {
	switch running := &m.Memory.Subagents; {
	case event == SubagentStart:
		*running++
		return true
	case event == SubagentStop, event == StopFailure && *running > 0: // one that fails gets no SubagentStop
		*running = max(0, *running-1)
		return true
	case event == PromptSubmit && !m.Memory.InTurn, event == Interrupt:
		*running = 0
	}
	return event == Stop && m.Memory.Subagents > 0
}

// annotate takes only the message from a hook, for a status that the terminal gives.
func (m *step) annotate(signal Signal) {
	var about Status
	switch signal.Event {
	case PermissionRequest, QuestionAsked:
		about = Waiting
	case Stop, StopFailure:
		about = Done
	default:
		return
	}
	if m.Status != about || m.Memory.Answered && about == Waiting {
		m.Memory.Note, m.Memory.NoteFor = clip(signal.Message), about
	} else if m.Message == "" {
		m.Message = clip(signal.Message)
	}
}

// followLead lets hooks tell of the agent's own turns while its reports speak for its teammates too.
func (m *step) followLead(signal Signal) {
	switch shared := m.Memory.Root == ReportWorking && len(m.Memory.Tasks) > 0 && m.Status == Working; {
	case signal.Event == PromptSubmit && m.Memory.Resting:
		if m.Memory.Resting = false; m.Memory.Root == ReportWorking {
			m.work(SourceReport)
		}
	case signal.Event == Stop && shared:
		m.Memory.Resting = true
		m.finish(SourceReport, Completed, signal.Message)
	case signal.Event == StopFailure && shared:
		m.Memory.Resting = true
		m.finish(SourceReport, Failed, signal.Message)
	}
}

// follow moves the status as a hook says.
func (m *step) follow(signal Signal) {
	switch signal.Event {
	case SessionStart:
		kind, _ := Lookup(m.Agent)
		withinTurn := signal.Reason == "compact" || kind.SilentAtStart && m.Memory.InTurn
		if !withinTurn || m.Status == Unknown {
			m.rest(SourceHook)
		}
	case SessionEnd:
		m.rest(SourceHook)
	case PromptSubmit:
		m.enter(Working, SourceHook, "")
		m.Memory.InTurn = true
	case PermissionRequest, QuestionAsked:
		m.Memory.InTurn = true
		m.ask(SourceHook, signal.Message)
	case Notification:
		if m.Status == Working {
			m.ask(SourceHook, signal.Message)
		}
	case ToolComplete:
		// Copilot finishes one tool while it asks about the next, and the screen will say when that is over.
		asking := m.Question.Shape != 0 && m.Question.Read && !m.Memory.Answered
		if m.Status == Waiting && !asking || m.Status == Unknown || m.Inferred {
			m.work(SourceHook)
		}
	case Stop:
		m.finish(SourceHook, Completed, signal.Message)
	case StopFailure:
		m.finish(SourceHook, Failed, signal.Message)
	case Interrupt:
		m.finish(SourceHook, Interrupted, signal.Message)
	case backAtInput:
		if m.Memory.InTurn {
			m.finish(SourceHook, Interrupted, "")
		}
	}
}

// title applies a change of Gemini's title, which shows the approvals and interrupts that its hooks miss.
func (m *step) title(signal Signal) {
	if m.Source == SourceReport || m.Agent != "" && m.Agent != signal.Agent || signal.Report == m.Memory.Title {
		return
	}
	m.Agent, m.Rich, m.Memory.Title = signal.Agent, true, signal.Report
	switch {
	case signal.Report == ReportWorking:
		m.work(SourceTitle)
	case signal.Report == ReportBlocked:
		m.ask(SourceTitle, "")
	case m.Memory.InTurn && !signal.Dialog.IsZero():
		m.Memory.Note, m.Memory.Kept = "", 0 // The turn is not over, whatever its hook has said.
		m.enter(Waiting, SourceTitle, "")
	case m.Memory.InTurn && signal.Ending != "":
		m.Memory.Note = ""
		m.finish(SourceTitle, signal.Ending, signal.Message)
	case m.Memory.InTurn && m.Memory.NoteFor == Done:
		m.finish(SourceHook, Completed, "")
	case m.Memory.InTurn && (m.Memory.Hooked || m.Status == Waiting || m.escapedLately()):
		m.finish(SourceTitle, Interrupted, "") // had the turn run its course, a hook would have said so first
	case m.Memory.InTurn:
		m.finish(SourceTitle, Completed, "")
	case m.Status != Done:
		m.rest(SourceTitle)
	}
}

// notification is all there is to go on for an agent that reports nothing.
func (m *step) notification(signal Signal) {
	if !m.Rich {
		m.enter(Waiting, SourceNotification, signal.Message)
		m.Inferred = true
	}
}
