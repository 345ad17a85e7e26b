package messages

// GetRows is answered by Rows: a pane's screen, and up to History rows that have left its top since
// the cursor Since. Clearing the screen counts as scrolling it off.
type GetRows struct {
	Pane    uint64
	History int
	Since   int64
	// Main asks for the main screen even if the alternate one covers it.
	Main bool
	// Styled asks for each row's Runs. CountHistory leaves the history's rows out, and only counts them.
	Styled, CountHistory bool
	// Settled waits, as a Capture does, for the pane to react to the last send.
	Settled bool
}

// Rows is a pane as a grid. Cursor is the end of the output that drew it.
type Rows struct {
	History, Screen []Row
	HistorySize     int
	Cursor          int64
	Title           string
	Caret           Caret
	Modes           Modes
	// Device is the path of the pane's terminal, and Signal is the one that ended its process.
	Device string
	Signal int
}

// A Row goes as far as anything was drawn, which is Width columns. A Wrapped one continues in the next.
type Row struct {
	Text    string
	Width   int        `msgpack:",omitempty"`
	Wrapped bool       `msgpack:",omitempty"`
	Runs    []StyleRun `msgpack:",omitempty"`
}

// A StyleRun is the next Bytes of a row's text. Its style is in SGR parameters, such as 1, 4:3 and 38;5;200.
type StyleRun struct {
	Bytes                  int
	Attributes             []string
	Fg, Bg, UnderlineColor string
}

// ResetScreen clears a pane's screen and puts its cursor, margins and pen back, unknown to its
// program. It is answered by Done.
type ResetScreen struct{ Pane uint64 }

// CloseOnExit has the pane closed when its process ends, or now if it has ended. A workspace that
// this leaves empty is removed. It is answered by Done.
type CloseOnExit struct {
	Pane uint64
	When ExitKind
}

// An ExitKind picks out some of the ways in which a process can end.
type ExitKind string

const (
	NoExit         ExitKind = ""
	SuccessfulExit ExitKind = "success"
	AnyExit        ExitKind = "any"
)

// Covers reports whether an exit with this code is of the kind.
func (k ExitKind) Covers(code int) bool { return k == AnyExit || k == SuccessfulExit && code == 0 }

func (r GetRows) Spec() Spec[Rows] { return Spec[Rows]{"GetRows", Repeatable, OnPane(r.Pane, Reads)} }

func (r ResetScreen) Spec() Spec[Done] {
	return Spec[Done]{"ResetScreen", Keyed, OnPane(r.Pane, Changes)}
}

func (r CloseOnExit) Spec() Spec[Done] {
	return Spec[Done]{"CloseOnExit", Keyed, OnPane(r.Pane, Changes)}
}

func init() {
	registerRequest[GetRows]()
	register[Rows]()
	registerRequest[ResetScreen]()
	registerRequest[CloseOnExit]()
}
