package messages

// A Repo field is any directory of a git checkout, given as Launch.Dir is. Env is as in Launch.

// NewWorktree makes a branch, a worktree and a workspace on it, whose pane runs Agent on Task or
// else a shell. It streams what Setup prints as Output, and is answered by WorktreeMade.
type NewWorktree struct {
	Repo, Name, Base string
	// Branch names the branch otherwise. Workspace opens a tab there, in place of a new workspace.
	Branch, Workspace string
	Agent, Task       string
	AgentArgs         []string
	Setup             bool
	Env               []string
}

// WorktreeMade holds what was made.
type WorktreeMade struct {
	Name      string `json:"name"`
	Path      string `json:"path"`
	Branch    string `json:"branch"`
	Workspace string `json:"workspace"`
	Pane      uint64 `json:"pane"`
}

// ListWorktrees is answered by Worktrees.
type ListWorktrees struct {
	Repo string
	Env  []string
}

// Worktrees lists one repository's, by name.
type Worktrees struct {
	Worktrees List[Worktree] `json:"worktrees"`
}

// Worktree is one row of Worktrees. Pane is the one with an agent, else the workspace's first.
type Worktree struct {
	Name      string  `json:"name"`
	Path      string  `json:"path"`
	Branch    *string `json:"branch"`
	Workspace *string `json:"workspace"`
	Pane      *uint64 `json:"pane"`
	Agent     *string `json:"agent"`
	Status    *string `json:"status"`
	Outcome   string  `json:"outcome,omitempty"`
	Ahead     int     `json:"ahead"`
	Dirty     bool    `json:"dirty"`
}

// RemoveWorktree closes its workspace and deletes it. It is answered by WorktreeRemoved.
type RemoveWorktree struct {
	Repo, Name string
	Force      bool
	// ClosePanes also closes every other pane that is in its directory.
	ClosePanes bool
	Env        []string
}

// WorktreeRemoved names in Saved the ref that holds what was uncommitted.
type WorktreeRemoved struct {
	Removed    string  `json:"removed"`
	BranchKept bool    `json:"branch_kept"`
	Saved      *string `json:"saved"`
}

func (NewWorktree) Spec() Spec[WorktreeMade] {
	return Spec[WorktreeMade]{"NewWorktree", Keyed, Target{}}
}

func (ListWorktrees) Spec() Spec[Worktrees] {
	return Spec[Worktrees]{"ListWorktrees", Repeatable, Target{}}
}

func (RemoveWorktree) Spec() Spec[WorktreeRemoved] {
	return Spec[WorktreeRemoved]{"RemoveWorktree", Keyed, Target{}}
}

func init() {
	registerRequest[NewWorktree]()
	register[WorktreeMade]()
	registerRequest[ListWorktrees]()
	register[Worktrees]()
	registerRequest[RemoveWorktree]()
	register[WorktreeRemoved]()
}
