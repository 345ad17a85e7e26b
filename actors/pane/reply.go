package pane

import (
	"context"
	"strings"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/actors/index"
	"tty7/internal/agent"
	"tty7/internal/session"
	"tty7/messages"
)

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

func (a *actor) reply(request messages.GetReply, need *session.Need) any {
	turn, settled, err := a.EndedTurn(request.Turn, need)
	if err != nil || !settled {
		return errorOr(err, messages.Replied{}, false)
	}
	answer, err := a.answerOf(turn)
	if !request.Peek {
		a.MarkSeen(turn.N)
	}
	return errorOr(err, a.Replied(turn, answer), true)
}

// getResumption is answered by Resumption, once the pane's shell can be given its line.
type getResumption struct {
	Since   time.Time
	Attempt attempt
}

// A resumeLine is the line that reopens a pane's conversation.
type resumeLine struct {
	Line string
	// Respawn says that the agent was the pane's process, so that there is no shell to type into.
	Respawn bool
	Offer   messages.ResumeOffer
}

// resume types the command that reopens the pane's last conversation.
func (p handle) resume(ctx context.Context, _ messages.ResumeAgent) (messages.AgentResumed, error) {
	found, err := await[resumeLine](ctx, p, getResumption{time.Now(), attemptOf(ctx)})
	if err == nil && found.Respawn {
		_, err = index.Do(ctx, p.Index, messages.RespawnPane{Pane: p.ID, IfEnded: true, Resume: true})
	} else if err == nil {
		_, err = await[messages.Sent](ctx, p, messages.Send{Pane: p.ID, Text: []byte(found.Line), Enter: true})
	}
	return messages.AgentResumed{Pane: p.ID, ResumeOffer: found.Offer}, err
}

func (a *actor) resumption(request getResumption, need *session.Need) any {
	if begun, _ := a.slot.Typings.Begun(request.Attempt.Key); begun && request.Attempt.Again {
		return resumeLine{Line: a.LastConversation().Line(a.Cwd), Offer: session.Offer(a.LastConversation())}
	}
	respawned := request.Attempt.Again && strings.HasPrefix(a.Life.Key, request.Attempt.Key+"/")
	if last := a.LastConversation(); last.Argv != nil && (a.Exit != nil && a.IsCommand() || respawned) {
		return resumeLine{Respawn: true, Offer: session.Offer(last)}
	}
	line, err := a.Resumable(request.Since, need)
	return errorOr(err, resumeLine{Line: line, Offer: session.Offer(a.LastConversation())}, line != "")
}
