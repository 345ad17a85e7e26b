package e2e

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tty7/internal/wire"
	"tty7/messages"
)

// filesUnder lists all but directories.
func filesUnder(dir string) (files []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return nil
	})
	return files
}

func (s *server) messagesTo(pane string) string {
	text, _ := os.ReadFile(filepath.Join(s.Home, "messages-"+strings.TrimPrefix(pane, "%")))
	return string(text)
}

func TestAnAttachmentReachesItsAgentAndGoesWithThePane(t *testing.T) {
	t.Parallel()
	near := newAgentServer(t)
	far := near.linkAgentMachine()
	picture := make([]byte, 3<<20)
	_, _ = rand.Read(picture)
	near.write("my shot.png", string(picture))
	near.write("empty.txt", "")
	geminiTemp := filepath.Dir(far.write("home/.gemini/tmp/project/.project_root", far.Dir))
	for _, c := range []struct {
		machine *server
		prefix  string
		agent   string
		// before and after are what the picture's path stands between.
		before, after, dir string
	}{
		{near, "", "claude", "look @", " @", near.dir().Attachments()},
		{far, "box:", "codex", "look ", " ", far.dir().Attachments()},
		{far, "box:", "gemini", "look ", " ", geminiTemp},
	} {
		pane := c.machine.pane("--", c.agent)
		near.ok("prompt", c.prefix+pane, "look", "--attach", "my shot.png", "empty.txt", "--wait")
		message := c.machine.messagesTo(pane)
		path, _, _ := strings.Cut(strings.TrimPrefix(message, c.before), c.after)
		c.machine.crashServer()
		if got, err := os.ReadFile(path); string(got) != string(picture) || !strings.HasPrefix(path, c.dir) || !strings.Contains(message, "/empty.txt ") {
			t.Fatalf("%s was told %q: %v", c.agent, message, err)
		}
		c.machine.ok("pane", "close", pane)
		near.eventually("the files have gone", func() bool {
			return len(filesUnder(c.machine.dir().Attachments())) == 0 && len(filesUnder(geminiTemp)) == 1
		})
	}
}

func TestAnAttachmentThatIsRefusedLeavesNothing(t *testing.T) {
	t.Parallel()
	near := newAgentServer(t)
	far := near.linkAgentMachine()
	pane, box := far.pane("--", "claude"), near.client().On("box")
	near.write("good", "good")
	near.must(os.Truncate(near.write("huge", ""), messages.MaxAttachment+1))
	for file, want := range map[string]string{"missing": "cannot attach missing: no such file", "huge": "limit of 100 MiB", "home": "it is a directory"} {
		near.refuses(want, "prompt", "box:"+pane, "look", "--attach", "good", "--attach", file)
	}
	near.refuses("no pane", "prompt", "box:%99", "look", "--attach", "good")
	near.refuses("agent", "prompt", "box:"+far.shellConsole("bash").address, "look", "--attach", "good")

	parts := map[string]messages.PutAttachment{
		"without its directory": {ID: "ab", Name: "../x"},
		"hexadecimal":           {ID: "../ab", Name: "x"},
		"limit of 100 MiB":      {ID: "ab", Name: "x", Offset: messages.MaxAttachment},
		"no longer there":       {ID: "ab", Name: "x", Offset: 5},
	}
	if _, err := os.Stat("/dev/full"); err == nil {
		near.must(os.MkdirAll(far.dir().Attachments()+"/1", 0o700))
		near.must(os.Symlink("/dev/full", far.dir().Attachments()+"/1/ff.part"))
		parts["no space left"] = messages.PutAttachment{ID: "ff", Name: "x"}
	}
	for want, part := range parts {
		part.Pane, part.Data, part.Last = 1, []byte("data"), true
		if _, err := wire.Call(t.Context(), box, part); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", part, err, want)
		}
	}
	if left := filesUnder(far.dir().Attachments()); len(left) > 0 || far.messagesTo(pane) != "" {
		t.Errorf("left %q, and the agent was told %q", left, far.messagesTo(pane))
	}
}
