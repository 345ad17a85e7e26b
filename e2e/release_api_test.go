package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"tty7/e2e/rig"
)

// needsTheStore holds released names that no other module could put to use: each takes or comes from a
// value that only a function of an internal package can make, an open database.
var needsTheStore = map[string]bool{
	"./actors/layout.Open": true, "./actors/layout.Layout": true, "./actors/layout.AskTab": true, "./actors/layout.AskWorkspace": true,
	"./actors/pane.Spawn": true, "./actors/pane.Services": true, "./actors/pane.Panes": true, "./actors/pane.Pane": true,
	"./actors/pane.Spec": true, "./actors/pane.Description": true,
}

// onlyMoved reports that a type differs only in the paths of internal packages, which no other module can write.
func onlyMoved(change string) bool {
	_, types, changed := strings.Cut(regexp.MustCompile(`tty7/internal/(\w+/)*`).ReplaceAllString(change, ""), ": changed from ")
	before, after, _ := strings.Cut(types, " to ")
	return changed && before == after
}

func loadModule(t *testing.T, dir string) *apidiff.Module {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes, Env: append(os.Environ(), "CGO_ENABLED=0")}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load %s: %v", dir, err)
	}
	module := &apidiff.Module{Path: "tty7"}
	for _, p := range loaded {
		if p.Name != "main" && !strings.Contains(p.PkgPath+"/", "/internal/") {
			module.Packages = append(module.Packages, p.Types)
		}
	}
	return module
}

func TestReleasedGoNamesStillWork(t *testing.T) {
	t.Parallel()
	root, err := rig.ModuleRoot()
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range apidiff.ModuleChanges(loadModule(t, released(t).source), loadModule(t, root)).Changes {
		if !change.Compatible && !onlyMoved(change.Message) && !needsTheStore[strings.TrimSuffix(change.Message, ": removed")] {
			t.Error(change.Message)
		}
	}
}
