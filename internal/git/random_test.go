package git

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Each deed leaves a file or a commit in a worktree that has the submodule "lib". It prints the ids of
// the objects that must not be lost. $N is unique. harmless ones leave nothing that is not elsewhere.
var deeds = []struct {
	name, script string
	harmless     bool
}{
	{"file", `echo $N >f$N; git hash-object f$N`, false},
	{"commit", `commit; git rev-parse HEAD`, true},
	{"ignored file", `mkdir -p build; echo $N >build/out`, true},
	{"stash", `echo $N >s$N; git hash-object s$N; git add s$N; git stash -q -- s$N`, true},
	{"left behind", `git checkout -q --detach; commit; git rev-parse HEAD; git checkout -q -`, false},
	{"private ref", `id=$(git commit-tree -m $N HEAD^{tree}); git update-ref refs/worktree/$N $id; echo $id`, false},
	{"paused rebase", `commit; echo $N >file; git hash-object file; GIT_SEQUENCE_EDITOR='echo break >>' git rebase -q -i --autostash HEAD~ >&2`, false},
	{"submodule", `lib`, true},
	{"submodule's tag", `lib; cd lib; commit; git tag t$N; git rev-parse HEAD; git checkout -q HEAD~`, false},
	{"submodule's stash", `lib; cd lib; echo $N >file; git hash-object file; git stash -q`, false},
	{"deinitialised", `lib; (cd lib; git switch -qc b$N; commit; git rev-parse HEAD); git submodule -q deinit -f lib`, false},
	{"file in lib", `echo $N >lib/f$N; git hash-object lib/f$N`, false},
	{"ignored repository", `git init -q build/r$N; cd build/r$N; commit; git rev-parse HEAD`, false},
	{"ignored bare repository", `git init -q --bare build/b$N; cd build/b$N; id=$(git commit-tree -m $N $(git mktree </dev/null)); git branch kept $id; echo $id`, false},
	{"ignored clone", `git clone -q "$HOME/upstream" build/c$N`, true},
	{"overlooked file", `git clone -q "$HOME/upstream" build/o$N; cd build/o$N; git update-index --assume-unchanged file; echo $N >file; git hash-object file`, false},
}

const deedHelpers = `commit() { echo $N >c$N; git add c$N; git commit -qm $N -- c$N; }
lib() { git submodule -q update --init; }
`

var randomWorktrees = flag.Int("worktrees", 6, "how many random worktrees to remove, beside one for each deed")

func TestRemovingARandomWorktreeLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 14))
	for i := range len(deeds) + *randomWorktrees {
		chosen := []int{i}
		if i >= len(deeds) {
			chosen = slices.Sorted(slices.Values(random.Perm(len(deeds))[:3]))
		}
		t.Run(fmt.Sprint(chosen), func(t *testing.T) {
			f := newFixture(t)
			// The upstream has a tag that is on no branch, as releases often are.
			f.sh(f.Root, `git config --global protocol.file.allow always; git clone -q . ~/upstream
				git -C ~/upstream tag v1 $(git -C ~/upstream commit-tree -m v1 HEAD^{tree})
				git submodule -q add ~/upstream lib; git commit -qm lib`)
			w, harmless := f.add("w", ""), true
			var precious []string
			for _, n := range chosen {
				precious = append(precious, strings.Fields(f.sh(w.Path, fmt.Sprintf("N=%d; %s(%s) 2>/dev/null", n, deedHelpers, deeds[n].script)))...)
				harmless = harmless && deeds[n].harmless
			}
			_, err := f.remove("w", false, "")
			if (err == nil) != harmless {
				t.Fatalf("without force: %v", err)
			}
			if err != nil {
				_, err = f.remove("w", true, "")
			}
			if err != nil {
				f.refused(err, "nowhere else")
				f.prints(w.Path, "test -f .git", "")
				return
			}
			reachable := f.sh(f.Root, "git rev-list --objects --all")
			for _, id := range precious {
				if !strings.Contains(reachable, id) {
					t.Errorf("%s is lost", id)
				}
			}
		})
	}
}
