package messages

import "time"

// The kinds of machine.
const (
	MachineLocal = "local"
	MachineSSH   = "ssh"
	MachineVia   = "via"
)

// AllMachines is the name under which a verb runs on every machine. No link may have it.
const AllMachines = "all"

// MachineTimeout is how long a list of all machines waits for one, whose link may be frozen and not yet known to be lost.
const MachineTimeout = 5 * time.Second

// A Route says how to reach a machine: by ssh to Destination, or through the shell command Via.
type Route struct {
	Name        string
	Destination string
	SSHArgs     []string
	Via         string
	// RemoteBin is the path of the far tty7, if it is in none of the usual places.
	RemoteBin string
	// Dir is where relative paths in SSHArgs and Via start.
	Dir string
}

// ConnectMachine links a machine, or links it anew. It is answered by Machine once the far server
// has answered. Env is the environment of ssh or Via.
type ConnectMachine struct {
	Route   Route
	Install bool
	// Archive is the path of the build to install, if that is not this machine's.
	Archive string
	Env     []string
}

// DisconnectMachine drops a link and forgets it. It is answered by the Machine that it was.
type DisconnectMachine struct{ Name string }

// ListMachines is answered by Machines.
type ListMachines struct{}

// Machines lists this machine and then the linked ones, by key.
type Machines struct {
	Machines List[Machine] `json:"machines"`
}

// Machine is one row of Machines. One that is Stale is connected, but its server does not answer, so that
// what is known of it may be out of date. Reason says why it is that, or not connected.
type Machine struct {
	Key       string  `json:"key"`
	Kind      string  `json:"kind"`
	Connected bool    `json:"connected"`
	Name      *string `json:"name"`
	Reason    *string `json:"reason"`
	Stale     bool    `json:"stale,omitempty"`
}

// Label is the shortest word that -m is sure to take for the machine.
func (m Machine) Label() string {
	if m.Name != nil {
		return *m.Name
	}
	return m.Key
}

// StartServer asks for a far server to be started if none runs. It is answered by ServerStarted:
// by the server if there is one, else by the far end of the link.
type StartServer struct{}

// ServerStarted tells whether the server had to be started.
type ServerStarted struct{ Started bool }

// GetLogTail is answered by LogTail: by the server if there is one, else by the far end of a link.
type GetLogTail struct{}

// LogTail is the end of a server's log.
type LogTail struct {
	Path  string       `json:"path"`
	Lines List[string] `json:"lines"`
}

// CheckConfig is answered by ConfigChecked.
type CheckConfig struct{}

// ConfigChecked tells of the configuration file as it is now.
type ConfigChecked struct {
	Path  string  `json:"path"`
	OK    bool    `json:"ok"`
	Error *string `json:"error"`
}

func (GetLogTail) Spec() Spec[LogTail] { return Spec[LogTail]{"GetLogTail", Repeatable, Target{}} }

func (CheckConfig) Spec() Spec[ConfigChecked] {
	return Spec[ConfigChecked]{"CheckConfig", Repeatable, Target{}}
}

func (ConnectMachine) Spec() Spec[Machine] { return Spec[Machine]{"ConnectMachine", Keyed, Target{}} }

func (DisconnectMachine) Spec() Spec[Machine] {
	return Spec[Machine]{"DisconnectMachine", Keyed, Target{}}
}

func (ListMachines) Spec() Spec[Machines] {
	return Spec[Machines]{"ListMachines", Repeatable, Target{}}
}

func (StartServer) Spec() Spec[ServerStarted] {
	return Spec[ServerStarted]{"StartServer", Repeatable, Target{}}
}

func init() {
	registerRequest[GetLogTail]()
	register[LogTail]()
	registerRequest[CheckConfig]()
	register[ConfigChecked]()
	registerRequest[ConnectMachine]()
	registerRequest[DisconnectMachine]()
	registerRequest[ListMachines]()
	register[Machines]()
	register[Machine]()
	registerRequest[StartServer]()
	register[ServerStarted]()
}
