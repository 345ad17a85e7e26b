package messages

// FollowMachines streams MachineNews, starting with the list of machines. It has no final reply.
type FollowMachines struct {
	// Alone leaves out the linked machines.
	Alone bool
	// Events adds each machine's events: those after its number in Since, or else from now on.
	Events bool
	Since  map[string]uint64
	// Agents adds a machine's agents each time that its events start, or miss some. Env is as in ListAgents.
	Agents bool
	Env    []string
}

// MachineNews is either the list of Machines after a change in it, or one piece of news of one Machine.
type MachineNews struct {
	Machines []Machine `json:",omitempty"`

	// Machine is a label, or MachineLocal.
	Machine string `json:",omitempty"`
	// Subscribed says that the machine's events have started, or started again after a Problem.
	Subscribed *Subscribed `json:",omitempty"`
	Agents     *Agents     `json:",omitempty"`
	Event      *Event      `json:",omitempty"`
	// Problem says why its events have stopped. They carry on from where they were once it is mended.
	Problem string `json:",omitempty"`
}

// An Index is the part of a server's index of which a link keeps a copy.
type Index struct {
	Workspaces *Workspaces `json:",omitempty"`
	Agents     *Agents     `json:",omitempty"`
}

// WatchIndex streams the server's Index, and an empty one as soon as that is out of date. It has no final reply.
type WatchIndex struct{}

// ListEverywhere is answered by Indexes that have only the Agents, or else only the Workspaces.
type ListEverywhere struct {
	Agents bool
	Env    []string
}

// Indexes has a row for each machine.
type Indexes struct{ Machines []MachineIndex }

// A MachineIndex has an empty Index if the machine did not answer, and then the machine's Reason says why.
type MachineIndex struct {
	Machine Machine
	Index   Index
}

func (FollowMachines) Spec() Spec[Done] { return Spec[Done]{"FollowMachines", Resumable, Target{}} }

func (WatchIndex) Spec() Spec[Done] { return Spec[Done]{"WatchIndex", Resumable, Target{}} }

func (ListEverywhere) Spec() Spec[Indexes] {
	return Spec[Indexes]{"ListEverywhere", Repeatable, Target{}}
}

func init() {
	registerRequest[FollowMachines]()
	register[MachineNews]()
	registerRequest[WatchIndex]()
	register[Index]()
	registerRequest[ListEverywhere]()
	register[Indexes]()
}
