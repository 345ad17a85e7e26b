package links

import (
	"errors"
	"testing"
	"time"

	"tty7/internal/host/link"
)

func TestPausesGrowToALimit(t *testing.T) {
	triesInAMinute := func(reason error) (tries int) {
		for spent, pause := time.Duration(0), time.Duration(0); ; tries++ {
			pause = nextPause(pause, reason)
			if spent += pause; spent > time.Minute {
				return tries
			}
		}
	}
	if got := triesInAMinute(errors.New("unreachable")); got != 11 {
		t.Errorf("an unreachable machine is tried %d times", got)
	}
	if got := triesInAMinute(link.Refusal{}); got != 3 {
		t.Errorf("a machine that refuses is tried %d times", got)
	}
}
