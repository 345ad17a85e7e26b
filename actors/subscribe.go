package actors

import "tty7/messages"

func init() { handle(subscribe) }

func subscribe(c *call, request messages.Subscribe) (messages.Done, error) {
	seq, err := c.Events.Latest()
	if request.Since != nil {
		seq = *request.Since
	}
	batch := []messages.Message{messages.Subscribed{Seq: seq}}
	for err == nil {
		if err = c.send(batch...); err != nil {
			break
		}
		var events []messages.Event
		events, err = c.Events.After(c.ctx, seq)
		batch = batch[:0]
		for _, event := range events {
			batch, seq = append(batch, event), event.Sequence().Seq
		}
	}
	return messages.Done{}, err
}
