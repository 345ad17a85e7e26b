package agent

import (
	"bytes"
	"encoding/base64"
	"strings"
)

// Report is a state of the Program Status Protocol, OSC 7501.
type Report string

// The protocol's states.
const (
	ReportIdle    Report = "idle"
	ReportWorking Report = "working"
	ReportBlocked Report = "blocked"
	ReportDone    Report = "done"
	ReportError   Report = "error"
	ReportClear   Report = "clear"
)

const (
	maxReport   = 4096 // the protocol's own limit on a sequence
	reportReply = "\x1b]7501;?:states=idle,working,done,blocked,error:kinds=permission,question,auth\x1b\\"
)

// FromOSC reads the body of an OSC sequence. ok says that it holds a signal.
// A reply, which comes without one, must be written to the terminal in stream
// order: Claude Code reports nothing unless it arrives before the answer to DA1.
func FromOSC(body []byte) (signal Signal, reply []byte, ok bool) {
	number, rest, _ := bytes.Cut(body, []byte{';'})
	switch string(number) {
	case "7501":
		if bytes.HasPrefix(rest, []byte{'?'}) {
			return Signal{}, []byte(reportReply), false
		}
		signal, ok = fromReport(rest)
	case "0", "2":
		signal, ok = fromTitle(rest)
	case "777":
		signal, ok = fromNotify(rest)
	case "9":
		// A leading number makes it one of ConEmu's commands, such as progress.
		if command, _, _ := bytes.Cut(rest, []byte{';'}); len(bytes.Trim(command, "0123456789")) > 0 {
			signal, ok = notification(rest)
		}
	case "99":
		// Kitty's other payloads are queries, icons and the like.
		if keys, text, _ := bytes.Cut(rest, []byte{';'}); !bytes.Contains(keys, []byte("e=1")) &&
			(!bytes.Contains(keys, []byte("p=")) || bytes.Contains(keys, []byte("p=title")) || bytes.Contains(keys, []byte("p=body"))) {
			signal, ok = notification(text)
		}
	}
	return signal, nil, ok
}

func fromReport(pairs []byte) (Signal, bool) {
	if len(pairs) > maxReport {
		return Signal{}, false
	}
	signal := Signal{Cause: CauseReport}
	var title string
	for pair := range strings.SplitSeq(string(pairs), ":") {
		switch key, value, _ := strings.Cut(pair, "="); key {
		case "state":
			signal.Report = Report(value)
		case "id":
			signal.Record = value[:min(len(value), maxRecordID)]
		case "app":
			signal.Agent = slugOfName(strings.ToLower(value))
		case "kind":
			signal.Login = value == "auth"
		case "msg":
			signal.Message = decodeText(value)
		case "title":
			title = decodeText(value)
		}
	}
	if signal.Message == "" && signal.Report == ReportBlocked {
		signal.Message = title
	}
	switch signal.Report {
	case ReportIdle, ReportWorking, ReportBlocked, ReportDone, ReportError, ReportClear:
		return signal, true
	}
	return Signal{}, false
}

// decodeText gives nothing for bad base64, since the state is still worth having.
func decodeText(encoded string) string {
	text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil {
		return ""
	}
	return clipTo(string(text), MaxQuestion)
}

func fromTitle(title []byte) (Signal, bool) {
	signal := Signal{Cause: CauseTitle, Agent: "gemini"}
	switch {
	case bytes.HasPrefix(title, []byte("◇  Ready")):
		signal.Report = ReportIdle
	case bytes.HasPrefix(title, []byte("✦ ")), bytes.HasPrefix(title, []byte("⏲ ")):
		signal.Report = ReportWorking
	case bytes.HasPrefix(title, []byte("✋ ")):
		signal.Report = ReportBlocked
	default:
		return Signal{}, false
	}
	return signal, true
}

func fromNotify(rest []byte) (Signal, bool) {
	rest, ok := bytes.CutPrefix(rest, []byte("notify;"))
	if !ok {
		return Signal{}, false
	}
	title, text, _ := bytes.Cut(rest, []byte{';'})
	switch {
	case string(title) == "tty7://cli-agent":
		return fromLine(text)
	case len(text) == 0:
		return notification(title)
	}
	return notification(text)
}

func notification(text []byte) (Signal, bool) {
	message := clip(string(text))
	return Signal{Cause: CauseNotification, Message: message}, message != ""
}
