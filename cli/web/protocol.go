package web

import (
	"tty7/cli/mirror"
	"tty7/messages"
)

// These are the socket's messages, in JSON. static/protocol.js gives the page the same types. Both
// ends come from one program, so the protocol has no version.

// A request is from the page. It has one of Drawn, Show, Read and Change.
type request struct {
	// ID counts the page's reads and changes, across its connections.
	ID uint64 `json:"id"`
	// Drawn acknowledges one update.
	Drawn  bool    `json:"drawn"`
	Show   *show   `json:"show"`
	Read   *read   `json:"read"`
	Change *change `json:"change"`
}

// A show replaces the last one. It asks for the workspace's tabs, and for the frames of the panes.
type show struct {
	Machine   string   `json:"machine"`
	Workspace string   `json:"workspace"`
	Panes     []uint64 `json:"panes"`
}

// A read asks for one of the things that connection.read and read.fetch know as What.
type read struct {
	What    string `json:"what"`
	Machine string `json:"machine"`
	Pane    uint64 `json:"pane"`
	// End is the offset at which scrollback ends, and Text is what to find.
	End     int64  `json:"end"`
	Text    string `json:"text"`
	OnlyNew bool   `json:"onlyNew"`
	// Diff is the ID of some changes, and From the first line wanted of its File.
	Diff string `json:"diff"`
	File int    `json:"file"`
	From int    `json:"from"`
}

// A change is anything that --read-only refuses. It is Input, or else one of the verbs of change.act.
type change struct {
	Machine   string `json:"machine"`
	Pane      uint64 `json:"pane"`
	Input     *typed `json:"input"`
	Verb      string `json:"verb"`
	Workspace string `json:"workspace"`
	Text      string `json:"text"`
	Cols      int    `json:"cols"`
	Rows      int    `json:"rows"`
	Port      int    `json:"port"`

	// Question and Message are ids. An answer has a Choice, or else Text.
	Question    string                `json:"question"`
	Choice      string                `json:"choice"`
	Message     string                `json:"message"`
	Turn        int                   `json:"turn"`
	Attachments []messages.Attachment `json:"attachments"`
	Comments    []mirror.Comment      `json:"comments"`
	Merge       merge                 `json:"merge"`
	Task        mirror.Task           `json:"task"`
}

// An update is all that the page has not been told yet.
type update struct {
	Hello *hello `json:"hello,omitempty"`
	// Taken is the ID of the last change that has arrived.
	Taken    uint64    `json:"taken"`
	Overview *overview `json:"overview,omitempty"`
	Frames   []frame   `json:"frames,omitempty"`
	Results  []result  `json:"results,omitempty"`
}

// A hello opens a connection. If Page is not the one that was asked for, Taken says nothing of earlier changes.
type hello struct {
	Page     string `json:"page"`
	ReadOnly bool   `json:"readOnly"`
}

// A result answers the read or change with that ID. Input has none unless it fails, and then its ID is 0.
type result struct {
	ID    uint64 `json:"id"`
	Error string `json:"error,omitempty"`
	// Pane is the one that was made.
	Pane    uint64         `json:"pane,omitempty"`
	Reply   *reply         `json:"reply,omitempty"`
	History *history       `json:"history,omitempty"`
	URL     string         `json:"url,omitempty"`
	Found   []mirror.Place `json:"found,omitempty"`
	Choices *choices       `json:"choices,omitempty"`
	Changes *changes       `json:"changes,omitempty"`
	Lines   []diffLine     `json:"lines,omitempty"`
	Merged  *merged        `json:"merged,omitempty"`
}

type reply struct {
	Text      string `json:"text"`
	Truncated bool   `json:"truncated"`
}

func (r result) answering(id uint64, err error) result {
	if err != nil {
		return result{ID: id, Error: err.Error()}
	}
	r.ID = id
	return r
}
