package e2e

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"tty7/client"
	"tty7/e2e/rig"
	"tty7/messages"
)

var modelRounds = flag.Int("model.rounds", 1, "how often TestEachChangeHappensOnce cuts each verb off, in each way")

// A twin is one of two servers that are given the same calls. One is left in peace, and so shows what
// the other, whose calls are cut off, must answer and become.
type twin struct {
	*server
	c *client.Client
	// seen holds the pane ids and UUIDs in the order of their first appearance, which is the same for both.
	seen []string
}

// A twinCall makes the same choices on each twin.
type twinCall struct {
	*twin
	*rand.Rand
	ctx   context.Context
	token string
	// panes leaves out the first two, a sink and a shell, whose workspace no call closes.
	panes []messages.Pane
}

// launch is a command that writes down each start, and says when it has.
func (c twinCall) launch() client.Launch {
	return client.Launch{Dir: c.Dir, Argv: []string{"sh", "-c", "echo " + c.token + " >>started; echo up; exec cat"}}
}

func (c twinCall) some() messages.Pane  { return c.panes[c.IntN(len(c.panes))] }
func (c twinCall) pane() client.Address { return client.Pane(c.some().Pane) }

func answerOf[T any](reply T, err error) (any, error) { return reply, err }

// twinVerbs are the verbs that change something.
var twinVerbs = map[string]func(c twinCall) (any, error){
	"new":     func(c twinCall) (any, error) { return answerOf(c.c.New(c.ctx, client.NewOptions{Launch: c.launch()})) },
	"ws new":  func(c twinCall) (any, error) { return answerOf(c.c.NewWorkspace(c.ctx, c.token)) },
	"ws rm":   func(c twinCall) (any, error) { return answerOf(c.c.RemoveWorkspace(c.ctx, *c.some().Workspace)) },
	"ws stop": func(c twinCall) (any, error) { return answerOf(c.c.StopWorkspace(c.ctx, *c.some().Workspace)) },
	"ws start": func(c twinCall) (any, error) {
		return answerOf(c.c.StartWorkspace(c.ctx, *c.some().Workspace, client.StartOptions{}))
	},
	"ws rename": func(c twinCall) (any, error) {
		return answerOf(c.c.RenameWorkspace(c.ctx, *c.some().Workspace, c.token))
	},
	"tab new": func(c twinCall) (any, error) {
		return answerOf(c.c.NewTab(c.ctx, *c.some().Workspace, client.TabOptions{Launch: c.launch()}))
	},
	// An ordinal names another tab once its own has gone.
	"tab close":  func(c twinCall) (any, error) { return answerOf(c.c.CloseTab(c.ctx, strconv.Itoa(c.some().Ordinal))) },
	"tab rename": func(c twinCall) (any, error) { return answerOf(c.c.RenameTab(c.ctx, *c.some().Tab, c.token)) },
	"tab move":   func(c twinCall) (any, error) { return answerOf(c.c.MoveTab(c.ctx, strconv.Itoa(c.some().Ordinal), 0)) },
	"tab transfer": func(c twinCall) (any, error) {
		return answerOf(c.c.TransferTab(c.ctx, strconv.Itoa(c.some().Ordinal), *c.some().Workspace, nil))
	},
	"tab layout": func(c twinCall) (any, error) { return answerOf(c.c.ArrangeTab(c.ctx, *c.some().Tab, "tiled")) },
	"split": func(c twinCall) (any, error) {
		return answerOf(c.c.Split(c.ctx, c.pane(), client.SplitOptions{Launch: c.launch()}))
	},
	"pane close":   func(c twinCall) (any, error) { return answerOf(c.c.ClosePanes(c.ctx, c.pane(), c.pane())) },
	"pane rename":  func(c twinCall) (any, error) { return answerOf(c.c.RenamePane(c.ctx, c.pane(), c.token)) },
	"pane respawn": func(c twinCall) (any, error) { return answerOf(c.c.RespawnPane(c.ctx, c.pane(), c.launch())) },
	"pane resize":  func(c twinCall) (any, error) { return answerOf(c.c.ResizePane(c.ctx, "%1", 50+c.IntN(50), 0)) },
	"pane swap":    func(c twinCall) (any, error) { return answerOf(c.c.SwapPanes(c.ctx, c.pane(), c.pane())) },
	"pane zoom":    func(c twinCall) (any, error) { return answerOf(c.c.ZoomPane(c.ctx, "%1", nil)) },
	"pane focus":   func(c twinCall) (any, error) { return answerOf(c.c.FocusPane(c.ctx, c.pane())) },
	"pane move": func(c twinCall) (any, error) {
		return answerOf(c.c.MovePane(c.ctx, c.pane(), client.MoveOptions{Beside: c.pane()}))
	},
	"record start": func(c twinCall) (any, error) { return nil, errorOf(c.c.StartRecording(c.ctx, "%1")) },
	"record rm":    func(c twinCall) (any, error) { return answerOf(c.c.RemoveRecording(c.ctx, "%1")) },
	"send": func(c twinCall) (any, error) {
		return answerOf(c.c.Send(c.ctx, "%1", client.SendOptions{Text: c.token, Keys: []string{"tab"}, Enter: true, Gap: new(time.Millisecond)}))
	},
	"exec": func(c twinCall) (any, error) {
		result, err := c.c.Exec(c.ctx, "%2", "echo "+c.token+" | tee -a started", client.ExecOptions{})
		return []any{result.Output, result.Exit}, err
	},
	"run": func(c twinCall) (any, error) {
		launch := client.Launch{Dir: c.Dir, Argv: []string{"sh", "-c", "echo " + c.token + " | tee -a started; exit 3"}}
		return answerOf(c.c.Run(c.ctx, client.RunOptions{Launch: launch}))
	},
}

func newTwin(t *testing.T) *twin {
	s := newServer(t)
	tw := &twin{server: s, c: s.client()}
	tw.c.Environ = func() []string { return append(slices.Clone(s.Env), "SHELL=/bin/sh") }
	s.pane("--", "sh", "-c", "exec cat >>typed")
	s.ok("split", "%1", "--v", "--shell=bash")
	return tw
}

var (
	uuids   = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	paneIDs = regexp.MustCompile(`"(?:pane|focus)":\d+|"(?:closed|failed)":\[[\d,]*`)
	numbers = regexp.MustCompile(`\d+`)
	// These differ between any two servers.
	incidental = regexp.MustCompile(`"(?:pid|started|ended|last_active|cursor)":\d+|"(?:title|cwd|sidebar_group)":(?:"[^"]*"|null)`)
)

// describe is a value's JSON, with what a crash may change, such as the next pane's id, made the same.
func (tw *twin) describe(value any) string {
	text, err := json.Marshal(value)
	tw.must(err)
	rank := func(id string) string {
		if !slices.Contains(tw.seen, id) {
			tw.seen = append(tw.seen, id)
		}
		return fmt.Sprint("#", slices.Index(tw.seen, id))
	}
	ranked := uuids.ReplaceAllStringFunc(incidental.ReplaceAllString(string(text), ""), rank)
	return paneIDs.ReplaceAllStringFunc(ranked, func(field string) string { return numbers.ReplaceAllStringFunc(field, rank) })
}

// state waits until each command has written down its start, and then gives all that a call can change.
func (tw *twin) state() (panes []messages.Pane, described string) {
	ctx := tw.t.Context()
	list, err := tw.c.Panes(ctx, client.PanesOptions{All: true})
	tw.must(err)
	for _, p := range list.Panes[2:] {
		if p.Live && p.Argv != nil {
			tw.must(errorOf(tw.c.Wait(ctx, client.Pane(p.Pane), client.WaitOptions{Text: "up", Since: &p.Cursor, Timeout: new(rig.CommandTimeout)})))
		}
	}
	workspaces, err := tw.c.Workspaces(ctx)
	tw.must(err)
	for _, w := range workspaces.Workspaces {
		tree, err := tw.c.Tree(ctx, w.ID)
		tw.must(err)
		described += tw.describe(tree) + "\n"
	}
	status, err := tw.c.Status(ctx)
	tw.must(err)
	started, _ := os.ReadFile(filepath.Join(tw.Dir, "started"))
	return list.Panes[2:], fmt.Sprintf("%s%s\n%d open, and these started: %q", described, tw.describe(list), status.Panes, started)
}

// call makes a verb's call through c, and describes its answer.
func (tw *twin) call(c *client.Client, verb string, step uint64, panes []messages.Pane) string {
	ctx, cancel := context.WithTimeout(tw.t.Context(), rig.CommandTimeout)
	defer cancel()
	through := &twin{server: tw.server, c: c}
	reply, err := twinVerbs[verb](twinCall{through, rand.New(rand.NewPCG(*modelSeed, step)), ctx, fmt.Sprint("t", step), panes})
	if err != nil {
		return fmt.Sprint(client.CodeOf(err), ": ", numbers.ReplaceAllString(uuids.ReplaceAllString(err.Error(), ""), ""))
	}
	return tw.describe(reply)
}

// A mishap cuts off the calls that are made through its client. prepare returns what does that at once.
type mishap struct {
	client  *client.Client
	prepare func() (strike func())
}

func (tw *twin) serverKill() mishap {
	return mishap{tw.c, func() func() {
		status, err := tw.c.Status(tw.t.Context())
		tw.must(err)
		return func() { tw.signal(status.Pid, syscall.SIGKILL) }
	}}
}

func (tw *twin) linkCut() mishap {
	near := newServer(tw.t)
	file := filepath.Join(near.Dir, "bridge.pid")
	// Linking anew spares the pause after a link that is lost again and again.
	link := func() {
		near.ok("machine", "connect", "--name=box", "--via=echo $$ >>"+file+"; exec env HOME="+tw.Home+" TTY7_CONFIG_DIR="+tw.ConfigDir)
	}
	link()
	return mishap{near.client().On("box"), func() func() {
		// The link may also have been dialled again by itself, and one of the two let go.
		pids := strings.Fields(string(near.read(file)))
		return func() {
			tw.must(os.Remove(file))
			for _, word := range pids {
				pid, err := strconv.Atoi(word)
				tw.must(err)
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
			link()
		}
	}}
}

func TestEachChangeHappensOnce(t *testing.T) {
	t.Parallel()
	for name, arrange := range map[string]func(*twin) mishap{"server killed": (*twin).serverKill, "link cut": (*twin).linkCut} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			calm, stormy := newTwin(t), newTwin(t)
			p := twinPair{calm: calm, stormy: stormy, mishap: arrange(stormy), random: rand.New(rand.NewPCG(*modelSeed, 0))}
			for range *modelRounds {
				verbs := slices.Sorted(maps.Keys(twinVerbs))
				p.random.Shuffle(len(verbs), func(i, j int) { verbs[i], verbs[j] = verbs[j], verbs[i] })
				for _, verb := range verbs {
					p.cutOff(verb)
				}
			}
			for _, tw := range []*twin{calm, stormy} {
				tw.ok("send", "%1", "--key=C-d")
				tw.ok("wait", "%1", "--until=exit", longEnough)
			}
			if want, got := calm.read(filepath.Join(calm.Dir, "typed")), stormy.read(filepath.Join(stormy.Dir, "typed")); string(got) != string(want) {
				t.Errorf("the sink got %q, want %q", got, want)
			}
		})
	}
}

type twinPair struct {
	calm, stormy *twin
	mishap       mishap
	random       *rand.Rand
	steps        uint64
	// calmPanes and stormyPanes are as the last step left them.
	calmPanes, stormyPanes []messages.Pane
}

// cutOff makes calls of a verb, striking ever sooner, until one is still in progress when it is struck.
func (p *twinPair) cutOff(verb string) {
	for tries, struck := 0, false; !struck; tries++ {
		for len(p.calmPanes) < 4 {
			p.step("new", -1)
			p.step("split", -1)
		}
		struck = p.step(verb, p.random.Float64()/float64(1+tries))
	}
}

// step makes one call on each twin, and compares them. Unless share is negative the mishap strikes after
// that share of the time that the calm one took. It reports that the call was then in progress.
func (p *twinPair) step(verb string, share float64) (struck bool) {
	p.steps++
	began := time.Now()
	want := p.calm.call(p.calm.c, verb, p.steps, p.calmPanes)
	delay, strike := time.Duration(share*float64(time.Since(began))), p.mishap.prepare()
	answer := make(chan string, 1)
	go func() { answer <- p.stormy.call(p.mishap.client, verb, p.steps, p.stormyPanes) }()
	// A timer is too coarse for calls that take a tenth of a millisecond.
	for began = time.Now(); time.Since(began) < delay && len(answer) == 0; {
		runtime.Gosched()
	}
	if struck = share >= 0 && len(answer) == 0; struck {
		strike()
	}
	got := <-answer
	if strings.HasPrefix(got, string(messages.CauseLinkDown)) {
		// The link went before the call began. The states below show that nothing was done, as this claims.
		got, struck = p.stormy.call(p.mishap.client, verb, p.steps, p.stormyPanes), false
	}
	var wantState, gotState string
	p.calmPanes, wantState = p.calm.state()
	p.stormyPanes, gotState = p.stormy.state()
	if got != want || gotState != wantState {
		p.calm.t.Fatalf("step %d, %s, struck after %v, answered\n%s\nwant\n%s\nand left\n%s\nwant\n%s", p.steps, verb, delay, got, want, gotState, wantState)
	}
	return struck
}
