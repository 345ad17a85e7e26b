package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"tty7/client"
	"tty7/e2e/rig"
)

// server is a rig whose helpers fail the test. Call t.Parallel yourself: a test may want two.
type server struct {
	*rig.Rig
	t *testing.T
}

// newServer starts a private server that ends with the test.
func newServer(t *testing.T) *server {
	t.Helper()
	s := newStoppedServer(t)
	s.ok("server", "start")
	return s
}

// newStoppedServer is for tests that write files or change Env first.
func newStoppedServer(t *testing.T) *server {
	t.Helper()
	r, err := rig.New(binDir(t), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	earlier, _ := rigsOf.Load(t)
	all, _ := earlier.([]*rig.Rig)
	all = append(all, r)
	rigsOf.Store(t, all)
	t.Cleanup(func() {
		// A link starts its far server again, so every server of the test stops before any rig is closed.
		if _, first := rigsOf.LoadAndDelete(t); first && len(all) > 1 {
			for _, other := range all {
				other.Run("server", "stop")
			}
		}
		closeRig(t, r)
	})
	return &server{r, t}
}

// rigsOf holds the rigs of each test that is running.
var rigsOf sync.Map

// ok runs tty7, which must succeed, and returns its stdout.
func (s *server) ok(args ...string) string {
	s.t.Helper()
	return s.exits(0, args...).Stdout
}

// exits runs tty7, which must exit with code.
func (s *server) exits(code int, args ...string) rig.Result {
	s.t.Helper()
	result := s.Run(args...)
	if result.Code != code {
		s.t.Fatalf("tty7 %q: exit %d, want %d\nstdout: %.2000s\nstderr: %s", args, result.Code, code, result.Stdout, result.Stderr)
	}
	return result
}

// field runs tty7 --json and returns one field, as the json command of scripts reads it.
func (s *server) field(path string, args ...string) string {
	s.t.Helper()
	return field(s.t, s.ok(append([]string{"--json"}, args...)...), path)
}

// decode runs tty7 --json and fills into.
func (s *server) decode(into any, args ...string) {
	s.t.Helper()
	s.unmarshal(s.ok(append([]string{"--json"}, args...)...), into)
}

// unmarshal fills into from the last line of output.
func (s *server) unmarshal(output string, into any) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(lastLine(output)), into); err != nil {
		s.t.Fatalf("%v in %.2000s", err, output)
	}
}

// client talks to the server with no process in between.
func (s *server) client() *client.Client {
	c := s.Client()
	s.t.Cleanup(c.Close)
	return c
}

// pane makes a workspace with `new args...` and returns its pane's address.
func (s *server) pane(args ...string) string {
	s.t.Helper()
	return "%" + s.field("pane", append([]string{"new"}, args...)...)
}

// write makes an executable file under the rig's directory and returns its path.
func (s *server) write(name, content string) string {
	s.t.Helper()
	path := filepath.Join(s.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		s.t.Fatal(err)
	}
	return path
}

// background is a tty7 that is still running.
type background struct {
	*exec.Cmd
	t      *testing.T
	stdout *bufio.Reader
	stderr strings.Builder
}

// background starts tty7, which is killed at the end of the test or if it hangs.
func (s *server) background(args ...string) *background {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), rig.CommandTimeout)
	s.t.Cleanup(cancel)
	b := &background{Cmd: s.CommandContext(ctx, args...), t: s.t}
	b.Stderr = &b.stderr
	stdout, err := b.StdoutPipe()
	if err == nil {
		err = b.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	b.stdout = bufio.NewReader(stdout)
	s.t.Cleanup(func() { _ = b.Wait() })
	return b
}

// until reads stdout up to the first line that holds text, and returns that line.
func (b *background) until(text string) string {
	b.t.Helper()
	for {
		line, err := b.stdout.ReadString('\n')
		if strings.Contains(line, text) {
			return line
		}
		if err != nil {
			b.t.Fatalf("%q ended without printing %q: %+v", b.Args, text, b.finish())
		}
	}
}

// finish waits for the end and returns the output that until did not read.
func (b *background) finish() rig.Result {
	var rest strings.Builder
	_, _ = b.stdout.WriteTo(&rest)
	_ = b.Wait() // the code is in the result
	return rig.Result{Stdout: rest.String(), Stderr: b.stderr.String(), Code: b.ProcessState.ExitCode()}
}

// field reads path from the JSON on the last line of output.
func field(t testing.TB, output, path string) string {
	t.Helper()
	value, err := jsonField(output, path)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func lastLine(output string) string {
	output = strings.TrimSuffix(output, "\n")
	return output[strings.LastIndexByte(output, '\n')+1:]
}

// jsonField gives a string bare and anything else as it was written.
func jsonField(output, path string) (string, error) {
	value := json.RawMessage(lastLine(output))
	for step := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		if json.Unmarshal(value, &list) == nil && list != nil {
			object = map[string]json.RawMessage{"len": []byte(strconv.Itoa(len(list)))}
			for i, item := range list {
				object[strconv.Itoa(i)] = item
			}
		} else if err := json.Unmarshal(value, &object); err != nil {
			return "", fmt.Errorf("no %q of %s in %.2000s: %w", step, path, value, err)
		}
		if object[step] == nil {
			return "", fmt.Errorf("no %q of %s in %.2000s", step, path, value)
		}
		value = object[step]
	}
	text := string(value)
	if value[0] == '"' {
		err := json.Unmarshal(value, &text)
		return text, err
	}
	return text, nil
}
