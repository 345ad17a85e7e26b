package messages

// Subscribe streams Subscribed and then each Event after Since, or from now. It has no final reply.
type Subscribe struct{ Since *uint64 }

// Subscribed holds the sequence number after which the stream starts.
type Subscribed struct{ Seq uint64 }

// Event has exactly one field set.
type Event struct {
	Layout    *LayoutEvent  `json:"layout,omitempty"`
	Preempted *Preempted    `json:"preempted,omitempty"`
	Resync    *Sequenced    `json:"layout_resync,omitempty"`
	Command   *CommandEvent `json:"command,omitempty"`
}

// Sequenced is what every payload has.
type Sequenced struct {
	Seq uint64 `json:"seq"`
}

// Sequence points at the number in the event's payload.
func (e Event) Sequence() *Sequenced {
	switch {
	case e.Layout != nil:
		return &e.Layout.Sequenced
	case e.Preempted != nil:
		return &e.Preempted.Sequenced
	case e.Command != nil:
		return &e.Command.Sequenced
	case e.Resync != nil:
		return e.Resync
	}
	return &Sequenced{}
}

// LayoutEvent is a change in a workspace. Workspace is null for a pane that no tab holds.
type LayoutEvent struct {
	Sequenced
	Workspace *string `json:"workspace"`
	Delta     Delta   `json:"delta"`
}

// Preempted says that By took a workspace from its holder.
type Preempted struct {
	Sequenced
	Workspace string `json:"workspace"`
	By        string `json:"by"`
}

// CommandEvent says that a shell finished a command.
type CommandEvent struct {
	Sequenced
	Pane     uint64 `json:"pane"`
	ExitCode *int   `json:"exit_code"`
	// Exit is the older name of ExitCode.
	Exit      *int  `json:"exit"`
	ElapsedMs int64 `json:"elapsed_ms"`
	// Workspace is null for a pane that no tab holds. Cwd is where the command began.
	Workspace *string `json:"workspace"`
	Cwd       string  `json:"cwd"`
}

// Delta has exactly one field set.
type Delta struct {
	WorkspaceCreated *WorkspaceCreated `json:"workspace_created,omitempty"`
	WorkspaceRenamed *WorkspaceRenamed `json:"workspace_renamed,omitempty"`
	WorkspaceDeleted bool              `json:"workspace_deleted,omitempty"`
	ActiveTabChanged *TabRef           `json:"active_tab_changed,omitempty"`
	TabCreated       *TabCreated       `json:"tab_created,omitempty"`
	TabClosed        *TabRef           `json:"tab_closed,omitempty"`
	TabRenamed       *TabNamed         `json:"tab_renamed,omitempty"`
	TabMoved         *TabMoved         `json:"tab_moved,omitempty"`
	TabRestructured  *TabRestructured  `json:"tab_restructured,omitempty"`
	RatioChanged     *RatioChanged     `json:"ratio_changed,omitempty"`
	PaneFacts        *PaneFactsChanged `json:"pane_facts,omitempty"`
}

// MarshalJSON writes workspace_deleted as a bare string, as scripts expect.
func (d Delta) MarshalJSON() ([]byte, error) {
	if d.WorkspaceDeleted {
		return plainJSON("workspace_deleted")
	}
	type fields Delta
	return plainJSON(fields(d))
}

// WorkspaceCreated holds the new workspace, before its first tab.
type WorkspaceCreated struct {
	Workspace Tree `json:"workspace"`
}

// WorkspaceRenamed holds the new name.
type WorkspaceRenamed struct {
	Name *string `json:"name"`
}

// TabRef holds a tab's id.
type TabRef struct {
	Tab string `json:"tab"`
}

// TabCreated holds a new tab and its place in the workspace.
type TabCreated struct {
	At  int     `json:"at"`
	Tab TreeTab `json:"tab"`
}

// TabRestructured holds a tab after any change in its tree, names, focus or zoom. Pane is the new one of a split.
type TabRestructured struct {
	Tab  TreeTab    `json:"tab"`
	Pane *PaneFacts `json:"pane"`
}

// RatioChanged names a split by the steps, a or b, that lead to it.
type RatioChanged struct {
	Tab   string       `json:"tab"`
	Path  List[string] `json:"path"`
	Ratio float64      `json:"ratio"`
}

// PaneFactsChanged holds a pane's facts after a change in any of them.
type PaneFactsChanged struct {
	Pane PaneFacts `json:"pane"`
	// Happened is the change that came with this event, if it has a name. The facts say only how things stand.
	Happened Happening `json:"happened,omitempty"`
}

// PaneFacts is what watchers know of a pane. Title is the foreground program.
type PaneFacts struct {
	ID       uint64      `json:"id"`
	Cwd      string      `json:"cwd"`
	Title    string      `json:"title"`
	OSCTitle *string     `json:"osc_title"`
	Agent    *AgentFacts `json:"agent"`
	Live     bool        `json:"live"`
	ExitCode *int        `json:"exit_code,omitempty"`
	// Resume is set while the pane has no agent, and had one that the user did not quit.
	Resume *ResumeOffer `json:"resume,omitempty"`
	// Messages are those that the pane holds for its agent. Failed ones stay after that has gone.
	Messages []AgentMessage `json:"messages,omitempty"`
}

// AgentFacts has no Status before the agent's first report.
type AgentFacts struct {
	Agent      string       `json:"agent"`
	SessionID  *string      `json:"session_id"`
	LaunchArgv List[string] `json:"launch_argv"`
	Status     *string      `json:"status"`
	Message    *string      `json:"message"`
	Outcome    string       `json:"outcome,omitempty"`
	// These are as in AgentState.
	Question *Question `json:"question,omitempty"`
	Unread   bool      `json:"unread,omitempty"`
	Turns    int       `json:"turns,omitempty"`
	SinceMs  int64     `json:"since_ms,omitempty"`
}

func (Subscribe) Spec() Spec[Done] { return Spec[Done]{"Subscribe", Resumable, Target{}} }

func init() {
	registerRequest[Subscribe]()
	register[Subscribed]()
	register[Event]()
}
