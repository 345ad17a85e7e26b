package ssh

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tty7/messages"
)

func TestDestinations(t *testing.T) {
	for text, want := range map[string]destination{
		"devbox":               {host: "devbox"},
		"me@dev-box.lan":       {"me", "dev-box.lan", ""},
		"me@corp@devbox:02222": {"me@corp", "devbox", "2222"},
		"ssh://me@devbox:22":   {"me", "devbox", "22"},
		"::1":                  {host: "::1"},
		"me@[::1]":             {"me", "::1", ""},
		"[fe80::1%eth0]:22":    {"", "fe80::1%eth0", "22"},
	} {
		if got, err := parseDestination(text); got != want || err != nil {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestDestinationIsNeverAnOptionOrCode(t *testing.T) {
	for _, text := range []string{
		"", "-oProxyCommand=id", "me@-x", "-l@box", "a b", "box;id", "$(id)@box", "box`id`", "box\n", "@box",
		"me@", "box:", "box:0", "box:65536", "box:ssh", "a:b:22", "[box]:22", "fe80::1%$(id)", "ssh://box/path",
	} {
		if got, err := parseDestination(text); messages.CauseOf(err) != messages.CauseUsage {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestBadRoutes(t *testing.T) {
	for want, route := range map[string]messages.Route{
		"say where":         {},
		"place of ssh":      {Via: "env", Name: "a", Destination: "box"},
		"needs a name":      {Via: "env"},
		"needs a command":   {Via: " ", Name: "a"},
		"-m all already":    {Via: "env", Name: "all"},
		"256 bytes":         {Via: "env", Name: strings.Repeat("n", 257)},
		"control character": {Via: "env", Name: "a\x1b"},
	} {
		_, err := Resolve(t.Context(), route, nil)
		if messages.CauseOf(err) != messages.CauseUsage || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", route, err, want)
		}
	}
}

func TestKeyComesFromSSHConfig(t *testing.T) {
	if _, err := exec.LookPath("ssh"); err != nil && os.Getenv("CI") == "" {
		t.Skip("ssh is not installed")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "config"), []byte("Host box\nHostName 127.0.0.1\nUser ann\nPort 2200\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	resolve := func(destination string, more ...string) (Target, error) {
		return Resolve(t.Context(), messages.Route{Destination: destination, Dir: dir, SSHArgs: append([]string{"-F", "config"}, more...)}, nil)
	}
	for destination, want := range map[string]string{"box": "ann@box:2200", "bob@box:7": "bob@box:7", "bob@::1": "bob@[::1]:22"} {
		if target, err := resolve(destination); target.Key != want || err != nil {
			t.Errorf("%s has the key %q, %v", destination, target.Key, err)
		}
	}
	for word, want := range map[string]string{"stray": `take "stray" for the host`, "-Z": "unknown option"} {
		if _, err := resolve("box", word); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", word, err)
		}
	}
}
