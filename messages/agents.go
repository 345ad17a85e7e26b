package messages

import "tty7/internal/agent"

// ListAgents is answered by Agents. Env is as in Launch, and finds the agents' settings.
type ListAgents struct{ Env []string }

// Agents lists the panes whose agent has a status. Those that have none are in Diagnostics, and are also
// listed, as no-agent, while they hold messages.
type Agents struct {
	Agents      List[Agent]       `json:"agents"`
	Diagnostics []AgentDiagnostic `json:"diagnostics,omitempty"`
}

// Agent is one row of Agents. It is named by its variant, or null if it is not in the catalogue.
type Agent struct {
	Pane uint64 `json:"pane"`
	// PaneID is Pane under the original tty7's name.
	PaneID uint64     `json:"pane_id"`
	Agent  *string    `json:"agent"`
	State  AgentState `json:"state"`
	// Name is the pane's. Workspace is an id, and is null like WorkspaceName for a pane in no tab.
	Name          *string `json:"name"`
	Workspace     *string `json:"workspace"`
	WorkspaceName *string `json:"workspace_name"`
	// Branch, Added and Removed are those of the Checkout that the pane is in, if git says so in time.
	Branch  *string `json:"branch"`
	Added   *int    `json:"added"`
	Removed *int    `json:"removed"`
}

// AgentState is what scripts see of an agent.State. SinceMs is when the status began, in Unix milliseconds.
type AgentState struct {
	Status     agent.Status  `json:"status"`
	Message    *string       `json:"message"`
	Outcome    agent.Outcome `json:"outcome,omitempty"`
	SessionID  *string       `json:"session_id"`
	LaunchArgv List[string]  `json:"launch_argv"`
	Rich       bool          `json:"rich"`
	Cwd        *string       `json:"cwd"`
	Activity   int           `json:"activity"`
	Turns      int           `json:"turns"`
	Inferred   bool          `json:"inferred"`
	Source     agent.Source  `json:"source"`
	SinceMs    int64         `json:"since_ms"`
	// Question is set while it waits, and Unread for a finished turn that nobody has seen.
	Question *Question          `json:"question,omitempty"`
	Unread   bool               `json:"unread"`
	Messages List[AgentMessage] `json:"messages"`
}

// StatusText is a status as people read it, with the outcome of a turn that was not completed: "done (error)".
func StatusText[S, O ~string](status S, outcome O) string {
	if outcome == "" || agent.Outcome(outcome) == agent.Completed {
		return string(status)
	}
	return string(status) + " (" + string(outcome) + ")"
}

// The kinds of diagnostic.
const (
	DiagnosticHooks  = "agent_status_hooks_unavailable"
	DiagnosticSilent = "agent_status_not_reported"
)

// AgentDiagnostic tells of one kind of agent, named by its slug, that runs and has given no status.
type AgentDiagnostic struct {
	Kind       string          `json:"kind"`
	Agent      string          `json:"agent"`
	HooksState agent.HookState `json:"hooks_state,omitempty"`
	Action     string          `json:"action,omitempty"`
	Panes      List[uint64]    `json:"panes"`
	Message    string          `json:"message"`
}

// ReportHook passes on what an agent's hook said. The pane is found from the caller's ancestry;
// Named, its TTY7_PANE, only ever breaks a tie. It is answered by Done once the status has moved.
type ReportHook struct {
	Signal agent.Signal
	Named  uint64
}

// A HookAction is what to do about agents' hooks.
type HookAction string

const (
	HooksStatus    HookAction = "status"
	HooksInstall   HookAction = "install"
	HooksUninstall HookAction = "uninstall"
)

// ManageHooks acts on the named agents, or on those that are found. It is answered by Hooks.
type ManageHooks struct {
	Action HookAction
	Agents []string
	Env    []string
}

// Hooks has a row for each agent.
type Hooks struct {
	Hooks List[agent.HookStatus] `json:"hooks"`
}

func (ListAgents) Spec() Spec[Agents] { return Spec[Agents]{"ListAgents", Repeatable, Target{}} }

func (ReportHook) Spec() Spec[Done] { return Spec[Done]{"ReportHook", Repeatable, Target{}} }

func (ManageHooks) Spec() Spec[Hooks] { return Spec[Hooks]{"ManageHooks", Repeatable, Target{}} }

func init() {
	registerRequest[ListAgents]()
	register[Agents]()
	registerRequest[ReportHook]()
	registerRequest[ManageHooks]()
	register[Hooks]()
}
