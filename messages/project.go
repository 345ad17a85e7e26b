package messages

// A ProjectFile names a tty7.toml: File, which may be its directory, or else the one in Dir or above.
// A caller on another machine sends the Text of its File, and its Home, for which the server's own stands.
type ProjectFile struct {
	File, Dir string
	Text      []byte
	Home      string
}

// Up starts the panes of a project that are missing, dead or changed. It streams an UpPane as each becomes
// ready, and is answered by Upped. Env is as in Launch.
type Up struct {
	ProjectFile `msgpack:",noinline"`
	Env         []string
}

// Upped lists the file's panes in its order. With NotReady it has those that were reached.
type Upped struct {
	Workspace string       `json:"workspace"`
	Panes     List[UpPane] `json:"panes"`
	NotReady  *NotReady    `json:"-" msgpack:"not_ready"`
}

// UpPane is one of a file's panes. Started says that this call started it. URL is set if it was ready on a port.
type UpPane struct {
	Name    string `json:"name"`
	Pane    uint64 `json:"pane"`
	Started bool   `json:"started"`
	URL     string `json:"url,omitempty"`
}

// NotReady is a pane that ended, or was still not ready in time, with the last that it printed.
type NotReady struct {
	Failure `msgpack:",noinline"`
	Pane    uint64
	Output  string
}

func (n *NotReady) Unwrap() error { return n.Failure }

// Down closes a project's panes, and ends any Up of it that is in progress. It is answered by Downed.
type Down struct {
	ProjectFile `msgpack:",noinline"`
}

// Downed lists the panes that were closed. Workspace is null if there was none, and Removed says
// that it went too, as it does unless it holds other panes.
type Downed struct {
	Workspace *string      `json:"workspace"`
	Closed    List[uint64] `json:"closed"`
	Removed   bool         `json:"removed"`
}

func (Up) Spec() Spec[Upped] { return Spec[Upped]{"Up", Keyed, Target{}} }

func (Down) Spec() Spec[Downed] { return Spec[Downed]{"Down", Keyed, Target{}} }

func init() {
	registerRequest[Up]()
	register[UpPane]()
	register[Upped]()
	registerRequest[Down]()
	register[Downed]()
}
