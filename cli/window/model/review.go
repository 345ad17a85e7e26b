package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tty7/cli/mirror"
	"tty7/client"
	"tty7/messages"
)

// A Review is the screen of one pane's changes.
type Review struct {
	Pane mirror.Address
	// Changes is nil until they have been read, and Problem says why if they cannot be.
	Changes *mirror.Review
	Problem string
	// Busy says what is being waited for.
	Busy string
	// Cursor is the chosen line, and Top the first on show. Whoever draws moves Top to keep the cursor in sight.
	Cursor, Top Spot

	dir string
	// toggled has the paths that the person has folded or unfolded.
	toggled map[string]bool
}

// A Spot is a line of a file, or with Heading the file's name.
type Spot struct{ File, Line int }

// Heading is the Line of a file's name.
const Heading = -1

// Before orders spots from the top.
func (s Spot) Before(other Spot) bool {
	return s.File < other.File || s.File == other.File && s.Line < other.Line
}

// Folded reports that only the file's name is shown.
func (r *Review) Folded(file int) bool {
	f := r.Changes.Files[file]
	return f.Folded != "" && !f.Unfolds || r.toggled[f.Path] == (f.Folded == "")
}

// Lines is those of a file that are shown.
func (r *Review) Lines(file int) []mirror.Line {
	if r.Folded(file) {
		return nil
	}
	return r.Changes.Files[file].Lines()
}

// Step moves by some lines, and stops at either end.
func (r *Review) Step(at Spot, by int) Spot {
	at.Line += by
	for at.Line < Heading && at.File > 0 {
		at.File--
		at.Line += len(r.Lines(at.File)) + 1
	}
	for at.Line >= len(r.Lines(at.File)) && at.File < len(r.Changes.Files)-1 {
		at.Line -= len(r.Lines(at.File)) + 1
		at.File++
	}
	at.Line = max(Heading, min(at.Line, len(r.Lines(at.File))-1))
	return at
}

// ShowFile puts a file's name at the top.
func (r *Review) ShowFile(file int) {
	r.Cursor = Spot{max(0, min(file, len(r.Changes.Files)-1)), Heading}
	r.Top = r.Cursor
}

// Empty reports that there is no file to show.
func (r *Review) Empty() bool { return r.Changes == nil || len(r.Changes.Files) == 0 }

func (r *Review) scroll(by int) {
	if !r.Empty() {
		r.Top, r.Cursor = r.Step(r.Top, by), r.Step(r.Cursor, by)
	}
}

// toHunk goes to the start of the next one, or of the last.
func (r *Review) toHunk(step int) {
	for at := r.Step(r.Cursor, step); at != r.Cursor; at = r.Step(at, step) {
		if r.Cursor = at; at.Line != Heading && r.Lines(at.File)[at.Line].Kind == mirror.Hunk {
			r.Top = r.Step(at, -1)
			return
		}
	}
}

func (m *Model) openReview(pane mirror.Address, thenMerge bool) {
	m.Review = &Review{Pane: pane, dir: m.Mirror.Machine(pane.Machine).Panes[pane.Pane].Cwd, toggled: map[string]bool{}}
	m.readChanges(false, either(thenMerge, m.askMerge, func() {}))
}

func (m *Model) readChanges(onlyNew bool, then func()) {
	r, options := m.Review, mirror.ReviewOptions{Pane: m.Review.Pane.Pane, Dir: m.Review.dir, OnlyNew: onlyNew, ReadOnly: m.Watching()}
	r.Busy, m.Dirty = "reading the changes", true
	var changes *mirror.Review
	m.act(r.Pane.Machine, func(ctx context.Context, c *client.Client) (err error) {
		changes, err = mirror.OpenReview(ctx, c, options)
		return err
	}, func(err error) {
		switch r.Busy = ""; {
		case m.Review != r:
		case err != nil && r.Changes == nil:
			r.Problem = err.Error()
		case err != nil:
			m.tellFailure("not read again", err)
		default:
			r.take(changes)
			if agent, found := m.Mirror.Machine(r.Pane.Machine).AgentIn(r.Pane.Pane); found {
				m.markRead(agent)
			}
			if len(changes.Notes) > 0 {
				m.TellAndKeep(strings.Join(changes.Notes, "; "))
			}
			then()
		}
	})
}

// take stays in the same file, if that still has changes.
func (r *Review) take(changes *mirror.Review) {
	was, path := r.Changes, ""
	if !r.Empty() {
		path = was.Files[r.Cursor.File].Path
	}
	if r.Changes, r.Problem = changes, ""; was == nil || was.Tree != changes.Tree || was.Base != changes.Base {
		r.ShowFile(slices.IndexFunc(changes.Files, func(f *mirror.File) bool { return f.Path == path }))
	}
}

func (m *Model) pressInReview(key string) {
	r, page := m.Review, max(1, m.Middle().Dy()-4)
	switch m.Dirty = true; {
	case key == "q" || cancels(key):
		m.Review = nil
	case strings.Contains("r n M S", key) && r.Busy != "":
		m.Tell("still %s", r.Busy)
	case key == "r":
		m.readChanges(r.Changes != nil && r.Changes.OnlyNew, func() {})
	case r.Changes == nil:
	case key == "n" && r.Changes.LastLook == "":
		m.Tell("this is the first look, so it is all new")
	case key == "n":
		m.readChanges(!r.Changes.OnlyNew, func() {})
	case key == "S":
		m.sendComments()
	case key == "M":
		m.askMerge()
	case r.Empty():
	case key == "c" || key == "enter" && r.Cursor.Line != Heading:
		m.askComment()
	case key == "z" || key == "enter":
		path := r.Changes.Files[r.Cursor.File].Path
		r.toggled[path], r.Cursor.Line = !r.toggled[path], Heading
		r.Top = either(r.Cursor.Before(r.Top), r.Cursor, r.Top)
	default:
		r.move(key, page)
	}
}

func (r *Review) move(key string, page int) {
	switch key {
	case "down", "j", "C-n":
		r.Cursor = r.Step(r.Cursor, 1)
	case "up", "k", "C-p":
		r.Cursor = r.Step(r.Cursor, -1)
	case "pagedown", "space", "C-f":
		r.scroll(page)
	case "pageup", "b":
		r.scroll(-page)
	case "C-d":
		r.scroll(page / 2)
	case "C-u":
		r.scroll(-page / 2)
	case "}":
		r.toHunk(1)
	case "{":
		r.toHunk(-1)
	case "]", "tab", "right", "l":
		r.ShowFile(r.Cursor.File + 1)
	case "[", "backtab", "left", "h":
		r.ShowFile(r.Cursor.File - either(r.Cursor.Line == Heading, 1, 0))
	case "g", "home":
		r.ShowFile(0)
	case "G", "end":
		last := len(r.Changes.Files) - 1
		r.Cursor = Spot{last, len(r.Lines(last)) - 1}
	}
}

// Comments has those on the review's pane that have not been sent. They outlast the screen.
func (m *Model) Comments() []mirror.Comment { return m.comments[m.Review.Pane] }

// askComment edits the line's comment. An empty one is removed.
func (m *Model) askComment() {
	r := m.Review
	if r.Cursor.Line == Heading || !r.Lines(r.Cursor.File)[r.Cursor.Line].IsCode() {
		m.Tell("move to a line of code to comment on it")
		return
	}
	if !m.mayChange() {
		return
	}
	comment := mirror.CommentOn(r.Changes.Files[r.Cursor.File], r.Lines(r.Cursor.File)[r.Cursor.Line])
	if at := slices.IndexFunc(m.Comments(), comment.SameLine); at >= 0 {
		comment = m.Comments()[at]
	}
	m.compose(fmt.Sprintf("comment on line %d", comment.Line), comment.Text, func(text string) {
		m.comments[r.Pane] = slices.DeleteFunc(m.comments[r.Pane], comment.SameLine)
		if comment.Text = strings.TrimSpace(text); comment.Text != "" {
			m.comments[r.Pane] = append(m.comments[r.Pane], comment)
		}
	})
}

func (m *Model) sendComments() {
	r, comments := m.Review, slices.Clone(m.Comments())
	if !m.mayChange() {
		return
	}
	r.Busy = "sending the comments"
	m.act(r.Pane.Machine, func(ctx context.Context, c *client.Client) error {
		return mirror.SendComments(ctx, c, r.Pane.Pane, comments)
	}, func(err error) {
		if r.Busy = ""; err != nil {
			m.tellFailure("not sent", err)
			return
		}
		m.comments[r.Pane] = slices.DeleteFunc(m.comments[r.Pane], func(c mirror.Comment) bool { return slices.Contains(comments, c) })
		m.Tell("sent %s to the agent", Count(len(comments), "comment"))
	})
}

// Count is a number of things, in words.
func Count(n int, thing string) string {
	return fmt.Sprintf("%d %s%s", n, thing, either(n == 1, "", "s"))
}

func (m *Model) askMerge() {
	r, changes := m.Review, m.Review.Changes
	switch {
	case !changes.Managed || changes.Target == nil:
		m.Tell("only a worktree that tty7 made can be merged from here")
	case m.mayChange():
		strategies := map[string]messages.MergeStrategy{"y": "", "s": messages.MergeSquash, "r": messages.MergeRebase}
		m.choose(fmt.Sprintf("merge %s into %s? y merge, s squash, r rebase, n no", changes.Name, *changes.Target), "ysr", func(key string) {
			m.merge(r, changes, client.MergeOptions{Strategy: strategies[key]})
		})
	}
}

func (m *Model) merge(r *Review, changes *mirror.Review, options client.MergeOptions) {
	r.Busy = "merging"
	var merged messages.WorktreeMerged
	m.act(r.Pane.Machine, func(ctx context.Context, c *client.Client) (err error) {
		merged, err = mirror.Merge(ctx, c, changes.Path, changes.Tree, options)
		return err
	}, func(err error) {
		r.Busy = ""
		m.emit(Refresh{})
		// A check may take minutes, and a question must not catch keys that are meant for something else by then.
		attended := m.Review == r && m.Mode == Typing && m.Form == nil
		switch {
		case merged.Commit != nil && attended:
			m.Review = nil
			m.choose(fmt.Sprintf("merged %s into %s; remove the worktree and close its panes? y/n", merged.Name, merged.Target), "y", func(string) {
				m.removeWorktree(r.Pane.Machine, changes.Path)
			})
		case merged.Commit != nil:
			m.TellAndKeep(fmt.Sprintf("merged %s into %s", merged.Name, merged.Target))
		case merged.Resolving != 0:
			m.TellAndKeep("not merged; the agent has been asked to mend it")
		case attended && !options.Resolve && (merged.Check != nil || len(merged.Conflicts) > 0):
			why := either(merged.Check != nil, "the check failed", "conflicts in "+strings.Join(merged.Conflicts[:min(2, len(merged.Conflicts))], ", "))
			options.Resolve = true
			m.choose(fmt.Sprintf("not merged: %s; give that to the agent? y/n", why), "y", func(string) { m.merge(r, changes, options) })
		default:
			m.tellFailure("not merged", err)
		}
	})
}

func (m *Model) removeWorktree(machine, path string) {
	var removed messages.WorktreeRemoved
	m.act(machine, func(ctx context.Context, c *client.Client) (err error) {
		removed, err = c.RemoveWorktree(ctx, path, client.RemoveWorktreeOptions{Repo: path})
		return err
	}, func(err error) {
		if m.tellFailure("not removed", err); err == nil {
			m.TellAndKeep("removed " + removed.Removed + either(removed.Kept != nil, "; its ignored files are kept in "+mirror.Text(removed.Kept), ""))
		}
	})
}
