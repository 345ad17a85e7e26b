package git

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

type fixture struct {
	*Repo
	t *testing.T
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	dir := t.TempDir()
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	f := fixture{&Repo{env: env}, t}
	f.sh(dir, `git config --global user.name t; git config --global user.email t@example.com
		git init -q -b main 'my répo'; cd 'my répo'; mkdir sub; echo one >file; printf '*.env\nbuild/\n' >.gitignore; git add .; git commit -qm first`)
	var err error
	if f.Repo, err = Open(t.Context(), dir+"/my répo/sub", append(env, "GIT_DIR=/elsewhere")); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f fixture) sh(dir, script string) string {
	f.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, f.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (f fixture) prints(dir, script, want string) {
	f.t.Helper()
	if got := f.sh(dir, script); got != want {
		f.t.Errorf("%s: got %q, want %q", script, got, want)
	}
}

func (f fixture) add(name, base string) Worktree {
	f.t.Helper()
	w, err := f.Add(f.t.Context(), name, "", base)
	if err != nil {
		f.t.Fatal(err)
	}
	w.Ready()
	return w
}

// remove runs lastWords in the worktree as the worker is being stopped.
func (f fixture) remove(name string, force bool, lastWords string) (Removed, error) {
	w, err := f.Find(f.t.Context(), name)
	if err != nil {
		return Removed{}, err
	}
	return f.Remove(f.t.Context(), w, force, func() error {
		if lastWords != "" {
			f.sh(w.Path, lastWords)
		}
		return nil
	})
}

func (f fixture) removes(name string, force bool, want Removed) {
	f.t.Helper()
	if got, err := f.remove(name, force, ""); got != want || err != nil {
		f.t.Fatalf("removing %s: got %+v, %v; want %+v", name, got, err, want)
	}
}

func (f fixture) refused(err error, reason string) {
	f.t.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		f.t.Errorf("got %v, want a refusal with %q", err, reason)
	}
}

func TestAWorkersLife(t *testing.T) {
	f := newFixture(t)
	w := f.add("fix/login", "")
	f.prints(f.root, "git status --porcelain", "")
	f.sh(w.Path, "echo two >file; git commit -qam second; touch new")

	inside, err := Open(t.Context(), w.Path, f.env)
	if err != nil {
		t.Fatal(err)
	}
	if w, err = inside.Find(t.Context(), "fix/login"); err != nil {
		t.Fatal(err)
	}
	if ahead, dirty, err := inside.Progress(t.Context(), w); ahead != 1 || !dirty || err != nil {
		t.Errorf("ahead %d, dirty %v, %v", ahead, dirty, err)
	}
	f.sh(f.root, "git merge -q fix/login; rm .tty7/worktrees/fix/login/new")
	f.removes("fix/login", false, Removed{})
	f.prints(f.root, "git branch --format='%(refname:short)'; ls .tty7/worktrees; git config --get-regexp tty7 || true", "main")
}

func TestOnlyAnUnmergedBranchIsKept(t *testing.T) {
	f := newFixture(t)
	f.sh(f.add("a", "").Path, "git commit -q --allow-empty -m work")
	f.add("b", "a")
	f.removes("b", false, Removed{})
	f.sh(f.root, "rm -r .tty7/worktrees/a")
	f.removes("a", false, Removed{BranchKept: true})
	_, err := f.Add(t.Context(), "a", "", "")
	f.refused(err, `branch "a" already exists`)
}

func TestNoWorkIsLost(t *testing.T) {
	for name, c := range map[string]struct{ work, check, want string }{
		"changed":    {"echo two >file", "git show $T:file", "two"},
		"untracked":  {"git config status.showUntrackedFiles no; echo new >'a b'", "git show \"$T:a b\"", "new"},
		"staged":     {"echo two >file; git add file; echo one >file", "git show $T^2:file", "two"},
		"forced":     {"echo key >a.env; git add -f a.env", "git show $T:a.env", "key"},
		"overlooked": {"git update-index --assume-unchanged file; echo two >file", "git show $T:file", "two"},
		"detached":   {"git checkout -q --detach; git commit -q --allow-empty -m lone", "git log -1 --format=%s $T", "lone"},
		"conflicted": {"echo a >file; git stash -q; echo b >file; git commit -qam b; git stash pop || true", "git show $T:file | grep -c '^[ab]$'", "2"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.add("w", "").Path, c.work)
			_, err := f.remove("w", false, "false")
			f.refused(err, "--force")
			f.removes("w", true, Removed{Saved: "refs/tty7/trash/w", BranchKept: name == "conflicted"})
			f.prints(f.root, "T=refs/tty7/trash/w; "+c.check, c.want)
		})
	}
}

func TestLateAndEarlierWorkIsKeptToo(t *testing.T) {
	f := newFixture(t)
	f.add("w", "")
	_, err := f.remove("w", false, "echo first >late")
	f.refused(err, "uncommitted")
	f.removes("w", true, Removed{Saved: trash + "w"})
	f.sh(f.add("w", "").Path, "echo second >late")
	f.removes("w", true, Removed{Saved: trash + "w"})
	f.prints(f.root, "for r in $(git for-each-ref --format='%(refname)' refs/tty7); do git show $r:late; done", "second\nfirst")
}

func TestWorkThatACommitCannotHoldIsRefused(t *testing.T) {
	f := newFixture(t)
	f.sh(f.add("w", "").Path, "git init -q inner; git -C inner commit -q --allow-empty -m mine")
	_, err := f.remove("w", true, "false")
	f.refused(err, "nowhere else")
}

func TestIncludedFilesAndSetup(t *testing.T) {
	f := newFixture(t)
	f.sh(f.root, `printf '\357\273\277*.env\r\n# why\r\nnotes\r\n' >.worktreeinclude
		echo key >sub/a.env; chmod 600 sub/a.env; ln -s sub/a.env b.env; touch notes; mkdir build; touch build/out`)
	f.add("other", "")
	w := f.add("w", "")
	f.prints(w.Path, "find . -perm 600; cat b.env; ls", "./sub/a.env\nkey\nb.env\nfile\nsub")

	var out strings.Builder
	f.refused(f.Setup(t.Context(), w, &out), "cannot run")
	f.sh(f.root, `printf '#!/bin/sh\necho "$TTY7_WORKTREE ${PWD#"$TTY7_REPO"}"; exit 3' >.tty7/setup; chmod +x .tty7/setup`)
	f.refused(f.Setup(t.Context(), w, &out), "exit status 3")
	if out.String() != "w /.tty7/worktrees/w\n" {
		t.Errorf("setup printed %q", &out)
	}
}

func TestBadNamesAndBases(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"../out", "a b", "-f", "/abs", "HEAD", "@{-1}", strings.Repeat("n", 300)} {
		_, err := f.Add(t.Context(), name, "", "")
		f.refused(err, "cannot name a branch")
	}
	_, err := f.Add(t.Context(), "w", "", "--all")
	f.refused(err, "names no commit")
	_, err = Open(t.Context(), t.TempDir(), f.env)
	f.refused(err, "--repo")
	f.prints(f.root, "git worktree list | grep -c .", "1")
}

func TestWorkersStartedAtOnceGetTheirOwnNames(t *testing.T) {
	f := newFixture(t)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if _, err := f.Add(t.Context(), "", "", ""); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	f.prints(f.root, "echo $(ls .tty7/worktrees); grep -c tty7 .git/info/exclude", "worker-1 worker-2 worker-3 worker-4\n1")
}
