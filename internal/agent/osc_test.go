package agent

import (
	"encoding/base64"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/vmihailenco/msgpack/v5"
)

// maxStateSize is far less than a pane's record may take.
const maxStateSize = 4 * MaxQuestion

func TestQueryIsAnswered(t *testing.T) {
	_, reply, ok := FromOSC([]byte("7501;?"))
	if ok || !strings.HasPrefix(string(reply), "\x1b]7501;?:states=") {
		t.Errorf("got %q, %v", reply, ok)
	}
}

func TestOtherSequencesCostNoAllocation(t *testing.T) {
	for _, text := range []string{"0;vim", "8;;https://example.com", "133;A", "9;4;3", "52;c;aGk=", ""} {
		body := []byte(text)
		allocations := testing.AllocsPerRun(10, func() {
			if _, reply, ok := FromOSC(body); ok || reply != nil {
				t.Errorf("%q was taken up", text)
			}
		})
		if allocations > 0 {
			t.Errorf("%q: %v allocations", text, allocations)
		}
	}
}

func TestAHookKeepsItsSessionBesideOddOrHugeValues(t *testing.T) {
	stdin := `{"error":{"code":1},"tool_input":"text","tool_response":"` + strings.Repeat("x", 1<<20) + `","sessionId":"s1","workspace_roots":["/p"]}`
	if signal, ok := FromHook("copilot", ToolComplete, []byte(stdin)); !ok || signal.SessionID != "s1" || signal.Cwd != "/p" {
		t.Errorf("got %+v, %v", signal, ok)
	}
}

func TestTheLargestStateFits(t *testing.T) {
	long := strings.Repeat("é", 1000)
	script := "run claude " + strings.Repeat(strings.Repeat("a", 300)+" ", 2) + strings.Repeat("b ", 999) + "\n"
	script += strings.Repeat("report working\nreport idle\n", MaxTurns+1)
	for i := range 9 {
		script += fmt.Sprintf("report blocked:id=%d%s %s\n", i, long[:200], long)
	}
	script += fmt.Sprintf(`hook claude stop {"session_id":%q,"cwd":%q,"message":%q}`, long[:maxSessionID], long[:maxCwd], long)
	s := play(t, script)
	s.Activity, s.Turns = math.MaxInt, math.MaxInt
	for i := range s.Ended {
		s.Ended[i].N, s.Ended[i].Kept = math.MaxInt, math.MaxInt
	}
	encoded, err := msgpack.Marshal(s)
	if err != nil || len(encoded) > maxStateSize {
		t.Fatalf("%d bytes, %v", len(encoded), err)
	}
	var back State
	if err := msgpack.Unmarshal(encoded, &back); err != nil || !cmp.Equal(s, back) {
		t.Errorf("%v\n%s", err, cmp.Diff(s, back))
	}
}

func FuzzStatusReports(f *testing.F) {
	f.Add("7501;state=working:app=codex\a7501;state=blocked:id=a/b:msg=" + base64.StdEncoding.EncodeToString([]byte("\xff?")) + "\a7501;state=clear:id=a")
	f.Add(`777;notify;tty7://cli-agent;{"agent":"pi","event":"stop","message":"a;b"}` + "\a9;hi")
	f.Add("0;◇  Ready\a2;✦ \a99;p=body;x\a7501;?")
	f.Fuzz(func(t *testing.T, stream string) {
		var s State
		for i, body := range strings.Split(stream, "\a") {
			signal, _, ok := FromOSC([]byte(body))
			if !ok {
				continue
			}
			before, _ := msgpack.Marshal(s)
			next := s.Apply(signal, time.UnixMilli(1), int64(i+1))
			if after, _ := msgpack.Marshal(s); string(before) != string(after) {
				t.Fatalf("%q changed the State that it was applied to", body)
			}
			s = next
			encoded, err := msgpack.Marshal(s)
			if err != nil || len(encoded) > maxStateSize || !utf8.ValidString(s.Message) ||
				(s.Status == Done) != (s.Outcome != "") || s.Status != Unknown && s.Entered.Of(s.Status) == 0 {
				t.Fatalf("after %q: %+v, %v", body, s, err)
			}
		}
	})
}
