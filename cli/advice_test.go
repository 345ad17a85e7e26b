package cli

import (
	"testing"

	"tty7/messages"
)

func TestEveryAdviceHasWords(t *testing.T) {
	for _, code := range messages.Advices() {
		if advice(code) == "" {
			t.Errorf("%s has none", code)
		}
	}
	if got := advised("it runs", messages.AdviceCancelLine, "box", 3); got != "it runs; cancel it with `tty7 send box:%3 --key C-c`" {
		t.Errorf("got %s", got)
	}
}
