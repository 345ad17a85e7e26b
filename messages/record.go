package messages

// SetRecording turns a pane's recording on or off. It is answered by Recording, once what has been
// printed so far is written.
type SetRecording struct {
	Pane uint64
	On   bool
}

// ListRecordings is answered by Recordings: all of them, or that of one Pane if it has one.
type ListRecordings struct{ Pane uint64 }

// Recordings lists them by pane.
type Recordings struct {
	Recordings List[Recording] `json:"recordings"`
}

// Recording is one pane's output on disk. The times are in RFC 3339, and Ended is null while it
// grows. LostBytes were to be recorded and cannot be read, and Problem says why.
type Recording struct {
	Pane        uint64  `json:"pane"`
	Name        *string `json:"name"`
	Workspace   *string `json:"workspace"`
	Started     *string `json:"started"`
	Ended       *string `json:"ended"`
	Bytes       int64   `json:"bytes"`
	StoredBytes int64   `json:"stored_bytes"`
	LostBytes   int64   `json:"lost_bytes"`
	Problem     *string `json:"problem"`
}

// RemoveRecording stops a pane's recording and deletes it. It is answered by RecordingRemoved.
type RemoveRecording struct{ Pane uint64 }

// RecordingRemoved names the pane.
type RecordingRemoved struct {
	Removed uint64 `json:"removed"`
}

// Export streams a pane's recording as Output, in asciicast v2. It is answered by Exported.
type Export struct{ Pane uint64 }

// Exported counts the Bytes of output in the export, and those that the recording's gaps Dropped.
type Exported struct {
	Pane    uint64 `json:"pane"`
	Bytes   int64  `json:"bytes"`
	Dropped int64  `json:"dropped"`
}

// GetScreen streams a snapshot of a pane's terminal as Output, for vtgrid.Restore: the screen as it
// is, or as it was At a cursor. It is answered by ScreenSent.
type GetScreen struct {
	Pane uint64
	At   *int64
}

// ScreenSent says where in the output the screen stood, and its size.
type ScreenSent struct {
	Cursor     int64
	Cols, Rows int
}

// Grep streams Found for the rendered lines that match, and is answered by Searched. With no Panes
// it searches every pane and recording, or those of a Workspace.
type Grep struct {
	Pattern           string
	Panes             []uint64
	Workspace         string
	IgnoreCase, Fixed bool
	// Context is how many lines to give before and after a match. Max, if set, ends the search.
	Context, Max int
}

// MaxContext bounds the lines that a search holds in case a match follows.
const MaxContext = 1000

// Found holds some matches in one pane, in order.
type Found struct{ Matches []Match }

// A Match is a rendered line that matched.
type Match struct {
	Pane uint64 `json:"pane"`
	Line string `json:"line"`
	// Cursor is just after the line.
	Cursor int64 `json:"cursor"`
	// Command is the number, in History, of the command that printed it.
	Command *int `json:"command"`
	// Before and After are its context. A line between two matches is given once.
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
	// Adjoins says that its context follows that of the last match, with no line between.
	Adjoins bool `json:"adjoins,omitempty"`
}

// Searched counts the Matches, the Bytes of output that were searched, and those that were Dropped
// in gaps or by eviction during the search.
type Searched struct {
	Matches        int
	Bytes, Dropped int64
}

func (r SetRecording) Spec() Spec[Recording] {
	return Spec[Recording]{"SetRecording", Keyed, OnPane(r.Pane, Arranges)}
}

func (ListRecordings) Spec() Spec[Recordings] {
	return Spec[Recordings]{"ListRecordings", Repeatable, Target{}}
}

func (r RemoveRecording) Spec() Spec[RecordingRemoved] {
	return Spec[RecordingRemoved]{"RemoveRecording", Keyed, OnPane(r.Pane, Changes)}
}

func (r Export) Spec() Spec[Exported] { return Spec[Exported]{"Export", Once, OnPane(r.Pane, Reads)} }

func (r GetScreen) Spec() Spec[ScreenSent] {
	return Spec[ScreenSent]{"GetScreen", Repeatable, OnPane(r.Pane, Reads)}
}

func (r Grep) Spec() Spec[Searched] {
	if r.Workspace != "" {
		return Spec[Searched]{"Grep", Once, OnWorkspace(r.Workspace, Reads)}
	}
	return Spec[Searched]{"Grep", Once, Target{}}
}

func init() {
	registerRequest[SetRecording]()
	registerRequest[ListRecordings]()
	register[Recordings]()
	register[Recording]()
	registerRequest[RemoveRecording]()
	register[RecordingRemoved]()
	registerRequest[Export]()
	register[Exported]()
	registerRequest[GetScreen]()
	register[ScreenSent]()
	registerRequest[Grep]()
	register[Found]()
	register[Searched]()
}
