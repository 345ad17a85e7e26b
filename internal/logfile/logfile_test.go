package logfile

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const crashVariable = "LOGFILE_TEST_CRASH"

// fill logs just over one file's worth.
func fill(path string) {
	log, line := Open(path), strings.Repeat("x", 1<<16)
	for range megabytesPerFile<<4 + 1 {
		log.Info(line)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAWriterFollowsAnothersRotation(t *testing.T) {
	path := filepath.Join(t.TempDir(), "server.log")
	quiet := Open(path)
	quiet.Info("before")
	fill(path)
	quiet.Info("after")
	text := read(t, path)
	if strings.Contains(text, "before") || !strings.HasSuffix(text, "msg=after\n") || len(text) > 1<<20 {
		t.Errorf("the current file has %d bytes and ends in %q", len(text), text[len(text)-20:])
	}
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 2 {
		t.Errorf("files: %v", files)
	}
}

func TestACrashReachesTheCurrentFile(t *testing.T) {
	if path := os.Getenv(crashVariable); path != "" {
		fill(path)
		go panic("boom")
		select {}
	}
	path := filepath.Join(t.TempDir(), "server.log")
	child := exec.Command(os.Args[0], "-test.run="+t.Name())
	child.Env = append(os.Environ(), crashVariable+"="+path)
	if child.Run() == nil {
		t.Fatal("the child did not crash")
	}
	if text := read(t, path); !strings.Contains(text, "panic: boom") || !strings.Contains(text, "logfile_test.go") {
		t.Errorf("no stack at the end of the log: %q", text[len(text)-200:])
	}
}
