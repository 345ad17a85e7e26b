package cli

import (
	"cmp"
	"strings"

	"tty7/client"
	"tty7/messages"
)

// advice is in the command line's words. PANE stands for the pane's address.
func advice(code messages.Advice) string {
	switch code {
	case messages.AdviceListPanes:
		return "`tty7 pane ls --all` lists them"
	case messages.AdviceListCommands:
		return "`tty7 history PANE` lists them"
	case messages.AdviceReadOutput:
		return "`tty7 capture PANE --plain` shows why"
	case messages.AdviceAwaitTurn:
		return "wait for its turn to end with `tty7 wait PANE --until done`"
	case messages.AdviceClosePanes:
		return "wait for that to end, or pass --close-panes"
	case messages.AdviceWaitOrStop:
		return "wait for it with `tty7 wait PANE --until free`, or stop it with `tty7 send PANE --key C-c`"
	case messages.AdviceAnswer:
		return "answer it with `tty7 send PANE TEXT --enter --wait`, or leave it in its own way, such as `--key C-d`"
	case messages.AdviceSendSecret:
		return "it hides what is typed, as for a password: pipe that to `tty7 send PANE --stdin --enter --wait`, or stop it with `tty7 send PANE --key C-c`"
	case messages.AdviceQuitPager:
		return "quit it with `tty7 send PANE q`, and end the command with `| cat` to have no pager"
	case messages.AdviceCancelLine:
		return "cancel it with `tty7 send PANE --key C-c`"
	case messages.AdviceBehindRelay:
		return "see `tty7 capture PANE --screen`; `tty7 shell-init --into PANE` lets exec work in a shell there, and `tty7 send PANE TEXT --enter --wait` types into anything"
	case messages.AdviceClearLine:
		return "clear it with `tty7 send PANE --key C-u`, or run it with `tty7 send PANE --enter`"
	case messages.AdviceGiveMarks:
		return "use `send --wait`, or for bash, zsh or fish `tty7 shell-init --into PANE`"
	case messages.AdviceSkipStartup:
		return "use `send --wait`, or skip that when TTY7 is set"
	case messages.AdviceAnswerStartup:
		return "answer it with `tty7 send PANE KEY`"
	case messages.AdviceSendInstead:
		return "use `send`"
	case messages.AdviceWaitForText:
		return "wait for its prompt with --text, or for a shell use `tty7 shell-init --into PANE`"
	case messages.AdviceWaitForFree:
		return "for a command's end use --until free, and for an agent see `tty7 agents`"
	case messages.AdviceGiveStdin:
		return "--stdin forwards standard input"
	}
	return ""
}

// advised is a problem and what would help. The address has the machine, so that the advice can be pasted.
func advised(problem string, code messages.Advice, machine string, pane uint64) string {
	words, address := advice(code), paneAddress(pane)
	if words == "" {
		return problem
	}
	if machine != "" && machine != messages.MachineLocal {
		address = machine + ":" + address
	}
	return problem + "; " + strings.ReplaceAll(words, "PANE", address)
}

// machineOf is the machine on which an address is looked for.
func (a *app) machineOf(pane client.Address) string {
	machine, _ := pane.Split()
	return cmp.Or(machine, a.machine)
}
