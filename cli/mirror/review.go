package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

// A Review is the changes of a pane's checkout, as they were at one moment. Its Tree names that content.
type Review struct {
	messages.Diff
	Files []*File
	// LastLook is the Tree that a person saw before this one, or empty. OnlyNew says that Files has only
	// what has changed since then.
	LastLook string
	OnlyNew  bool
}

// ReviewOptions say what to review. Dir is the pane's directory.
type ReviewOptions struct {
	Pane    uint64
	Dir     string
	OnlyNew bool
	// ReadOnly leaves no record of this look.
	ReadOnly bool
}

// OpenReview reads the changes, and records the look in the server, so that every window and page agrees
// on what is new. With no earlier look it gives all the changes.
func OpenReview(ctx context.Context, c *client.Client, options ReviewOptions) (*Review, error) {
	if options.Dir == "" {
		return nil, fmt.Errorf("the directory of %%%d is not known", options.Pane)
	}
	key := fmt.Sprintf("review/%d/", options.Pane)
	labels, err := wire.Ask(ctx, c, messages.GetLabels{Prefix: key})
	if err != nil {
		return nil, err
	}
	var seen looks
	for _, label := range labels.Labels {
		seen = parseLooks(string(label.Value))
	}
	r, err := readReview(ctx, c, options, seen)
	if err == nil && !options.ReadOnly && (r.Tree != seen.latest || r.Path != seen.path) {
		label := messages.Label{Owner: fmt.Sprint(options.Pane), Key: key, Value: []byte(looks{r.Tree, r.LastLook, r.Path}.String())}
		_, err = wire.Ask(ctx, c, messages.SetLabels{Set: []messages.Label{label}})
	}
	return r, err
}

// looks are the last two different contents of a checkout that were on show. Keeping two means that
// looking again, as after a reload, does not forget what was new.
type looks struct{ latest, before, path string }

func (l looks) String() string { return strings.Join([]string{"1", l.latest, l.before, l.path}, " ") }

func parseLooks(stored string) looks {
	if fields := strings.SplitN(stored, " ", 4); len(fields) == 4 && fields[0] == "1" {
		return looks{fields[1], fields[2], fields[3]}
	}
	return looks{}
}

func (l looks) last(diff messages.Diff) string {
	switch {
	case diff.Path != l.path:
		return ""
	case diff.Tree == l.latest:
		return l.before
	}
	return l.latest
}

func readReview(ctx context.Context, c *client.Client, options ReviewOptions, seen looks) (*Review, error) {
	since := ""
	if options.OnlyNew {
		now, err := c.DiffWorktree(ctx, "", client.DiffOptions{Repo: options.Dir, Stat: true})
		if err != nil {
			return nil, err
		}
		since = seen.last(now.Diff)
	}
	var patch patchSplitter
	result, err := c.DiffWorktree(ctx, "", client.DiffOptions{Repo: options.Dir, Since: since, Output: &patch})
	if err != nil {
		return nil, err
	}
	r := &Review{Diff: result.Diff, LastLook: cmp.Or(since, seen.last(result.Diff)), OnlyNew: since != ""}
	r.Files, err = patch.files(result.Files)
	return r, err
}

// Counts adds up the files'.
func (r *Review) Counts() (added, removed int) {
	for _, file := range r.Files {
		added, removed = added+file.Added, removed+file.Removed
	}
	return added, removed
}

// A Comment is on one line of a file: of the new one, or if the line was Removed of the old one.
type Comment struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Removed bool   `json:"removed,omitempty"`
	// Code is the line as it was reviewed, by which the agent can find it if it has moved.
	Code string `json:"code"`
	Text string `json:"text"`
}

// CommentOn is an empty comment on a line that IsCode.
func CommentOn(file *File, line Line) Comment {
	return Comment{Path: file.Path, Line: cmp.Or(line.New, line.Old), Removed: line.Kind == Removed, Code: line.Text}
}

// SameLine reports that two comments are on one line.
func (c Comment) SameLine(other Comment) bool {
	other.Text = c.Text
	return c == other
}

// CommentsMessage is the one message that gives an agent all the comments, in the order of the files.
func CommentsMessage(comments []Comment) string {
	var text strings.Builder
	text.WriteString("Please address these review comments.")
	for _, c := range slices.SortedStableFunc(slices.Values(comments), func(a, b Comment) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	}) {
		fmt.Fprintf(&text, "\n\n%s:%d", Visible(c.Path), c.Line)
		if c.Removed {
			text.WriteString(" (a removed line, numbered as in the old file)")
		}
		fmt.Fprintf(&text, "\n> %s\n%s", strings.TrimSpace(Visible(c.Code)), strings.TrimSpace(c.Text))
	}
	return text.String()
}

// SendComments queues them for the pane's agent. The caller keeps them if that fails.
func SendComments(ctx context.Context, c *client.Client, pane uint64, comments []Comment) error {
	if len(comments) == 0 {
		return errors.New("there are no comments to send")
	}
	return SendMessage(ctx, c, pane, CommentsMessage(comments))
}

// Merge lands the content that was reviewed, committed or not, and is refused if the worktree now has any
// other. path and tree are a Review's. It reads the options Strategy, Message, Resolve and Remove.
func Merge(ctx context.Context, c *client.Client, path, tree string, options client.MergeOptions) (messages.WorktreeMerged, error) {
	if tree == "" {
		return messages.WorktreeMerged{}, errors.New("a merge needs the tree that was reviewed")
	}
	return c.MergeWorktree(ctx, path, client.MergeOptions{
		Repo: path, Tree: tree, Commit: true, Strategy: options.Strategy, Message: options.Message, Resolve: options.Resolve, Remove: options.Remove,
	})
}
