package git

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"tty7/messages"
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
	if f.Repo, err = open(t, dir+"/my répo/sub", append(env, "GIT_DIR=/elsewhere")); err != nil {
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

func open(t *testing.T, dir string, env []string) (*Repo, error) {
	gitDir, err := GitDir(t.Context(), dir, env)
	if err != nil {
		return nil, err
	}
	return Open(t.Context(), gitDir, dir, env)
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) try(wanted Wanted) (w Worktree, err error) {
	f.must(f.Refresh(f.t.Context()))
	if w, err = f.Plan(f.t.Context(), wanted); err == nil {
		err = f.Add(f.t.Context(), &w)
	}
	if w.Stage = Ready; err == nil {
		err = f.Save(w)
	}
	return w, err
}

func (f fixture) add(name, base string) Worktree {
	f.t.Helper()
	w, err := f.try(Wanted{Name: name, Base: base})
	f.must(err)
	return w
}

func (f fixture) find(name string) Worktree {
	f.t.Helper()
	f.must(f.Refresh(f.t.Context()))
	w, err := f.Find(name, true)
	f.must(err)
	return w
}

func (f fixture) progress(name string) Progress {
	f.t.Helper()
	w := f.find(name)
	p, err := f.Progress(f.t.Context(), w, f.Targets(f.t.Context(), w)[0], Progress{})
	f.must(err)
	return p
}

// remove runs lastWords in the worktree as the worker is being stopped.
func (f fixture) remove(name string, force bool, lastWords string) (Removal, error) {
	w := f.find(name)
	if err := f.CheckRemovable(f.t.Context(), w, force); err != nil {
		return Removal{}, err
	}
	if lastWords != "" {
		f.sh(w.Path, lastWords)
	}
	if err := f.Remove(f.t.Context(), &w, force, false); err != nil {
		return Removal{}, err
	}
	return w.Removal, f.Forget(f.t.Context(), w)
}

func (f fixture) removes(name string, force bool, want Removal) {
	f.t.Helper()
	if got, err := f.remove(name, force, ""); got.Saved != want.Saved || got.BranchKept != want.BranchKept || got.Kept != "" || err != nil {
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
	f.prints(f.Root, "git status --porcelain", "")
	f.sh(w.Path, "echo two >file; git commit -qam second; touch new")

	if p := f.progress("fix/login"); p.Ahead != 1 || !p.Dirty || p.Added != 1 || p.Removed != 1 {
		t.Errorf("%+v", p)
	}
	if got := Variables(w.Path + "/sub"); len(got) != 4 || got[2] != "TTY7_WORKTREE_NAME=fix/login" || got[0] != "TTY7_ROOT_PATH="+f.Root {
		t.Errorf("its variables are %q", got)
	}
	f.sh(f.Root, "git merge -q fix/login; rm .tty7/worktrees/fix/login/new")
	f.removes("fix/login", false, Removal{})
	f.prints(f.Root, "git branch --format='%(refname:short)'; ls .tty7/worktrees; git config --get-regexp tty7 || true", "main")
}

func TestOnlyAnUnmergedBranchIsKept(t *testing.T) {
	f := newFixture(t)
	f.sh(f.add("a", "").Path, "git commit -q --allow-empty -m work")
	f.add("b", "a")
	f.removes("b", false, Removal{})
	f.sh(f.Root, "rm -r .tty7/worktrees/a")
	f.removes("a", false, Removal{BranchKept: true})
	_, err := f.try(Wanted{Name: "a"})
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
			f.removes("w", true, Removal{Saved: "refs/tty7/trash/w", BranchKept: name == "conflicted"})
			f.prints(f.Root, "T=refs/tty7/trash/w; "+c.check, c.want)
		})
	}
}

func TestLateAndEarlierWorkIsKeptToo(t *testing.T) {
	f := newFixture(t)
	f.add("w", "")
	_, err := f.remove("w", false, "echo first >late")
	f.refused(err, "uncommitted")
	f.removes("w", true, Removal{Saved: trash + "w"})
	f.sh(f.add("w", "").Path, "echo second >late")
	f.removes("w", true, Removal{Saved: trash + "w"})
	f.prints(f.Root, "for r in $(git for-each-ref --format='%(refname)' refs/tty7); do git show $r:late; done", "second\nfirst")
}

func TestWorkThatACommitCannotHoldIsRefused(t *testing.T) {
	f := newFixture(t)
	f.sh(f.add("w", "").Path, "git init -q inner; git -C inner commit -q --allow-empty -m mine")
	_, err := f.remove("w", true, "false")
	f.refused(err, "nowhere else")
}

func TestIncludedFiles(t *testing.T) {
	f := newFixture(t)
	f.sh(f.Root, `printf '\357\273\277*.env\r\n# why\r\nnotes\r\n' >.worktreeinclude
		echo key >sub/a.env; chmod 600 sub/a.env; ln -s sub/a.env b.env; touch notes; mkdir build; touch build/out`)
	f.add("other", "")
	w := f.add("w", "")
	f.prints(w.Path, "find . -perm 600; cat b.env; ls", "./sub/a.env\nkey\nb.env\nfile\nsub")
}

func TestBadNamesAndBases(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"../out", "a b", "-f", "/abs", "HEAD", "@{-1}", strings.Repeat("n", 300)} {
		_, err := f.try(Wanted{Name: name})
		f.refused(err, "cannot name a branch")
	}
	_, err := f.try(Wanted{Name: "w", Base: "--all"})
	f.refused(err, "names no commit")
	_, err = open(t, t.TempDir(), f.env)
	f.refused(err, "--repo")
	f.prints(f.Root, "git worktree list | grep -c .", "1")
}

func TestIgnoredFilesAreKeptUnlessTheyCanBeRemade(t *testing.T) {
	f := newFixture(t)
	f.sh(f.Root, `printf 'node_modules\ntarget\nvendor\n' >>.gitignore; git commit -qam more; printf '*.env\nvendor\n' >.worktreeinclude
		echo key >same.env; echo key >edited.env; echo shared >../shared; ln -s ../shared link.env; git init -q vendor`)
	w := f.add("w", "")
	if f.prints(w.Path, "cat link.env", "shared"); !slices.Equal(w.Skipped, []string{"vendor/"}) || len(w.Notes) != 1 {
		t.Errorf("skipped %q, with the notes %q", w.Skipped, w.Notes)
	}
	f.sh(w.Path, `echo mine >>edited.env; mkdir -p node_modules/x target build; touch node_modules/x/y build/notes
		echo '`+cacheSignature+`' >target/CACHEDIR.TAG; chmod a-w node_modules/x`)
	removal, err := f.remove("w", false, "")
	f.must(err)
	f.prints(removal.Kept, "find . ! -type d | sort; cat edited.env", "./build/notes\n./edited.env\nkey\nmine")
	f.must(os.Chtimes(removal.Kept, time.Time{}, time.Now().Add(-KeptLife-time.Hour)))
	f.SweepKept()
	f.prints(f.GitDir, "ls tty7/kept", "")
}

func TestACheckoutThatFailsLeavesNothing(t *testing.T) {
	for name, c := range map[string]struct{ spoil, mend string }{
		"hook":   {"printf '#!/bin/sh\nfalse' >.git/hooks/post-checkout; chmod +x .git/hooks/post-checkout", "rm .git/hooks/post-checkout"},
		"filter": {"echo '* filter=f' >.git/info/attributes; git config filter.f.smudge false; git config filter.f.required true", "rm .git/info/attributes"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.Root, c.spoil)
			if _, err := f.try(Wanted{Name: "fix/it"}); err == nil {
				t.Fatal("it was made")
			}
			f.prints(f.Root, c.mend+"; git branch --format='%(refname:short)'; git worktree list | grep -c .; ls .tty7/worktrees .git/tty7/worktrees | grep -c fix || true", "main\n1\n0")
			f.add("fix/it", "")
		})
	}
}

func TestASavedNameMayBeginWithAnother(t *testing.T) {
	f := newFixture(t)
	f.sh(f.Root, "git update-ref refs/tty7/trash/fix HEAD")
	f.sh(f.add("fix/login", "").Path, "echo work >new")
	removal, err := f.remove("fix/login", true, "")
	f.must(err)
	f.prints(f.Root, "git show "+removal.Saved+":new", "work")
}

func TestABareClonesWorktreesGoBesideTheOthers(t *testing.T) {
	f := newFixture(t)
	top := f.sh(f.Root, `mkdir ../bare; cd ../bare; git clone -q --bare ../my* .bare; echo 'gitdir: ./.bare' >.git; git worktree add -q main; pwd -P`)
	for name, from := range map[string]string{"a": top, "b": top + "/main"} {
		var err error
		f.Repo, err = open(t, from, f.env)
		f.must(err)
		if w := f.add(name, ""); w.Path != top+"/"+name || len(Variables(w.Path)) == 0 || MainOf(w.Path) != top+"/main" {
			t.Fatalf("from %s: %+v", from, w)
		}
		f.sh(top+"/"+name, "touch "+name)
		_, err = f.merge(name, messages.MergeWorktree{Commit: true})
		f.must(err)
		f.removes(name, false, Removal{})
	}
	f.prints(top, "ls . main", ".:\nmain\n\nmain:\na\nb\nfile")
}

func TestAnExistingBranchAndAPullRequest(t *testing.T) {
	f := newFixture(t)
	f.sh(f.Root, `git clone -q . ~/origin; git remote add origin ~/origin; git branch old
		cd ~/origin; echo theirs >file; git commit -qam theirs; git update-ref refs/pull/7/head HEAD`)
	w, err := f.try(Wanted{Name: "pr", PR: 7})
	f.must(err)
	if f.prints(w.Path, "cat file; git for-each-ref refs/tty7", "theirs"); f.progress("pr").Ahead != 1 {
		t.Errorf("%+v", f.progress("pr"))
	}
	_, err = f.try(Wanted{Name: "none", PR: 8})
	f.refused(err, "cannot fetch request 8")
	_, err = f.try(Wanted{Name: "w", Branch: "old"})
	f.must(err)
	f.removes("w", false, Removal{BranchKept: true})
}

func TestAWorktreeOfTheLastReleaseIsKnown(t *testing.T) {
	f := newFixture(t)
	f.sh(f.Root, `git worktree add -q -b topic .tty7/worktrees/w; git config tty7.w.branch topic; git config tty7.w.workspace 1234`)
	if w := f.find("w"); !w.Managed || w.Workspace != "1234" || len(Variables(w.Path)) == 0 {
		t.Errorf("%+v", w)
	}
	f.removes("w", false, Removal{})
	f.prints(f.Root, "git branch --format='%(refname:short)'; git config --get-regexp tty7 || true", "main")
}

func TestAnOldGitIsRefused(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/git", []byte("#!/bin/sh\necho git version 2.37.1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	fixture{t: t}.refused(CheckVersion(t.Context(), []string{"PATH=" + dir}), "need git 2.38 or later, and this is git version 2.37.1")
}

func TestTwoNamesCannotClaimOneDirectory(t *testing.T) {
	f := newFixture(t)
	outer, err := f.Plan(t.Context(), Wanted{Name: "fix"})
	f.must(err)
	f.add("fix/login", "")
	f.refused(f.Claim(t.Context(), outer), `"fix/login" already exists`)
}
