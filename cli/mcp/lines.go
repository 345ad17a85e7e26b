package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"tty7/internal/text"
)

// maxLine leaves room for the largest send, with an escape for every other byte.
const maxLine = 32 << 20

// wellFormed passes on the lines that are messages, and answers each other line with an error. The
// SDK would end the session at the first of those. Each write to answers must go out whole, as a file's does.
func wellFormed(requests io.Reader, answers io.Writer) io.ReadCloser {
	passed, pass := io.Pipe()
	go func() {
		for lines := bufio.NewReader(requests); ; {
			line, tooLong, err := text.ReadLine(lines, maxLine)
			line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
			var unwritten error
			if refusal := refusalOf(line, tooLong); refusal != nil {
				_, unwritten = answers.Write(append(refusal, '\n'))
			} else if len(line) > 0 {
				_, unwritten = pass.Write(append(line, '\n'))
			}
			if err != nil || unwritten != nil {
				pass.CloseWithError(cmp.Or(unwritten, err))
				return
			}
		}
	}()
	return passed
}

// refusalOf is the answer to a line that is no message, or else nil.
func refusalOf(line []byte, tooLong bool) []byte {
	var answer struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}
	switch _, err := jsonrpc.DecodeMessage(line); {
	case tooLong:
		answer.Error = jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("a message is at most %d MiB", maxLine>>20)}
	case len(line) == 0:
		return nil
	case !json.Valid(line):
		answer.Error = jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON"}
	case err != nil:
		var request struct{ ID json.RawMessage }
		if json.Unmarshal(line, &request) == nil && bytes.IndexAny(request.ID, `"-0123456789`) == 0 {
			answer.ID = request.ID
		}
		answer.Error = jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the line is not one JSON-RPC 2.0 message"}
	default:
		return nil
	}
	answer.Version = "2.0"
	encoded, _ := json.Marshal(answer) // Its id has been found valid.
	return encoded
}
