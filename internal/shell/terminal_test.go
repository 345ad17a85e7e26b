package shell

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

const (
	testToken = "t0ken"
	// patience only bounds a test that has already failed.
	patience = 20 * time.Second
)

var (
	dialects = []Dialect{Bash, Zsh, Fish}
	rcFile   = map[Dialect]string{Bash: ".bashrc", Zsh: ".zshrc", Fish: ".config/fish/config.fish"}
	osc      = regexp.MustCompile("\x1b\\]([^\a\x1b]*)(?:\a|\x1b\\\\)")
	unseen   = regexp.MustCompile(osc.String() + "|\x1b\\[[0-?]*[@-~]|\x1b\\(B|\x1b[=>]|\r")
)

// files maps paths under the home directory to their text.
type files map[string]string

// terminal is a real shell on a real pty.
type terminal struct {
	t      *testing.T
	home   string
	token  string // whose marks count; empty for any of ours but testToken
	master *os.File
	chunks chan []byte
	unread []byte
	prompt Mark // the latest B
	dir    string
}

// step is a mark and the bytes since the one before.
type step struct {
	Mark
	before string
}

func eachShell(t *testing.T, test func(t *testing.T, d Dialect)) {
	for _, d := range dialects {
		t.Run(string(d), func(t *testing.T) { test(t, d) })
	}
}

// start returns at the shell's first prompt. HOME in env stands for the home directory.
func start(t *testing.T, d Dialect, own files, env ...string) *terminal {
	t.Helper()
	program, err := exec.LookPath(string(d))
	if err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	term := &terminal{t: t, home: t.TempDir(), token: testToken, chunks: make(chan []byte)}
	// Without this directory fish starts to index every manual page.
	term.write(".local/share/fish/generated_completions/none", "")
	for path, text := range own {
		term.write(path, text)
	}
	scriptDir := filepath.Join(t.TempDir(), `it's a \ dir`)
	if err := Install(scriptDir); err != nil {
		t.Fatal(err)
	}
	base := []string{"HOME=" + term.home, "PATH=" + filepath.Dir(program) + ":/usr/bin:/bin", "TERM=xterm-256color", "LANG=C.UTF-8", "skip_global_compinit=1"}
	for _, variable := range env {
		base = append(base, strings.ReplaceAll(variable, "HOME", term.home))
	}
	launch := Command(program, scriptDir, testToken, base)
	cmd := exec.Command(launch.Argv[0], launch.Argv[1:]...)
	cmd.Env, cmd.Dir = launch.Env, term.home
	if term.master, err = pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 30}); err != nil {
		t.Fatal(err)
	}
	go term.read()
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		for range term.chunks {
		}
		term.master.Close()
	})
	term.untilPrompt()
	return term
}

func (term *terminal) write(path, text string) {
	path = filepath.Join(term.home, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		term.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
		term.t.Fatal(err)
	}
}

func (term *terminal) read() {
	defer close(term.chunks)
	for {
		chunk := make([]byte, 4096)
		n, err := term.master.Read(chunk)
		if err != nil {
			return
		}
		// fish 4 waits for the answer to this query.
		if bytes.Contains(chunk[:n], []byte("\x1b[0c")) {
			_, _ = term.master.WriteString("\x1b[?62c")
		}
		term.chunks <- chunk[:n]
	}
}

func (term *terminal) send(text string) {
	term.t.Helper()
	if _, err := term.master.WriteString(text); err != nil {
		term.t.Fatal(err)
	}
}

// next returns the next mark of the awaited shell, or false if none comes in time.
func (term *terminal) next(timeout <-chan time.Time) (step, bool) {
	for {
		for _, at := range osc.FindAllSubmatchIndex(term.unread, -1) {
			body := term.unread[at[2]:at[3]]
			if dir, ok := ParseDirectory(body); ok {
				term.dir = dir
			}
			mark, ok := ParseMark(body)
			if ok && mark.Token != "" && (mark.Token == testToken) == (term.token == testToken) {
				found := step{mark, string(term.unread[:at[0]])}
				term.unread = term.unread[at[1]:]
				return found, true
			}
		}
		select {
		case chunk, open := <-term.chunks:
			if !open {
				return step{}, false
			}
			term.unread = append(term.unread, chunk...)
		case <-timeout:
			return step{}, false
		}
	}
}

func (term *terminal) until(done func(Mark) bool) []step {
	term.t.Helper()
	var steps []step
	for timeout := time.After(patience); ; {
		found, ok := term.next(timeout)
		if !ok {
			term.t.Fatalf("the mark never came; got %q, then %q", trace(steps), term.unread)
		}
		steps = append(steps, found)
		last := done(found.Mark)
		if found.Kind == PromptEnd {
			term.prompt = found.Mark
		}
		if last {
			return steps
		}
	}
}

func (term *terminal) untilKind(kind byte) []step {
	term.t.Helper()
	return term.until(func(m Mark) bool { return m.Kind == kind })
}

func (term *terminal) untilPrompt() []step {
	term.t.Helper()
	return term.until(func(m Mark) bool { return m.Kind == PromptEnd && m.Count > term.prompt.Count })
}

func (term *terminal) submit(line string) {
	term.t.Helper()
	editor := Editor{Dialect: term.prompt.Dialect, Version: term.prompt.Version}
	if term.prompt.NoEditor {
		editor.Dialect = ""
	}
	term.send(string(editor.Submit(line)))
}

// run returns the visible text between the line's C and D, and its exit code.
func (term *terminal) run(line string) (output string, exit int) {
	term.t.Helper()
	term.submit(line)
	steps := term.untilPrompt()
	for i, found := range steps[1:] {
		if steps[i].Kind == CommandStart && found.HasExit {
			return visible(found.before), found.Exit
		}
	}
	term.t.Fatalf("%q: no C and exit code in %q", line, trace(steps))
	return "", 0
}

func (term *terminal) expect(line, wantOutput string, wantExit int) {
	term.t.Helper()
	if output, exit := term.run(line); output != wantOutput || exit != wantExit {
		term.t.Fatalf("%q gave %q and %d, want %q and %d", line, output, exit, wantOutput, wantExit)
	}
}

func (term *terminal) bufferLength() int {
	term.t.Helper()
	term.send(ReportKey)
	steps := term.untilKind(BufferLength)
	return steps[len(steps)-1].Length
}

func visible(raw string) string {
	return unseen.ReplaceAllString(raw, "")
}

// trace writes marks as the package comment does: the kind, then the counter.
func trace(steps []step) string {
	var words []string
	for _, found := range steps {
		words = append(words, fmt.Sprintf("%c%d", found.Kind, found.Count))
	}
	return strings.Join(words, " ")
}

// interrupt repeats CancelKey until the shell reacts, and leaves the reaction unread.
func (term *terminal) interrupt() {
	const again = 250 * time.Millisecond
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		term.send(CancelKey)
		for timeout := time.After(again); ; {
			found, ok := term.next(timeout)
			if !ok {
				break
			}
			if found.Kind == CommandEnd || found.Count > term.prompt.Count {
				term.unread = fmt.Appendf(nil, "\x1b]133;%c;tty7=%s;n=%d\a%s", found.Kind, found.Token, found.Count, term.unread)
				return
			}
		}
	}
}
