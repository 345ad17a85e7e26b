package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tty7/messages"
)

// A scratchIndex lets git stage a checkout's files without changing the checkout's own index.
// After a failure it runs nothing more.
type scratchIndex struct {
	*Repo
	dir, file string
	err       error
}

func (r *Repo) newScratchIndex(w Worktree) *scratchIndex {
	temp, err := os.MkdirTemp("", "tty7-index-")
	return &scratchIndex{r, w.Path, filepath.Join(temp, "index"), err}
}

func (s *scratchIndex) close() {
	if filepath.IsAbs(s.file) {
		_ = os.RemoveAll(filepath.Dir(s.file))
	}
}

func (s *scratchIndex) run(ctx context.Context, args ...string) (printed string) {
	if s.err == nil {
		// Naming the repository keeps git from settling for an outer one.
		cmd := s.command(ctx, s.dir, append([]string{"--git-dir=.git", "-c", "core.safecrlf=false", "-c", "core.splitIndex=false", "-c", "index.skipHash=true"}, args...)...)
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+s.file)
		printed, s.err = output(cmd)
	}
	return printed
}

// copyOwn starts from the checkout's index, whose times spare git from reading files that have not changed.
func (s *scratchIndex) copyOwn() {
	own, err := os.Open(filepath.Join(adminOf(s.dir), "index"))
	if err != nil || s.err != nil {
		return // A new repository has none.
	}
	defer own.Close()
	info, err := own.Stat()
	text, readErr := io.ReadAll(own)
	if s.err = cmp.Or(err, readErr); s.err == nil {
		// git trusts no entry that is as new as the index itself.
		s.err = cmp.Or(os.WriteFile(s.file, text, 0o600), os.Chtimes(s.file, time.Time{}, info.ModTime()))
	}
}

// content gives the tree that `git add --all` would stage. omitted is git's complaint about what it could not add.
func (r *Repo) content(ctx context.Context, w Worktree) (tree string, omitted, err error) {
	if w.missing {
		return r.resolve(ctx, r.Root, w.head+"^{tree}"), nil, nil
	}
	index := r.newScratchIndex(w)
	defer index.close()
	index.copyOwn()
	if index.run(ctx, "add", "--all"); index.err != nil {
		omitted, index.err = index.err, nil
		index.run(ctx, "add", "--all", "--ignore-errors")
		index.err = ctx.Err()
	}
	tree = index.run(ctx, "write-tree")
	return tree, omitted, index.err
}

// fork is the commit at which a checkout's work left its target's, or with no target its own last commit.
func (r *Repo) fork(ctx context.Context, w Worktree, target string) (string, error) {
	if w.head == "" {
		return r.git(ctx, r.Root, "mktree") // With no input that is the empty tree.
	}
	others := slices.DeleteFunc([]string{target, w.Base}, func(id string) bool { return id == "" })
	if len(others) == 0 || slices.Contains(others, w.head) {
		return w.head, nil
	}
	fork, err := r.git(ctx, r.Root, append([]string{"merge-base", w.head}, others...)...)
	if err != nil && ctx.Err() == nil { // The histories are unrelated.
		return r.fork(ctx, Worktree{}, "")
	}
	return fork, err
}

// Diff compares a checkout's files with where it left its target, or with the tree since. It writes the
// patch, unless that is nil. paths are pathspecs, from the top of the checkout.
func (r *Repo) Diff(ctx context.Context, w Worktree, since string, paths []string, patch io.Writer) (diff messages.Diff, err error) {
	diff = messages.Diff{Name: w.Name, Path: w.Path, Managed: w.Managed, Branch: messages.OrNull(w.Branch), Target: messages.OrNull(r.Target(w))}
	if since == "" {
		diff.Base, err = r.fork(ctx, w, r.Targets(ctx, w)[0])
	} else if diff.Base = r.resolve(ctx, r.dirOf(w), since+"^{tree}"); diff.Base == "" {
		err = fmt.Errorf("%q names no tree; --since takes the `tree` of an earlier diff, or a commit", since)
	}
	if err != nil {
		return diff, err
	}
	var omitted error
	if diff.Tree, omitted, err = r.content(ctx, w); err != nil {
		return diff, err
	} else if omitted != nil {
		diff.Notes = []string{fmt.Sprintf("some files are left out (%v)", omitted)}
	}
	diff.Files, err = r.compare(ctx, r.dirOf(w), diff.Base, diff.Tree, paths, patch)
	return diff, err
}

func (r *Repo) dirOf(w Worktree) string {
	if w.missing {
		return r.Root
	}
	return w.Path
}

// compare uses git's plumbing, which reads few of the user's settings, and overrides those few.
func (r *Repo) compare(ctx context.Context, dir, from, to string, paths []string, patch io.Writer) ([]messages.DiffFile, error) {
	args := []string{
		"-c", "core.quotePath=false", "-c", "diff.suppressBlankEmpty=false", "diff-tree", "-r", "-z", "--raw", "--numstat",
		"--find-renames", "-l1000", "--indent-heuristic", "--ignore-submodules=none",
	}
	if patch != nil {
		args = append(args, "--patch", "--binary", "--full-index")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var stderr bytes.Buffer
	cmd := r.command(ctx, dir, slices.Concat(args, []string{from, to, "--"}, paths)...)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		return nil, err
	}
	printed := bufio.NewReader(stdout)
	files := readFiles(printed)
	if _, err := io.Copy(cmp.Or(patch, io.Discard), printed); err != nil {
		cancel()
		return nil, errors.Join(err, cmd.Wait())
	}
	return files, complaint(cmd.Wait(), stderr.Bytes())
}

var statusWords = map[byte]string{'A': "added", 'D': "deleted", 'R': "renamed"}

// readFiles reads git's raw entry for each file, then its counts for each, and the NUL that comes before a patch.
func readFiles(printed *bufio.Reader) (files []messages.DiffFile) {
	next := func() string {
		field, _ := printed.ReadString(0)
		return strings.TrimSuffix(field, "\x00")
	}
	entry := next()
	for ; strings.HasPrefix(entry, ":"); entry = next() {
		file := messages.DiffFile{Path: next(), Status: cmp.Or(statusWords[entry[strings.LastIndexByte(entry, ' ')+1]], "modified")}
		if file.Status == "renamed" {
			file.From, file.Path = file.Path, next()
		}
		files = append(files, file)
	}
	for i := range files {
		file := &files[i]
		added, rest, _ := strings.Cut(entry, "\t")
		removed, _, _ := strings.Cut(rest, "\t")
		file.Added, _ = strconv.Atoi(added)
		file.Removed, _ = strconv.Atoi(removed)
		if file.Binary = added == "-"; file.From != "" {
			_, _ = next(), next()
		}
		entry = next()
	}
	return files
}
