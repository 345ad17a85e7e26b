package messages

// ListProcesses is answered by Processes.
type ListProcesses struct{ Pane uint64 }

// Processes is what runs in a pane.
type Processes struct {
	Procs   List[Process]  `json:"procs"`
	Ports   List[Port]     `json:"ports"`
	Context ProcessContext `json:"context"`
}

// Process is one node of the tree, in which the pane's own process has depth 0.
type Process struct {
	Pid        int    `json:"pid"`
	Name       string `json:"name"`
	Depth      int    `json:"depth"`
	Foreground bool   `json:"foreground"`
}

// Port is a TCP port on which a process listens.
type Port struct {
	Port int    `json:"port"`
	Pid  int    `json:"pid"`
	Name string `json:"name"`
	Addr string `json:"addr"`
}

// ProcessContext is the state of the terminal that the processes share.
type ProcessContext struct {
	LocalPty       bool `json:"local_pty"`
	AtPrompt       bool `json:"at_prompt"`
	BracketedPaste bool `json:"bracketed_paste"`
}

func (r ListProcesses) Spec() Spec[Processes] {
	return Spec[Processes]{"ListProcesses", Repeatable, OnPane(r.Pane, Reads)}
}

func init() {
	registerRequest[ListProcesses]()
	register[Processes]()
}
