package messages

// SignalPane signals the process group that has a pane's terminal. It is answered by Signalled.
type SignalPane struct {
	Pane uint64
	// Signal is a name such as INT or SIGINT, or a number of the server's system.
	Signal string
}

// Signalled names the signal, and the process group that got it.
type Signalled struct {
	Pane   uint64 `json:"pane"`
	Signal string `json:"signal"`
	Group  int    `json:"group"`
}

func (r SignalPane) Spec() Spec[Signalled] {
	return Spec[Signalled]{"SignalPane", Keyed, OnPane(r.Pane, Changes)}
}

func init() {
	registerRequest[SignalPane]()
	register[Signalled]()
}
