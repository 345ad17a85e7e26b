package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tty7/cli/mirror"
	"tty7/client"
)

const (
	// glanceTime is how long a question must have been chosen before a key answers it. Nobody reads one
	// sooner, so an earlier key was meant for the question before it.
	glanceTime = 400 * time.Millisecond
	// readTime is how long a finished turn must be in the preview to count as read.
	readTime = time.Second
)

// The Inbox lists every agent, those that need a person first.
type Inbox struct {
	Chosen mirror.Address
	// Top is the first row on show. Whoever draws keeps it within bounds, and sets PreviewShown.
	Top          int
	PreviewShown bool
	// Armed says that keys answer the chosen agent's question.
	Armed bool

	// preview is the chosen pane's view, unless the tab on show has one.
	preview *View
	// showing is what has been chosen since shownAt.
	showing showing
	shownAt time.Time
	// agedAt is when the ages in the list are next drawn.
	agedAt time.Time
	// read has the turns that were read here. They keep their place in the list while it is open.
	read map[mirror.Address]int64
}

type showing struct {
	pane     mirror.Address
	since    int64
	question string
}

// An InboxItem is an agent, and the section in which it is listed.
type InboxItem struct {
	mirror.Agent
	In mirror.Section
}

// OpenInbox starts at the agent that most needs a person.
func (m *Model) OpenInbox() {
	m.closeScreens()
	m.Inbox = &Inbox{read: map[mirror.Address]int64{}}
	m.emit(Refresh{})
	m.arrange()
}

// InboxItems is in the order of the list.
func (m *Model) InboxItems() (items []InboxItem) {
	listed := func(a mirror.Agent) mirror.Agent {
		since, read := m.Inbox.read[a.Address()]
		a.Unread = a.Unread || read && since == a.Since
		return a
	}
	for _, agent := range slices.SortedFunc(slices.Values(m.Mirror.Agents), func(a, b mirror.Agent) int { return mirror.ByUrgency(listed(a), listed(b)) }) {
		items = append(items, InboxItem{agent, listed(agent).Section()})
	}
	return items
}

// ChosenAgent is false if the inbox is empty.
func (m *Model) ChosenAgent() (mirror.Agent, bool) {
	return m.Mirror.Machine(m.Inbox.Chosen.Machine).AgentIn(m.Inbox.Chosen.Pane)
}

// Preview is the chosen agent's pane, or nil.
func (m *Model) Preview() *View {
	if chosen := m.Inbox.Chosen; chosen.Machine == m.Server.Name && m.Views[chosen.Pane] != nil {
		return m.Views[chosen.Pane]
	}
	return m.Inbox.preview
}

// ChooseAgent is for a click.
func (m *Model) ChooseAgent(pane mirror.Address) {
	m.Inbox.Chosen = pane
	m.arrange()
}

// arrangeInbox keeps an agent chosen, and its pane watched.
func (m *Model) arrangeInbox() {
	in := m.Inbox
	if in == nil {
		return
	}
	if !slices.ContainsFunc(m.Mirror.Agents, func(a mirror.Agent) bool { return a.Address() == in.Chosen }) {
		if in.Chosen = (mirror.Address{}); len(m.Mirror.Agents) > 0 {
			in.Chosen = m.InboxItems()[0].Address()
		}
	}
	agent, exists := m.ChosenAgent()
	now := showing{pane: in.Chosen, since: agent.Since}
	if agent.Question != nil && agent.Waiting() {
		now.question = agent.Question.ID
	}
	if now != in.showing {
		in.showing, in.shownAt, in.Armed = now, m.Now, false
	}
	if v := in.preview; v != nil && (v.Address() != in.Chosen || m.Preview() != v || v.Outlived(m.row(v))) {
		m.emit(Unwatch{v})
		in.preview = nil
	}
	if exists && m.Preview() == nil {
		in.preview = &View{Machine: in.Chosen.Machine, Tile: Tile{Pane: in.Chosen.Pane}}
		m.watch(in.preview)
	}
}

// settleInbox acts on how long the chosen agent has been on show, and returns when to look again, or zero.
func (m *Model) settleInbox() (next time.Time) {
	in := m.Inbox
	if in == nil {
		return next
	}
	if m.Review != nil || m.Form != nil || m.Mode >= Paging {
		in.shownAt, in.Armed = time.Time{}, false
		return next
	}
	in.shownAt = cmp.Or(in.shownAt, m.Now)
	if !in.agedAt.After(m.Now) {
		in.agedAt, m.Dirty = m.Now.Add(time.Minute), true
	}
	next = in.agedAt
	if due := in.shownAt.Add(glanceTime); due.After(m.Now) {
		next = earlier(next, due)
	} else if !in.Armed {
		in.Armed, m.Dirty = true, true
	}
	if agent, _ := m.ChosenAgent(); m.mayMarkRead(agent) {
		if due := in.shownAt.Add(readTime); due.After(m.Now) {
			next = earlier(next, due)
		} else if in.PreviewShown {
			m.markRead(agent)
		} else if v := m.Preview(); v != nil && v.Printed {
			next = earlier(next, m.Now.Add(readTime)) // Its screen has come late, and is about to be drawn.
		}
	}
	return next
}

// markShownRead tells the server of finished turns whose panes are in plain sight.
func (m *Model) markShownRead() {
	for _, agent := range m.Mirror.Needing() {
		if v := m.Views[agent.Pane]; agent.Machine == m.Server.Name && v != nil && v.Screen != nil && !m.Covered() {
			m.markRead(agent)
		}
	}
}

func (m *Model) mayMarkRead(agent mirror.Agent) bool {
	return agent.Section() == mirror.UnreadSection && m.markedRead[agent.Address()] != agent.Since && !m.Watching() && !m.blurred
}

func (m *Model) markRead(agent mirror.Agent) {
	if m.mayMarkRead(agent) {
		if m.markedRead[agent.Address()] = agent.Since; m.Inbox != nil {
			m.Inbox.read[agent.Address()] = agent.Since
		}
		m.act(agent.Machine, func(ctx context.Context, c *client.Client) error {
			return c.MarkSeen(ctx, client.Pane(agent.Pane), agent.Turn)
		}, func(error) {})
	}
}

func (m *Model) pressInInbox(key string) {
	in, items := m.Inbox, m.InboxItems()
	agent, exists := m.ChosenAgent()
	at := slices.IndexFunc(items, func(item InboxItem) bool { return item.Address() == in.Chosen })
	next, moves := m.stepInList(key, at, len(items))
	switch m.Dirty = true; {
	case key == "q" || cancels(key):
		m.closeScreens()
	case key == "N":
		m.OpenForm()
	case !exists:
	case key == "pagedown" || key == "space" || key == "pageup":
		in.Top += either(key == "pageup", -1, 1) * m.Middle().Dy() / 3
	case moves:
		m.ChooseAgent(items[next].Address())
	case key == "enter":
		m.Go(Place{Machine: agent.Machine, Pane: agent.Pane})
	case key == "d" || key == "D" || key == "M":
		m.openReview(in.Chosen, key == "M")
	case key == "P":
		m.openPorts(in.Chosen)
	case key == "m":
		m.askMessage(agent)
	case key == "x":
		m.cancelMessage(agent)
	case key == "y" || key == "n":
		m.Answer(agent, client.AnswerOptions{Choice: either(key == "y", "yes", "no")})
	case key != "0" && digit(key) >= 0:
		m.Answer(agent, client.AnswerOptions{Choice: key})
	case key == "t" && m.mayAnswer(agent):
		m.ask("answer", "", func(text string) { m.sendAnswer(agent, client.AnswerOptions{Text: &text}) })
		m.Question.limit = maxCommand
	}
}

// mayReach reports that the window may change something about the agent, and says why if not.
func (m *Model) mayReach(agent mirror.Agent) bool {
	if agent.Offline != "" {
		m.Tell("not done: %s", agent.Offline)
	}
	return agent.Offline == "" && m.mayChange()
}

func (m *Model) mayAnswer(agent mirror.Agent) bool {
	switch {
	case !m.mayReach(agent):
	case agent.Question == nil:
		m.Tell("%s asks nothing now; m sends it a message", agent.Name)
	case m.Answering(agent):
	case !m.Inbox.Armed || m.Inbox.showing.pane != agent.Address() || m.Inbox.showing.question != agent.Question.ID:
		m.Tell("not answered: this question has only just come up")
	default:
		return true
	}
	return false
}

// Answering reports that the agent's question has been given an answer from here.
func (m *Model) Answering(agent mirror.Agent) bool {
	return agent.Question != nil && m.answered[agent.Address()] == agent.Question.ID
}

// Answer answers the question that the agent had when it was drawn.
func (m *Model) Answer(agent mirror.Agent, answer client.AnswerOptions) {
	if m.mayAnswer(agent) {
		m.sendAnswer(agent, answer)
	}
}

func (m *Model) sendAnswer(agent mirror.Agent, answer client.AnswerOptions) {
	m.answered[agent.Address()] = agent.Question.ID
	m.act(agent.Machine, func(ctx context.Context, c *client.Client) error {
		return mirror.Answer(ctx, c, agent.Pane, agent.Question.ID, answer)
	}, func(err error) {
		if err != nil && m.Answering(agent) {
			delete(m.answered, agent.Address())
		}
		m.tellFailure("not answered", err)
	})
}

// askMessage keeps what is written as a draft until the server has it.
func (m *Model) askMessage(agent mirror.Agent) {
	if !m.mayReach(agent) {
		return
	}
	to := agent.Address()
	m.compose("message to "+m.Mirror.Machine(to.Machine).Title(to.Pane), m.drafts[to], func(text string) {
		if delete(m.drafts, to); strings.TrimSpace(text) == "" {
			return
		}
		m.act(to.Machine, func(ctx context.Context, c *client.Client) error { return mirror.SendMessage(ctx, c, to.Pane, text) }, func(err error) {
			if m.tellFailure("not sent, and kept as a draft", err); err != nil {
				m.drafts[to] = text
			}
		})
	})
	m.Question.abandoned = func(text string) { m.drafts[to] = text }
}

// cancelMessage takes the newest one back, as a draft.
func (m *Model) cancelMessage(agent mirror.Agent) {
	if len(agent.Messages) == 0 || !m.mayReach(agent) {
		return
	}
	last := agent.Messages[len(agent.Messages)-1]
	m.act(agent.Machine, func(ctx context.Context, c *client.Client) error {
		_, err := c.CancelMessage(ctx, client.Pane(agent.Pane), last.ID)
		return err
	}, func(err error) {
		if m.tellFailure("not cancelled", err); err == nil && !last.Truncated && m.drafts[agent.Address()] == "" {
			m.drafts[agent.Address()] = last.Text
		}
	})
}

// ShowWaitingAgent goes to the agent that has waited longest, or from a waiting one to the next, and
// then to those that are unread.
func (m *Model) ShowWaitingAgent() {
	needing := m.Mirror.Needing()
	if len(needing) == 0 {
		m.Tell("no agent is waiting or unread")
		return
	}
	here := slices.IndexFunc(needing, func(a mirror.Agent) bool { return a.Machine == m.Server.Name && a.Pane == m.Focused })
	next := needing[(here+1)%len(needing)]
	m.Go(Place{Machine: next.Machine, Pane: next.Pane})
}

// openPorts shows a local address for each port of a pane, and copies the first.
func (m *Model) openPorts(pane mirror.Address) {
	if pane.Machine != "" && !m.mayChange() {
		return
	}
	var urls []string
	m.act(pane.Machine, func(ctx context.Context, c *client.Client) (err error) {
		urls, err = mirror.LocalURLs(ctx, c, pane.Pane)
		return err
	}, func(err error) {
		if m.tellFailure("no address", err); err == nil {
			m.clipboard = urls[0]
			m.emit(Emit(ansi.SetSystemClipboard(urls[0])))
			m.TellAndKeep(fmt.Sprintf("copied %s", strings.Join(urls, "  ")))
		}
	})
}
