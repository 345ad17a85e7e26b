package supervise

import (
	"context"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/vmihailenco/msgpack/v5"
)

// EncodeVariable, if it is 1, makes a system put every message and answer through msgpack, as if
// each actor were in a process of its own. Tests use it to prove that actors share nothing.
const EncodeVariable = "TTY7_ENCODE_MESSAGES"

var (
	// living holds the *Ref of each actor of the process by its serial.
	living sync.Map
	// plainTypes holds the types that checkPlain has passed.
	plainTypes sync.Map
)

func init() {
	msgpack.Register((*Ref)(nil), encodeRef, decodeRef)
}

func encodeRef(encoder *msgpack.Encoder, value reflect.Value) error {
	if value.IsNil() {
		return encoder.EncodeInt(0)
	}
	return encoder.EncodeInt(value.Interface().(*Ref).serial)
}

func decodeRef(decoder *msgpack.Decoder, into reflect.Value) error {
	serial, err := decoder.DecodeInt64()
	if err != nil || serial == 0 {
		return err
	}
	ref, found := living.Load(serial)
	if !found {
		life, end := context.WithCancel(context.Background())
		end()
		ref = &Ref{system: &System{}, kind: "stopped actor", serial: serial, life: life}
	}
	into.Set(reflect.ValueOf(ref))
	return nil
}

// carry gives the message as its receiver is to see it. It panics on one that is no plain value.
func (s *System) carry(message any) any {
	if !s.encodes || message == nil {
		return message
	}
	kind := reflect.TypeOf(message)
	if _, known := plainTypes.Load(kind); !known {
		if err := checkPlain(kind, map[reflect.Type]bool{}); err != nil {
			panic(fmt.Sprintf("the message %s is no plain value: %v", kind, err))
		}
		plainTypes.Store(kind, nil)
	}
	copied := reflect.New(kind)
	encoded, err := msgpack.Marshal(message)
	if err == nil {
		err = msgpack.Unmarshal(encoded, copied.Interface())
	}
	if err != nil {
		panic(fmt.Sprintf("the message %s does not survive msgpack: %v", kind, err))
	}
	return copied.Elem().Interface()
}

// checkPlain finds what msgpack would drop without a word, or could not decode.
func checkPlain(kind reflect.Type, seen map[reflect.Type]bool) error {
	if seen[kind] || kind == reflect.TypeFor[*Ref]() || kind == reflect.TypeFor[time.Time]() || kind.Implements(reflect.TypeFor[msgpack.Marshaler]()) {
		return nil
	}
	seen[kind] = true
	switch kind.Kind() {
	case reflect.Func, reflect.Chan, reflect.Interface, reflect.UnsafePointer:
		return fmt.Errorf("it holds a %s", kind)
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return checkPlain(kind.Elem(), seen)
	case reflect.Struct:
		for field := range kind.Fields() {
			if !field.IsExported() {
				return fmt.Errorf("%s.%s is not exported", kind, field.Name)
			}
			if err := checkPlain(field.Type, seen); err != nil {
				return err
			}
		}
	}
	return nil
}
