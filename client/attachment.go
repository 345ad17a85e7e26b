package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tty7/internal/agent"
	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// partSize is what a stream of a link may have in flight, less room for the request around it.
	partSize = 1<<20 - 4<<10
	// dropTime bounds the cleaning after a failure. What a server is not told to drop, it drops later.
	dropTime = 3 * time.Second
)

// Upload copies content to a private directory on a pane's machine, where it stays until the pane closes.
// name is a file's, with no directory. Give the result to Prompt, in Attachments. After an error nothing is left.
func (c *Client) Upload(ctx context.Context, pane Address, name string, content io.Reader) (made messages.Attachment, err error) {
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return made, err
	}
	part, buffer := messages.PutAttachment{Pane: target.ID, ID: wire.NewKey()[:12], Name: name}, make([]byte, partSize)
	for !part.Last && err == nil {
		var size int
		size, err = fill(buffer, content)
		if part.Data, part.Last = buffer[:size], errors.Is(err, io.EOF); err != nil && !part.Last {
			err = fmt.Errorf("cannot read %s: %w", name, err)
			break
		}
		if left := wire.TimeLeft(ctx); left != nil && *left == 0 {
			err = messages.CauseTimeout.Failf("timed out while %s was being copied", name)
			break
		}
		err = wire.Resume(ctx, target.Client, func() (err error) {
			made, err = wire.Call(ctx, target.Client, part)
			return err
		})
		ctx, part.Offset = wire.Underway(ctx), part.Offset+int64(size)
	}
	if err != nil {
		target.drop(ctx, messages.Attachment{ID: part.ID})
		return messages.Attachment{}, err
	}
	return made, nil
}

// fill is io.ReadFull, except that it tells the end of the content from a reader that was cut off.
func fill(buffer []byte, content io.Reader) (size int, err error) {
	for n := 0; size < len(buffer) && err == nil; size += n {
		n, err = content.Read(buffer[size:])
	}
	return size, err
}

// DropAttachment removes an uploaded file before its pane closes.
func (c *Client) DropAttachment(ctx context.Context, pane Address, attachment messages.Attachment) error {
	_, err := askPane(ctx, c, pane, func(id uint64) messages.DropAttachment { return messages.DropAttachment{Pane: id, ID: attachment.ID} })
	return err
}

// drop is for a call that has failed, perhaps by being cancelled.
func (t Target) drop(ctx context.Context, attachments ...messages.Attachment) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), dropTime)
	defer cancel()
	for _, attachment := range attachments {
		_ = t.Client.DropAttachment(ctx, Pane(t.ID), attachment)
	}
}

// uploadFiles copies all of the caller's files or none.
func (t Target) uploadFiles(ctx context.Context, paths []string) (made []messages.Attachment, err error) {
	files := make([]*os.File, len(paths))
	for i, path := range paths {
		if files[i], err = openAttachment(path); err != nil {
			return nil, err
		}
		defer files[i].Close()
	}
	for _, file := range files {
		attachment, err := t.Client.Upload(ctx, Pane(t.ID), filepath.Base(file.Name()), file)
		if err != nil {
			t.drop(ctx, made...)
			return nil, err
		}
		made = append(made, attachment)
	}
	return made, nil
}

func openAttachment(path string) (file *os.File, err error) {
	switch info, statErr := os.Stat(path); {
	case statErr != nil:
		err = statErr
	case info.IsDir():
		err = errors.New("it is a directory")
	case info.Size() > messages.MaxAttachment:
		err = fmt.Errorf("its %d bytes are over the limit of 100 MiB", info.Size())
	default:
		file, err = os.Open(path)
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot attach %s: %w", path, err)
	}
	return file, nil
}

// promptWithFiles sends a message with its attachments. The files that it uploads go again if the message is refused.
func (t Target) promptWithFiles(ctx context.Context, text string, options PromptOptions) (messages.Prompted, error) {
	uploaded, err := t.uploadFiles(ctx, options.Files)
	if err != nil {
		return messages.Prompted{}, err
	}
	for _, file := range slices.Concat(options.Attachments, uploaded) {
		text = agent.WithFile(file.Agent, text, file.Path)
	}
	prompted, err := wire.Call(ctx, t.Client, messages.Prompt{Pane: t.ID, Text: text, Queue: options.Queue})
	_, answered := errors.AsType[messages.Failure](err)
	// After a timeout or a lost link the message may have arrived.
	if unknown := []messages.Cause{messages.CauseTimeout, messages.CauseInterrupted, messages.CauseLinkLost}; answered && !slices.Contains(unknown, messages.CauseOf(err)) {
		t.drop(ctx, uploaded...)
	}
	return prompted, err
}
