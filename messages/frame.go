package messages

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

const (
	// MaxPayload is the most text that one message may carry.
	MaxPayload = 16 << 20
	// MaxFrame leaves room for the fields around a full payload.
	MaxFrame = MaxPayload + 64<<10
	// maxNesting is above the deepest split tree, which takes two levels a split.
	maxNesting = 600
	// maxItems bounds a frame's arrays together, since an item of one byte can decode to a large struct.
	maxItems   = 1 << 19
	headerSize = 4
	// usualWrite holds most requests and replies, so that their buffer does not grow in steps.
	usualWrite = 512
)

// ErrMalformed matches every error about a frame's content, as opposed to its transport.
var ErrMalformed = errors.New("malformed frame")

// UnknownKindError is a well-formed frame of a kind that this build does not have.
type UnknownKindError struct{ Kind string }

func (e UnknownKindError) Error() string { return fmt.Sprintf("unknown message %q", e.Kind) }

// Write sends the messages in one write. A frame is a big-endian length and msgpack [kind, body].
func Write(w io.Writer, batch ...Message) error {
	var frames bytes.Buffer
	frames.Grow(usualWrite)
	for _, message := range batch {
		start := frames.Len()
		frames.Write(make([]byte, headerSize))
		if err := encode(&frames, message); err != nil {
			return err
		}
		size := frames.Len() - start - headerSize
		if size > MaxFrame {
			return Failf("a message of %d bytes is over the limit of 16 MiB", size)
		}
		binary.BigEndian.PutUint32(frames.Bytes()[start:], uint32(size))
	}
	_, err := w.Write(frames.Bytes())
	return err
}

// Read returns the next message, and reads nothing beyond it.
func Read(r io.Reader) (Message, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	size := int64(binary.BigEndian.Uint32(header[:]))
	if size > MaxFrame {
		return nil, fmt.Errorf("%w: %d bytes is over the limit of 16 MiB", ErrMalformed, size)
	}
	// Past its first part the buffer grows with what arrives, so a length alone claims little memory.
	first := make([]byte, min(size, 128<<10))
	if _, err := io.ReadFull(r, first); err != nil {
		return nil, err
	}
	body := bytes.NewBuffer(first)
	if rest := size - int64(len(first)); rest > 0 {
		body.Grow(int(min(rest, 1<<20)) + bytes.MinRead)
		if _, err := io.CopyN(body, r, rest); err != nil {
			return nil, err
		}
	}
	return Unmarshal(body.Bytes())
}

// Marshal gives a frame's body.
func Marshal(message Message) ([]byte, error) {
	var body bytes.Buffer
	err := encode(&body, message)
	return body.Bytes(), err
}

// Unmarshal reads a frame's body.
func Unmarshal(body []byte) (Message, error) {
	decoder := msgpack.GetDecoder()
	defer msgpack.PutDecoder(decoder)
	unread := bytes.NewReader(body)
	decoder.Reset(unread)
	if err := checkNesting(decoder, unread); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	decoder.Reset(bytes.NewReader(body))
	decoder.SetCustomStructTag("json")
	if parts, err := decoder.DecodeArrayLen(); err != nil || parts != 2 {
		return nil, fmt.Errorf("%w: not a kind and a body", ErrMalformed)
	}
	kind, err := decoder.DecodeString()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	decode, known := decoders[kind]
	if !known {
		return nil, UnknownKindError{Kind: kind[:min(len(kind), 64)]}
	}
	message, err := decode(decoder)
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrMalformed, kind, err)
	}
	return message, nil
}

func encode(w *bytes.Buffer, message Message) error {
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(w)
	encoder.SetCustomStructTag("json")
	encoder.UseCompactInts(true)
	return errors.Join(encoder.EncodeArrayLen(2), encoder.EncodeString(Kind(message)), encoder.Encode(message))
}

// checkNesting walks the body without recursion. The library recurses, and trusts an array's length.
func checkNesting(decoder *msgpack.Decoder, unread *bytes.Reader) error {
	items := 0
	for left := []int{1}; len(left) > 0; {
		if left[len(left)-1] == 0 {
			left = left[:len(left)-1]
			continue
		}
		left[len(left)-1]--
		inside, err := openValue(decoder, unread, &items)
		if err != nil {
			return err
		}
		if items > maxItems {
			return errors.New("too many items")
		}
		if left = append(left, inside); len(left) > maxNesting {
			return errors.New("nested too deeply")
		}
	}
	return nil
}

// openValue skips a scalar, or enters a container and says how many values it holds.
// It adds an array's length to items.
func openValue(decoder *msgpack.Decoder, unread *bytes.Reader, items *int) (int, error) {
	code, err := decoder.PeekCode()
	switch {
	case err != nil:
		return 0, err
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		length, err := decoder.DecodeArrayLen()
		*items += length
		return length, err
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
		pairs, err := decoder.DecodeMapLen()
		return 2 * pairs, err
	case msgpcode.IsString(code), msgpcode.IsBin(code):
		// The library would copy it in order to skip it.
		length, err := decoder.DecodeBytesLen()
		if err != nil || length > unread.Len() {
			return 0, io.ErrUnexpectedEOF
		}
		_, err = unread.Seek(int64(length), io.SeekCurrent)
		return 0, err
	case msgpcode.IsExt(code):
		// No message has one. The library grows a pooled buffer towards the length that one claims, and
		// reads one's unchecked content as a map.
		return 0, errors.New("a msgpack extension")
	}
	return 0, decoder.Skip()
}
