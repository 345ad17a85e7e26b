package web

import (
	"bytes"
	"encoding/json"
	"testing"
)

func FuzzInput(f *testing.F) {
	for _, seed := range []string{
		`{"change":{"input":{"modes":{"KeyFlags":31,"OtherKeys":2},"key":"C-S-Up"}}}`, `{"change":{"input":{"text":"é"}}}`, `{"show":{"panes":[1,2]}}`,
		`{"change":{"input":{"modes":{"BracketedPaste":true},"paste":"a\u001b[201~b\r\n"}}}`,
		`{"change":{"input":{"modes":{"Mouse":4,"MouseSGR":true},"mouse":{"action":"move","button":200,"col":65535,"row":3}}}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		var r request
		if json.Unmarshal(message, &r) != nil || r.Change == nil || r.Change.Input == nil {
			return
		}
		in := *r.Change.Input
		data, err := in.bytes()
		if err != nil && len(data) > 0 || len(data) > 64+2*len(message) {
			t.Fatalf("%s types %q, with error %v", message, data, err)
		}
		// Pasted text must not be able to end its own paste, and so be run.
		const end = "\x1b[201~"
		if in.Key == "" && in.Paste != "" && in.Modes.BracketedPaste && bytes.Index(data, []byte(end)) != len(data)-len(end) {
			t.Errorf("%s types %q", message, data)
		}
	})
}
