package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tty7/cli/mirror"
	"tty7/client"
	"tty7/messages"
)

const (
	// blockLines are sent at once. static/diff.js has the same figure.
	blockLines = 100
	// firstLines fill a screen. They come with the list of files, and the page asks for the rest as it scrolls.
	firstLines = 60
	// maxReviews are kept for pages that are still scrolling through them. Each may hold a large patch.
	maxReviews = 8
)

// changes is a checkout's diff without most of its lines, which are read by its ID.
type changes struct {
	ID     string `json:"id"`
	Tree   string `json:"tree"`
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Target string `json:"target"`
	// Looked says that there was an earlier look, and OnlyNew that Files has only what has changed since.
	Looked    bool                       `json:"looked"`
	OnlyNew   bool                       `json:"onlyNew"`
	Mergeable bool                       `json:"mergeable"`
	Notes     messages.List[string]      `json:"notes"`
	Files     messages.List[changedFile] `json:"files"`
}

// A changedFile has Count lines to show, of which Lines may be the first block.
type changedFile struct {
	messages.DiffFile
	Folded string     `json:"folded,omitempty"`
	Count  int        `json:"count"`
	Lines  []diffLine `json:"lines,omitempty"`
}

type diffLine struct {
	Kind  mirror.LineKind            `json:"kind"`
	Old   int                        `json:"old,omitempty"`
	New   int                        `json:"new,omitempty"`
	Spans messages.List[mirror.Span] `json:"spans"`
}

func changesOf(diff messages.Diff) *changes {
	c := &changes{
		ID: diff.Base + ".." + diff.Tree, Tree: diff.Tree, Path: diff.Path, Branch: mirror.Text(diff.Branch), Target: mirror.Text(diff.Target),
		Mergeable: diff.Managed && diff.Target != nil, Notes: diff.Notes,
	}
	for _, file := range diff.Files {
		file.Path, file.From = mirror.Visible(file.Path), mirror.Visible(file.From)
		c.Files = append(c.Files, changedFile{DiffFile: file})
	}
	return c
}

// listChanges gives the files and the tree. It does not count as a look.
func listChanges(ctx context.Context, c *client.Client, dir string) (result, error) {
	if dir == "" {
		return result{}, errors.New("the pane's directory is not known")
	}
	diff, err := c.DiffWorktree(ctx, "", client.DiffOptions{Repo: dir, Stat: true})
	return result{Changes: changesOf(diff.Diff)}, err
}

// reviews has those that were opened last. They outlive connections, so a page scrolls on after a lost link.
type reviews struct {
	lock sync.Mutex
	kept []*keptReview
}

type keptReview struct {
	id    string
	lock  sync.Mutex
	files []*mirror.File
}

func (rs *reviews) open(ctx context.Context, c *client.Client, options mirror.ReviewOptions) (result, error) {
	review, err := mirror.OpenReview(ctx, c, options)
	if err != nil {
		return result{}, err
	}
	opened, sent := changesOf(review.Diff), 0
	opened.Looked, opened.OnlyNew = review.LastLook != "", review.OnlyNew
	for i, file := range review.Files {
		listed := &opened.Files[i]
		listed.Folded, listed.Count = file.Folded, len(file.Lines())
		if sent < firstLines && file.Folded == "" {
			listed.Lines = block(file, 0)
			sent += len(listed.Lines)
		}
	}
	rs.lock.Lock()
	defer rs.lock.Unlock()
	rs.kept = slices.DeleteFunc(rs.kept, func(r *keptReview) bool { return r.id == opened.ID })
	rs.kept = append(slices.Delete(rs.kept, 0, max(0, len(rs.kept)-maxReviews+1)), &keptReview{id: opened.ID, files: review.Files})
	return result{Changes: opened}, nil
}

func (rs *reviews) lines(id string, file, from int) (result, error) {
	rs.lock.Lock()
	at := slices.IndexFunc(rs.kept, func(r *keptReview) bool { return r.id == id })
	if at < 0 {
		rs.lock.Unlock()
		return result{}, errors.New("this diff is no longer kept; press Refresh")
	}
	review := rs.kept[at]
	rs.lock.Unlock()
	if file < 0 || file >= len(review.files) || from < 0 {
		return result{}, fmt.Errorf("the diff has no line %d in file %d", from, file)
	}
	review.lock.Lock()
	defer review.lock.Unlock()
	return result{Lines: block(review.files[file], from)}, nil
}

func block(file *mirror.File, from int) (lines []diffLine) {
	all := file.Lines()
	for at := from; at < len(all) && len(lines) < blockLines; at++ {
		lines = append(lines, diffLine{all[at].Kind, all[at].Old, all[at].New, file.Spans(at)})
	}
	return lines
}

// A merge names the checkout and the tree that the page showed.
type merge struct {
	Path    string                 `json:"path"`
	Tree    string                 `json:"tree"`
	Method  messages.MergeStrategy `json:"method"`
	Remove  bool                   `json:"remove"`
	Resolve bool                   `json:"resolve"`
}

// merged has a Problem if the dialog is to stay open, and says whether the agent could be asked to mend that.
type merged struct {
	Summary    string `json:"summary"`
	Problem    string `json:"problem"`
	Resolvable bool   `json:"resolvable"`
}

func (m merge) run(ctx context.Context, c *client.Client, message string) (result, error) {
	got, err := mirror.Merge(ctx, c, m.Path, m.Tree, client.MergeOptions{Strategy: m.Method, Message: message, Resolve: m.Resolve, Remove: m.Remove})
	var said merged
	switch {
	case got.Commit != nil:
		said.Summary = strings.TrimSpace(fmt.Sprintf("Merged %s into %s as %.8s. %s", got.Name, got.Target, *got.Commit, got.Problem))
	case got.Resolving != 0:
		said.Summary = "Nothing was merged. The agent has been asked to resolve it."
	case len(got.Conflicts) > 0:
		said.Problem, said.Resolvable = fmt.Sprintf("Nothing was merged. These conflict with %s:\n%s", got.Target, strings.Join(got.Conflicts, "\n")), true
	case got.Check != nil:
		said.Problem, said.Resolvable = fmt.Sprintf("Nothing was merged. The check exited with %d:\n%s", got.Check.Exit, got.Check.Output), true
	default:
		return result{}, cmp.Or(err, errors.New("nothing was merged"))
	}
	return result{Merged: &said}, nil
}
