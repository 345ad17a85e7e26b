package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tty7/e2e/rig"
)

// scriptCommands are described in doc.go. A test file may add its own in init.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"tty7":  scriptTTY7,
	"exits": scriptExits,
	"pane":  scriptPane,
	"json":  scriptJSON,
	"save":  scriptSave,
	"needs": scriptNeeds,
}

type testKey struct{}

func TestScripts(t *testing.T) {
	t.Parallel()
	bin := binDir(t)
	areas, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		scripts, _ := filepath.Glob(filepath.Join("testdata", area.Name(), "*.txtar"))
		if len(scripts) == 0 {
			continue
		}
		t.Run(area.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Files:              scripts,
				Cmds:               scriptCommands,
				RequireUniqueNames: true,
				Setup:              func(env *testscript.Env) error { return setUpScript(env, bin) },
			})
		})
	}
}

func setUpScript(env *testscript.Env, bin string) error {
	r, err := rig.New(bin, env.WorkDir)
	if err != nil {
		return err
	}
	t := env.T().(testing.TB)
	env.Values[testKey{}] = t
	env.Vars = append(env.Vars, r.Env...)
	env.Defer(func() { closeRig(t, r) })
	if _, err := os.Stat(filepath.Join(env.WorkDir, "no-server")); err == nil {
		return nil
	}
	return r.Start()
}

func scriptTTY7(ts *testscript.TestScript, negated bool, args []string) {
	if err := ts.Exec("tty7", args...); !negated {
		ts.Check(err)
	} else if err == nil {
		ts.Fatalf("unexpected success")
	}
}

func scriptExits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARGS...")
	}
	code := 0
	var ended *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &ended) {
		code = ended.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

func scriptPane(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 1 {
		ts.Fatalf("usage: pane VAR [ARGS...]")
	}
	scriptTTY7(ts, false, append([]string{"new", "--json"}, args[1:]...))
	scriptSave(ts, false, []string{args[0] + "_ID", "pane"})
	scriptSave(ts, false, []string{args[0] + "_WS", "id"})
	ts.Setenv(args[0], "%"+ts.Getenv(args[0]+"_ID"))
}

func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 1 || len(args) > 3 || len(args) == 3 && args[1] != "~" {
		ts.Fatalf("usage: json PATH [VALUE | ~ REGEX]")
	}
	got, err := jsonField(ts.ReadFile("stdout"), args[0])
	if len(args) == 1 && negated {
		if err == nil {
			ts.Fatalf("%s is there: %s", args[0], got)
		}
		return
	}
	ts.Check(err)
	matched := len(args) == 1 || got == args[1]
	if len(args) == 3 {
		matched, err = regexp.MatchString(args[2], got)
		ts.Check(err)
	}
	if matched == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

func scriptSave(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 1 || len(args) > 2 {
		ts.Fatalf("usage: save VAR [PATH]")
	}
	value := strings.TrimSuffix(ts.ReadFile("stdout"), "\n")
	if len(args) == 2 {
		var err error
		value, err = jsonField(value, args[1])
		ts.Check(err)
	}
	ts.Setenv(args[0], value)
}

func scriptNeeds(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: needs PROGRAM...")
	}
	needs(ts.Value(testKey{}).(testing.TB), args...)
}
