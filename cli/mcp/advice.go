package mcp

import "tty7/messages"

// advices are in the words of a reader who has tools, and no command line.
var advices = map[messages.Advice]string{
	messages.AdviceListPanes:     "`list_panes` lists them",
	messages.AdviceListCommands:  "`history` lists them",
	messages.AdviceReadOutput:    "`capture` shows why",
	messages.AdviceAwaitTurn:     "`wait` until it is done",
	messages.AdviceClosePanes:    "`wait` for that to end, or set `close_panes`",
	messages.AdviceWaitOrStop:    "`wait` until free, or stop it with `send` and the key C-c",
	messages.AdviceAnswer:        "answer it with `send` (text, enter, wait), or leave it in its own way, such as the key C-d",
	messages.AdviceSendSecret:    "it hides what is typed, as for a password: ask the user, or stop it with `send` and the key C-c",
	messages.AdviceQuitPager:     "quit it with `send` and the text q, and end the command with `| cat` to have no pager",
	messages.AdviceCancelLine:    "cancel it with `send` and the key C-c",
	messages.AdviceBehindRelay:   "see its screen with `capture`, and type with `send` (text, enter, wait); " + giveMarks,
	messages.AdviceClearLine:     "clear it with `send` and the key C-u, or run it with `send` and enter",
	messages.AdviceGiveMarks:     "use `send` (text, enter, wait); " + giveMarks,
	messages.AdviceSkipStartup:   "use `send` (text, enter, wait)",
	messages.AdviceAnswerStartup: "answer it with `send`",
	messages.AdviceSendInstead:   "use `send`",
	messages.AdviceWaitForText:   "`wait` for the text of its prompt; " + giveMarks,
	messages.AdviceWaitForFree:   "for a command's end `wait` until free, and for an agent see `list_agents`",
	messages.AdviceGiveStdin:     "give it `stdin`",
}

const giveMarks = "in a bash, zsh or fish there, `exec` works after `verb` with the args shell-init, --into and the pane"

// advise puts the words in place of a result's code.
func advise(advice *messages.Advice) { *advice = messages.Advice(advices[*advice]) }
