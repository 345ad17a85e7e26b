// Package messages holds every request, reply and event that crosses a process or a link.
//
// A connection opens with Hello and then carries one request at a time. A request is answered by
// any number of streamed messages and one final reply, which is a Failure if it failed. Closing the
// connection cancels the request.
//
// A message's name on the wire is its type's name, and a field's is its json tag or else its name.
// Fields may be added, since a reader skips those it does not know; none may be renamed.
package messages

import (
	"reflect"

	"github.com/vmihailenco/msgpack/v5"
)

// A Message is a value of one of this package's registered structs.
type Message any

var decoders = make(map[string]func(*msgpack.Decoder) (Message, error), 128)

func register[M any]() {
	decoders[reflect.TypeFor[M]().Name()] = func(decoder *msgpack.Decoder) (Message, error) {
		var message M
		err := decoder.Decode(&message)
		return message, err
	}
}

// Kind is the message's name on the wire.
func Kind(message Message) string { return reflect.TypeOf(message).Name() }
