package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/skip2/go-qrcode"
	"golang.org/x/term"

	"tty7/cli/web"
	"tty7/client"
)

func runWeb(args []string) error {
	var options web.Options
	flags := flag.NewFlagSet("tty7-app web", flag.ExitOnError)
	machine := flags.String("machine", "", "a linked machine")
	asJSON := flags.Bool("json", false, "print the URL as JSON")
	flags.StringVar(&options.Listen, "listen", "127.0.0.1:0", "the address")
	flags.BoolVar(&options.ReadOnly, "read-only", false, "only watch")
	flags.StringVar(&options.CertFile, "tls-cert", "", "the certificate")
	flags.StringVar(&options.KeyFile, "tls-key", "", "its key")
	_ = flags.Parse(args) // it exits on an error

	ctx, stop := signal.NotifyContext(client.NotMine(context.Background()), os.Interrupt, syscall.SIGTERM)
	defer stop()
	c, err := client.New(*machine)
	if err != nil {
		return err
	}
	server, err := web.Listen(c, options)
	if err != nil {
		return err
	}
	if _, err := c.On("").StartServer(ctx); err != nil {
		return err
	}
	// This finds a machine's name that is wrong.
	if _, err := c.Status(ctx); err != nil {
		return err
	}
	if err := announce(server.URL(), *asJSON); err != nil {
		return err
	}
	return server.Serve(ctx)
}

func announce(url string, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(os.Stdout).Encode(struct {
			URL string `json:"url"`
		}{url})
	}
	if _, err := fmt.Println(url); err != nil || !term.IsTerminal(syscall.Stdout) {
		return err
	}
	code, err := qrcode.New(url, qrcode.Low)
	if err != nil {
		return err
	}
	// White on black, whatever the terminal's theme: the blocks are the code's light squares.
	for line := range strings.Lines(code.ToSmallString(false)) {
		fmt.Printf("\x1b[38;5;231;48;5;16m%s\x1b[m\n", strings.TrimSuffix(line, "\n"))
	}
	fmt.Println("Whoever has this URL can use the page. Ctrl-C stops it; the panes keep running.")
	return nil
}
