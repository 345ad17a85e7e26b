package pane

import (
	"github.com/vmihailenco/msgpack/v5"

	"tty7/actors/internal/terminal"
	"tty7/internal/agent"
	"tty7/internal/pane/session"
	"tty7/messages"
)

func init() {
	onSubscription(func(a *actor, request terminal.GetResumption, need *session.Need) any {
		line, err := a.Resumable(request.Since, need)
		return errorOr(err, terminal.Resumption{Line: line, Offer: session.Offer(a.LastConversation())}, line != "")
	})
	onSubscription(func(a *actor, request messages.GetReply, need *session.Need) any {
		turn, settled, err := a.EndedTurn(request.Turn, need)
		if err != nil || !settled {
			return errorOr(err, messages.Replied{}, false)
		}
		answer, err := a.answerOf(turn)
		return errorOr(err, a.Replied(turn, answer), true)
	})
}

// keepAnswers moves the answers out of new signals into shared memory, before the record that names them is saved.
func (a *actor) keepAnswers(signals []session.Signal) {
	for i := range signals {
		signal := &signals[i].Signal
		if signal.Kept == 0 {
			continue
		}
		encoded, err := msgpack.Marshal(signal.Answer)
		if err == nil {
			err = a.slot.KeepReply(signal.Kept, a.OldestAnswer(), encoded)
		}
		if err != nil {
			a.self.Log().Error("cannot keep an agent's answer", "pane", a.id, "error", err)
		}
		signal.Answer = agent.Answer{}
	}
}

func (a *actor) answerOf(turn agent.Turn) (answer agent.Answer, err error) {
	if turn.Kept == 0 {
		return answer, nil
	}
	encoded, err := a.slot.Reply(turn.Kept)
	if encoded != nil {
		err = msgpack.Unmarshal(encoded, &answer)
	}
	return answer, err
}
