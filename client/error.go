package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"tty7/internal/wire"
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
	// Message is one line that names the cause, and the fix unless Advice does.
	Message   string          `json:"message"`
	Advice    messages.Advice `json:"advice,omitempty"`
	Machine   string          `json:"machine,omitempty"`
	Pane      uint64          `json:"pane,omitempty"`
	Tab       string          `json:"tab,omitempty"`
	Workspace string          `json:"workspace,omitempty"`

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
	} else if failed, ok := errors.AsType[wire.Failed](err); ok {
		described.Machine, described.Pane = failed.Machine, failed.Target.Pane
		switch failed.Target.Scope {
		case messages.ScopeTab:
			described.Tab = failed.Target.Address
		case messages.ScopeWorkspace:
			described.Workspace = failed.Target.Address
		}
	}
	if failure := messages.FailureOf(err); failure.Advice != "" {
		described.Advice, described.Pane = failure.Advice, cmp.Or(failure.Pane, described.Pane)
	}
	described.Code, described.Message, described.cause = CodeOf(err), err.Error(), err
	return &described
}

func usagef(format string, args ...any) error { return messages.CauseUsage.Failf(format, args...) }

// naming adds the pane to the error for a lost link, since its work goes on over there.
func naming(pane uint64, err error) error {
	if cause := messages.CauseOf(err); pane != 0 && (cause == messages.CauseLinkLost || cause == messages.CauseTimeout) {
		return fmt.Errorf("lost sight of pane %%%d, which may still be running: %w", pane, err)
	}
	return err
}
