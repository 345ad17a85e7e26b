package keys

import (
	"strings"
	"testing"
)

func TestLatin(t *testing.T) {
	if got := strings.Map(Latin, "сВюЖіψμΜé日"); got != "cD.:scmMé日" {
		t.Errorf("%q", got)
	}
}
