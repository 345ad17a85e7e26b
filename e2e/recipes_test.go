package e2e

import (
	"bytes"
	"image/png"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestRecipes runs each snippet of docs/recipes.md as it is written, after the first.
func TestRecipes(t *testing.T) {
	t.Parallel()
	runRecipes(t, "../docs/recipes.md", "")
}

// runRecipes leaves out the recipes that the text of another page has too.
func runRecipes(t *testing.T, path, other string) {
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	recipes := regexp.MustCompile("(?s)#+ ([^\n]+)\n.*?```sh\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(recipes) < 2 {
		t.Fatal("no recipes")
	}
	for _, recipe := range recipes[1:] {
		if strings.Contains(other, recipes[0][2]) && strings.Contains(other, recipe[2]) {
			continue
		}
		t.Run(recipe[1], func(t *testing.T) {
			t.Parallel()
			needs(t, regexp.MustCompile(`\b(python3|vim|less|gdb|fzf)\b`).FindAllString(recipe[2], -1)...)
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
		if strings.Contains(recipe[2], "failure.png") {
			t.Run(recipe[1]+", failing", func(t *testing.T) { failsWithAPicture(t, recipes[0][2]+recipe[2]) })
		}
	}
}

func failsWithAPicture(t *testing.T, recipe string) {
	t.Parallel()
	needs(t, "fzf")
	s := newServer(t)
	script := exec.CommandContext(t.Context(), "sh", "-ec", strings.Replace(recipe, "--click 4,", "--click 4000,", 1))
	script.Dir, script.Env = s.Dir, s.Env
	output, err := script.CombinedOutput()
	picture, _ := os.ReadFile(filepath.Join(s.Dir, "failure.png"))
	if _, unread := png.Decode(bytes.NewReader(picture)); err == nil || unread != nil {
		t.Errorf("the script ended with %v, and its picture with %v\n%s", err, unread, output)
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
