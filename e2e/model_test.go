package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"tty7/client"
	"tty7/e2e/rig"
	"tty7/messages"
)

var (
	modelSeed  = flag.Uint64("model.seed", 1, "the seed of TestRandomVerbsAtOnce")
	modelSteps = flag.Int("model.steps", 100, "the calls that each of its workers makes")
)

const modelWorkers = 6

// A model is a server under random calls, with what they have been promised.
//
// The workspaces safe0 and safe1 are never stopped or removed. Two panes, a sink and a shell, move only
// between those and are never closed, so all that they accept must arrive. Every other pane is mortal.
type model struct {
	*server
	c           *client.Client
	sink, shell client.Address

	lock sync.Mutex
	// promised holds the tokens that must arrive, and doubtful those whose call failed.
	promised, doubtful map[string]bool
	succeeded          map[string]int
}

// A modelCall is one step of one worker.
type modelCall struct {
	*model
	*rand.Rand
	ctx   context.Context
	token string
}

// launch is a pane that appends its input to one file, and holds a pipe open for as long as it lives.
func (m *model) launch() client.Launch {
	return client.Launch{Dir: m.Dir, Argv: []string{"sh", "-c", "exec cat 3>alive >>typed"}}
}

func (c modelCall) pick(from ...client.Address) client.Address { return from[c.IntN(len(from))] }

// mortal is some pane that may be closed, or one that does not exist.
func (c modelCall) mortal() client.Address {
	list, _ := c.c.Panes(c.ctx, client.PanesOptions{})
	var mortals []client.Address
	for _, pane := range list.Panes {
		if address := client.Pane(pane.Pane); address != c.sink && address != c.shell {
			mortals = append(mortals, address)
		}
	}
	return c.pick(append(mortals, "%99999")...)
}

func (c modelCall) safe() string { return fmt.Sprint("safe", c.IntN(2)) }

// workspace is one that may be stopped or removed, or one that does not exist.
func (c modelCall) workspace() string {
	list, _ := c.c.Workspaces(c.ctx)
	if len(list.Workspaces) <= 2 {
		return "none"
	}
	return list.Workspaces[2+c.IntN(len(list.Workspaces)-2)].ID
}

func (c modelCall) tabOf(address client.Address) string {
	if pane, err := c.c.Pane(c.ctx, address); err == nil && pane.Tab != nil {
		return *pane.Tab
	}
	return "@99999"
}

func (c modelCall) typed(mustArrive bool, err error) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.promised[c.token], c.doubtful[c.token] = mustArrive && err == nil, err != nil
	return err
}

func (c modelCall) send(pane client.Address) error {
	return c.typed(pane == c.sink, errorOf(c.c.Send(c.ctx, pane, client.SendOptions{Text: c.token, Enter: true})))
}

func (c modelCall) exec() error {
	result, err := c.c.Exec(c.ctx, c.shell, "echo '"+c.token+"' >>typed; echo '"+c.token+"'", client.ExecOptions{})
	if err == nil && result.Ending == messages.EndingRefused {
		err = errors.New(result.Problem) // Another is running.
	} else if err == nil && result.Output != c.token {
		c.t.Errorf("the exec of %s gave %+v", c.token, result)
	}
	return c.typed(true, err)
}

func errorOf[T any](_ T, err error) error { return err }

var modelVerbs = map[string]func(c modelCall) error{
	"new": func(c modelCall) error { return errorOf(c.c.New(c.ctx, client.NewOptions{Launch: c.launch()})) },
	"tab new": func(c modelCall) error {
		return errorOf(c.c.NewTab(c.ctx, c.workspace(), client.TabOptions{Launch: c.launch()}))
	},
	"split": func(c modelCall) error {
		launch := c.launch()
		launch.Name, launch.Restart = fmt.Sprint("name", c.IntN(4)), messages.RestartAlways
		return errorOf(c.c.Split(c.ctx, c.pick(c.mortal(), c.sink), client.SplitOptions{Launch: launch}))
	},
	"close":  func(c modelCall) error { return errorOf(c.c.ClosePanes(c.ctx, c.mortal())) },
	"stop":   func(c modelCall) error { return errorOf(c.c.StopWorkspace(c.ctx, c.workspace())) },
	"remove": func(c modelCall) error { return errorOf(c.c.RemoveWorkspace(c.ctx, c.workspace())) },
	"start": func(c modelCall) error {
		return errorOf(c.c.StartWorkspace(c.ctx, c.workspace(), client.StartOptions{}))
	},
	"send":         func(c modelCall) error { return c.send(c.mortal()) },
	"send to sink": func(c modelCall) error { return c.send(c.sink) },
	"exec":         modelCall.exec,
	"interrupt": func(c modelCall) error {
		return errorOf(c.c.Send(c.ctx, c.mortal(), client.SendOptions{Keys: []string{"C-c"}}))
	},
	"respawn": func(c modelCall) error { return errorOf(c.c.RespawnPane(c.ctx, c.mortal(), c.launch())) },
	"move beside": func(c modelCall) error {
		return errorOf(c.c.MovePane(c.ctx, c.mortal(), client.MoveOptions{Beside: c.pick(c.mortal(), c.shell)}))
	},
	"move to a tab": func(c modelCall) error {
		return errorOf(c.c.MovePane(c.ctx, c.mortal(), client.MoveOptions{Workspace: c.workspace()}))
	},
	"move safely": func(c modelCall) error {
		return errorOf(c.c.MovePane(c.ctx, c.pick(c.sink, c.shell), client.MoveOptions{Workspace: c.safe()}))
	},
	"swap":        func(c modelCall) error { return errorOf(c.c.SwapPanes(c.ctx, c.mortal(), c.mortal())) },
	"swap safely": func(c modelCall) error { return errorOf(c.c.SwapPanes(c.ctx, c.sink, c.shell)) },
	"tab move":    func(c modelCall) error { return errorOf(c.c.TransferTab(c.ctx, c.tabOf(c.mortal()), c.safe(), nil)) },
	"tab layout":  func(c modelCall) error { return errorOf(c.c.ArrangeTab(c.ctx, c.tabOf(c.sink), "tiled")) },
	"zoom":        func(c modelCall) error { return errorOf(c.c.ZoomPane(c.ctx, c.pick(c.mortal(), c.sink), nil)) },
}

// brokenServer matches the failures that no race between callers excuses.
var brokenServer = regexp.MustCompile(`server logs|cannot store|kept moving|timed out|deadline`)

func (m *model) work(worker int) {
	random, names := rand.New(rand.NewPCG(*modelSeed, uint64(worker))), slices.Sorted(maps.Keys(modelVerbs))
	for step := range *modelSteps {
		if worker == 0 && step%30 == 20 {
			if result := m.Run("server", "restart"); result.Code != 0 {
				m.t.Errorf("server restart: %+v", result)
			}
		}
		ctx, cancel := context.WithTimeout(m.t.Context(), rig.CommandTimeout)
		name := names[random.IntN(len(names))]
		// A shell that a start puts in a pane takes the token for a comment.
		err := modelVerbs[name](modelCall{m, random, ctx, fmt.Sprintf("#%d.%d%s;", worker, step, strings.Repeat("x", 50))})
		cancel()
		lostImmortal := messages.CauseOf(err) == messages.CauseNoPane && (strings.HasSuffix(name, "safely") || name == "send to sink" || name == "exec")
		if err != nil && (brokenServer.MatchString(err.Error()) || lostImmortal) {
			m.t.Errorf("worker %d, step %d, %s: %v", worker, step, name, err)
		}
		m.lock.Lock()
		if err == nil {
			m.succeeded[name]++
		}
		m.lock.Unlock()
	}
}

// checkLayout wants every open pane in exactly one tab, and the trees and the panes' own rows to agree.
func (s *server) checkLayout(c *client.Client) {
	s.t.Helper()
	list, err := c.Panes(s.t.Context(), client.PanesOptions{All: true})
	s.must(err)
	seen, names, open := map[uint64]bool{}, map[string]bool{}, 0
	for _, listed := range list.Panes {
		own, err := c.Pane(s.t.Context(), client.Pane(listed.Pane))
		if err != nil || seen[listed.Pane] || listed.Tab == nil || own.Tab == nil || *own.Tab != *listed.Tab {
			s.t.Fatalf("pane %d is listed as %+v and described as %+v, %v; listed before: %v", listed.Pane, listed, own, err, seen[listed.Pane])
		}
		if listed.Name != nil {
			if names[*listed.Workspace+*listed.Name] {
				s.t.Errorf("two panes of a workspace are named %s", *listed.Name)
			}
			names[*listed.Workspace+*listed.Name] = true
		}
		seen[listed.Pane] = true
		if listed.Pid != nil {
			open++
		}
	}
	if counted := s.status().Panes; counted != open {
		s.t.Errorf("the server has %d open panes, and its tabs hold %d", counted, open)
	}
}

// checkInput wants whole tokens, each once at most. Two share a line only if the first one's call failed before its Enter.
func (m *model) checkInput() {
	arrived := map[string]bool{}
	for line := range strings.Lines(string(m.read(filepath.Join(m.Dir, "typed")))) {
		tokens := strings.SplitAfter(strings.TrimSuffix(line, "\n"), ";")
		for i, token := range tokens[:len(tokens)-1] {
			if _, sent := m.promised[token]; !sent || arrived[token] || i < len(tokens)-2 && !m.doubtful[token] || tokens[len(tokens)-1] != "" {
				m.t.Errorf("%s is split, joined or doubled in %q", token, line)
			}
			arrived[token] = true
		}
		if len(tokens) == 1 {
			m.t.Errorf("%q has no whole token", line)
		}
	}
	for token, promised := range m.promised {
		if promised && !arrived[token] {
			m.t.Errorf("%s was accepted and never arrived", token)
		}
	}
}

func TestRandomVerbsAtOnce(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.must(syscall.Mkfifo(filepath.Join(s.Dir, "alive"), 0o600))
	alive, err := os.OpenFile(filepath.Join(s.Dir, "alive"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	s.must(err)
	defer alive.Close()
	m := &model{server: s, c: s.client(), promised: map[string]bool{}, doubtful: map[string]bool{}, succeeded: map[string]int{}}
	m.c.Environ = func() []string { return append(slices.Clone(s.Env), "SHELL=/bin/sh") }
	m.sink = client.Address(s.pane(append([]string{"--name=safe0", "--"}, m.launch().Argv...)...))
	m.shell = client.Address(s.pane("--name=safe1"))
	var workers sync.WaitGroup
	for worker := range modelWorkers {
		workers.Go(func() { m.work(worker) })
	}
	workers.Wait()
	for name := range modelVerbs {
		if m.succeeded[name] == 0 {
			t.Errorf("no %s succeeded, so it was not tested: %v", name, m.succeeded)
		}
	}
	s.checkLayout(m.c)

	s.ok("send", string(m.sink), "--key=C-d")
	s.ok("wait", string(m.sink), "--until=exit", longEnough)
	list, err := m.c.Workspaces(t.Context())
	s.must(err)
	for _, workspace := range list.Workspaces {
		s.must(errorOf(m.c.RemoveWorkspace(t.Context(), workspace.ID)))
	}
	m.checkInput()
	_ = alive.SetReadDeadline(time.Now().Add(rig.CommandTimeout))
	if _, err := alive.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("a process has outlived every workspace: %v", err)
	}
}
