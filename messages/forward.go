package messages

// A ForwardTarget is what a forward leads to: one port of a linked machine, or the ports of a pane there.
type ForwardTarget struct {
	Machine string
	Pane    uint64
	Port    int
}

// AddForward is answered by the target's Forwards. Local is the port to listen on, or 0 for the server's choice.
type AddForward struct {
	Target ForwardTarget
	Local  int
}

// RemoveForward is answered by the Forwards that it has ended. A target that names only a machine ends all of
// that machine's.
type RemoveForward struct{ Target ForwardTarget }

// ListForwards is answered by the Forwards to one machine, or with no Machine to all.
type ListForwards struct{ Machine string }

// Forwards lists local ports that lead to other machines.
type Forwards struct {
	Forwards List[Forward] `json:"forwards"`
}

// Forward is one row of Forwards. A pane that listens on nothing yet has a row with no Port. Problem says why a
// row that has one has no URL.
type Forward struct {
	Machine string  `json:"machine"`
	Pane    *uint64 `json:"pane"`
	Port    *int    `json:"port"`
	Local   *int    `json:"local"`
	URL     *string `json:"url"`
	Problem string  `json:"problem,omitempty"`
}

// WatchPorts streams a pane's Ports, now and after each change. It fails when the pane closes.
type WatchPorts struct{ Pane uint64 }

// Ports are those on which a pane's processes listen, lowest first.
type Ports struct{ Ports []Port }

// OpenPort, in place of a Hello, has the far end of a link connect the stream to a TCP port of its machine.
// Addr is where the port is bound, if that is known.
type OpenPort struct {
	Port int
	Addr string
}

func (AddForward) Spec() Spec[Forwards] { return Spec[Forwards]{"AddForward", Keyed, Target{}} }

func (RemoveForward) Spec() Spec[Forwards] { return Spec[Forwards]{"RemoveForward", Keyed, Target{}} }

func (ListForwards) Spec() Spec[Forwards] {
	return Spec[Forwards]{"ListForwards", Repeatable, Target{}}
}

func (r WatchPorts) Spec() Spec[Done] {
	return Spec[Done]{"WatchPorts", Resumable, OnPane(r.Pane, Reads)}
}

func init() {
	registerRequest[AddForward]()
	registerRequest[RemoveForward]()
	registerRequest[ListForwards]()
	register[Forwards]()
	registerRequest[WatchPorts]()
	register[Ports]()
	register[OpenPort]()
}
