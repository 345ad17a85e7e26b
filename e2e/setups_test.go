package e2e

import (
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"tty7/client"
	"tty7/messages"
)

var (
	linesSeed  = flag.Uint64("lines.seed", 1, "seed of TestExecRunsWhatAScriptWould")
	linesCount = flag.Int("lines.count", 10, "lines that TestExecRunsWhatAScriptWould tries under each set-up")
)

// A setup is a shell as somebody has configured it. needs are programs, or files by absolute path.
type setup struct {
	name, shell, rc string
	needs           []string
}

const (
	// urlWidgets are zsh's own, and oh-my-zsh turns them on.
	urlWidgets = `autoload -Uz bracketed-paste-magic url-quote-magic
zle -N bracketed-paste bracketed-paste-magic
zle -N self-insert url-quote-magic
`
	// preexecHooks imitates bash-preexec. It installs itself at the first prompt, moves its hooks to
	// both ends at every later one, and takes the first command after them for the user's.
	preexecHooks = `__bp_interactive_mode() { armed=1; }
before_command() {
	[[ -t 1 && -n $armed && -z ${READLINE_POINT-} ]] || return 0
	armed=
	[[ $BASH_COMMAND == before_prompt ]] || HISTTIMEFORMAT= history 1 | cut -c8- >> ~/preexec
}
before_prompt() {
	local code=$? i
	for i in "${!PROMPT_COMMAND[@]}"; do
		PROMPT_COMMAND[i]=${PROMPT_COMMAND[i]//before_prompt$'\n'}
		[[ ${PROMPT_COMMAND[i]} != @(__bp_interactive_mode|install) ]] || unset 'PROMPT_COMMAND[i]'
	done
	PROMPT_COMMAND=before_prompt$'\n'${PROMPT_COMMAND%install}
	PROMPT_COMMAND+=(__bp_interactive_mode)
	return $code
}
install() { trap before_command DEBUG; before_prompt; __bp_interactive_mode; }
PROMPT_COMMAND+=(install)
`
	autosuggestions    = "/usr/share/zsh-autosuggestions/zsh-autosuggestions.zsh"
	syntaxHighlighting = "/usr/share/zsh-syntax-highlighting/zsh-syntax-highlighting.zsh"
	fzfBindings        = "/usr/share/doc/fzf/examples/key-bindings."
	fishAbbreviations  = "abbr -a --position anywhere last changed\nabbr -a false true\nbind \\r 'commandline -i changed' execute\nbind ';' 'commandline -i changed'\n"
)

var setups = []setup{
	{name: "plain", shell: "bash"},
	{name: "bindings", shell: "bash", rc: `bind '"\C-m": " changed\C-j"' '";": "changed"' 'Space: magic-space'; set -o vi; set -o emacs`},
	{name: "preexec", shell: "bash", rc: preexecHooks},
	{name: "read-only hooks", shell: "bash", rc: `readonly PROMPT_COMMAND='history -a'`},
	{
		name: "starship, direnv and fzf", shell: "bash", needs: []string{"starship", "direnv", "fzf", fzfBindings + "bash"},
		rc: `eval "$(starship init bash)"; eval "$(direnv hook bash)"; . ` + fzfBindings + "bash",
	},
	{name: "plain", shell: "zsh"},
	{name: "oh-my-zsh", shell: "zsh", rc: urlWidgets + "setopt hist_verify hist_reduce_blanks hist_ignore_space interactive_comments"},
	{name: "widgets", shell: "zsh", rc: `enter() { BUFFER+=' changed'; zle .accept-line }; zle -N accept-line enter
finish() { BUFFER+=' changed' }; zle -N zle-line-finish finish
pair() { LBUFFER+='"' RBUFFER='"'$RBUFFER }; zle -N pair
precmd() { bindkey -N fresh .safe; bindkey -A fresh main; bindkey '"' pair }`},
	{
		name: "plugins", shell: "zsh", needs: []string{"starship", "direnv", "fzf", fzfBindings + "zsh", autosuggestions, syntaxHighlighting},
		rc: urlWidgets + `eval "$(starship init zsh)"; eval "$(direnv hook zsh)"; . ` + fzfBindings + "zsh; . " + autosuggestions + "; . " + syntaxHighlighting,
	},
	{name: "abbreviations", shell: "fish", rc: fishAbbreviations},
	{name: "abbreviations", shell: "fish4", rc: fishAbbreviations},
	{
		name: "starship, direnv and fzf", shell: "fish4", needs: []string{"starship", "direnv", "fzf", fzfBindings + "fish"},
		rc: "starship init fish | source; direnv hook fish | source; source " + fzfBindings + "fish; fzf_key_bindings",
	},
}

// configured starts a shell with this rc file.
func (s *server) configured(shell, rc string) console {
	s.t.Helper()
	s.write("home/"+rcFiles[strings.TrimSuffix(shell, "4")], rc+"\n")
	return s.shellConsole(shell)
}

func needsFiles(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := os.Stat(name); !filepath.IsAbs(name) || err != nil {
			needs(t, name)
		}
	}
}

// randomScript means the same to bash, zsh and fish in outline, and prints each word that it was given.
func randomScript(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	text := func() (text string) {
		for range 1 + random.IntN(4) {
			text += pick("a", " ", "!", "!!", "!a", "x!y", "{", "}", "{a,b}", "日本語", "é", "🙂", "\t", "\nx", ";", "&", "#", "%", "^", "*", "(", `\\`, "http://h.invalid/?a=1&b")
		}
		return text
	}
	var script strings.Builder
	for commands := 1 + random.IntN(3); commands > 0; commands-- {
		script.WriteString(`printf '<%s>\n'`)
		for range 1 + random.IntN(3) {
			script.WriteString(pick(" ", "  ", "\t"))
			script.WriteString(pick("'"+text()+"'", `"`+text()+`"`, `"it's`+text()+`"`, "http://h.invalid/a", "x{a,b}", "x!y", "日本", `a\;b`, "last"))
		}
		script.WriteString(pick("; ", "\n", " && ", " # a note!\n", "\n\n\t"))
	}
	return script.String() + pick("true", "false", "sh -c 'exit 7'", "echo last", "echo http://h.invalid/a; false")
}

func TestExecRunsWhatAScriptWould(t *testing.T) {
	t.Parallel()
	for i, row := range setups {
		t.Run(row.shell+"/"+row.name, func(t *testing.T) {
			t.Parallel()
			needsFiles(t, row.needs...)
			c := newServer(t).configured(row.shell, row.rc)
			api, random := c.client(), rand.New(rand.NewPCG(*linesSeed, uint64(i)))
			for range *linesCount {
				script := randomScript(random)
				alone := exec.Command(row.shell, "-c", script)
				alone.Env = append(c.Env, "HOME="+c.Dir)
				want, _ := alone.Output()
				got, err := api.Exec(t.Context(), client.Address(c.address), script, client.ExecOptions{Timeout: new(time.Minute)})
				if err != nil || got.Ending != messages.EndingFinished || *got.Exit != alone.ProcessState.ExitCode() || got.Output != trimLines(string(want)) {
					t.Fatalf("%q gave %+v and %v, want %q and %d\n%s", script, got, err, want, alone.ProcessState.ExitCode(), c.capture("--screen"))
				}
			}
			c.enter(`echo http://h.invalid/a "b" > out; false`)
			c.has(c.finished(), "exit_code", "1")
			c.holds("out", "http://h.invalid/a b\n")
		})
	}
}

// trimLines leaves out what a terminal does not show: spaces at the ends of lines.
func trimLines(text string) string {
	return strings.TrimSuffix(regexp.MustCompile(`(?m) +$`).ReplaceAllString(text, ""), "\n")
}

func TestHooksThatWantToBeFirstDoNotPileUp(t *testing.T) {
	t.Parallel()
	for name, rc := range map[string]string{
		"moves":    preexecHooks,
		"prepends": `first() { [[ $PROMPT_COMMAND == first* ]] || PROMPT_COMMAND="first;$PROMPT_COMMAND"; }; PROMPT_COMMAND=first`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newServer(t).configured("bash", rc)
			const measure = `echo "${PROMPT_COMMAND[*]}" | wc -c`
			c.exec(3, "sh -c 'exit 3'")
			c.exec(0, "true")
			size := field(t, c.exec(0, measure), "output")
			c.exec(0, "true")
			c.prints(measure, size)
			if rc == preexecHooks {
				c.holds("home/preexec", "sh -c 'exit 3'\ntrue\n"+measure+"\ntrue\n"+measure+"\n")
			}
		})
	}
}

func TestExecFailsIfAnotherLineRan(t *testing.T) {
	t.Parallel()
	c := newServer(t).configured("fish", `function late --on-event fish_prompt; bind \e\[23\;8~ 'commandline -i " changed"; commandline -f execute'; end`)
	answer := c.exits(1, "--json", "exec", c.address, longEnough, "--", "echo given")
	c.has(answer.Stdout, "ending", "altered", "exit", "null")
	c.mentions(answer.Stderr, "echo given changed")
}

func TestStartUpThatCannotBeMarkedIsNamed(t *testing.T) {
	t.Parallel()
	for cause, rc := range map[string]string{
		"ble.sh":         "BLE_VERSION=0.4",
		"PS1":            "readonly PS1",
		"PROMPT_COMMAND": `readonly PROMPT_COMMAND='PS1="> "'`,
		"tmux":           "exec tmux -S ~/socket -f /dev/null new 'bash --norc' \\; set destroy-unattached",
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			if cause == "tmux" {
				needs(t, "tmux")
			}
			c := newServer(t).configured("bash", rc)
			refused := c.exits(1, "--json", "exec", c.address, longEnough, "--", "true")
			c.has(refused.Stdout, "refused", "no_marks")
			c.mentions(refused.Stderr, cause)
			if notes := c.exits(0, "send", c.address, "echo $((6 * 7))", "--enter").Stderr; notes != "" {
				t.Fatal(notes)
			}
			c.wait(0, "--text=42")
		})
	}
}

func TestQuestionInAnRcFile(t *testing.T) {
	t.Parallel()
	c := newServer(t).configured("bash", `read -n 1 -p 'Update? ' update; read -p 'Name: ' name`)
	c.mentions(c.exits(1, "send", c.address, "echo hello", "--enter").Stderr, `"Update?"`, "nothing was sent")
	c.mentions(c.exits(1, "exec", c.address, longEnough, "--", "echo hello").Stderr, `"Update?"`)
	c.send("y")
	c.wait(0, "--until=input")
	c.enter("Ada")
	c.prints("echo $update $name", "y Ada")
}

func TestExecOfAShellInTheShellsPlace(t *testing.T) {
	t.Parallel()
	needs(t, "zsh")
	s := newServer(t)
	s.write("home/.zshrc", "PS1='z> '\n"+`eval "$(tty7 shell-init zsh)"`+"\n")
	c := s.shellConsole("bash")
	for range 2 {
		c.prints("echo going; exec zsh", "going")
		c.has(c.exec(3, "echo $ZSH_NAME; (exit 3)"), "output", "zsh")
	}
	c.has(c.json(0, "history", c.address), "commands.len", "4", "commands.2.exit", "0")
}

func TestExecWithOutputThroughTee(t *testing.T) {
	c := bashConsole(t)
	c.exec(0, "exec > >(tee -a log) 2>&1")
	for range 5 {
		c.has(c.exec(3, "echo out; (exit 3)"), "output", "out", "ending", "finished")
	}
}

func TestPrintedMarksAreNoPrompt(t *testing.T) {
	other := bashConsole(t)
	other.exec(0, "true")
	other.write("marks", "\x1b]133;A\a$ \x1b]133;B\a\x1b]133;B;tty7=1x234;n=1;sh=bash\a")
	c := other.shellConsole("bash")
	for _, printer := range []string{"tty7 capture " + other.address, "cat marks"} {
		c.enter(printer + "; head -1")
		c.wait(0, "--until=input")
		c.wait(124, "--until=free", briefly)
		c.enter("line")
		c.has(c.finished(), "exit_code", "0")
	}
}

func TestExecAfterAFloodOfUnreadAnswers(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.write("queries", strings.Repeat("\x1b[c\x1b[6n", 1000))
		for range 2 {
			c.exec(0, "cat queries")
			c.prints("echo ok", "ok")
			c.exec(0, "cat queries")
			c.enter("echo ok > out")
			c.has(c.finished(), "exit_code", "0")
		}
	})
}

func TestExecIsNotSpoiltByWhatAnEarlierCommandSet(t *testing.T) {
	c := bashConsole(t)
	want := strings.Repeat("q", 300) + "\n\tlast"
	c.write("text", strings.Repeat("line\n", 100)+want+"\n")
	for _, state := range []string{`\e[2;29r`, `\e[?7l`, `\e(0`, `\e[4h\e[H`, `\e[3g`, `\e[?1049h`} {
		c.exec(0, "printf '"+state+"'")
		c.prints("cat text", strings.Repeat("line\n", 100)+want)
	}
}

// A shell keeps the script that it started with.
func TestShellsOfTheReleaseRunTheLineGiven(t *testing.T) {
	fromEachRelease(t, releasedShellsRunTheLine)
}

func releasedShellsRunTheLine(t *testing.T, old, ours *server) {
	needs(t, markedShells...)
	old.ok("server", "start")
	var consoles []console
	for shell, rc := range map[string]string{"bash": "", "zsh": urlWidgets, "fish": ""} {
		c := old.configured(shell, rc)
		c.exec(0, "true")
		consoles = append(consoles, console{ours, c.address})
	}
	consoles[0].mentions(ours.exits(1, "send", consoles[0].address, "--enter", "--wait").Stderr, "server restart")
	ours.ok("server", "restart")
	for _, c := range consoles {
		c.has(c.exec(1, "echo http://h.invalid/a; false"), "output", "http://h.invalid/a")
		c.prints("echo 'a\tb'\necho \"c!d\"", "a\tb\nc!d")
		c.has(c.step("echo sent", "--enter"), "output", "sent")
	}
}
