package messages

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/vmihailenco/msgpack/v5"
)

// fill gives every field a value of its own, so that a lost or swapped one shows.
func fill(v reflect.Value, next *int, depth int) {
	*next = *next%100 + 1
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		v.SetInt(int64(*next))
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		v.SetUint(uint64(*next))
	case reflect.Float64:
		v.SetFloat(float64(*next) / 8)
	case reflect.String:
		v.SetString(strings.Repeat("é", *next))
	case reflect.Pointer:
		if depth < 8 {
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem(), next, depth+1)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), next, depth+1)
		fill(v.Index(1), next, depth+1)
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), next, depth+1)
		}
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, next, depth+1)
		fill(value, next, depth+1)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), next, depth)
		}
	default:
		panic("a message holds a " + v.Type().String())
	}
}

func TestEveryMessageSurvivesTheWire(t *testing.T) {
	for kind, decode := range decoders {
		zero, err := decode(msgpack.NewDecoder(bytes.NewReader([]byte{0x80})))
		if err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		full := reflect.New(reflect.TypeOf(zero)).Elem()
		fill(full, new(0), 0)
		var wire bytes.Buffer
		if err := Write(&wire, zero, full.Interface()); err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		for _, want := range []Message{zero, full.Interface()} {
			got, err := Read(&wire)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("%s: %v\n%s", kind, err, diff)
			}
		}
	}
}

func TestAPointerToZeroIsNotNull(t *testing.T) {
	for _, want := range []Message{Executed{Exit: new(0)}, Panes{Orphans: new(0)}, Subscribe{Since: new(uint64(0))}, Event{Resync: &Sequenced{}}} {
		body, _ := Marshal(want)
		if got, err := Unmarshal(body); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%#v came back as %#v, %v", want, got, err)
		}
	}
}

func TestALaterBuildMayAddFieldsAndKinds(t *testing.T) {
	body, _ := msgpack.Marshal([]any{"GetPane", map[string]any{"Pane": 7, "Later": []string{"x"}}})
	if got, err := Unmarshal(body); err != nil || got != (GetPane{Pane: 7}) {
		t.Errorf("got %#v, %v", got, err)
	}
	body, _ = msgpack.Marshal([]any{"Later", map[string]any{}})
	if _, err := Unmarshal(body); !errors.Is(err, UnknownKindError{Kind: "Later"}) {
		t.Errorf("got %v", err)
	}
}

func TestEventsHaveTheContractsJSON(t *testing.T) {
	for want, event := range map[string]Event{
		`{"layout":{"seq":3,"workspace":"w","delta":"workspace_deleted"}}`:        {Layout: &LayoutEvent{Sequenced{3}, new("w"), Delta{WorkspaceDeleted: true}}},
		`{"layout":{"seq":4,"workspace":"w","delta":{"tab_closed":{"tab":"t"}}}}`: {Layout: &LayoutEvent{Sequenced{4}, new("w"), Delta{TabClosed: &TabRef{"t"}}}},
		`{"layout_resync":{"seq":5}}`:                                             {Resync: &Sequenced{5}},
	} {
		if got, _ := json.Marshal(event); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got, _ := json.Marshal(Workspaces{}); string(got) != `{"workspaces":[]}` {
		t.Errorf("an empty list is %s", got)
	}
}
