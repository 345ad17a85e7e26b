package mcp

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"tty7/messages"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheListIsSmallAndSaysWhatRunsCommands(t *testing.T) {
	var list []*sdk.Tool
	for _, tool := range tools {
		listed := tool.listing()
		list = append(list, listed)
		properties := tool.schema().Properties
		takesCommand := properties["command"] != nil && properties["command"].Type != "integer" || properties["task"] != nil || properties["keys"] != nil
		if hints := listed.Annotations; takesCommand && (hints.ReadOnlyHint || !*hints.DestructiveHint || hints.OpenWorldHint == nil) {
			t.Errorf("%s runs commands and is annotated %+v", tool.name, hints)
		}
	}
	encoded, err := json.Marshal(sdk.ListToolsResult{Tools: list})
	t.Logf("%d tools in %d bytes", len(list), len(encoded))
	if err != nil || len(encoded) >= 10_000 {
		t.Errorf("the list has %d bytes: %v", len(encoded), err)
	}
}

func TestEveryAdviceHasWords(t *testing.T) {
	for _, code := range messages.Advices() {
		if advices[code] == "" {
			t.Errorf("%s has none", code)
		}
	}
}

func TestEveryClientTakesTheList(t *testing.T) {
	for _, tool := range tools {
		encoded, _ := json.Marshal(tool.listing())
		if !strings.Contains(string(encoded), `"openWorldHint":`) || strings.Contains(string(encoded), `"type":[`) {
			t.Errorf("%s", encoded)
		}
	}
}

func TestABadLineIsAnsweredAndPassedOver(t *testing.T) {
	const good = `{"jsonrpc":"2.0","id":2,"method":"ping"}`
	var answers strings.Builder
	lines := "{oops\n\n" + `{"id":7,"method":"ping"}` + "\n[]\n" + good + " x\n\ufeff" + good + "\r\n" + good
	passed, err := io.ReadAll(wellFormed(strings.NewReader(lines), &answers))
	if err != nil || string(passed) != good+"\n"+good+"\n" {
		t.Errorf("passed %q, %v", passed, err)
	}
	got := strings.Split(answers.String(), "\n")
	for i, want := range []string{`"id":null,"error":{"code":-32700`, `"id":7,"error":{"code":-32600`, `"id":null,"error":{"code":-32600`, `-32700`} {
		if len(got) != 5 || !strings.Contains(got[i], want) {
			t.Fatalf("answered %s", &answers)
		}
	}
}

func TestAWrongTypeIsAnsweredWithTheRightOne(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"command":"ls"}`:                        "a list",
		`{"command":["sleep",1]}`:                 "a string",
		`{"command":["ls"],"env":["A=b"]}`:        "an object",
		`{"command":["ls"],"cols":70000}`:         "a whole number from 0 to 65535",
		`{"command":["ls"],"timeout_seconds":""}`: "a number",
	} {
		if _, err := decodeArguments[runInput](json.RawMessage(arguments), schemaOf[runInput]()); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: %v, want %s", arguments, err, want)
		}
	}
}

func TestArguments(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"pane":7}`:                    "7 0",
		`{"pane":"%7","tail":null}`:     "%7 0",
		`{"pane":7.0,"tail":30.0}`:      "7 30",
		``:                              "pane is missing",
		`{"pane":null}`:                 "pane is missing",
		`[7]`:                           "must be an object",
		`{"pane":[7]}`:                  `7 or "%7"`,
		`{"pane":7,"lines":3}`:          `no argument "lines"; this tool takes pane, screen, tail`,
		`{"pane":7,"tail":-1}`:          "tail cannot take this number -1 in place of a whole number from 0 to",
		`{"pane":7,"screen":"perhaps"}`: "screen cannot take this string in place of true or false",
	} {
		in, err := decodeArguments[captureInput](json.RawMessage(arguments), schemaOf[captureInput]())
		got := fmt.Sprint(in.Pane, " ", in.Tail)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: %s, want %s", arguments, got, want)
		}
	}
}

func TestLongTextKeepsItsEndsAndThePagesHaveTheRest(t *testing.T) {
	for _, unit := range []string{"a line of text\n", "<&>", "\x01\x1b\"\\", "日本語\u2028", "\n"} {
		s, text := new(session), "first"+strings.Repeat(unit, 40_000)+"last"
		clipped := s.clip(text)
		encoded, _ := encode(clipped)
		if len(encoded) > maxText || len(encoded) < maxText*9/10 || !strings.HasPrefix(clipped, "first") || !strings.HasSuffix(clipped, "last") {
			t.Errorf("%q: %d bytes, %.20q to %q", unit, len(encoded), clipped, clipped[len(clipped)-20:])
		}
		var in readMoreInput
		var omitted int
		notice := clipped[strings.IndexByte(clipped, '['):]
		if _, err := fmt.Sscanf(notice, "[%d earlier bytes left out; read_more has them at id %d, offset %d]", &omitted, &in.ID, &in.Offset); err != nil {
			t.Fatal(err)
		}
		if _, end, _ := strings.Cut(notice, "]\n"); end != text[in.Offset+omitted:] {
			t.Errorf("%q: the notice miscounts: %.80s", unit, notice)
		}
		read := text[:in.Offset]
		for in.Offset != 0 {
			page, err := readMore(t.Context(), s, in)
			if encoded, _ := encode(page); err != nil || len(encoded) > maxResult {
				t.Fatalf("%q: a page of %d bytes, %v", unit, len(encoded), err)
			}
			read, in.Offset = read+page.Text, page.Next
		}
		if read != text {
			t.Errorf("%q: the pages have %d of %d bytes", unit, len(read), len(text))
		}
	}
}

func TestWhatIsKeptIsBounded(t *testing.T) {
	var printed output
	for range 5 * 8 {
		_, _ = printed.Write(make([]byte, keptEnd/8))
	}
	text := printed.String()
	if len(text) > 3*keptEnd+noticeRoom || !strings.Contains(text, "bytes are not kept") {
		t.Errorf("%d bytes are kept", len(text))
	}
	s := new(session)
	for range 5 {
		s.pages.keep(text)
	}
	_, first := s.pages.text(1)
	if _, last := s.pages.text(5); first || !last || s.pages.amount > maxPaged {
		t.Errorf("first %v, last %v, %d bytes", first, last, s.pages.amount)
	}
}

func TestAnyResultIsCapped(t *testing.T) {
	result, err := new(session).result(page{Text: strings.Repeat(`"<`, maxResult)})
	if text := result.Content[0].(*sdk.TextContent).Text; err != nil || len(text) > maxResult || !json.Valid([]byte(text)) || strings.Contains(text, "u003c") {
		t.Errorf("%d bytes, %v: %.100s", len(text), err, text)
	}
}
