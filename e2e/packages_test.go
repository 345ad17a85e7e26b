package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"tty7/e2e/rig"
)

// codeBlocks gives the manual's blocks of code in a language.
func (s *server) codeBlocks(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(s.read(page)), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		s.t.Fatalf("%s has no %s", page, language)
	}
	return blocks
}

// program runs one in the rig's directory, with only these directories on PATH.
func (s *server) program(path string, argv ...string) string {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = s.Dir, append(append(s.Env[:len(s.Env):len(s.Env)], "PATH="+path), "VERSION=1.2.3-4-gabc", "PYTHONDONTWRITEBYTECODE=1")
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%q: %v\n%s", argv, err, output)
	}
	return string(output)
}

func TestThePythonPackage(t *testing.T) {
	t.Parallel()
	needs(t, "python3", "pytest", "git", "less")
	s := newStoppedServer(t)
	root, err := rig.ModuleRoot()
	s.must(err)
	s.Env = append(s.Env, "PYTHONPATH="+root+"/client/python/src")
	path := s.Bin + ":" + os.Getenv("PATH")
	s.program(path, "pytest", "-q", "--basetemp", s.Dir+"/pytest", root+"/client/python/tests")
	// pytest runs a module's statements as it imports it, and then its tests.
	s.program(path, "pytest", "-q", "-p", "tty7.pytest_plugin", "--basetemp", s.Dir+"/pytest", s.write("test_manual.py", strings.Join(s.codeBlocks(root+"/docs/packages.md", "python"), "\n")))
}

// TestThePackagesAsTheyAreInstalled also runs the TypeScript package's own tests, since only this compiles it.
func TestThePackagesAsTheyAreInstalled(t *testing.T) {
	t.Parallel()
	root, err := rig.ModuleRoot()
	if err != nil {
		t.Fatal(err)
	}
	modules := root + "/client/typescript/node_modules"
	needs(t, "python3", "hatchling", "node", "npm", modules+"/.bin/tsc")
	s, path := newStoppedServer(t), os.Getenv("PATH")
	s.program(path, root+"/packaging/languages", s.Bin, runtime.GOOS+"/"+runtime.GOARCH, s.Dir)
	s.program(path, "sh", "-c", `python3 -m venv venv && venv/bin/pip install -q --no-index tty7-1.2.3+4.gabc-*.whl
		echo '{"type":"module"}' >package.json && npm install --offline --silent --no-audit ./tty7-*.tgz
		mkdir only && ln -s "$(node -p process.execPath)" only/node`)

	venv, node := s.Dir+"/venv/bin", s.Dir+"/only"
	if got := s.program(venv, venv+"/python3", "-c", s.codeBlocks(root+"/docs/packages.md", "python")[0]); !strings.Contains(got, ">>> 6 * 7\n42") {
		t.Errorf("the Python example printed %q", got)
	}
	for i, example := range s.codeBlocks(root+"/docs/packages.md", "ts") {
		name := s.write(fmt.Sprint("example", i, ".ts"), example)
		s.program(path, modules+"/.bin/tsc", "--strict", "--target", "es2022", "--module", "nodenext", "--lib", "es2023,esnext.disposable",
			"--typeRoots", modules+"/@types", "--types", "node", "--skipLibCheck", name)
		s.program(node, node+"/node", strings.TrimSuffix(name, "ts")+"js")
	}
	for _, command := range []string{venv + "/tty7", s.Dir + "/node_modules/.bin/tty7"} {
		if got, want := s.program(node, command, "--version"), s.ok("--version"); got != want {
			t.Errorf("%s is %q, want %q", command, got, want)
		}
	}
	s.must(os.CopyFS(filepath.Join(s.Dir, "test"), os.DirFS(root+"/client/typescript/test")))
	s.program(path, "node", "test/package.test.js")
}
