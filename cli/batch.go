package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/nonblock"
	"tty7/internal/text"
)

const (
	// maxBatchLine leaves room for a full payload of stdin with an escape for every other byte.
	maxBatchLine = 32 << 20
	// maxBatchJobs bounds the requests in progress. Each may hold a connection, and so a file descriptor.
	maxBatchJobs = 1000
	// maxBatchHeld bounds the sum of their lines.
	maxBatchHeld = 256 << 20
)

// The codes of the errors that batch itself gives.
const (
	codeBadRequest client.Code = "bad_request"
	codeTooLarge   client.Code = "too_large"
	codeTooMany    client.Code = "too_many"
)

func init() { register("batch", newBatch) }

func newBatch(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "batch",
		Short: "Run verbs side by side, from lines of JSON, without a process for each",
		Long: `Read one request a line from standard input, and run each at once:

  {"id":1,"args":["exec","%1","--","make"],"stdin":"optional text"}
  {"id":2,"args":["send","%1","--stdin"],"stdin_base64":"/w=="}
  {"cancel":1}

Each gets one answer with its id and exit code, and the verb's --json object as
"result" or else an "error". A verb that streams sends "event" lines first.
At the end of input batch finishes what is running and exits 0.`,
		Example: `  echo '{"id":1,"args":["ls"]}' | tty7 batch`,
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if err := a.ownProcess("batch"); err != nil {
				return err
			}
			a.endWithReader()
			a.useOneThread()
			b := &batch{parent: a, running: map[string]context.CancelFunc{}, next: make(chan func())}
			return b.serve()
		},
	}
}

// useOneThread has one thread read the requests and serve them, which saves waking a second for each.
// A read must then not block that thread.
func (a *app) useOneThread() {
	if a.stdin != os.Stdin || a.stdout != os.Stdout {
		return
	}
	if requests, isPipe := nonblock.Reopen(os.Stdin, os.O_RDONLY); isPipe {
		a.stdin = requests
		runtime.GOMAXPROCS(1)
		debug.SetGCPercent(400) // The heap is nearly empty, so the default would collect it every few requests.
	}
	if answers, isPipe := nonblock.Reopen(os.Stdout, os.O_WRONLY); isPipe {
		a.stdout = answers
	}
}

// batchRequest is a line of input. An id is any JSON string or number, and comes back as it was written.
type batchRequest struct {
	ID    json.RawMessage `json:"id"`
	Args  []string        `json:"args"`
	Stdin string          `json:"stdin"`
	// StdinBase64 is for bytes that are not UTF-8.
	StdinBase64 []byte          `json:"stdin_base64"`
	Cancel      json.RawMessage `json:"cancel"`
}

// batchLine is a line of output: an event, or with Exit the answer that ends a request.
type batchLine struct {
	ID     json.RawMessage `json:"id"`
	Event  any             `json:"event,omitempty"`
	Exit   *int            `json:"exit,omitempty"`
	Result any             `json:"result,omitempty"`
	Error  *client.Error   `json:"error,omitempty"`
	Stderr string          `json:"stderr,omitempty"`
}

type batch struct {
	parent  *app
	jobs    sync.WaitGroup
	parsers parsers
	// next hands work to a worker that is idle.
	next chan func()

	mu      sync.Mutex
	running map[string]context.CancelFunc // by id
	held    int

	// writing is apart from mu, so that a reader who has fallen behind can still cancel.
	writing sync.Mutex
}

func (b *batch) serve() error {
	defer b.jobs.Wait()
	defer close(b.next)
	lines := bufio.NewReaderSize(b.parent.stdin, 64<<10)
	for {
		line, tooLong, err := text.ReadLine(lines, maxBatchLine)
		if tooLong {
			b.refuse(nil, codeTooLarge, "a request is at most %d MiB", maxBatchLine>>20)
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			b.take(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("cannot read the requests: %w", err)
		}
	}
}

func (b *batch) take(line []byte) {
	request, err := parseBatchRequest(line)
	switch {
	case err != nil:
		b.refuse(b.unlessRunning(request.ID), codeBadRequest, "%v", err)
	case request.Cancel != nil:
		b.mu.Lock()
		defer b.mu.Unlock()
		// A request that has just ended has its answer already.
		if cancel := b.running[string(request.Cancel)]; cancel != nil {
			cancel()
		}
	default:
		b.start(request, len(line))
	}
}

// parseBatchRequest gives the id even with an error, if the line has one that is valid.
func parseBatchRequest(line []byte) (request batchRequest, err error) {
	const shape = `write {"id":1,"args":["ls"]} or {"cancel":1}`
	if !utf8.Valid(line) {
		return request, errors.New("the line is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&request)
	if !isBatchID(request.ID) {
		request.ID = nil
	}
	switch wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err); {
	case mistyped:
		err = fmt.Errorf("%s cannot be a JSON %s; %s", cmp.Or(wrong.Field, "a request"), wrong.Value, shape)
	case err != nil:
		err = fmt.Errorf("%s; %s", strings.TrimPrefix(err.Error(), "json: "), shape)
	case decoder.InputOffset() < int64(len(line)):
		err = errors.New("a line holds one request")
	case request.Cancel != nil && (!isBatchID(request.Cancel) || request.Args != nil):
		err = errors.New("cancel takes an id, and no args; " + shape)
	case request.Cancel == nil && (request.ID == nil || len(request.Args) == 0):
		err = errors.New("a request needs args, and an id that is a number or a string; " + shape)
	case request.Stdin != "" && request.StdinBase64 != nil:
		err = errors.New("give stdin or stdin_base64, not both")
	case slices.ContainsFunc(request.Args, func(arg string) bool { return strings.Contains(arg, "\x00") }):
		err = errors.New("an argument cannot hold a NUL; pass such text as stdin")
	}
	return request, err
}

func isBatchID(id json.RawMessage) bool {
	return len(id) > 0 && strings.IndexByte(`"-0123456789`, id[0]) >= 0
}

// unlessRunning keeps a refusal from being taken for the answer to another request with the same id.
func (b *batch) unlessRunning(id json.RawMessage) json.RawMessage {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running[string(id)] != nil {
		return nil
	}
	return id
}

func (b *batch) start(request batchRequest, size int) {
	ctx, cancel := context.WithCancel(b.parent.ctx)
	id := string(request.ID)
	b.mu.Lock()
	inUse, full := b.running[id] != nil, len(b.running) == maxBatchJobs || b.held+size > maxBatchHeld
	if !inUse && !full {
		b.running[id], b.held = cancel, b.held+size
	}
	b.mu.Unlock()
	switch {
	case inUse:
		cancel()
		b.refuse(nil, codeBadRequest, "the id %s belongs to a request that is still running", id)
	case full:
		cancel()
		b.refuse(request.ID, codeTooMany, "at most %d requests, of %d MiB together, run at once; wait for an answer", maxBatchJobs, maxBatchHeld>>20)
	default:
		b.dispatch(func() {
			defer cancel()
			answer := (&batchJob{batch: b, id: request.ID}).run(ctx, request)
			// The id is free before its answer can be read, and counts until that can be written.
			b.writing.Lock()
			defer b.writing.Unlock()
			b.mu.Lock()
			delete(b.running, id)
			b.held -= size
			b.mu.Unlock()
			_ = b.encode(answer)
		})
	}
}

// dispatch prefers a goroutine that has run a verb before, since growing a new one's stack to that
// depth is a large part of a short request.
func (b *batch) dispatch(work func()) {
	select {
	case b.next <- work:
	default:
		b.jobs.Go(func() {
			work()
			for more := range b.next {
				more()
			}
		})
	}
}

func (b *batch) refuse(id json.RawMessage, code client.Code, format string, args ...any) {
	exit := exitUsage
	if code == codeTooMany {
		exit = exitFailure
	}
	_ = b.write(batchLine{ID: id, Exit: &exit, Error: &client.Error{Code: code, Message: fmt.Sprintf(format, args...)}})
}

func (b *batch) write(line batchLine) error {
	b.writing.Lock()
	defer b.writing.Unlock()
	return b.encode(line)
}

func (b *batch) encode(line batchLine) error {
	encoder := json.NewEncoder(b.parent.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(line)
}
