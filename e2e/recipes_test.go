package e2e

import (
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestRecipes runs each snippet of docs/recipes.md as it is written, after the first.
func TestRecipes(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	recipes := regexp.MustCompile("(?s)#+ ([^\n]+)\n.*?```sh\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(recipes) < 2 {
		t.Fatal("no recipes")
	}
	for _, recipe := range recipes[1:] {
		t.Run(recipe[1], func(t *testing.T) {
			t.Parallel()
			needs(t, regexp.MustCompile(`\b(python3|vim|less|gdb)\b`).FindAllString(recipe[2], -1)...)
			s := newServer(t)
			script := exec.CommandContext(t.Context(), "sh", "-ec", recipes[0][2]+recipe[2])
			script.Dir, script.Env = s.Dir, append(s.Env, "PORT="+unusedPort(t))
			output, err := script.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			for _, promise := range regexp.MustCompile(`# prints: (.*)`).FindAllStringSubmatch(recipe[2], -1) {
				if !slices.Contains(strings.Split(string(output), "\n"), promise[1]) {
					t.Errorf("no line %q in\n%s", promise[1], output)
				}
			}
		})
	}
}

func unusedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
