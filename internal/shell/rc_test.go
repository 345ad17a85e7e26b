package shell

import (
	"strings"
	"testing"
)

// Each rc file must leave the marks whole, also when it is read again.
func TestUsersFiles(t *testing.T) {
	const record = `echo $? >| ~/seen`
	for _, row := range []struct {
		dialect Dialect
		name    string
		rc      string
		records bool // its hook writes the status that it saw to ~/seen
	}{
		{Bash, "string hook", `PROMPT_COMMAND='` + record + `; echo noise; '`, true},
		{Bash, "array hook", `PROMPT_COMMAND=('echo noise' '` + record + `')`, true},
		{Bash, "prepended hook", `seen() { ` + record + `; }; [[ $PROMPT_COMMAND == *seen* ]] || PROMPT_COMMAND="seen${PROMPT_COMMAND:+;$PROMPT_COMMAND}"`, true},
		{Bash, "hook that rewrites PS1", `PROMPT_COMMAND='` + record + `; PS1="$RANDOM\n> "'`, true},
		{Bash, "appended hook that rewrites PS1", `PROMPT_COMMAND+=('PS1="> "')`, false},
		{Bash, "everything replaced", `PROMPT_COMMAND=('` + record + `'); PS0= PS1='> ' PS2=`, true},
		{Bash, "debug trap", `trap 'last=$BASH_COMMAND' DEBUG; set -T; PROMPT_COMMAND='` + record + `'`, true},
		{Bash, "strict options", `set -uC -o pipefail; shopt -s nullglob failglob extglob nocasematch; IFS=$'\n'`, false},
		{Bash, "exports", `set -a; export PS1='> ' PROMPT_COMMAND=true`, false},
		{Bash, "no prompt variables", `shopt -u promptvars; PS1='$(x) '`, false},
		{Bash, "no editor", `set +o emacs`, false},
		{Bash, "vi mode", `set -o vi`, false},
		{Bash, "posix mode", `set -o posix`, false},
		{Bash, "no bracketed paste", `bind 'set enable-bracketed-paste off'`, false},
		{Bash, "aliases", `alias printf=false export=false`, false},
		{Bash, "early return", "return 1\necho never", false},
		{Bash, "another tool's marks", `PS0='\e]133;C\a' PS1='\[\e]133;D;$?\a\e]133;A\a\]> \[\e]133;B\a\]'`, false},

		{Zsh, "early prompt", `print -n 'early> '; theme() { ` + record + `; PS1="$RANDOM> " }; precmd_functions+=(theme)`, true},
		{Zsh, "precmd function", `precmd() { ` + record + `; echo noise }; preexec() { echo noise }`, true},
		{Zsh, "everything replaced", `precmd_functions=() preexec_functions=(); f() { : }; zle -N zle-line-init f; zle -N zle-line-finish f`, false},
		{Zsh, "widget hooks", `autoload -Uz add-zle-hook-widget; f() { : }; add-zle-hook-widget line-init f; add-zle-hook-widget line-finish f`, false},
		{Zsh, "transient prompt", `f() { PS1='> '; zle reset-prompt }; zle -N zle-line-finish f`, false},
		{Zsh, "strict options", `setopt no_unset no_clobber pipe_fail ksh_arrays sh_word_split warn_create_global err_return rc_quotes`, false},
		{Zsh, "exports", `setopt all_export; export PROMPT_EOL_MARK=`, false},
		{Zsh, "no partial-line mark", `unsetopt prompt_sp`, false},
		{Zsh, "corrections", `setopt correct correct_all hist_verify`, false},
		{Zsh, "no editor", `unsetopt zle`, false},
		{Zsh, "vi mode", `bindkey -v`, false},
		{Zsh, "keymaps reset", `bindkey -d`, false},
		{Zsh, "aliases", `alias print=false; alias -g L='| less' C='| wc'`, false},
		{Zsh, "another tool's marks", `PS1=$'%{\e]133;A\a%}> %{\e]133;B\a%}'; precmd() { print -n "\e]133;D;$?\a" }`, false},

		{Fish, "own prompt", `function fish_prompt; echo $status > ~/seen; echo one; echo '> '; end`, true},
		{Fish, "empty prompt", `function fish_prompt; end`, false},
		{Fish, "wrapped prompt", `set name old(random); functions -c fish_prompt $name; eval "function fish_prompt; echo -n venv; $name; end"`, false},
		{Fish, "hooks", `function a --on-event fish_preexec; echo noise; end; function b --on-event fish_prompt; echo noise; end; function c --on-event fish_postexec; echo noise; end`, false},
		{Fish, "vi mode", `fish_vi_key_bindings`, false},
	} {
		t.Run(string(row.dialect)+"/"+row.name, func(t *testing.T) {
			term := start(t, row.dialect, files{rcFile[row.dialect]: row.rc})
			for range 3 {
				term.expect("sh -c 'printf x; exit 7'", "x", 7)
				if row.records {
					term.expect("cat ~/seen", "7\n", 0)
				}
				term.expect("env | grep -e __tty7 -e '133;.*tty7='", "", 1)
				term.submit("source ~/" + rcFile[row.dialect])
				term.untilPrompt()
			}
		})
	}
}

func TestErrexit(t *testing.T) {
	for _, d := range []Dialect{Bash, Zsh} {
		t.Run(string(d), func(t *testing.T) {
			term := start(t, d, files{rcFile[d]: "set -euo pipefail; trap 'echo trapped' ERR"})
			term.expect("false && true", "", 1)
			term.bufferLength()
			term.expect("echo alive", "alive\n", 0)
		})
	}
}

func TestTraceShowsOnlyTheUsersCommand(t *testing.T) {
	for _, d := range []Dialect{Bash, Zsh} {
		t.Run(string(d), func(t *testing.T) {
			term := start(t, d, files{rcFile[d]: "PS4='+ '"})
			term.run("set -x")
			term.submit("echo a")
			for _, found := range term.untilPrompt() {
				if strings.Contains(visible(found.before), "tty7") {
					t.Fatalf("traced %q", found.before)
				}
			}
			term.expect("echo a", "+ echo a\na\n", 0)
		})
	}
}

func TestViCommandMode(t *testing.T) {
	for d, rc := range map[Dialect]string{Bash: "set -o vi", Zsh: "bindkey -v", Fish: "fish_vi_key_bindings"} {
		t.Run(string(d), func(t *testing.T) {
			term := start(t, d, files{rcFile[d]: rc})
			term.send("\x1b0")
			if n := term.bufferLength(); n != 0 {
				t.Fatalf("length %d", n)
			}
			term.expect("echo a", "a\n", 0)
		})
	}
}

func TestBashHooksChangedAtThePrompt(t *testing.T) {
	term := start(t, Bash, files{".bashrc": "PROMPT_COMMAND='echo noise'"})
	for _, line := range []string{"PS1='> '", "PROMPT_COMMAND=true", "unset PROMPT_COMMAND", "PROMPT_COMMAND=(true)", "PROMPT_COMMAND+=('PS1=')"} {
		term.run(line)
		term.expect("(echo a; exit 7)", "a\n", 7)
	}
}

func TestZshKeepsTheUsersOptions(t *testing.T) {
	term := start(t, Zsh, files{".zshrc": "setopt correct"})
	term.expect("echo $options[correct] $options[interactivecomments] # note", "on off\n", 0)
}

func TestZdotdir(t *testing.T) {
	const rc = `seen=${ZDOTDIR-unset}`
	t.Run("unset", func(t *testing.T) {
		start(t, Zsh, files{".zshrc": rc}).expect("echo $seen", "unset\n", 0)
	})
	t.Run("inherited", func(t *testing.T) {
		term := start(t, Zsh, files{"z/.zshrc": rc, "z/.zshenv": "early=$ZDOTDIR"}, "ZDOTDIR=HOME/z")
		term.expect("echo $seen $early; printenv ZDOTDIR", term.home+"/z "+term.home+"/z\n"+term.home+"/z\n", 0)
	})
	t.Run("set by .zshenv", func(t *testing.T) {
		term := start(t, Zsh, files{"z/.zshrc": rc, ".zshenv": "ZDOTDIR=~/z"})
		term.expect("echo $seen", term.home+"/z\n", 0)
	})
}
