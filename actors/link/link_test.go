package link

import (
	"testing"
	"time"
)

func TestPausesGrowToALimit(t *testing.T) {
	triesInAMinute := func(refused bool) (tries int) {
		for spent, p := time.Duration(0), newPauses(); ; tries++ {
			if spent += p.next(refused); spent > time.Minute {
				return tries
			}
		}
	}
	if got := triesInAMinute(false); got != 11 {
		t.Errorf("an unreachable machine is tried %d times", got)
	}
	if got := triesInAMinute(true); got != 3 {
		t.Errorf("a machine that refuses is tried %d times", got)
	}
}
