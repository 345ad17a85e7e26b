package git

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	recordVersion = 1
	// noteLife is far longer than a client goes on sending a request.
	noteLife = 24 * time.Hour
)

// A Stage says how far the making or the removal of a worktree has come.
type Stage string

// The stages, in their order.
const (
	Adding    Stage = "adding"
	SettingUp Stage = "setting up"
	Opening   Stage = "opening"
	Ready     Stage = ""
	Removing  Stage = "removing"
)

// A Record is what tty7 remembers of a worktree. It is written before the worktree is made, and deleted last.
type Record struct {
	Version    int
	Name, Path string
	// ID tells it from earlier worktrees of its name. Key is that of the request that made it.
	ID, Key string
	Stage   Stage
	Created time.Time
	// Root is the main checkout, and From the one from which files were copied.
	Root, From string
	// OwnBranch was made for it, Base is where its own work starts, and Target is the branch that it began from.
	OwnBranch, Base, Target string
	// Agent is a slug, and Task the start of that agent's task.
	Agent, Task string
	Port        int
	Setup       string
	// Copied and Skipped are what .worktreeinclude listed. Notes say what could not be done.
	Copied, Skipped, Notes []string
	// Server is the config directory of the server that has its Pane. Tab is set if the Workspace is not its own.
	Server, Workspace, Tab string
	Pane                   uint64
	// MergedHead is the last of its commits to have been merged, which made the commit MergedAs.
	MergedHead, MergedAs string
	Removal              Removal
}

func (r *Repo) state(names ...string) string { return statePath(r.GitDir, names...) }

func statePath(gitDir string, names ...string) string {
	return filepath.Join(gitDir, "tty7", filepath.Join(names...))
}

// RecordFile exists for as long as the worktree does.
func (r *Repo) RecordFile(name string) string {
	return r.state("worktrees", strings.ReplaceAll(name, "/", ":")+".json") // No branch's name has a colon.
}

// Save stores a worktree's record.
func (r *Repo) Save(w Worktree) error {
	w.Version = recordVersion
	return writeJSON(r.RecordFile(w.Name), w.Record)
}

func writeJSON[T any](path string, value T) error {
	text, err := json.Marshal(value)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func loadRecords(gitDir string) (records []Record, _ error) {
	entries, _ := os.ReadDir(statePath(gitDir, "worktrees"))
	for _, entry := range entries {
		path := statePath(gitDir, "worktrees", entry.Name())
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) || filepath.Ext(path) != ".json" {
			continue
		}
		var record Record
		if err == nil {
			err = json.Unmarshal(text, &record)
		}
		if err == nil && record.Version > recordVersion {
			err = errors.New("a later tty7 wrote it")
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s (%w); without that file the worktree loses only its target and its port", path, err)
		}
		records = append(records, record)
	}
	return records, nil
}

// readRecords joins the records to git's list.
func (r *Repo) readRecords(ctx context.Context) error {
	records, err := loadRecords(r.GitDir)
	for _, record := range records {
		at := slices.IndexFunc(r.all, func(w Worktree) bool { return w.Path == record.Path })
		if at < 0 { // The whole repository may have been moved.
			at = slices.IndexFunc(r.all, func(w Worktree) bool { return w.Path == filepath.Join(r.home(), record.Name) })
		}
		switch {
		case at >= 0:
			record.Path = r.all[at].Path
			r.all[at].Record, r.all[at].Managed = record, true
		case record.Stage != Ready: // One that is Ready was removed with plain git.
			r.all = append(r.all, Worktree{Record: record, Managed: true, missing: true, unknown: true})
		}
	}
	// Earlier releases kept their records in the repository's config.
	var settings map[string]string
	for i, w := range r.all {
		name, ours := strings.CutPrefix(w.Path, filepath.Join(r.Root, home)+"/")
		if !ours || w.Managed {
			continue
		}
		if settings == nil {
			config, _ := r.git(ctx, r.Root, "config", "--local", "-z", "--get-regexp", `^tty7\.`) // fails if there are none
			settings = fields(config, "\n")
		}
		get := func(key string) string { return settings["tty7."+name+"."+key] }
		record := Record{Name: name, Path: w.Path, ID: w.Path, Root: r.Root, From: r.Root, Port: FirstPort(w.Path), OwnBranch: name}
		if record.Base, record.Workspace, record.Tab = get("base"), get("workspace"), get("tab"); get("branch") != "" {
			record.OwnBranch = get("branch")
		}
		r.all[i].Record, r.all[i].Managed = record, true
	}
	return err
}

func (r *Repo) noteFile(key string) string {
	return r.state("notes", fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
}

// Note keeps what a request is about to do under its key, for when a crash makes it come again.
func Note[T any](r *Repo, key string, value T) error {
	if key == "" {
		return nil
	}
	sweep(r.state("notes"), noteLife)
	return writeJSON(r.noteFile(key), value)
}

// Recall gives the last Note under a key.
func Recall[T any](r *Repo, key string) (value T, found bool) {
	text, err := os.ReadFile(r.noteFile(key))
	return value, err == nil && json.Unmarshal(text, &value) == nil
}

// sweep deletes the entries of a directory that were last changed too long ago.
func sweep(dir string, life time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > life {
			_ = removeAll(filepath.Join(dir, entry.Name()))
		}
	}
}
