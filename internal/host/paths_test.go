package host

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	here := t.TempDir()
	t.Chdir(here)
	for _, c := range []struct{ own, xdg, home, want string }{
		{"/a", "/x", "/h", "/a"},
		{"/a/", "", "", "/a"},
		{"relative", "", "", filepath.Join(here, "relative")},
		{"", "/x", "/h", "/x/tty7"},
		{"", "x", "/h", "/h/.config/tty7"},
		{"", "", "", ""},
	} {
		t.Setenv(DirVariable, c.own)
		t.Setenv("XDG_CONFIG_HOME", c.xdg)
		t.Setenv("HOME", c.home)
		if got, err := FindDir(); string(got) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestEveryDirectoryHasASocketOfItsOwn(t *testing.T) {
	base := t.TempDir()
	long := strings.Repeat("é ", 70)
	for _, name := range []string{"a b", long + "1", long + "2"} {
		dir := Dir(filepath.Join(base, name))
		if err := dir.Prepare(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(dir.RemoveSocket)
		listener, err := net.Listen("unix", dir.Socket())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { listener.Close() })
		if _, err := os.Stat(filepath.Join(dir.Private(), socketName)); err != nil {
			t.Errorf("the socket is not in the private directory: %v", err)
		}
	}
}

func TestPrepareShutsOthersOut(t *testing.T) {
	dir := Dir(t.TempDir())
	if err := os.Mkdir(dir.Private(), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := dir.Prepare(); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(dir.Private()); info.Mode().Perm() != ownerOnly {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestPrepareRefusesALink(t *testing.T) {
	dir := Dir(t.TempDir())
	if err := os.Symlink(t.TempDir(), dir.Private()); err != nil {
		t.Fatal(err)
	}
	if err := dir.Prepare(); err == nil || !strings.Contains(err.Error(), "not a directory of yours") {
		t.Errorf("got %v", err)
	}
}
