package messages

// Advice says what would help after a failure or a problem. Each front end words it for its own
// reader, who may have flags, tools or buttons.
type Advice string

const (
	AdviceListPanes    Advice = "list_panes"
	AdviceListCommands Advice = "list_commands"
	// AdviceReadOutput is for work that ended for a reason that it will have printed.
	AdviceReadOutput Advice = "read_output"

	// These are for a worktree that is not merged, or not removed, because one of its panes is in use.
	AdviceAwaitTurn  Advice = "await_turn"
	AdviceClosePanes Advice = "close_panes"

	// These are for a pane that is not at its prompt.
	AdviceWaitOrStop  Advice = "wait_or_stop"
	AdviceAnswer      Advice = "answer"
	AdviceSendSecret  Advice = "send_secret"
	AdviceQuitPager   Advice = "quit_pager"
	AdviceCancelLine  Advice = "cancel_line"
	AdviceBehindRelay Advice = "behind_relay"

	// These are for the other refusals of an exec.
	AdviceClearLine     Advice = "clear_line"
	AdviceGiveMarks     Advice = "give_marks"
	AdviceSkipStartup   Advice = "skip_startup"
	AdviceAnswerStartup Advice = "answer_startup"
	AdviceSendInstead   Advice = "send_instead"

	// These are for a wait that asked for the wrong thing, and for a run that was given no input.
	AdviceWaitForText Advice = "wait_for_text"
	AdviceWaitForFree Advice = "wait_for_free"
	AdviceGiveStdin   Advice = "give_stdin"
)

// Advices lists them all, so that a front end can test that it has words for each.
func Advices() []Advice {
	return []Advice{
		AdviceListPanes, AdviceListCommands, AdviceReadOutput, AdviceAwaitTurn, AdviceClosePanes,
		AdviceWaitOrStop, AdviceAnswer, AdviceSendSecret, AdviceQuitPager, AdviceCancelLine, AdviceBehindRelay,
		AdviceClearLine, AdviceGiveMarks, AdviceSkipStartup, AdviceAnswerStartup, AdviceSendInstead,
		AdviceWaitForText, AdviceWaitForFree, AdviceGiveStdin,
	}
}
