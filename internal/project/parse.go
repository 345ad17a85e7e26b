package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tty7/messages"
)

// document is the file as written.
type document struct {
	Name  string    `toml:"name"`
	Panes []written `toml:"pane"`
}

type written struct {
	Name string `toml:"name"`
	// Run is a string or a list of them, and a variable is a string, a whole number or a boolean.
	Run   any              `toml:"run"`
	Cwd   string           `toml:"cwd"`
	Env   map[string]value `toml:"env"`
	Tab   string           `toml:"tab"`
	Ready *struct {
		Port  value   `toml:"port"`
		Text  *string `toml:"text"`
		Regex *string `toml:"regex"`
		Exit  *int    `toml:"exit"`
	} `toml:"ready"`
	After   []string `toml:"after"`
	Restart string   `toml:"restart"`
}

type value = any

// takes says what each key of a pane must be.
var takes = [...][2]string{
	{"name", `a word in quotes, such as "api"`},
	{"run", `a shell line in quotes, or a list such as ["npm", "run", "dev"]`},
	{"cwd", `a directory in quotes`},
	{"env", `a table of variables, such as { PORT = "3000" }`},
	{"tab", `a name in quotes, of up to 256 bytes`},
	{"ready", `one of { port = 3000 }, { port = "any" }, { text = "..." }, { regex = "..." } and { exit = 0 }`},
	{"after", `a list of panes' names, such as ["db"]`},
	{"restart", `"on-failure", "always" or "never"`},
}

// maxName is the server's limit on the name of a workspace or a tab.
const maxName = 256

// A mistake is in one key of a pane.
type mistake struct{ key, problem string }

func wrong(key string) *mistake {
	at := slices.IndexFunc(takes[:], func(row [2]string) bool { return row[0] == key })
	return &mistake{key, key + " must be " + takes[at][1]}
}

func parse(text []byte, path string, known variables) (Project, error) {
	if err := checkKeys(text); err != nil {
		return Project{}, err
	}
	var doc document
	if err := toml.Unmarshal(text, &doc); err != nil {
		return Project{}, explain(text, err)
	}
	project := Project{Path: path, Name: cmp.Or(doc.Name, filepath.Base(filepath.Dir(path)))}
	refuse := func(pane int, m mistake) (Project, error) {
		return Project{}, fmt.Errorf("line %d: %s", lineOf(text, pane, m.key), m.problem)
	}
	switch {
	case len(doc.Name) > maxName:
		return refuse(-1, mistake{"name", fmt.Sprintf("the name is over the limit of %d bytes", maxName)})
	case len(doc.Panes) == 0:
		return Project{}, errors.New("line 1: there is no [[pane]], so there is nothing to start")
	case len(doc.Panes) > maxPanes:
		return refuse(maxPanes, mistake{"", fmt.Sprintf("a file may have %d panes", maxPanes)})
	}
	for i, w := range doc.Panes {
		pane, m := w.check(filepath.Dir(path), known)
		if m == nil && project.index(pane.Name) >= 0 {
			m = &mistake{"name", fmt.Sprintf("an earlier pane is also named %q", pane.Name)}
		}
		if m != nil {
			return refuse(i, *m)
		}
		project.Panes = append(project.Panes, pane)
	}
	for i, pane := range project.Panes {
		if at := slices.IndexFunc(pane.After, func(name string) bool { return project.index(name) < 0 }); at >= 0 {
			return refuse(i, mistake{"after", fmt.Sprintf("after names %q, and no pane has that name", pane.After[at])})
		}
	}
	if cycle := project.cycle(); cycle != nil {
		return refuse(project.index(cycle[0]), mistake{"after", "these panes wait for each other in a cycle: " + strings.Join(cycle, " after ")})
	}
	return project, nil
}

func (p Project) index(name string) int {
	return slices.IndexFunc(p.Panes, func(pane Pane) bool { return pane.Name == name })
}

// cycle follows the panes that can never start until it meets one again.
func (p Project) cycle() (path []string) {
	starts := map[string]bool{}
	for _, pane := range slices.Concat(p.Stages()...) {
		starts[pane.Name] = true
	}
	at := slices.IndexFunc(p.Panes, func(pane Pane) bool { return !starts[pane.Name] })
	for at >= 0 {
		pane := p.Panes[at]
		if seen := slices.Index(path, pane.Name); seen >= 0 {
			return append(path[seen:], pane.Name)
		}
		path = append(path, pane.Name)
		at = p.index(pane.After[slices.IndexFunc(pane.After, func(name string) bool { return !starts[name] })])
	}
	return nil
}

func (w written) check(dir string, known variables) (pane Pane, m *mistake) {
	pane = Pane{Name: w.Name, Tab: cmp.Or(w.Tab, w.Name), Dir: w.Cwd, After: w.After, Restart: messages.RestartPolicy(w.Restart)}
	if w.Name == "" {
		return pane, &mistake{"name", "this pane needs a name"}
	}
	if err := messages.CheckPaneName(w.Name); err != nil {
		return pane, &mistake{"name", err.Error()}
	}
	if !filepath.IsAbs(w.Cwd) && !strings.HasPrefix(w.Cwd+"/", "~/") {
		pane.Dir = filepath.Join(dir, w.Cwd)
	}
	if pane.Restart == messages.RestartNever {
		pane.Restart = ""
	}
	var valid bool
	if pane.Argv, valid = argvOf(w.Run); !valid {
		return pane, wrong("run")
	}
	if pane.Env, m = envOf(w.Env, known); m != nil {
		return pane, m
	}
	if pane.Ready, m = w.ready(known); m != nil {
		return pane, m
	}
	switch isShell := len(pane.Argv) == 0; {
	case len(w.Tab) > maxName:
		m = wrong("tab")
	case pane.Restart != "" && pane.Restart != messages.RestartOnFailure && pane.Restart != messages.RestartAlways:
		m = wrong("restart")
	case isShell && pane.Restart != "":
		m = &mistake{"restart", "restart needs run, since a shell is not restarted"}
	case isShell && pane.Ready.Exit != nil:
		m = &mistake{"ready", "ready on exit needs run, since a shell does not exit by itself"}
	case pane.Ready.Exit != nil && (pane.Restart == messages.RestartAlways || pane.Restart != "" && *pane.Ready.Exit != 0):
		m = &mistake{"restart", "this would restart the command after the exit that makes it ready"}
	}
	return pane, m
}

func argvOf(run any) (argv []string, valid bool) {
	switch run := run.(type) {
	case nil:
		return nil, true
	case string:
		return []string{"/bin/sh", "-c", run}, strings.TrimSpace(run) != "" && !strings.Contains(run, "\x00")
	case []any:
		for _, item := range run {
			word, isText := item.(string)
			if !isText || strings.Contains(word, "\x00") {
				return nil, false
			}
			argv = append(argv, word)
		}
	}
	return argv, len(argv) > 0 && argv[0] != ""
}

// envOf never shows a value, which may be a secret.
func envOf(table map[string]value, known variables) (env []string, _ *mistake) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		entry := fmt.Sprint(name, "=", table[name])
		switch table[name].(type) {
		case string, int64, bool:
		default: // 1.10 would arrive as 1.1.
			return nil, &mistake{"env." + name, fmt.Sprintf("the value of %q must be in quotes", name)}
		}
		if name == "" || strings.Contains(name, "=") || strings.Contains(entry, "\x00") {
			return nil, &mistake{"env." + name, fmt.Sprintf("%q cannot be a variable: its name is empty or has =, or it holds a NUL", name)}
		}
		entry, m := known.expand("env."+name, entry, verbatim)
		if m != nil {
			return nil, m
		}
		env = append(env, entry)
	}
	return env, nil
}

func (w written) ready(known variables) (ready Ready, _ *mistake) {
	r := w.Ready
	if r == nil {
		return ready, nil
	}
	given := slices.DeleteFunc([]bool{r.Port != nil, r.Text != nil, r.Regex != nil, r.Exit != nil}, func(set bool) bool { return !set })
	text, inText := known.expand("ready", *cmp.Or(r.Text, new("")), verbatim)
	regex, inRegex := known.expand("ready", *cmp.Or(r.Regex, new("")), regexp.QuoteMeta)
	port, inPort := portOf(r.Port, known)
	if m := cmp.Or(inText, inRegex, inPort); m != nil {
		return ready, m
	}
	ready = Ready{Port: port, Text: text, Regex: regex, Exit: r.Exit}
	switch _, err := regexp.Compile(ready.Regex); {
	case len(given) != 1 || ready == Ready{}:
		return ready, wrong("ready")
	case r.Exit != nil && (*r.Exit < 0 || *r.Exit > 255):
		return ready, &mistake{"ready", "an exit code is from 0 to 255"}
	case strings.Contains(ready.Text, "\n"):
		return ready, &mistake{"ready", "the text is looked for in one line at a time, so it cannot have a line break"}
	case err != nil:
		return ready, &mistake{"ready", err.Error()}
	}
	return ready, nil
}

// portOf takes a number, "any", or a variable that holds a number.
func portOf(written value, known variables) (int, *mistake) {
	var port int64
	switch written := written.(type) {
	case nil:
		return 0, nil
	case int64:
		port = written
	case string:
		if written == "any" {
			return messages.AnyPort, nil
		}
		expanded, m := known.expand("ready", written, verbatim)
		if m != nil || expanded == written {
			return 0, cmp.Or(m, wrong("ready"))
		}
		port, _ = strconv.ParseInt(expanded, 10, 0)
	default:
		return 0, wrong("ready")
	}
	if port < 1 || port > 65535 {
		return 0, &mistake{"ready", "a port is from 1 to 65535"}
	}
	return int(port), nil
}
