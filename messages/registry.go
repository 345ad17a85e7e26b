// Package messages holds every request, reply and event that crosses a process or a link.
//
// A connection opens with Hello and then carries one request at a time, each after its Header. A request is answered by
// any number of streamed messages and one final reply, which is a Failure if it failed. Closing the
// connection cancels the request.
//
// Each request has a Spec method, which gives its reply's type and its Traits. Any other message's
// name on the wire is its type's name, and a field's is its json tag or else its name. Fields may be
// added, since a reader skips those it does not know; none may be renamed.
package messages

import (
	"reflect"

	"github.com/vmihailenco/msgpack/v5"
)

// A Message is a value of one of this package's registered structs.
type Message any

var decoders = make(map[string]func(*msgpack.Decoder) (Message, error), 192)

func register[M any]() { registerAs[M](reflect.TypeFor[M]().Name()) }

func registerAs[M any](kind string) {
	decoders[kind] = func(decoder *msgpack.Decoder) (Message, error) {
		var message M
		err := decoder.Decode(&message)
		return message, err
	}
}

// Kind is the message's name on the wire.
func Kind(message Message) string {
	if traits, isRequest := TraitsOf(message); isRequest {
		return traits.Name
	}
	return reflect.TypeOf(message).Name()
}

// Packed lets a field hold any message. It is encoded as a frame's body is.
type Packed struct{ Message Message }

// MarshalMsgpack implements msgpack.Marshaler.
func (p Packed) MarshalMsgpack() ([]byte, error) { return Marshal(p.Message) }

// UnmarshalMsgpack implements msgpack.Unmarshaler.
func (p *Packed) UnmarshalMsgpack(body []byte) (err error) {
	p.Message, err = Unmarshal(body)
	return err
}
