package host

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// This file makes a pane's environment out of its caller's. Nothing here is ever stored.

// An Env is a list of K=V entries with no name twice.
type Env []string

// foreign names the variables that mark another terminal or a running agent. One that ends in *
// is a prefix. A program that saw them would draw for that terminal, or refuse to start.
var foreign = []string{
	"TMUX*", "STY", "WINDOW", "ZELLIJ*", "TERM_PROGRAM_VERSION", "TERM_SESSION_ID", "TERMCAP", "COLUMNS", "LINES",
	"ITERM_*", "LC_TERMINAL*", "KITTY_*", "WEZTERM_*", "GHOSTTY_*", "ALACRITTY_*", "KONSOLE_*", "VTE_VERSION",
	"GNOME_TERMINAL_*", "WT_SESSION", "WT_PROFILE_ID", "WINDOWID", "XTERM_VERSION", "INSIDE_EMACS", "VSCODE_INJECTION",
	"VSCODE_SHELL_INTEGRATION", "GPG_TTY", "SSH_TTY", "OLDPWD", "_", "TTY7_WS", "TTY7_CALLER_LIMITS",
	"CLAUDECODE", "CLAUDE_CODE_CHILD_*", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_*", "CLAUDE_CODE_SSE_PORT",
	"CLAUDE_CODE_MESSAGING_*", "CLAUDE_CODE_PERSONS_*", "CLAUDE_CODE_STARTER_*", "CLAUDE_ENV_FILE",
	"CLAUDE_CODE_EXECPATH", "CLAUDE_PROJECT_DIR", "CLAUDE_PID", "CODEX_SANDBOX*", "CODEX_THREAD_ID", "CODEX_SESSION_ID",
	"CODEX_CI", "GEMINI_CLI", "GEMINI_CLI_NO_RELAUNCH", "GEMINI_SESSION_ID", "QWEN_CODE", "OPENCODE", "CURSOR_AGENT",
	"GOOSE_TERMINAL", "GROK_HOOK_EVENT", "AI_AGENT", AgentOnly + "*",
}

// AgentOnly is put before the name of a variable that only an agent's own pane is to get.
const AgentOnly = "TTY7_FOR_AGENTS_"

// ForAgent is the caller's environment with those variables under their own names.
func ForAgent(caller []string) []string {
	env := make([]string, len(caller))
	for i, entry := range caller {
		env[i] = strings.TrimPrefix(entry, AgentOnly)
	}
	return env
}

// claudes are the entries that Claude Code adds for its own commands, and that anyone else may mean.
// With GIT_EDITOR=true, a person's `git commit` in the pane would open no editor.
var claudes = []string{"GIT_EDITOR=true", "COREPACK_ENABLE_AUTO_PIN=0", "NoDefaultCurrentDirectoryInExePath=1"}

// InheritEnv is the caller's environment less what belongs to the caller's terminal or agent, with a
// UTF-8 locale if it has none.
func InheritEnv(caller []string) Env {
	env := Env(slices.DeleteFunc(slices.Clone(caller), isForeign))
	if Env(caller).Get("CLAUDECODE") != "" {
		env = slices.DeleteFunc(env, func(entry string) bool {
			return slices.Contains(claudes, entry) || strings.HasPrefix(entry, "CLAUDE_EFFORT=")
		})
	}
	if env.Get("LC_ALL") == "" && env.Get("LC_CTYPE") == "" && env.Get("LANG") == "" {
		locale := "C.UTF-8"
		if runtime.GOOS == "darwin" {
			locale = "en_US.UTF-8"
		}
		env.Set("LANG", locale)
	}
	return env
}

// Get is the variable's value, or empty.
func (e Env) Get(name string) string {
	if at := e.index(name); at >= 0 {
		return e[at][len(name)+1:]
	}
	return ""
}

// Set adds or replaces a variable.
func (e *Env) Set(name, value string) {
	if at := e.index(name); at >= 0 {
		(*e)[at] = name + "=" + value
	} else {
		*e = append(*e, name+"="+value)
	}
}

// Reach puts dir on PATH if it is not there: last, so that it changes what no other command means.
func (e *Env) Reach(dir string) {
	path := e.Get("PATH")
	if path == "" {
		path = "/usr/local/bin:/usr/bin:/bin"
	}
	if !slices.Contains(strings.Split(path, ":"), dir) {
		path += ":" + dir
	}
	e.Set("PATH", path)
}

func (e Env) index(name string) int {
	return slices.IndexFunc(e, func(entry string) bool {
		return len(entry) > len(name) && entry[len(name)] == '=' && entry[:len(name)] == name
	})
}

func isForeign(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return slices.ContainsFunc(foreign, func(pattern string) bool {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		return name == pattern || isPrefix && strings.HasPrefix(name, prefix)
	})
}

// Which is the path at which PATH has a program, or else its bare name.
func (e Env) Which(name string) string {
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return name
}
