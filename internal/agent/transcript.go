package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// This file finds a turn's answer in the log that an agent keeps, for agents whose hook does not carry it as written.
//
// It is called while the agent waits for its Stop hook. The log may be behind at that moment, so an
// answer counts only if no message, tool result or end of a turn follows it.

const (
	// maxTail holds the longest answer twice over, escaped, as Kimi writes it.
	maxTail = 8 * MaxAnswer
	// flushPause is the wait between two looks at a log that is behind.
	flushPause = 20 * time.Millisecond
)

// TranscriptQuery reports whether a hook's signal needs its answer read from the transcript.
func TranscriptQuery(signal Signal) bool {
	// Gemini's hook puts a space wherever the model's stream was cut, even within a word.
	return signal.Event == Stop && (signal.Answer.Source == "" || signal.Agent == "gemini" && signal.Answer.Text != "")
}

// AwaitTranscript reads the answer for a Stop hook's input. It waits for a log that is behind until ctx ends.
func AwaitTranscript(ctx context.Context, slug string, input []byte) (Answer, bool) {
	path := locateTranscript(slug, input)
	for {
		text, found := lastAnswer(tail(path))
		if found == answered {
			return NewAnswer(text, FromItsTranscript), true
		}
		if found == unreadable {
			return Answer{}, false
		}
		select {
		case <-ctx.Done():
			return Answer{}, false
		case <-time.After(flushPause):
		}
	}
}

func locateTranscript(slug string, input []byte) string {
	var hook struct {
		Path      string `json:"transcript_path"`
		CamelPath string `json:"transcriptPath"`
		SessionID string `json:"session_id"`
	}
	_ = json.Unmarshal(input, &hook)
	if slug != "kimi" {
		return cmp.Or(hook.Path, hook.CamelPath)
	}
	kind, _ := Lookup(slug)
	home := cmp.Or(os.Getenv(kind.Hooks.Override), filepath.Join(os.Getenv("HOME"), kind.Hooks.Home))
	for _, line := range slices.Backward(tail(filepath.Join(home, "session_index.jsonl"))) {
		var session struct{ SessionID, SessionDir string }
		if json.Unmarshal(line, &session) == nil && session.SessionID == hook.SessionID {
			return filepath.Join(session.SessionDir, "agents", "main", "wire.jsonl")
		}
	}
	return ""
}

// tail gives the last lines of a file. The first may be cut.
func tail(path string) [][]byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data := make([]byte, min(info.Size(), maxTail))
	if _, err := file.ReadAt(data, info.Size()-int64(len(data))); err != nil && err != io.EOF {
		return nil
	}
	return bytes.Split(bytes.TrimSpace(data), []byte("\n"))
}

// A finding is what a record, or the end of a log, says about the turn that is ending.
type finding int

const (
	unreadable finding = iota // also a record that says nothing either way
	behind
	answered
)

// A record is the union of the agents' lines.
type record struct {
	Type        string
	Role        string
	IsSidechain bool
	AgentID     string
	// Message is Claude Code's, and that of the agents that follow it.
	Message struct {
		Role    string
		Content json.RawMessage
	}
	// Content and ToolCalls are Gemini's.
	Content   string
	ToolCalls []struct{}
	// Data is Copilot's.
	Data struct {
		Content, HookType, ParentToolCallID string
		ToolRequests                        []struct{}
	}
	// Event is Kimi's.
	Event struct {
		Type, FinishReason string
		Part               part
	}
}

type part struct{ Type, Text string }

func lastAnswer(lines [][]byte) (string, finding) {
	for i, line := range slices.Backward(lines) {
		var r record
		if !json.Valid(line) {
			if i > 0 && i == len(lines)-1 {
				return "", behind // It is half written.
			}
			continue
		}
		_ = json.Unmarshal(line, &r) // A key of another type leaves the others filled in.
		if r.Event.Type == "step.end" && r.Event.FinishReason != "tool_use" && r.Event.FinishReason != "tool_calls" {
			return kimiStep(lines[:i])
		}
		if text, found := r.read(); found != unreadable {
			return text, found
		}
	}
	return "", unreadable
}

func (r *record) read() (string, finding) {
	if r.IsSidechain || r.Data.ParentToolCallID != "" || r.AgentID != "" && r.AgentID != "main" {
		return "", unreadable
	}
	switch r.Type {
	case "assistant.message":
		if len(r.Data.ToolRequests) > 0 {
			return "", behind
		}
		return r.Data.Content, answered
	case "gemini":
		if len(r.ToolCalls) > 0 || r.Content == "" {
			return "", behind
		}
		return r.Content, answered
	case "user", "user.message", "tool.execution_complete", "turn.prompt", "turn.ended", "context.append_loop_event":
		return "", behind
	case "hook.end":
		if r.Data.HookType == "agentStop" {
			return "", behind
		}
	}
	switch cmp.Or(r.Message.Role, r.Role) {
	case "user":
		return "", behind
	case "assistant":
		return textOf(r.Message.Content)
	}
	return "", unreadable
}

// textOf reads a message's content: a string, or parts that end in text if the message is an answer.
func textOf(content json.RawMessage) (string, finding) {
	var text string
	if json.Unmarshal(content, &text) == nil {
		return text, answered
	}
	var parts []part
	if json.Unmarshal(content, &parts) != nil || len(parts) == 0 || parts[len(parts)-1].Type != "text" {
		return "", behind
	}
	return joined(parts), answered
}

// kimiStep joins the parts of the step that these lines end in.
func kimiStep(lines [][]byte) (string, finding) {
	var parts []part
	for _, line := range slices.Backward(lines) {
		var r record
		_ = json.Unmarshal(line, &r)
		if r.Event.Type == "step.begin" {
			slices.Reverse(parts)
			return joined(parts), answered
		}
		parts = append(parts, r.Event.Part)
	}
	return "", unreadable
}

func joined(parts []part) string {
	var text strings.Builder
	for _, p := range parts {
		if p.Type == "text" {
			text.WriteString(p.Text)
		}
	}
	return text.String()
}
