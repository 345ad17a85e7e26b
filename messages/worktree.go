package messages

// A Repo field is any directory of a git repository, given as Launch.Dir is. Env is as in Launch.
// A Name is a worktree's, or its absolute path.

// A Consent says whether a script of a worktree runs.
type Consent string

const (
	// IfTrusted runs one that is the same as the main checkout's, and refuses any other.
	IfTrusted Consent = ""
	Always    Consent = "always"
	Never     Consent = "never"
)

// NewWorktree makes a branch, a worktree and a workspace on it, whose pane runs Agent on Task or
// else a shell. It streams what the setup prints as Output, and is answered by WorktreeMade.
type NewWorktree struct {
	Repo, Name, Base string
	// Branch names the branch otherwise, and may exist. Workspace opens a tab there, in place of a new workspace.
	Branch, Workspace string
	// PR starts the branch at the head of that pull request.
	PR          int
	Agent, Task string
	AgentArgs   []string
	Setup       Consent
	// Up brings the worktree's project up.
	Up  bool
	Env []string
}

// WorktreeMade holds what was made. Setup is the script that ran, and Command what the pane runs in place of a shell.
type WorktreeMade struct {
	Name      string       `json:"name"`
	Path      string       `json:"path"`
	Branch    string       `json:"branch"`
	Base      string       `json:"base"`
	Target    *string      `json:"target"`
	Workspace string       `json:"workspace"`
	Tab       string       `json:"tab"`
	Pane      uint64       `json:"pane"`
	Setup     *string      `json:"setup"`
	Port      int          `json:"port"`
	Copied    List[string] `json:"copied"`
	Skipped   List[string] `json:"skipped"`
	Command   List[string] `json:"command"`
	URLs      []string     `json:"urls,omitempty"`
	Notes     []string     `json:"notes,omitempty"`
}

// ListWorktrees is answered by Worktrees. All adds the checkouts that tty7 did not make.
type ListWorktrees struct {
	Repo string
	All  bool
	Env  []string
}

// Worktrees lists one repository's, by name.
type Worktrees struct {
	Worktrees List[Worktree] `json:"worktrees"`
}

// GetCheckout is answered by the Checkout that holds Dir, whose Path is empty if none does.
// Unless something has changed since it was last asked, it costs one `git status`.
type GetCheckout struct {
	Dir string
	Env []string
}

// A Checkout is a worktree or a main checkout, and how its work stands against its target. The main one has no
// target, so its work is what is not committed.
type Checkout struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Repo is the main checkout's path. Managed says that tty7 made this one, and can merge and remove it.
	Repo    string  `json:"repo"`
	Main    bool    `json:"main"`
	Managed bool    `json:"managed"`
	Branch  *string `json:"branch"`
	Target  *string `json:"target"`
	// Task is the start of its agent's, Created is in seconds since 1970, and Port is its TTY7_PORT.
	Task    *string `json:"task"`
	Created *int64  `json:"created"`
	Port    *int    `json:"port"`
	// Added and Removed count lines, and Ahead and Behind commits.
	Added   int  `json:"added"`
	Removed int  `json:"removed"`
	Ahead   int  `json:"ahead"`
	Behind  int  `json:"behind"`
	Dirty   bool `json:"dirty"`
	// Merged says that it has done work, and that the target has all of it.
	Merged    bool         `json:"merged"`
	Conflicts List[string] `json:"conflicts"`
}

// Worktree is one row of Worktrees. Pane is the one with an agent, else the one that was made for it.
type Worktree struct {
	Checkout
	Workspace *string      `json:"workspace"`
	Pane      *uint64      `json:"pane"`
	Panes     List[uint64] `json:"panes"`
	Agent     *string      `json:"agent"`
	// Status is its agent's. It is "adding", "setting up", "opening" or "removing" while the worktree is not whole.
	Status  *string `json:"status"`
	Outcome string  `json:"outcome,omitempty"`
	// Age is in seconds.
	Age *int64 `json:"age"`
	// Overlaps names the other worktrees that change one of the same paths. Ports are those that its panes listen on.
	Overlaps List[string] `json:"overlaps"`
	Ports    List[int]    `json:"ports"`
	// Problem says why its work could not be read.
	Problem string `json:"problem,omitempty"`
}

// DiffWorktree streams a patch as Output, unless Stat is set, and is answered by Diff. With no Name it is of
// the checkout that holds Repo. Since is a tree or a commit, and Paths are pathspecs from the checkout's top.
type DiffWorktree struct {
	Repo, Name, Since string
	Paths             []string
	Stat              bool
	Env               []string
}

// Diff is how a checkout's files, whose content is Tree, differ from Base.
type Diff struct {
	Name    string         `json:"name"`
	Path    string         `json:"path"`
	Managed bool           `json:"managed"`
	Branch  *string        `json:"branch"`
	Target  *string        `json:"target"`
	Tree    string         `json:"tree"`
	Base    string         `json:"base"`
	Files   List[DiffFile] `json:"files"`
	Notes   []string       `json:"notes,omitempty"`
}

// DiffFile has the Status "added", "modified", "deleted" or "renamed", and for the last its old path in From.
type DiffFile struct {
	Path    string `json:"path"`
	From    string `json:"from,omitempty"`
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitempty"`
}

// A MergeStrategy says what commits the target gets. By default it is as under `git merge`.
type MergeStrategy string

const (
	MergeSquash MergeStrategy = "squash"
	MergeRebase MergeStrategy = "rebase"
)

// MergeWorktree lands a worktree on its target, or on the branch Into. It streams what the check prints as
// Output, and is answered by WorktreeMerged.
type MergeWorktree struct {
	Repo, Name, Into string
	Strategy         MergeStrategy
	Message          string
	// Commit takes uncommitted work too. Tree, if set, is the content that was reviewed.
	Commit bool
	Tree   string
	// Resolve gives a conflict or a failed check to the worktree's agent. Remove removes a worktree that has landed.
	Resolve, Remove bool
	Env             []string
}

// WorktreeMerged has the target's new Commit, or else Conflicts or a failed Check. Problem is the line for
// stderr, and is also set if a worktree landed and could not be removed.
type WorktreeMerged struct {
	Name      string       `json:"name"`
	Target    string       `json:"target"`
	Commit    *string      `json:"commit"`
	Conflicts []string     `json:"conflicts,omitempty"`
	Check     *FailedCheck `json:"check,omitempty"`
	// Resolving is the pane whose agent was told.
	Resolving uint64           `json:"resolving,omitempty"`
	Removal   *WorktreeRemoved `json:"removal,omitempty"`
	Problem   string           `json:"problem,omitempty"`
}

// A FailedCheck has the end of what the script printed.
type FailedCheck struct {
	Script string `json:"script"`
	Exit   int    `json:"exit"`
	Output string `json:"output"`
}

// RemoveWorktree closes a worktree's panes and takes it away. It streams what the teardown prints as Output,
// and is answered by WorktreeRemoved.
type RemoveWorktree struct {
	Repo, Name string
	// Force saves uncommitted work and goes ahead. Discard does that, and also with a branch that is not merged.
	Force, Discard bool
	// ClosePanes closes every pane that is in its directory, whatever runs there.
	ClosePanes bool
	Teardown   Consent
	Env        []string
}

// WorktreeRemoved names in Saved the ref that holds what was on no branch, and in Kept the directory to which
// ignored files were moved. Snapshot is the original tty7's name for Saved.
type WorktreeRemoved struct {
	Removed     string       `json:"removed"`
	Path        string       `json:"path"`
	Branch      *string      `json:"branch"`
	BranchKept  bool         `json:"branch_kept"`
	Saved       *string      `json:"saved"`
	Snapshot    *string      `json:"snapshot"`
	Kept        *string      `json:"kept"`
	ClosedPanes List[uint64] `json:"closed_panes"`
}

func (NewWorktree) Spec() Spec[WorktreeMade] {
	return Spec[WorktreeMade]{"NewWorktree", Keyed, Target{}}
}

func (ListWorktrees) Spec() Spec[Worktrees] {
	return Spec[Worktrees]{"ListWorktrees", Repeatable, Target{}}
}

func (GetCheckout) Spec() Spec[Checkout] { return Spec[Checkout]{"GetCheckout", Repeatable, Target{}} }

func (DiffWorktree) Spec() Spec[Diff] { return Spec[Diff]{"DiffWorktree", Repeatable, Target{}} }

func (MergeWorktree) Spec() Spec[WorktreeMerged] {
	return Spec[WorktreeMerged]{"MergeWorktree", Keyed, Target{}}
}

func (RemoveWorktree) Spec() Spec[WorktreeRemoved] {
	return Spec[WorktreeRemoved]{"RemoveWorktree", Keyed, Target{}}
}

func init() {
	registerRequest[NewWorktree]()
	register[WorktreeMade]()
	registerRequest[ListWorktrees]()
	register[Worktrees]()
	registerRequest[GetCheckout]()
	register[Checkout]()
	registerRequest[DiffWorktree]()
	register[Diff]()
	registerRequest[MergeWorktree]()
	register[WorktreeMerged]()
	registerRequest[RemoveWorktree]()
	register[WorktreeRemoved]()
}
