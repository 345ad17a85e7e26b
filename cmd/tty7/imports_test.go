package main

import (
	"os/exec"
	"strings"
	"testing"
)

// Each of these adds a tenth of a millisecond, or several milliseconds, to the start of every call.
func TestNoHeavyImports(t *testing.T) {
	heavy := []string{
		"tty7/actors", "net/http", "crypto", "database/sql", "modernc.org", "github.com/asynkron",
		"github.com/modelcontextprotocol", "github.com/shirou", "github.com/charmbracelet", "charm.land",
	}
	imported, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(imported), "tty7/cli") {
		t.Fatalf("go list: %v\n%s", err, imported)
	}
	for path := range strings.FieldsSeq(string(imported)) {
		for _, prefix := range heavy {
			if strings.HasPrefix(path+"/", prefix+"/") {
				t.Errorf("tty7 imports %s; move what needs it to tty7-app or tty7-server", path)
			}
		}
	}
}
