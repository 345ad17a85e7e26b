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
			needs(t, regexp.MustCompile(`\b(python3|vim|less|gdb|fzf|jq)\b`).FindAllString(recipe[2], -1)...)
			s := newAgentServer(t)
			script := exec.CommandContext(t.Context(), "sh", "-ec", recipes[0][2]+recipe[2])
			script.Dir, script.Env = s.Dir, append(s.Env, "PORT="+unusedPort(t))
			if strings.Contains(recipe[2], "worktree new") {
				script.Dir = s.newShop()
				defer s.checkShop(script.Dir)
			}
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

// newShop makes the web project of the worktrees' recipe, and tells the fake agents how to do its tasks.
func (s *server) newShop() string {
	needs(s.t, "python3")
	repo := s.newRepository()
	s.write("repo/index.html", "<h1>Hello</h1>\n")
	s.write("repo/.env", "KEY=secret\n")
	s.write("repo/.gitignore", ".env\n")
	s.write("repo/.worktreeinclude", ".env\n")
	s.write("repo/.tty7/check", "#!/bin/sh\ntest -f .env && ! grep '<<<' index.html\n")
	s.write("repo/tty7.toml", `[[pane]]
name = "web"
run = ". ./.env && exec python3 -m http.server --bind 127.0.0.1 $PORT"
env = { PORT = "$TTY7_PORT" }
ready = { port = "$TTY7_PORT" }`)
	s.bash(repo, "git add .; git commit -qm shop")
	s.must(os.WriteFile(filepath.Join(s.Home, "work"), []byte(`#!/bin/sh
case $1 in
*conflicts*index.html*) git commit -qam sale; git merge main; git show main:index.html | sed 's/Shop<.h1/Shop sale<\/h1/' >index.html; git commit -qam both;;
*Shop*) echo '<h1>Shop</h1>' >index.html;;
*sale*) echo '<h1>Hello sale</h1>' >index.html;;
*dark*) echo 'body { background: black }' >dark.css;;
*footer*) echo '<footer>Shop</footer>' >>index.html;;
esac
`), 0o700))
	return repo
}

// checkShop finds both changes merged, and nothing left but the pane with which every recipe starts.
func (s *server) checkShop(repo string) {
	left := s.bash(repo, `cat index.html; git branch; git status --short; ls . .tty7/worktrees .git/tty7/kept | grep -c 'dark\|sale\|title' || true
		tty7 worktree ls --json; tty7 ls --json | jq '.workspaces | length'; tty7 pane ls --all --json | jq '.panes | length'`)
	if want := "<h1>Shop sale</h1>\n<footer>Shop</footer>\n* main\n0\n" + `{"worktrees":[]}` + "\n1\n2\n"; left != want {
		s.t.Errorf("the recipe left\n%s", left)
	}
}
