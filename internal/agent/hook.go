package agent

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Event is what a hook reports: the last word of `tty7 agent-hook SLUG EVENT`.
type Event string

// The events.
const (
	SessionStart      Event = "session-start"
	PromptSubmit      Event = "prompt-submit"
	ToolStart         Event = "tool-start" // counts only for a tool that asks the user a question
	PermissionRequest Event = "permission-request"
	QuestionAsked     Event = "question-asked"
	Notification      Event = "notification"
	ToolComplete      Event = "tool-complete"
	Stop              Event = "stop"
	StopFailure       Event = "stop-failure"
	Interrupt         Event = "interrupt"
	SessionEnd        Event = "session-end"
	Trouble           Event = "error"          // ends the turn only if the agent does not try again
	SubagentStart     Event = "subagent-start" // only for an agent whose subagents also report Stop
	SubagentStop      Event = "subagent-stop"
)

// backAtInput interrupts a turn, and means nothing outside one. Droid sends it in place of Stop.
const backAtInput Event = "back-at-input"

// payload is the union of what agents give their hooks and of the OSC 777 line.
type payload struct {
	Agent string `json:"agent"`
	Event Event  `json:"event"`

	SessionID      string   `json:"session_id"`
	CamelSessionID string   `json:"sessionId"`
	ConversationID string   `json:"conversation_id"`
	Cwd            string   `json:"cwd"`
	WorkingDir     string   `json:"working_dir"`
	WorkspaceRoots []string `json:"workspace_roots"`
	Source         string   `json:"source"`

	CursorVersion string `json:"cursor_version"`

	Message          string    `json:"message"`
	Prompt           string    `json:"prompt"`
	LastMessage      *string   `json:"last_assistant_message"`
	PromptResponse   *string   `json:"prompt_response"`
	Error            errorText `json:"error"`
	ErrorMessage     string    `json:"error_message"`
	ErrorDetails     string    `json:"error_details"`
	Status           string    `json:"status"`
	NotificationType string    `json:"notification_type"`

	ToolName  string    `json:"tool_name"`
	ToolInput toolInput `json:"tool_input"`
	Details   toolInput `json:"details"`
}

// errorText is a string, or the message of an object.
type errorText string

func (e *errorText) UnmarshalJSON(data []byte) error {
	var object struct{ Message string }
	if json.Unmarshal(data, &object.Message) != nil {
		_ = json.Unmarshal(data, &object)
	}
	*e = errorText(object.Message)
	return nil
}

type toolInput struct {
	Command   string `json:"command"`
	FilePath  string `json:"file_path"`
	URL       string `json:"url"`
	Questions []struct {
		Question string `json:"question"`
	} `json:"questions"`
}

// subject is what a tool call is about.
func (t toolInput) subject() string {
	if len(t.Questions) > 0 {
		return t.Questions[0].Question
	}
	return cmp.Or(t.Command, t.FilePath, t.URL)
}

// parsePayload takes what it can: one key of an unexpected type leaves the others filled in.
func parsePayload(data []byte) (p payload) {
	_ = json.Unmarshal(data, &p)
	return p
}

// FromHook reads a hook's arguments and standard input. It is not ok for an event that says nothing about status.
func FromHook(slug string, event Event, stdin []byte) (Signal, bool) {
	p := parsePayload(stdin)
	p.Agent, p.Event = slug, event
	if p.CursorVersion != "" {
		p.Agent = "cursor" // which also runs Claude's hooks
	}
	switch event {
	case ToolStart:
		if p.ToolName != "AskUserQuestion" && p.ToolName != "request_user_input" {
			return Signal{}, false
		}
		p.Event = QuestionAsked
	case Notification:
		if p.NotificationType == "idle_prompt" && strings.EqualFold(slug, "droid") {
			p.Event, p.Message = backAtInput, ""
		} else if !p.asksUser() {
			return Signal{}, false
		}
	case Stop:
		switch p.Status {
		case "aborted":
			p.Event = Interrupt
		case "error":
			p.Event = StopFailure
		}
	}
	return p.signal()
}

// asksUser tells a notification about a dialog from a reminder or a piece of news.
func (p *payload) asksUser() bool {
	switch p.NotificationType {
	case "permission_prompt", "elicitation_dialog", "ToolPermission":
		if !strings.EqualFold(p.Agent, "claude") { // whose PermissionRequest has told of this dialog already
			p.Event = PermissionRequest
		}
		return true
	case "":
		return !strings.EqualFold(p.Agent, "droid") || strings.Contains(strings.ToLower(p.Message), "permission")
	}
	return false
}

// fromLine reads the JSON of the OSC 777 line.
func fromLine(line []byte) (Signal, bool) {
	p := parsePayload(line)
	if p.LastMessage == nil && p.Message != "" {
		p.LastMessage = &p.Message
	}
	return p.signal()
}

func (p payload) signal() (Signal, bool) {
	kind, _ := Lookup(p.Agent)
	signal := Signal{
		Cause:     CauseHook,
		Agent:     kind.Slug,
		Event:     p.Event,
		SessionID: whole(cmp.Or(p.SessionID, p.CamelSessionID, p.ConversationID), maxSessionID),
		Cwd:       whole(cmp.Or(p.Cwd, p.WorkingDir), maxCwd),
	}
	if signal.Cwd == "" && len(p.WorkspaceRoots) > 0 {
		signal.Cwd = whole(p.WorkspaceRoots[0], maxCwd)
	}
	switch p.Event {
	case SessionStart:
		signal.Reason = clip(p.Source)
	case PermissionRequest, QuestionAsked, Notification:
		signal.Message = clipTo(p.question(), MaxQuestion)
	case Stop, Interrupt:
		signal.Message = clip(p.Message)
		if text, given := p.answer(); given {
			signal = signal.WithAnswer(NewAnswer(text, FromItsHook))
		}
	case StopFailure:
		said, _ := p.answer() // Claude Code words the error as its last message
		signal.Message = clip(cmp.Or(p.ErrorMessage, said, p.Message, p.ErrorDetails, string(p.Error)))
	case Trouble:
		signal.Message = clip(cmp.Or(string(p.Error), "error"))
	case PromptSubmit:
		if p.Prompt != "" {
			signal.Said = fingerprintOfMessage(p.Prompt)
		}
	case ToolComplete, SessionEnd, SubagentStart, SubagentStop, backAtInput:
	default:
		return Signal{}, false
	}
	return signal, true
}

// answer is the turn's last message, if the hook carries one.
func (p payload) answer() (text string, given bool) {
	switch found := cmp.Or(p.LastMessage, p.PromptResponse); {
	case found == nil:
		return "", false
	case *found == "[no response text]": // as Gemini and Qwen put it
		return "", true
	default:
		return *found, true
	}
}

// question says what the agent is asking.
func (p payload) question() string {
	about, subject := cmp.Or(p.Message, p.ToolName), cmp.Or(p.ToolInput.subject(), p.Details.subject())
	if len(p.ToolInput.Questions) > 0 || about == "" {
		return cmp.Or(subject, about)
	}
	if strings.Contains(about, subject) {
		return about
	}
	return about + ": " + subject
}
