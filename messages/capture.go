package messages

// Capture streams a pane's output as Output and is answered by Captured. The data is the
// pane's own bytes, or with Plain or Screen lines of UTF-8.
type Capture struct {
	Pane                      uint64
	Plain, Scrollback, Screen bool
	// Styled asks for Captured.Screen.
	Styled bool
	// WholeRunes leaves a character whose last bytes are still to come for the next capture.
	WholeRunes bool
	Tail       int
	Since      *int64
	// Command is a number from History, or LastCommand.
	Command int
}

// LastCommand stands for a pane's newest command.
const LastCommand = -1

// Captured counts the raw Bytes that the capture covers and those of its range that were evicted.
type Captured struct {
	Bytes, Cursor, Dropped int64
	// Gaps counts those that are missing after its start, from a recording.
	Gaps int64
	// Skipped counts those from before the last resize, which Scrollback would add.
	Skipped int64
	Screen  *Screen
}

// Screen is what the text of a screen leaves out. Rows and columns count from 0.
type Screen struct {
	Cols  int        `json:"cols"`
	Rows  int        `json:"rows"`
	Title string     `json:"title"`
	Caret Caret      `json:"caret"`
	Modes Modes      `json:"modes"`
	Spans List[Span] `json:"spans"`
}

// Caret is the terminal's cursor.
type Caret struct {
	Row     int  `json:"row"`
	Col     int  `json:"col"`
	Visible bool `json:"visible"`
	// Shape is block, underline or bar, and absent unless the program has chosen one.
	Shape string `json:"shape,omitempty" msgpack:",omitempty"`
}

// Modes are those that change what a key or a paste means.
type Modes struct {
	AltScreen      bool `json:"alt_screen"`
	BracketedPaste bool `json:"bracketed_paste"`
	CursorKeys     bool `json:"cursor_keys"`
	Mouse          bool `json:"mouse"`
}

// Span is a run of text in one style. A colour is a palette index or #rrggbb, and absent if default.
type Span struct {
	Row       int    `json:"row"`
	Col       int    `json:"col"`
	Text      string `json:"text"`
	Fg        string `json:"fg,omitempty"`
	Bg        string `json:"bg,omitempty"`
	Bold      bool   `json:"bold,omitempty"`
	Dim       bool   `json:"dim,omitempty"`
	Italic    bool   `json:"italic,omitempty"`
	Underline bool   `json:"underline,omitempty"`
	Blink     bool   `json:"blink,omitempty"`
	Inverse   bool   `json:"inverse,omitempty"`
	Hidden    bool   `json:"hidden,omitempty"`
	Strike    bool   `json:"strike,omitempty"`
	// UnderlineStyle is double, curly, dotted or dashed, and absent for a single line.
	UnderlineStyle string `json:"underline_style,omitempty" msgpack:",omitempty"`
	UnderlineColor string `json:"underline_color,omitempty" msgpack:",omitempty"`
	Link           string `json:"link,omitempty" msgpack:",omitempty"`
}

// GetHistory is answered by History.
type GetHistory struct{ Pane uint64 }

// History lists a pane's commands, oldest first.
type History struct {
	Commands List[Command] `json:"commands"`
}

// Command is one line that a shell ran. Started is in RFC 3339. ExitCode is null while it runs, and
// Exit is its older name.
type Command struct {
	N         int    `json:"n"`
	Command   string `json:"command"`
	ExitCode  *int   `json:"exit_code"`
	Exit      *int   `json:"exit"`
	Cwd       string `json:"cwd"`
	Started   string `json:"started"`
	ElapsedMs int64  `json:"elapsed_ms"`
}

func (r Capture) Spec() Spec[Captured] {
	return Spec[Captured]{"Capture", Repeatable, OnPane(r.Pane, Reads)}
}

func (r GetHistory) Spec() Spec[History] {
	return Spec[History]{"GetHistory", Repeatable, OnPane(r.Pane, Reads)}
}

func init() {
	registerRequest[Capture]()
	register[Captured]()
	registerRequest[GetHistory]()
	register[History]()
}
