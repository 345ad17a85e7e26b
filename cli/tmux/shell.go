package tmux

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tty7/cli/tmux/format"
	"tty7/cli/tmux/syntax"
	"tty7/internal/host"
	"tty7/messages"
)

// job is a command with the environment that a session gives it. `tmux` in it means this group.
func (r *invocation) job(t target, program string, arguments ...string) (*exec.Cmd, error) {
	own, err := r.environmentOf(t.session)
	if err != nil {
		return nil, err
	}
	env, err := r.merged(own)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, arguments...)
	if r.Client.Machine != "" {
		return cmd, nil // It runs here, and the group's environment is another machine's.
	}
	for name, v := range env {
		if name != "TMUX_PANE" && name != messages.OriginVariable {
			cmd.Env = append(cmd.Env, name+"="+v.Value)
		}
	}
	variables, err := host.TmuxVariables(r.Client.Dir, env["PATH"].Value, r.group, r.server.ServerPid, orZero(t.session).ID, 0)
	cmd.Env = append(append(cmd.Env, variables...), host.DirVariable+"="+string(r.Client.Dir), messages.OriginVariable+"="+os.Getenv(messages.OriginVariable))
	return cmd, err
}

// leaveRunning starts another invocation that outlives this one, and gives its process id.
func (r *invocation) leaveRunning(words ...string) (int, error) {
	program, err := host.Program("tty7")
	if err != nil {
		return 0, err
	}
	// Split would take a word's last semicolon for the end of the command.
	for i, word := range words {
		if rest, ends := strings.CutSuffix(word, ";"); ends {
			words[i] = rest + `\;`
		}
	}
	cmd := exec.Command(program, append([]string{"--machine=" + r.Client.Machine, "tmux", "-S", host.TmuxSocket(r.Client.Dir, r.group)}, words...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return cmd.Process.Pid, nil
}

// inBackground runs a command again without its -b.
func (r *invocation) inBackground(name string, a args, t target) error {
	words := []string{name}
	if t.pane != nil {
		words = append(words, "-t", "%"+paneOwner(t.pane.Pane))
	}
	for _, flag := range []byte("CEFcd") {
		if a.Has(flag) {
			words = append(words, "-"+string(flag)+a.Get(flag))
		}
	}
	_, err := r.leaveRunning(append(append(words, "--"), a.Operands...)...)
	return err
}

func (r *invocation) shellCommand(line string) error {
	cmd := exec.Command(cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-c", line)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Stdin, r.Stdout, r.Stderr
	code, _, err := exitOf(cmd.Run())
	r.code = code
	return err
}

// exitOf tells how a command ended from why it could not be run.
func exitOf(failure error) (code int, signal syscall.Signal, err error) {
	exit, ran := errors.AsType[*exec.ExitError](failure)
	if !ran {
		return 0, 0, failure
	}
	if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), status.Signal(), nil
	}
	return exit.ExitCode(), 0, nil
}

func (r *invocation) runShell(a args) error {
	t, _ := r.target(a, aPane)
	delay, err := strconv.ParseFloat(a.Or('d', "0"), 64)
	if err != nil {
		return fmt.Errorf("invalid delay time: %s", a.Get('d'))
	}
	if a.Has('b') {
		return r.inBackground("run-shell", a, t)
	}
	line := r.expand(a.Operand(0), t)
	cmd, err := r.job(t, "/bin/sh", "-c", line)
	if err = cmp.Or(err, r.release()); err != nil {
		return err
	}
	if time.Sleep(time.Duration(delay * float64(time.Second))); a.Has('C') {
		return r.runText(line)
	}
	var output bytes.Buffer
	if cmd.Dir, cmd.Stdout = a.Get('c'), &output; a.Has('E') {
		cmd.Stderr = &output
	}
	code, signal, err := exitOf(cmd.Run())
	if output.Len() > 0 {
		r.println(strings.TrimSuffix(output.String(), "\n"))
	}
	if signal != 0 {
		r.println(fmt.Sprintf("'%s' terminated by signal %d", line, signal))
	} else if code != 0 {
		r.println(fmt.Sprintf("'%s' returned %d", line, code))
	}
	r.code = cmp.Or(code, r.code)
	return err
}

func (r *invocation) ifShell(a args) error {
	t, _ := r.target(a, aPane)
	line := r.expand(a.Operands[0], t)
	holds := line != "" && line[0] != '0'
	if !a.Has('F') && a.Has('b') && !r.configuring {
		return r.inBackground("if-shell", a, t)
	}
	if !a.Has('F') {
		cmd, err := r.job(t, "/bin/sh", "-c", line)
		if err = cmp.Or(err, r.release()); err != nil {
			return err
		}
		holds = cmd.Run() == nil
	}
	if holds {
		return r.runText(a.Operands[1])
	}
	return r.runText(a.Operand(2))
}

func (r *invocation) parse(text string) ([]syntax.Command, error) {
	if err := r.open(false, 0); err != nil {
		return nil, err
	}
	return syntax.Parse(text, syntax.Host{
		Getenv: func(name string) string { value, _ := r.getenv(nil, name); return value },
		True:   func(text string) bool { return format.True(r.expand(text, r.current())) },
	})
}

// runText runs commands that are one string.
func (r *invocation) runText(text string) error {
	written, err := r.parse(text)
	if mistake, is := errors.AsType[syntax.Error](err); is {
		return mistake.Cause
	} else if err != nil {
		return err
	}
	if r.configuring {
		return r.runScript(written)
	}
	return r.runAll(written)
}

func (r *invocation) sourceFile(a args) (failure error) {
	for _, pattern := range a.Operands {
		if a.Has('F') {
			pattern = r.expand(pattern, r.current())
		}
		paths, _ := filepath.Glob(pattern)
		if paths == nil && (pattern == "-" || !a.Has('q')) {
			paths = []string{pattern}
		}
		for _, path := range paths {
			if err := r.sourceOne(path, !a.Has('n')); err != nil && r.configuring {
				r.noteMistake(err)
			} else if err != nil {
				r.complain(err)
				failure = errReported
			}
		}
	}
	return failure
}

func (r *invocation) sourceOne(path string, runs bool) error {
	text, err := r.readFile(path)
	if err != nil {
		return err
	}
	written, err := r.parse(string(text))
	if err != nil {
		return fmt.Errorf("%s:%w", path, err)
	}
	for _, command := range written {
		if _, err := parseCall(command); err != nil && (!r.configuring || !errors.Is(err, errUnsupported)) {
			return fmt.Errorf("%s:%d: %w", path, command.Line, err)
		}
	}
	if !runs {
		return nil
	}
	defer func(outer string) { r.script = outer }(r.script)
	r.script = path
	return r.runScript(written)
}

// runScript goes on after a failure, from the next line. Of a configuration file it runs only what
// sets options and variables, and keeps their failures for the first client.
func (r *invocation) runScript(written []syntax.Command) (failure error) {
	failedLine := -1
	for _, command := range written {
		c, err := parseCall(command)
		if err != nil || command.Line == failedLine || r.configuring && c.traits&configures == 0 {
			continue
		}
		if err := r.runCall(c); err != nil && r.configuring {
			r.noteMistake(fmt.Errorf("%s:%d: %w", r.script, command.Line, err))
			failedLine = command.Line
		} else if err != nil {
			r.complain(err)
			failedLine, failure = command.Line, errReported
		}
	}
	return failure
}

// configure reads the files that tmux would, because scripts count on settings such as base-index.
func (r *invocation) configure() {
	files := r.flags.All('f')
	if home := os.Getenv("HOME"); files == nil && home != "" {
		files = []string{filepath.Join(home, ".tmux.conf"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config"), "tmux/tmux.conf")}
	}
	r.configuring = true
	for _, path := range files {
		if _, err := os.Stat(path); err != nil && !r.flags.Has('f') {
			continue
		}
		if err := r.sourceOne(path, true); err != nil {
			r.noteMistake(err)
		}
	}
	r.configuring = false
}

// maxMistakes bounds what every later command has to load.
const maxMistakes = 50

func (r *invocation) noteMistake(err error) {
	// An if-shell may have let the model go.
	if r.open(false, 0) == nil && len(r.shared.Mistakes) < maxMistakes {
		r.shared.Mistakes = append(r.shared.Mistakes, printable(err.Error()))
	}
}

func (m *model) takeMistakes() []string {
	if m.shared.MistakesTold || len(m.shared.Mistakes) == 0 {
		return nil
	}
	m.shared.MistakesTold = true
	return m.shared.Mistakes
}

func (r *invocation) showMessages(args) error {
	for _, mistake := range r.shared.Mistakes {
		r.println(mistake)
	}
	return nil
}
