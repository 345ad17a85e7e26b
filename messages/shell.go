package messages

// InitShell gives marks to the shell that is reading in a pane, by typing into it. It is answered by
// ShellReady once an Exec would run there.
type InitShell struct{ Pane uint64 }

// ShellReady names that shell. Already says that it had marks, so that nothing was typed.
type ShellReady struct {
	Pane    uint64 `json:"pane"`
	Shell   string `json:"shell"`
	Already bool   `json:"already"`
}

func (r InitShell) Spec() Spec[ShellReady] {
	return Spec[ShellReady]{"InitShell", Keyed, OnPane(r.Pane, Changes)}
}

func init() {
	registerRequest[InitShell]()
	register[ShellReady]()
}
