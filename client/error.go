package client

import (
	"context"
	"errors"

	"tty7/messages"
)

// A Code is a kind of failure that a program can act on. Package messages lists them, as Cause values.
type Code = messages.Cause

// The codes that no server sends.
const (
	// CodeFailed is a failure that has no code of its own.
	CodeFailed Code = "failed"
	// CodeCancelled is a request whose context was cancelled.
	CodeCancelled Code = "cancelled"
)

// An Error is a failure with its code, and with what the request named.
type Error struct {
	Code Code `json:"code"`
	// Message is one line that names the cause and the fix.
	Message   string `json:"message"`
	Machine   string `json:"machine,omitempty"`
	Pane      uint64 `json:"pane,omitempty"`
	Tab       string `json:"tab,omitempty"`
	Workspace string `json:"workspace,omitempty"`

	cause error
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// CodeOf is the code of any error, and empty for nil.
func CodeOf(err error) Code {
	switch cause := messages.CauseOf(err); {
	case err == nil, cause != messages.CauseOther:
		return cause
	case errors.Is(err, context.Canceled):
		return CodeCancelled
	case errors.Is(err, context.DeadlineExceeded):
		return messages.CauseTimeout
	}
	return CodeFailed
}

// ErrorOf describes any error that a method returned, and is nil for nil.
func ErrorOf(err error) *Error {
	if err == nil {
		return nil
	}
	var described Error
	if inner, ok := errors.AsType[*Error](err); ok {
		described = *inner
	}
	described.Code, described.Message, described.cause = CodeOf(err), err.Error(), err
	return &described
}

// withFacts adds what a request named to its failure. An error of the caller's own stays as it is.
func (c *Client) withFacts(err error, request messages.Message) error {
	if _, failed := errors.AsType[messages.Failure](err); !failed {
		return err
	}
	described := ErrorOf(err)
	traits, _ := messages.TraitsOf(request)
	described.Machine, described.Pane = c.Machine, traits.Touches.Pane
	switch traits.Touches.Scope {
	case messages.ScopeTab:
		described.Tab = traits.Touches.Address
	case messages.ScopeWorkspace:
		described.Workspace = traits.Touches.Address
	}
	return described
}

func usagef(format string, args ...any) error { return messages.CauseUsage.Failf(format, args...) }
