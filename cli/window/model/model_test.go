package model_test

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"testing"
	"time"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/internal/agent"
	"tty7/internal/config"
	"tty7/internal/split"
	"tty7/messages"
	"tty7/vtgrid"
)

func TestKeysAskTheServer(t *testing.T) {
	for keys, want := range map[string]messages.Message{
		"!":        messages.MovePane{Pane: 1},
		"{":        messages.SwapPanes{Pane: 1, With: 3},
		"}":        messages.SwapPanes{Pane: 1, With: 2},
		"\x0f":     messages.SetTree{Tab: "a", Root: tab("a", 2, 3, 1).Root},
		" ":        messages.ArrangeTab{Tab: "a", Layout: split.EvenHorizontal},
		"\x1b3":    messages.ArrangeTab{Tab: "a", Layout: split.MainHorizontal},
		"\x1b5":    messages.ArrangeTab{Tab: "a", Layout: split.Tiled},
		".2\r":     messages.MoveTab{Tab: "a", To: 1},
		".web\r":   messages.TransferTab{Tab: "a", Workspace: "web"},
		",\x15x\r": messages.RenameTab{Tab: "a", Name: "x"},
		"&y":       messages.CloseTab{Tab: "a"},
		"R":        messages.ResumeAgent{Pane: 1},
	} {
		b := open(t, model.Options{}, tab("a", 1, 2, 3), tab("b", 4))
		b.types(prefix + keys)
		expect(b, model.Request{Message: want})

		b = open(t, model.Options{ReadOnly: true}, tab("a", 1, 2, 3), tab("b", 4))
		if b.types(prefix + keys); len(b.taken()) > 0 {
			t.Errorf("%q had an effect in a read-only window", keys)
		}
	}
}

func TestSpaceGoesOnFromTheLastLayout(t *testing.T) {
	b := open(t, model.Options{}, tab("a", 1, 2))
	b.types(prefix + "\x1b5" + prefix + " ")
	b.taken()
	b.Arrive(model.Arrival{})
	expect(b, model.Request{Message: messages.ArrangeTab{Tab: "a", Layout: split.EvenHorizontal}})
}

func TestKeysThatOnlyLook(t *testing.T) {
	b := open(t, model.Options{}, tab("a", 1, 2, 3), tab("b", 4))
	b.types(prefix + "q")
	b.shows(`  1  .*│.*  2  .*│.*  3`)
	b.types("3")
	b.at("a", 3)
	b.types(prefix + "'2\r")
	b.at("b", 4)
	b.types(prefix + "l" + prefix + ";")
	b.at("a", 1)
	b.types(prefix + "7")
	b.shows("there is no such tab")
	b.types(prefix + "Y")
	b.shows(`C-b Y is not bound; C-b \? lists the keys`)
	expect[model.Type](b)
}

func TestKeysWaitForTheCommandBeforeThem(t *testing.T) {
	b := open(t, model.Options{}, tab("a", 1))
	b.types(prefix + "%x")
	expect[model.Type](b)
	b.deltas(messages.Delta{TabRestructured: &messages.TabRestructured{Tab: tab("a", 1, 2)}})
	b.Arrive(model.Arrival{Place: model.Place{Pane: 2}, Made: true})
	expect(b, model.Type{Pane: 2, Data: []byte("x")})

	b.types(prefix + "c" + prefix + "d")
	expect[model.Quit](b)
	b.Now = b.Now.Add(time.Minute)
	expect(b, model.Quit{Reason: "detached from src"})
}

func TestOnlyAFocusTakesTheKeyboard(t *testing.T) {
	made := []messages.Delta{{TabCreated: &messages.TabCreated{At: 2, Tab: tab("c", 5)}}, {ActiveTabChanged: &messages.TabRef{Tab: "c"}}}
	focused := tab("b", 2, 3)
	focused.Focus, focused.Zoomed = 3, true
	focus := []messages.Delta{{TabRestructured: &messages.TabRestructured{Tab: focused}}, {ActiveTabChanged: &messages.TabRef{Tab: "b"}}}

	b := open(t, model.Options{}, tab("a", 1), tab("b", 2, 3))
	b.deltas(made[0])
	b.deltas(made[1])
	b.at("a", 1)
	b.deltas(focus...)
	b.at("b", 3)
	b.shows("zoomed")

	b = open(t, model.Options{ReadOnly: true}, tab("a", 1), tab("b", 2, 3))
	b.deltas(made...)
	b.at("c", 5)

	b = open(t, model.Options{Share: true}, tab("a", 1), tab("b", 2, 3))
	b.deltas(focus...)
	b.at("a", 1)
	b.types(prefix + "n" + prefix + "o")
	expect[model.Inform](b)
}

func TestTheEchoOfAnEarlierKeyDoesNotMoveTheWindow(t *testing.T) {
	b := open(t, model.Options{}, tab("a", 1), tab("b", 2), tab("c", 3))
	b.ShowTab(1)
	b.ShowTab(2)
	b.deltas(messages.Delta{ActiveTabChanged: &messages.TabRef{Tab: "b"}})
	b.at("c", 3)
}

func TestTheLastWindowUsedSizesTheTab(t *testing.T) {
	fit := model.Resize{Pane: 1, Cols: 80, Rows: 21, Window: 9}
	b := arrive(t, model.Options{ID: 9, Share: true}, listing("", "ws", tab("a", 1)))
	b.Held(messages.WorkspaceAttached{Others: 1})
	expect[model.Resize](b)
	b.types("xy")
	expect(b, fit)
	b.Show(b.Focus(), mirror.ScreenUpdate{Snapshot: vtgrid.New(100, 30)})
	b.deltas(messages.Delta{TabRenamed: &messages.TabNamed{Tab: "a"}})
	expect[model.Resize](b)
	b.shows("100×30", "shared")
	b.types("z")
	expect(b, fit)
	b.Show(b.Focus(), mirror.ScreenUpdate{Snapshot: vtgrid.New(90, 30)})
	b.Held(messages.WorkspaceAttached{})
	expect(b, fit)

	// With no other window, that is a script's doing.
	b.Show(b.Focus(), mirror.ScreenUpdate{Snapshot: vtgrid.New(100, 30)})
	b.types("z")
	expect[model.Resize](b)
}

func TestADisplacedWindowTypesNothingUntilItIsBack(t *testing.T) {
	b := open(t, model.Options{}, tab("a", 1))
	b.Displaced("other:1")
	b.types("x")
	b.shows("taken over by other:1")
	expect[model.Type](b)
	b.Held(messages.WorkspaceAttached{})
	b.types("y")
	expect(b, model.Type{Pane: 1, Data: []byte("y")})
}

func TestARefusedHoldSizesNothing(t *testing.T) {
	b, refusal := arrive(t, model.Options{}, listing("", "ws", tab("a", 1))), errors.New("nested")
	expect[model.Resize](b)
	b.HoldFailed(refusal)
	expect(b, model.Quit{Err: refusal})
}

func TestMarksOnTabsThatAreNotOnShow(t *testing.T) {
	b := open(t, model.Options{}, tab("a", 1), tab("b", 2), tab("c", 3), tab("d", 4), tab("e", 5))
	bell := func(pane uint64) messages.Delta {
		return messages.Delta{PaneFacts: &messages.PaneFactsChanged{Pane: messages.PaneFacts{ID: pane, Live: true}, Happened: messages.PaneBell}}
	}
	b.deltas(bell(1), bell(2), messages.Delta{PaneFacts: &messages.PaneFactsChanged{Pane: messages.PaneFacts{ID: 4}}})
	b.Update(mirror.Update{Events: []messages.Event{{Command: &messages.CommandEvent{Pane: 3, Exit: new(1)}}, {Command: &messages.CommandEvent{Pane: 5, Exit: new(0)}}}})
	b.shows(`1 a  2 b !  3 c ✗  4 d †  5 e *$`)
	b.types(prefix + "2" + prefix + "3" + prefix + "4" + prefix + "1")
	b.shows(`1 a  2 b  3 c  4 d †  5 e *$`)
}

func manyTabs() (tabs []messages.TreeTab) {
	for n := range uint64(20) {
		tabs = append(tabs, tab(fmt.Sprintf("tab%02d", n+1), n+1))
	}
	return tabs
}

func TestTheTabBarScrolls(t *testing.T) {
	b := open(t, model.Options{}, manyTabs()...)
	b.Update(mirror.Update{Events: []messages.Event{{Command: &messages.CommandEvent{Pane: 19, Exit: new(1)}}}})
	b.shows(` 1 tab01 .* 6 tab06 +✗ 14›`, "!‹")
	b.click("14›")
	b.shows(`‹6  7 tab07 `)
	b.at("tab01", 1)
	for n := range 20 {
		b.types(prefix + "p")
		b.shows(fmt.Sprintf(` %d tab%02[1]d `, 20-n))
	}
}

func TestThePicker(t *testing.T) {
	b := open(t, model.Options{}, append(manyTabs(), tab("pair", 30, 31))...)
	b.Update(mirror.Update{Panes: []messages.Pane{{Pane: 31, Workspace: new("ws"), Tab: new("pair"), Live: true, Name: new("api"), Title: "node"}}})
	b.types(prefix + "w")
	b.shows(`│ +1 tab01 +%1 bash /src`)
	b.types("\x0e\x0e\r")
	b.at("tab03", 3)
	b.types(prefix + "fNODE pa")
	b.shows(`│  src › 21 pair › %31 api node`, "!%30", "!%1 ")
	b.types("\r")
	b.at("pair", 31)
	b.types(prefix + "wqqq\r")
	b.at("pair", 31)
	expect[model.Type](b)
}

func agents(machine string, pane uint64, status agent.Status, outcome agent.Outcome) mirror.Update {
	state := messages.AgentState{Status: status, Outcome: outcome}
	return mirror.Update{Machine: machine, Agents: &messages.Agents{Agents: []messages.Agent{{PaneID: pane, Agent: new("Codex"), State: state}}}}
}

func TestAnAgentOnAnotherMachine(t *testing.T) {
	b := open(t, model.Options{Env: []string{"SECRET=1"}}, tab("a", 1))
	b.Update(listing("box", "far", tab("f", 1), tab("g", 7)))
	b.Update(agents("box", 7, agent.Waiting, ""))
	expect(b, model.Emit("\x1b]9;tty7: codex in box:%7 is waiting\a"), model.Emit("\a"))
	b.types(prefix + "s")
	b.shows(`box:src`, `2 g +%7 codex /src +◆ waiting`)
	b.types("%7\r")
	there := model.Place{Machine: "box", Workspace: "far", Tab: "g"}
	expect(b, model.Open{Place: there, Launch: messages.Launch{Cols: 80, Rows: 21}})
	b.Arrive(model.Arrival{Place: there})
	expect(b, model.Hold{Workspace: "far"})
	b.Held(messages.WorkspaceAttached{})
	b.types("y")
	expect(b, model.Type{Machine: "box", Pane: 7, Data: []byte("y")})
	b.types(prefix + "L")
	expect(b, model.Open{Place: model.Place{Workspace: "ws"}, Launch: messages.Launch{Cols: 80, Rows: 21, Env: []string{"SECRET=1"}}})
}

func TestATurnsOutcomeIsShownAndAnnounced(t *testing.T) {
	b := open(t, model.Options{}, tab("a", 1))
	b.Update(agents("", 1, agent.Working, ""))
	b.Update(agents("", 1, agent.Done, "interrupted"))
	expect(b, model.Emit("\x1b]9;tty7: codex in %1 is done (interrupted)\a"))
	b.shows(`%1 codex .*✗ done \(interrupted\)`)
}

func TestAStoppedWorkspaceIsStartedOnceAndOffersItsAgent(t *testing.T) {
	first := listing("", "ws", tab("a", 1))
	row := &first.AllPanes.Panes[0]
	row.Live, row.Pid = false, nil
	b := arrive(t, model.Options{}, first)
	expect(b, model.Request{Message: messages.StartWorkspace{Workspace: "ws"}})
	b.Arrive(model.Arrival{})
	expect[model.Request](b)
	row.Live, row.Resume = true, &messages.ResumeOffer{Agent: "Claude"}
	b.Update(first)
	b.shows(`claude ran here; C-b R resumes`)
}

func TestVerbs(t *testing.T) {
	b := open(t, model.Options{Config: config.Window{Keys: map[string]string{"g": ":split --h -- tig"}}}, tab("a", 1))
	b.types(prefix + "g")
	expect(b, model.Run{Line: "split --h -- tig", Pane: 1, Workspace: "ws", Dir: "/src"})
	b.Arrive(model.Arrival{})
	b.types(prefix + ":ls\r")
	b.Arrive(model.Arrival{})
	b.Ran("ls", "ID\x1b[2J\nabc\n")
	b.shows(`─ ls ─`, `│  ID\?\[2J`, `│  abc`)
	b.taken()
	b.types("q" + prefix + ":\x1b[A --json\r")
	expect(b, model.Run{Line: "ls --json", Pane: 1, Workspace: "ws", Dir: "/src"})
	b.RunsOn("ls --json")
	b.types(prefix + ":\x03")
	expect(b, model.StopRuns{})
}

func TestAnyKeysAndChangesAtAnySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := []string{"\r", "\x1b[A", "\x1b[1;5C", "\x1b[6~", "\x0f", "\x1b[<0;3;1M", "\x1b[<32;9;4M", "\x1b[<0;9;4m", "\x1b[<65;9;1M", "日"}
	for _, key := range `cnpl,<>&x%"o;zaswf()CL$T]br?:.'q!{} Ry12jk/` {
		keys = append(keys, string(key), prefix+string(key))
	}
	for range 12 {
		b := open(t, model.Options{Share: random.IntN(2) == 0}, tab("a", 1, 2, 3), tab("b", 4), tab("c", 5, 6))
		for range 100 {
			switch id := string(rune('a' + random.IntN(3))); random.IntN(20) {
			case 0:
				b.Resize(image.Pt(1+random.IntN(120), 1+random.IntN(12)))
			case 1:
				b.deltas(messages.Delta{TabClosed: &messages.TabRef{Tab: id}})
			case 2:
				b.deltas(messages.Delta{TabCreated: &messages.TabCreated{Tab: tab(id, 7+uint64(id[0]))}})
			default:
				b.types(keys[random.IntN(len(keys))])
			}
			b.Now = b.Now.Add(10 * time.Second)
			b.screen()
			if len(b.Views) != len(b.Layout.Tiles) || len(b.Tree.Tabs) > 0 && b.Focus() == nil {
				t.Fatalf("%d views for %d tiles, and %%%d in focus", len(b.Views), len(b.Layout.Tiles), b.Focused)
			}
		}
	}
}

func TestAPaneIsWatchedAgainOnceItHasAnotherProcess(t *testing.T) {
	b := open(t, model.Options{}, tab("one", 1))
	b.Show(b.Focus(), mirror.ScreenUpdate{Ended: true, Err: messages.Failf("pane %%1 is stopped")})
	b.shows("pane %1 is stopped")
	update := listing("", "ws", tab("one", 1))
	update.AllPanes.Panes[0].Pid = new(2)
	b.Update(update)
	b.shows("!stopped")
}

func TestAPaneIsTitledExitedOnceItsLastOutputIsIn(t *testing.T) {
	b := open(t, model.Options{}, tab("one", 1))
	update := listing("", "ws", tab("one", 1))
	update.AllPanes.Panes[0].Live, update.AllPanes.Panes[0].ExitCode = false, new(3)
	b.Update(update)
	b.shows("!exited")
	b.Show(b.Focus(), mirror.ScreenUpdate{Ended: true})
	b.shows("exited 3")
}
