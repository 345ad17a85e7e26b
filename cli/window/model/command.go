package model

import (
	"cmp"
	"slices"
	"strings"

	"tty7/internal/config"
)

// maxCommand is ample for a command line that is typed by hand, or pasted.
const maxCommand = 4 << 10

// A Page is text that lies over the panes: the list of keys, what a verb printed, or what a search found.
type Page struct {
	Help  bool
	Title string
	Lines []string
	// Found takes the place of Lines for a search.
	Found *Found
	// Top and Left are the first line and column on show. Whoever draws keeps them within bounds.
	Top, Left int
}

func (m *Model) showPage(page Page) {
	m.Page = page
	m.setMode(Paging)
}

func (m *Model) pressInPage(key string) {
	m.Dirty = true
	if m.Page.Found != nil {
		m.pressInFound(key)
		return
	}
	switch key {
	case "up", "k":
		m.Page.Top--
	case "down", "j":
		m.Page.Top++
	case "left", "h":
		m.Page.Left -= m.Size.X / 4
	case "right", "l":
		m.Page.Left += m.Size.X / 4
	case "pageup", "b":
		m.Page.Top -= m.Middle().Dy() / 2
	case "pagedown", "space":
		m.Page.Top += m.Middle().Dy() / 2
	default:
		m.setMode(Typing)
	}
}

func (m *Model) askCommand() {
	m.ask("", "", func(line string) {
		if line = strings.TrimSpace(line); line != "" {
			m.commands = append(slices.DeleteFunc(m.commands, func(old string) bool { return old == line }), line)
			m.run(line)
		}
	})
	m.Question.limit, m.Question.history, m.Question.recalled = maxCommand, m.commands, len(m.commands)
	m.Question.interrupted = func() { m.emit(StopRuns{}) }
	m.Question.complete = func() { m.command(Complete{m.runOf(string(m.Question.Before))}) }
}

// Completed answers Complete. It adds as much of the last word as all the words have in common.
func (m *Model) Completed(line string, words []string) {
	m.awaited--
	q := &m.Question
	if m.Dirty = true; m.Mode != Asking || string(q.Before) != line || len(words) == 0 {
		return
	}
	common := []rune(words[0] + either(len(words) == 1, " ", ""))
	for _, word := range words[1:] {
		for !strings.HasPrefix(word, string(common)) {
			common = common[:len(common)-1]
		}
	}
	if rest, extends := strings.CutPrefix(string(common), line[strings.LastIndexAny(line, " =")+1:]); extends {
		q.insert(rest)
	}
	q.Completions = either(len(words) > 1, words, nil)
}

func (m *Model) runOf(line string) Run {
	return Run{Line: line, Pane: m.Focused, Workspace: m.Tree.ID, Dir: m.Server.Panes[m.Focused].Cwd}
}

// run is refused to a window that only watches, since a verb may change anything.
func (m *Model) run(line string) {
	if m.mayChange() {
		m.command(m.runOf(line))
	}
}

// RunsOn lets the person's keys through while a slow verb runs. It stands in for that verb's Arrive.
func (m *Model) RunsOn(line string) {
	m.awaited--
	m.Tell("running %s%s", line, m.KeyFor(config.Command, "and then C-c stops it"))
}

// Ran shows what a verb printed. One that took its time does not cover what the person is doing by then.
func (m *Model) Ran(line, output string) {
	lines := strings.Split(strings.TrimRight(output, "\r\n"), "\n")
	switch fits := len(lines) == 1 && len(lines[0]) < m.Size.X; {
	case output == "":
		m.Tell("%s: done", line)
	case fits || m.Mode != Typing:
		m.Tell("%s", cmp.Or(lines[0], line))
	default:
		m.showPage(Page{Title: line, Lines: lines})
	}
}
