package messages

import "time"

// AwaitResponse waits until a pane has done all that it will with a Send. It streams as Earlier what
// no caller has been given from before that send's Cursor, and as Output the text since, less its echo.
// It is answered by Responded.
type AwaitResponse struct {
	Pane    uint64
	Cursor  int64
	Timeout *time.Duration
	// Text, Regex and Settled are as in Wait. With any of them, it waits for that instead.
	Text, Regex string
	Settled     time.Duration
}

// Earlier is a streamed piece of text.
type Earlier struct{ Data []byte }

// Responded tells how the pane stands: StateInput, StateFree, StateExit, StateText, StateSettled, or
// StateUnknown if the time ran out.
type Responded struct {
	Status State
	// Matched says that what was waited for came.
	Matched bool
	// Submitted says that the send gave a shell its command.
	Submitted bool
	ExitCode  *int
	Match     *string
	Groups    []*string
	// Cursor is where the output stood, End is where the text ends, and Dropped counts the bytes that it lacks.
	Cursor, End, Dropped int64
	// Mark is as in Waited.
	Mark uint64
	// Problem is the line for stderr.
	Problem string
	Advice  Advice
}

// FollowOutput streams a pane's bytes from a cursor as Output, until the pane ends, and is answered
// by Done. It does not hold the pane back: what a slow reader misses is told by a Gap.
type FollowOutput struct {
	Pane uint64
	From int64
	// Drawn asks also for what drawing them takes: a Snapshot at first and after a Gap, and each PaneSize.
	Drawn bool
}

// Gap is streamed in place of bytes that are no longer kept.
type Gap struct{ Bytes int64 }

func (r AwaitResponse) Spec() Spec[Responded] {
	return Spec[Responded]{"AwaitResponse", Resumable, OnPane(r.Pane, Reads)}
}

func (r FollowOutput) Spec() Spec[Done] {
	return Spec[Done]{"FollowOutput", Resumable, OnPane(r.Pane, Reads)}
}

func init() {
	registerRequest[AwaitResponse]()
	register[Earlier]()
	register[Responded]()
	registerRequest[FollowOutput]()
	register[Gap]()
}
