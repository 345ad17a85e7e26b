package messages

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"tty7/internal/split"
)

// rawFrame frames a kind and a body that no honest encoder would write.
func rawFrame(kind string, body []byte) []byte {
	name, _ := msgpack.Marshal(kind)
	content := slices.Concat([]byte{msgpcode.FixedArrayLow | 2}, name, body)
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(content))), content...)
}

// FuzzRead wants any bytes refused with a known error, or read as a message that can be sent on unchanged.
func FuzzRead(f *testing.F) {
	for _, kind := range slices.Sorted(maps.Keys(decoders)) {
		f.Add(rawFrame(kind, []byte{msgpcode.FixedMapLow}))
	}
	tree, _ := split.NewLeaf(1).Divide(1, 2, split.Vertical, 0.5)
	for _, message := range []Message{
		Send{Pane: 1, Text: []byte("ls"), Keys: []string{"C-c"}},
		Run{Key: "k", Launch: Launch{Argv: []string{"true"}, Env: []string{"A=b"}}},
		Tree{Tabs: List[TreeTab]{{Root: tree}}},
	} {
		var frame bytes.Buffer
		if err := Write(&frame, message); err != nil {
			f.Fatal(err)
		}
		f.Add(frame.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		message, err := Read(bytes.NewReader(data))
		if err != nil {
			_, unknown := errors.AsType[UnknownKindError](err)
			if !unknown && !errors.Is(err, ErrMalformed) && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("an error of no known kind: %v", err)
			}
			return
		}
		first, err := Marshal(message)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Unmarshal(first)
		if err != nil {
			t.Fatal(err)
		}
		if second, _ := Marshal(again); len(second) != len(first) {
			t.Fatalf("%#v came back as %#v", message, again)
		}
	})
}

func TestFramesThatWouldCostTooMuchAreRefused(t *testing.T) {
	field := func(name string, value ...[]byte) []byte {
		key, _ := msgpack.Marshal(name)
		return slices.Concat(append([][]byte{{msgpcode.FixedMapLow | 1}, key}, value...)...)
	}
	length := func(code byte, n int) []byte { return binary.BigEndian.AppendUint32([]byte{code}, uint32(n)) }
	nils := bytes.Repeat([]byte{msgpcode.Nil}, MaxPayload)
	for name, frame := range map[string][]byte{
		"a length past the limit":  binary.BigEndian.AppendUint32(nil, MaxFrame+1),
		"an array that lies":       rawFrame("ClosePanes", field("Panes", length(msgpcode.Array32, 1<<31))),
		"a string that lies":       rawFrame("Send", field("Text", length(msgpcode.Bin32, 1<<31))),
		"an extension":             rawFrame("Send", field("x", []byte{msgpcode.FixExt1, 1, 0})),
		"nesting without end":      rawFrame("Send", field("x", bytes.Repeat([]byte{msgpcode.FixedArrayLow | 1}, MaxPayload))),
		"a byte for each big item": rawFrame("Panes", field("panes", length(msgpcode.Array32, len(nils)), nils)),
	} {
		if _, err := Read(bytes.NewReader(frame)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
