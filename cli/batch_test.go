package cli

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
)

func FuzzBatchRequest(f *testing.F) {
	for _, seed := range []string{
		`{"id":1,"args":["exec","%1","--","make"],"stdin":"x"}`, `{"cancel":"a"}`, `{"id":-1e3,"args":["\u0000"]}`,
		`{"id":[1],"args":[]}`, `{"id":"\ud800","args":["ls"]} {}`, `null`, `{"id":1,"cancel":1}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		request, err := parseBatchRequest(line)
		// Even a refusal carries the id back, so that must never spoil a line of output.
		var out bytes.Buffer
		b := &batch{parent: &app{stdout: &out}}
		if unwritten := b.write(batchLine{ID: request.ID}); unwritten != nil || !json.Valid(out.Bytes()) || bytes.Count(out.Bytes(), []byte("\n")) != 1 {
			t.Fatalf("the id of %q is answered as %q, %v", line, out.Bytes(), unwritten)
		}
		if err != nil || request.Cancel != nil {
			return
		}
		written, _ := json.Marshal(struct {
			ID    json.RawMessage `json:"id"`
			Args  []string        `json:"args"`
			Stdin string          `json:"stdin"`
		}{request.ID, request.Args, request.Stdin})
		if again, err := parseBatchRequest(written); err != nil || !slices.Equal(again.Args, request.Args) || again.Stdin != request.Stdin {
			t.Errorf("%q was read as %q, and that as %+v, %v", line, written, again, err)
		}
	})
}
