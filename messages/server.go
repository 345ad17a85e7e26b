package messages

// GetStatus is answered by Status.
type GetStatus struct{}

// Status describes the server.
type Status struct {
	Pid             int    `json:"pid"`
	UptimeSecs      int64  `json:"uptime_secs"`
	Panes           int    `json:"panes"`
	ControlVersion  int    `json:"control_version"`
	ProtocolVersion int    `json:"protocol_version"`
	Build           string `json:"build"`
	Socket          string `json:"socket"`
	KeeperPid       int    `json:"keeper_pid"`
	// Notices tell of what the server had to do to start, such as setting a damaged database aside.
	Notices []string `json:"notices,omitempty"`
	// FailedRestart is why the build that a restart asked for did not start, if the old one came back.
	FailedRestart string `json:"failed_restart,omitempty"`
}

// StopServer ends every pane, then the server and its keeper. It is answered by Done.
type StopServer struct {
	// NotMine is as in a Header, which this request goes without.
	NotMine bool `msgpack:",omitempty"`
}

// RestartServer hands the panes to Program, by default the tty7-server now on disk. It is answered
// by Done, and a connection made after that reaches the new server.
type RestartServer struct{ Program string }

// ListActors is answered by Actors.
type ListActors struct{}

// Actors is the supervision tree, parents first.
type Actors struct {
	Actors List[Actor] `json:"actors"`
	// Goroutines and HeapBytes, which is measured after a collection, let a test see a leak.
	Goroutines int   `json:"goroutines"`
	HeapBytes  int64 `json:"heap_bytes"`
}

// Actor is one row of Actors. Parent is the parent's kind, then a slash and its id if it has one.
type Actor struct {
	Kind     string  `json:"kind"`
	ID       string  `json:"id"`
	Parent   *string `json:"parent"`
	Restarts int     `json:"restarts"`
}

// CrashActor makes an actor panic. ID is an address as a user types it. It is answered by Done once
// the actor is back.
type CrashActor struct{ Kind, ID string }

func (GetStatus) Spec() Spec[Status] { return Spec[Status]{"GetStatus", Repeatable, Target{}} }

func (StopServer) Spec() Spec[Done] {
	return Spec[Done]{"StopServer", Once, Target{Scope: ScopeServer, Access: Changes}}
}

func (RestartServer) Spec() Spec[Done] { return Spec[Done]{"RestartServer", Once, Target{}} }

func (ListActors) Spec() Spec[Actors] { return Spec[Actors]{"ListActors", Repeatable, Target{}} }

func (CrashActor) Spec() Spec[Done] { return Spec[Done]{"CrashActor", Once, Target{}} }

func init() {
	registerRequest[GetStatus]()
	register[Status]()
	registerRequest[StopServer]()
	registerRequest[RestartServer]()
	registerRequest[ListActors]()
	register[Actors]()
	registerRequest[CrashActor]()
}
