package e2e

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"time"

	"golang.org/x/term"
)

// These stand in for users' programs, so their pauses are the behaviour under test.
func init() {
	programs["pass-gate"] = passGate
	programs["show-keys"] = showKeys
	programs["hasty-editor"] = hastyEditor
	programs["listen-on"] = listenOn
}

// passGate returns once the named file exists, and never reads the terminal.
func passGate() {
	for range time.Tick(5 * time.Millisecond) {
		if _, err := os.Stat(os.Args[1]); err == nil {
			return
		}
	}
}

func rawMode() (restore func()) {
	state, err := term.MakeRaw(0)
	if err != nil {
		log.Fatal(err)
	}
	return func() { _ = term.Restore(0, state) }
}

// showKeys prints its argument, then in hex what it reads up to each full stop. A lone one ends it.
func showKeys() {
	defer rawMode()()
	fmt.Print(os.Args[1], "ready\r\n")
	var keys []byte
	for key := make([]byte, 1); ; {
		if _, err := io.ReadFull(os.Stdin, key); err != nil || key[0] == '.' && keys == nil {
			return
		}
		if key[0] != '.' {
			keys = append(keys, key[0])
			continue
		}
		fmt.Printf("got %x\r\n", keys)
		keys = nil
	}
}

// hastyEditor starts to read late, and takes an Enter that closely follows text for part of a paste.
func hastyEditor() {
	const late, pasteWindow = 500 * time.Millisecond, 120 * time.Millisecond
	defer rawMode()()
	fmt.Print("ready\r\n")
	time.Sleep(late)
	var message []byte
	var lastText time.Time
	for chunk := make([]byte, 256); ; {
		n, err := os.Stdin.Read(chunk)
		if err != nil {
			return
		}
		if bytes.Equal(chunk[:n], []byte("\r")) && time.Since(lastText) > pasteWindow {
			fmt.Printf("submitted %q\r\n", message)
			return
		}
		message, lastText = append(message, chunk[:n]...), time.Now()
	}
}

// listenOn listens at a loopback address until its input ends.
func listenOn() {
	listener, err := net.Listen("tcp", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()
	_, _ = io.Copy(io.Discard, os.Stdin)
}
