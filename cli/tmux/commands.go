package tmux

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"tty7/cli/tmux/syntax"
	"tty7/client"
)

type args = syntax.Args

// A command is one of tmux's. One that is not supported has no run, and is listed so that prefixes
// mean what they mean there.
type command struct {
	name, alias string
	// flags is as for syntax.ParseArgs. refused has tmux's other flags, which are not supported.
	flags, refused string
	// least and most bound the operands.
	least, most int
	traits      traits
	run         func(*invocation, args) error
}

type traits uint8

const (
	// reads is for a command that changes nothing.
	reads traits = 1 << iota
	// starts is for one that starts the server if none runs.
	starts
	// onePane is for one that looks at nothing outside its target's session.
	onePane
	// configures is for one that a configuration file may run.
	configures
	// internal is for the work of a process that another command leaves behind.
	internal
)

const (
	many = 1 << 30
	// maxNesting ends a file that sources itself.
	maxNesting = 50
)

func commands() []command {
	type r = *invocation
	return []command{
		{"attach-session", "attach", "c:dEf:rt:x", "", 0, 0, 0, r.attachSession},
		{name: "bind-key", alias: "bind"},
		{"break-pane", "breakp", "abdPF:n:s:t:", "", 0, 0, 0, r.breakPane},
		{"capture-pane", "capturep", "ab:CeE:JMNpqS:Tt:", "P", 0, 0, onePane, r.capturePane},
		{name: "choose-buffer"}, {name: "choose-client"}, {name: "choose-tree"},
		{"clear-history", "clearhist", "Ht:", "", 0, 0, onePane, r.clearHistory},
		{name: "clear-prompt-history", alias: "clearphist"},
		{name: "clock-mode"}, {name: "command-prompt"},
		{name: "confirm-before", alias: "confirm"},
		{name: "copy-mode"}, {name: "customize-mode"},
		{"delete-buffer", "deleteb", "b:", "", 0, 0, 0, r.deleteBuffer},
		{"detach-client", "detach", "s:t:", "aEP", 0, 0, 0, r.detachClient},
		{name: "display-menu", alias: "menu"},
		{"display-message", "display", "aCc:d:lNpt:F:", "Iv", 0, 1, reads, r.displayMessage},
		{name: "display-popup", alias: "popup"},
		{name: "display-panes", alias: "displayp"},
		{name: "find-window", alias: "findw"},
		{"has-session", "has", "t:", "", 0, 0, reads, r.hasSession},
		{"if-shell", "if", "bFt:", "", 2, 3, reads | configures, r.ifShell},
		{"join-pane", "joinp", "bdfhvp:l:s:t:", "", 0, 0, 0, r.joinPane},
		{"kill-pane", "killp", "at:", "", 0, 0, 0, r.killPane},
		{"kill-server", "", "", "", 0, 0, 0, r.killServer},
		{"kill-session", "", "aCt:", "", 0, 0, 0, r.killSession},
		{"kill-window", "killw", "at:", "", 0, 0, 0, r.killWindow},
		{"last-pane", "lastp", "det:Z", "", 0, 0, 0, r.lastPane},
		{"last-window", "last", "t:", "", 0, 0, 0, stepWindow('l')},
		{name: "link-window", alias: "linkw"},
		{"list-buffers", "lsb", "F:f:", "", 0, 0, reads, r.listBuffers},
		{"list-clients", "lsc", "F:f:t:", "", 0, 0, reads, r.listClients},
		{"list-commands", "lscm", "F:", "", 0, 1, reads | starts, r.listCommands},
		{name: "list-keys", alias: "lsk"},
		{"list-panes", "lsp", "asF:f:t:", "", 0, 0, reads, r.listPanes},
		{"list-sessions", "ls", "F:f:", "", 0, 0, reads, r.listSessions},
		{"list-windows", "lsw", "F:f:at:", "", 0, 0, reads, r.listWindows},
		{"load-buffer", "loadb", "b:t:w", "", 1, 1, 0, r.loadBuffer},
		{name: "lock-client", alias: "lockc"},
		{name: "lock-server", alias: "lock"},
		{name: "lock-session", alias: "locks"},
		{"move-pane", "movep", "bdfhvp:l:s:t:", "", 0, 0, 0, r.joinPane},
		{"move-window", "movew", "abdkrs:t:", "", 0, 0, 0, r.moveWindow},
		{"new-session", "new", "Ac:dDe:EF:f:n:Ps:x:Xy:", "t", 0, many, starts, r.newSession},
		{"new-window", "neww", "abc:de:F:kn:PSt:", "", 0, many, 0, r.newWindow},
		{"next-layout", "nextl", "t:", "", 0, 0, 0, stepLayout(1)},
		{"next-window", "next", "t:", "a", 0, 0, 0, stepWindow('n')},
		{"paste-buffer", "pasteb", "db:prs:t:", "", 0, 0, onePane, r.pasteBuffer},
		{"pipe-pane", "pipep", "IOot:", "", 0, 1, 0, r.pipePane},
		{"previous-layout", "prevl", "t:", "", 0, 0, 0, stepLayout(-1)},
		{"previous-window", "prev", "t:", "a", 0, 0, 0, stepWindow('p')},
		{name: "refresh-client", alias: "refresh"},
		{"rename-session", "rename", "t:", "", 1, 1, 0, r.renameSession},
		{"rename-window", "renamew", "t:", "", 1, 1, 0, r.renameWindow},
		{"resize-pane", "resizep", "DLRt:Ux:y:Z", "MT", 0, 1, 0, r.resizePane},
		{"resize-window", "resizew", "aADLRt:Ux:y:", "", 0, 1, 0, r.resizeWindow},
		{"respawn-pane", "respawnp", "c:e:kt:", "", 0, many, 0, r.respawnPane},
		{"respawn-window", "respawnw", "c:e:kt:", "", 0, many, 0, r.respawnWindow},
		{"rotate-window", "rotatew", "Dt:UZ", "", 0, 0, 0, r.rotateWindow},
		{"run-shell", "run", "bd:Ct:Ec:", "", 0, 1, reads, r.runShell},
		{"save-buffer", "saveb", "ab:", "", 1, 1, reads, r.saveBuffer},
		{"select-layout", "selectl", "Enopt:", "", 0, 1, 0, r.selectLayout},
		{"select-pane", "selectp", "DdeLlMmP:RT:t:UZ", "g", 0, 0, 0, r.selectPane},
		{"select-window", "selectw", "lnpTt:", "", 0, 0, 0, r.selectWindow},
		{"send-keys", "send", "c:FHKlN:Rt:X", "M", 0, many, reads | onePane, r.sendKeys},
		{"send-prefix", "", "2t:", "", 0, 0, reads | onePane, r.sendPrefix},
		{name: "server-access"},
		{"set-buffer", "setb", "ab:t:n:w", "", 0, 1, 0, r.setBuffer},
		{"set-environment", "setenv", "Fhgrt:u", "", 1, 2, configures, r.setEnvironment},
		{name: "set-hook"},
		{"set-option", "set", "aFgopqst:uUw", "", 1, 2, configures, setOption(false)},
		{"set-window-option", "setw", "aFgoqt:u", "", 1, 2, configures, setOption(true)},
		{"show-buffer", "showb", "b:", "", 0, 0, reads, r.saveBuffer},
		{"show-environment", "showenv", "hgst:", "", 0, 1, reads, r.showEnvironment},
		{name: "show-hooks"},
		{"show-messages", "showmsgs", "t:", "JT", 0, 0, reads, r.showMessages},
		{"show-options", "show", "AgHpqst:vw", "", 0, 1, reads, showOptions(false)},
		{name: "show-prompt-history", alias: "showphist"},
		{"show-window-options", "showw", "gvt:", "", 0, 1, reads, showOptions(true)},
		{"source-file", "source", "t:Fnq", "v", 1, many, reads | configures, r.sourceFile},
		{"split-window", "splitw", "bc:de:fF:hl:p:Pt:vZ", "I", 0, many, 0, r.splitWindow},
		{"start-server", "start", "", "", 0, 0, starts, func(r, args) error { return nil }},
		{name: "suspend-client", alias: "suspendc"},
		{"swap-pane", "swapp", "dDs:t:UZ", "", 0, 0, 0, r.swapPane},
		{"swap-window", "swapw", "ds:t:", "", 0, 0, 0, r.swapWindow},
		{"switch-client", "switchc", "c:Et:", "lnprTZ", 0, 0, 0, r.switchClient},
		{name: "unbind-key", alias: "unbind"},
		{name: "unlink-window", alias: "unlinkw"},
		{"wait-for", "wait", "LSU", "", 1, 1, 0, r.waitFor},
		{pipeWorker, "", "IO", "", 4, 4, internal, r.runPipe},
	}
}

// findCommand takes a name, an alias or a unique prefix of a name.
func findCommand(name string) (command, error) {
	if name == "split-pane" || name == "splitp" {
		name = "split-window"
	}
	var matches []string
	var match command
	for _, c := range commands() {
		if name != "" && (c.name == name || c.alias == name) {
			return c, nil
		}
		if strings.HasPrefix(c.name, name) && c.traits&internal == 0 {
			match, matches = c, append(matches, c.name)
		}
	}
	switch len(matches) {
	case 0:
		return match, fmt.Errorf("unknown command: %s", name)
	case 1:
		return match, nil
	}
	return match, fmt.Errorf("ambiguous command: %s, could be: %s", name, strings.Join(matches, ", "))
}

var errUnsupported = errors.New("is not supported by tty7")

// A call is a command with its arguments.
type call struct {
	command
	args args
	line int
}

func parseCall(written syntax.Command) (c call, err error) {
	c.line = written.Line
	if c.command, err = findCommand(written.Words[0]); err != nil {
		return c, err
	}
	if c.run == nil {
		return c, fmt.Errorf("%s %w", c.name, errUnsupported)
	}
	c.args, err = syntax.ParseArgs(c.flags, written.Words[1:])
	letter, unknown := errors.AsType[syntax.UnknownFlagError](err)
	switch count := len(c.args.Operands); {
	case unknown && strings.IndexByte(c.refused, byte(letter)) >= 0:
		return c, fmt.Errorf("%s -%c %w", c.name, byte(letter), errUnsupported)
	case err != nil:
	case count < c.least:
		err = fmt.Errorf("too few arguments (need at least %d)", c.least)
	case count > c.most:
		err = fmt.Errorf("too many arguments (need at most %d)", c.most)
	default:
		return c, nil
	}
	return c, fmt.Errorf("command %s: %w", c.name, err)
}

// runAll runs none of the commands if one is malformed, and none after one that fails.
func (r *invocation) runAll(written []syntax.Command) (err error) {
	calls := make([]call, len(written))
	for i := range written {
		if calls[i], err = parseCall(written[i]); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(calls, func(c call) bool { return c.traits&starts != 0 }) {
		calls[0].traits |= starts
	}
	for _, c := range calls {
		if err := r.runCall(c); err != nil {
			return err
		}
	}
	return nil
}

func (r *invocation) runCall(c call) error {
	if r.depth++; r.depth > maxNesting {
		return errors.New("too many nested commands")
	}
	defer func() { r.depth-- }()
	var around uint64
	if pane := c.args.Get('t'); c.traits&onePane != 0 && strings.HasPrefix(pane, "%") && !c.args.Has('F') {
		around, _ = client.ParsePane(pane)
	}
	if r.model != nil && r.around != 0 && r.around != around {
		if err := r.release(); err != nil {
			return err
		}
	}
	if err := r.open(c.traits&starts != 0, around); err != nil {
		return err
	}
	if strings.HasPrefix(c.name, "kill-") || strings.HasPrefix(c.name, "respawn-") || c.args.Has('k') {
		// It may end the pane that it runs in, and must still tidy up and run what follows.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	r.changing = r.changing || c.traits&reads == 0
	return c.run(r, c.args)
}

func (r *invocation) listCommands(a args) error {
	listed := commands()
	if len(a.Operands) > 0 {
		only, err := findCommand(a.Operands[0])
		if err != nil {
			return err
		}
		listed = []command{only}
	}
	for _, c := range listed {
		if c.run != nil && c.traits&internal == 0 {
			extra := map[string]string{"command_list_name": c.name, "command_list_alias": c.alias, "command_list_usage": c.usage()}
			r.list(a, "#{command_list_name}#{?command_list_alias, (#{command_list_alias}),} #{command_list_usage}", scope{r: r, extra: extra})
		}
	}
	return nil
}

func (c command) usage() string {
	var switches string
	var parts []string
	for i, letter := range c.flags {
		if strings.HasPrefix(c.flags[i+1:], ":") {
			parts = append(parts, fmt.Sprintf("[-%c value]", letter))
		} else if letter != ':' {
			switches += string(letter)
		}
	}
	if switches != "" {
		parts = slices.Insert(parts, 0, "[-"+switches+"]")
	}
	parts = append(parts, slices.Repeat([]string{"argument"}, c.least)...)
	if c.most == many {
		parts = append(parts, "[argument ...]")
	} else if c.most > c.least {
		parts = append(parts, "[argument]")
	}
	return strings.Join(parts, " ")
}

// Commands names those that are supported.
func Commands() (names []string) {
	for _, c := range commands() {
		if c.run != nil && c.traits&internal == 0 {
			names = append(names, c.name)
		}
	}
	return names
}
