package link

import (
	"errors"
	"testing"
	"time"

	"tty7/internal/ssh"
)

func TestPausesGrowToALimit(t *testing.T) {
	triesInAMinute := func(worked time.Duration, failure error) (tries int) {
		for spent, b := time.Duration(0), new(backoff); ; tries++ {
			if spent += worked + b.next(worked, failure); spent > time.Minute {
				return tries
			}
		}
	}
	if got := triesInAMinute(0, errors.New("unreachable")); got != 11 {
		t.Errorf("an unreachable machine is tried %d times", got)
	}
	if got := triesInAMinute(0, ssh.Refusal{}); got != 3 {
		t.Errorf("a machine that refuses is tried %d times", got)
	}
	if got := triesInAMinute(1900*time.Millisecond, errors.New("lost")); got != 30 {
		t.Errorf("a link that works for a while each time is tried %d times", got)
	}
}
