package git

import (
	"os"
	"slices"
	"strings"
	"testing"

	"tty7/messages"
)

// merge lands a worktree as the repository's actor does, with no check.
func (f fixture) merge(name string, request messages.MergeWorktree) (conflicts []string, err error) {
	ctx, w := f.t.Context(), f.find(name)
	m, err := f.PlanMerge(ctx, w, request)
	if err != nil {
		return nil, err
	}
	trial := f.Trial(w)
	defer func() { f.must(f.Erase(ctx, trial)) }()
	if conflicts, err = f.Try(ctx, w, trial, &m, request); err != nil || conflicts != nil {
		return conflicts, err
	}
	if err = f.Land(ctx, m); err == nil {
		err = f.Conclude(ctx, m)
	}
	return nil, err
}

func TestOddNamesAndFilesComeThroughWhateverTheUsersSettings(t *testing.T) {
	f := newFixture(t)
	f.sh(f.Root, `git config --global protocol.file.allow always; git clone -q . ~/upstream; git submodule -q add ~/upstream lib
		seq 50 >'old "name"'; echo x >run; echo gone >gone; git add .; git commit -qm more
		git -C ~/upstream commit -q --allow-empty -m next`)
	w := f.add("w", "")
	f.sh(w.Path, `git mv 'old "name"' 'sub 名前'; git commit -qm renamed; chmod +x run; rm gone; ln -s run :link
		printf '\0\1\377' >blob; git add blob; printf 'caf\351\n\nend' >"it's
two lines"; git -C lib pull -q origin main`)
	diff := func() (messages.Diff, string) {
		var patch strings.Builder
		diff, err := f.Diff(t.Context(), f.find("w"), "", nil, &patch)
		f.must(err)
		return diff, patch.String()
	}
	before := f.sh(w.Path, "git status --porcelain; git ls-files --stage")
	plain, patch := diff()
	want := []messages.DiffFile{
		{Path: ":link", Status: "added", Added: 1}, {Path: "blob", Status: "added", Binary: true}, {Path: "gone", Status: "deleted", Removed: 1},
		{Path: "it's\ntwo lines", Status: "added", Added: 3}, {Path: "lib", Status: "modified", Added: 1, Removed: 1},
		{Path: "run", Status: "modified"}, {Path: "sub 名前", From: `old "name"`, Status: "renamed"},
	}
	if !slices.Equal(plain.Files, want) {
		t.Errorf("got %+v", plain.Files)
	}
	f.prints(w.Path, "git status --porcelain; git ls-files --stage", before)
	f.must(os.WriteFile(f.GitDir+"/patch", []byte(patch), 0o600))
	f.prints(f.Root, "export GIT_INDEX_FILE=.git/other; git read-tree HEAD; git apply --cached .git/patch; git write-tree", plain.Tree)

	f.sh(f.Root, `for s in diff.external=false color.ui=always status.showUntrackedFiles=no diff.noprefix=true diff.renames=false diff.context=0 \
		diff.ignoreSubmodules=all submodule.lib.ignore=all core.abbrev=5 diff.suppressBlankEmpty=true merge.autoStash=true; do git config ${s%=*} ${s#*=}; done`)
	if set, again := diff(); again != patch || !slices.Equal(set.Files, want) || f.progress("w").Added != 5 {
		t.Errorf("with the user's settings: %+v\n%s", set, again)
	}
	_, err := f.merge("w", messages.MergeWorktree{Commit: true, Tree: plain.Tree})
	f.must(err)
	f.prints(f.Root, "git rev-parse HEAD^{tree}; test -x run; wc -l <'sub 名前'", plain.Tree+"\n50")
}

func TestEachStrategyUsesTheUsersHooksAndIsSeenAsMerged(t *testing.T) {
	for strategy, log := range map[messages.MergeStrategy]string{
		"":                   "Merge branch 'w' into main signed\nmeanwhile\nfirst",
		messages.MergeSquash: "w signed\nmeanwhile\nfirst",
		messages.MergeRebase: "two\none\nmeanwhile\nfirst",
	} {
		t.Run(string(strategy), func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.add("w", "").Path, "echo 1 >file; git commit -qam one; echo 2 >file; git commit -qam two")
			f.sh(f.Root, `touch other; git add .; git commit -qm meanwhile; mkdir build; git config core.hooksPath build
				printf '#!/bin/sh\necho "$(head -1 "$1") signed" >"$1"' >build/commit-msg; chmod +x build/commit-msg`)
			_, err := f.merge("w", messages.MergeWorktree{Strategy: strategy})
			f.must(err)
			f.prints(f.Root, "git log --first-parent --format=%s; git status --porcelain", log)
			if p := f.progress("w"); !p.Merged {
				t.Errorf("%+v", p)
			}
			f.removes("w", false, Removal{})
		})
	}
}

func TestAMergeThatFailsChangesNothing(t *testing.T) {
	const state = "git for-each-ref; git worktree list; git status --porcelain; cat file; cd .tty7/worktrees/w; git status --porcelain; cat file"
	for name, c := range map[string]struct {
		main    string
		request messages.MergeWorktree
		refusal string
	}{
		"conflict":             {main: "echo main >file; git commit -qam main"},
		"conflict in a rebase": {main: "echo main >file; git commit -qam main", request: messages.MergeWorktree{Strategy: messages.MergeRebase}},
		"the user's edit":      {main: "echo mine >file; git config merge.autoStash true", refusal: "would be overwritten"},
		"a hook":               {main: "printf '#!/bin/sh\necho not today; false' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit", refusal: "not today"},
		"signing":              {main: "git config commit.gpgSign true; git config gpg.program false", refusal: "failed to sign"},
		"no target":            {main: "git branch -m trunk", refusal: "--into"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.add("w", "").Path, "echo w >file")
			before := f.sh(f.Root, c.main+"; "+state)
			c.request.Commit = true
			if conflicts, err := f.merge("w", c.request); c.refusal != "" {
				f.refused(err, c.refusal)
			} else if !slices.Equal(conflicts, []string{"file"}) || !slices.Equal(f.progress("w").Conflicts, conflicts) {
				t.Errorf("got %q, %v", conflicts, err)
			}
			f.prints(f.Root, state, before)
		})
	}
}

func TestProgressIsWhatGitWouldSay(t *testing.T) {
	for name, c := range map[string]struct {
		work, main string
		ahead      int
		merged     bool
	}{
		"a squash":              {main: "git merge -q --squash w; git commit -qm squash", ahead: 2, merged: true},
		"a squash, then edited": {main: "git merge -q --squash w; git commit -qm squash; echo 3 >file; git commit -qam later", ahead: 2, merged: true},
		"a squash, reverted":    {main: "git merge -q --squash w; git commit -qm squash; git revert --no-edit HEAD", ahead: 2},
		"a renamed branch":      {work: "git branch -m better", main: "git merge -q better", merged: true},
		"a paused rebase":       {work: `GIT_SEQUENCE_EDITOR='echo break >' git rebase -q -i main`, ahead: 2},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.add("w", "").Path, "echo 1 >file; git commit -qam one; echo 2 >file; git commit -qam two\n"+c.work)
			f.sh(f.Root, c.main)
			if p := f.progress("w"); p.Ahead != c.ahead || p.Merged != c.merged || len(p.Conflicts) > 0 {
				t.Errorf("%+v", p)
			}
			f.removes("w", false, Removal{BranchKept: !c.merged})
		})
	}
}

func TestTheTargetIsTheBranchThatItBeganFrom(t *testing.T) {
	f := newFixture(t)
	f.sh(f.Root, "git switch -qc topic; git commit -q --allow-empty -m topic; git switch -q main")
	f.sh(f.add("w", "topic").Path, "echo 1 >file; git commit -qam one")
	if p := f.progress("w"); p.Ahead != 1 || p.Behind != 0 {
		t.Errorf("%+v", p)
	}
	_, err := f.merge("w", messages.MergeWorktree{})
	f.must(err)
	f.removes("w", false, Removal{})
	f.prints(f.Root, "git log -1 --format=%s topic; git log -1 --format=%s main", "one\nfirst")
}

func TestProgressIsWorkedOutAgainOnlyAfterAChange(t *testing.T) {
	f := newFixture(t)
	f.sh(f.add("w", "").Path, "echo 1 >new; touch -t 202001010000 new")
	last, w := f.progress("w"), f.find("w")
	again := func() int {
		p, err := f.Progress(t.Context(), w, f.Targets(t.Context(), w)[0], last)
		f.must(err)
		return p.Added
	}
	if last.Added = 99; again() != 99 {
		t.Error("it was worked out again")
	}
	if f.sh(w.Path, "seq 2 >new"); again() != 2 {
		t.Error("the change was missed")
	}
}
