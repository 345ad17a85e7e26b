// Command repl gives each of its arguments to one Python interpreter, and prints the answers.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"tty7/client"
	"tty7/messages"
)

func main() {
	if err := converse(context.Background(), new(client.Client), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func converse(ctx context.Context, c *client.Client, lines []string) (err error) {
	made, err := c.New(ctx, client.NewOptions{Launch: client.Launch{Argv: []string{"python3", "-q"}, Env: []string{"PYTHON_BASIC_REPL=1"}}})
	if err != nil {
		return err
	}
	defer func() {
		_, failure := c.RemoveWorkspace(ctx, made.ID)
		err = errors.Join(err, failure)
	}()
	pane := client.Pane(made.Pane)

	cursor, err := awaitPrompt(ctx, c, pane, false)
	if err != nil {
		return err
	}
	for _, line := range lines {
		if _, err := c.Send(ctx, pane, client.SendOptions{Text: line, Enter: true}); err != nil {
			return err
		}
		if _, err := awaitPrompt(ctx, c, pane, true); err != nil {
			return err
		}
		shown, err := c.Capture(ctx, pane, client.CaptureOptions{Plain: true, Since: &cursor})
		if err != nil {
			return err
		}
		cursor = shown.Cursor
		// The first line is the echo, and the last is the next prompt.
		_, answer, _ := strings.Cut(shown.Text, "\n")
		fmt.Print(answer[:strings.LastIndexByte(answer, '\n')+1])
	}
	return nil
}

// awaitPrompt returns the pane's cursor once the interpreter wants input: with again, anew.
func awaitPrompt(ctx context.Context, c *client.Client, pane client.Address, again bool) (int64, error) {
	found, err := c.Wait(ctx, pane, client.WaitOptions{Until: []messages.State{messages.StateInput}, Changed: again, Timeout: new(time.Minute)})
	if err == nil && !found.Matched {
		err = errors.New(found.Problem)
	}
	return found.Cursor, err
}
