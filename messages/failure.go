package messages

import (
	"errors"
	"fmt"
)

// A Cause is a kind of failure that some caller acts on.
type Cause string

const (
	CauseOther         Cause = ""
	CauseUsage         Cause = "usage"
	CauseVersion       Cause = "version"
	CauseNoPane        Cause = "no_pane"
	CauseNoWorkspace   Cause = "no_workspace"
	CauseNotFound      Cause = "command_not_found"
	CauseNotExecutable Cause = "not_executable"
	CauseNoServer      Cause = "no_server"
	// CauseNoFarServer is a linked machine whose server was stopped.
	CauseNoFarServer Cause = "no_far_server"
	// CauseInterrupted is a crash or a broken connection: the request may have taken effect.
	CauseInterrupted Cause = "interrupted"
	// CauseInputLost is a crash in the middle of a write to a terminal.
	CauseInputLost Cause = "input_lost"
	// CauseLinkDown is a link that was down when the request was made.
	CauseLinkDown Cause = "link_down"
	// CauseLinkLost is a link that broke under a request and did not come back.
	CauseLinkLost Cause = "link_lost"
	// CauseMoved is a pane or tab that moved while its request waited. Nothing was done, and the server tries again.
	CauseMoved Cause = "moved"
	// CauseQuestionGone is an answer to a question that is not open. Nothing was typed.
	CauseQuestionGone Cause = "question_gone"
	// CauseNotYours is a change to a pane that the guard keeps from the caller.
	CauseNotYours Cause = "not_yours"
	// CauseTimeout is a request whose deadline passed before it could be answered.
	CauseTimeout Cause = "timeout"
)

// Failure ends a request that failed. Message is one line that names the cause, and the fix unless Advice does.
type Failure struct {
	Cause   Cause
	Message string
	Advice  Advice `msgpack:",omitempty"`
	// Pane is the one that the advice is about.
	Pane uint64 `msgpack:",omitempty"`
}

// Advise adds what would help.
func (f Failure) Advise(advice Advice, pane uint64) Failure {
	f.Advice, f.Pane = advice, pane
	return f
}

func (f Failure) Error() string { return f.Message }

// Failf makes a failure of this cause.
func (c Cause) Failf(format string, args ...any) Failure {
	return Failure{Cause: c, Message: fmt.Sprintf(format, args...)}
}

// Failf makes a failure that callers only report.
func Failf(format string, args ...any) Failure { return CauseOther.Failf(format, args...) }

// CauseOf is the cause of the Failure that err wraps, if it wraps one.
func CauseOf(err error) Cause {
	failure, _ := errors.AsType[Failure](err)
	return failure.Cause
}

// FailureOf puts any error into the form that travels.
func FailureOf(err error) Failure {
	failure, _ := errors.AsType[Failure](err)
	failure.Message = err.Error()
	return failure
}

// NoPane is the failure for a pane that is closed or never was.
func NoPane(pane uint64) Failure {
	return CauseNoPane.Failf("no pane %%%d", pane).Advise(AdviceListPanes, pane)
}

func init() { register[Failure]() }
