package ssh

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"tty7/messages"
)

const maxName = 256

// sessionSettings are the values without which ssh carries no input to the far shell.
var sessionSettings = map[string]string{"stdinnull": "no", "forkafterauthentication": "no", "sessiontype": "default"}

// A Target is a route that has been checked, with the names that it answers to.
type Target struct {
	messages.Route
	// Key is user@host:port, or the name of a link that does not use ssh.
	Key  string
	Host string
	// Selectors and Identity bring the link back to the same machine. See identity.go.
	Selectors []string
	Identity  string
}

// Kind is messages.MachineSSH or messages.MachineVia.
func (t Target) Kind() string {
	if t.Via != "" {
		return messages.MachineVia
	}
	return messages.MachineSSH
}

// Label is what messages call the machine.
func (t Target) Label() string { return cmp.Or(t.Name, t.Key) }

// AnswersTo tells whether an address is the key, the key less its port, or the bare host.
func (t Target) AnswersTo(address string) bool {
	port := strings.LastIndexByte(t.Key, ':')
	return address == t.Key || t.Via == "" && (address == t.Host || address == t.Key[:max(port, 0)])
}

// Resolve checks a route and asks ssh which user and port it would use. It dials nothing.
func Resolve(ctx context.Context, route messages.Route, env []string) (Target, error) {
	if err := check(route); err != nil {
		return Target{}, err
	}
	if route.Via != "" {
		return Target{Route: route, Key: route.Name, Selectors: selectorsOf(env)}, nil
	}
	where, err := parseDestination(route.Destination)
	if err != nil {
		return Target{}, err
	}
	target := Target{Route: route, Key: route.Destination, Host: where.host, Selectors: selectorsOf(env)}
	query := slices.Concat([]string{"-G"}, where.arguments(), route.SSHArgs, []string{"--", where.host})
	settings, err := output(ctx, target, env, append([]string{"ssh"}, query...))
	if err != nil {
		return Target{}, err
	}
	for line := range strings.Lines(settings) {
		switch name, value, _ := strings.Cut(strings.TrimSpace(line), " "); name {
		case "host":
			if !strings.EqualFold(value, where.host) {
				return Target{}, messages.CauseUsage.Failf("ssh would take %q for the host; only ssh options, each with its value, go after --", value)
			}
		case "stdinnull", "forkafterauthentication", "sessiontype":
			// An ssh too old to list these would refuse them.
			target.SSHArgs = append([]string{"-o", name + "=" + sessionSettings[name]}, target.SSHArgs...)
		case "user":
			where.user = value
		case "port":
			where.port = value
		}
	}
	target.Key = where.String()
	return target, nil
}

func check(route messages.Route) error {
	usage := messages.CauseUsage.Failf
	switch {
	case route.Via == "" && route.Destination == "":
		return usage("say where to connect: a destination such as me@devbox, or --via COMMAND")
	case route.Via != "" && (route.Destination != "" || len(route.SSHArgs) > 0):
		return usage("--via takes the place of ssh; leave out the destination and the ssh arguments")
	case route.Via != "" && route.Name == "":
		return usage("a link made with --via needs a name; add --name NAME")
	case route.Via != "" && strings.TrimSpace(route.Via) == "":
		return usage("--via needs a command, such as 'docker exec -i box'")
	case route.Name == messages.AllMachines, route.Name == messages.MachineLocal:
		return usage("-m %s already has a meaning; choose another --name", route.Name)
	case len(route.Name) > maxName:
		return usage("a machine's name may have %d bytes at most", maxName)
	case strings.HasPrefix(route.Name, "-"), strings.ContainsFunc(route.Name, unicode.IsControl):
		return usage("a machine's name may not start with a dash or hold a control character")
	}
	if _, err := syntax.Quote(route.RemoteBin, syntax.LangPOSIX); err != nil {
		return usage("--remote-bin may hold only printable characters")
	}
	return nil
}

type destination struct{ user, host, port string }

// parseDestination takes [ssh://][USER@]HOST[:PORT]. It allows only the characters of real names,
// because ssh puts the user and the host into the shell commands of ProxyCommand and Match exec.
func parseDestination(text string) (destination, error) {
	var where destination
	rest, userOK := strings.TrimPrefix(text, "ssh://"), true
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		where.user, rest = rest[:at], rest[at+1:]
		userOK = plainWord(where.user, "._-+@")
	}
	where.host = rest
	portOK := true
	if colon := strings.LastIndexByte(rest, ':'); colon >= 0 && !isIPv6(rest) {
		port, err := strconv.ParseUint(rest[colon+1:], 10, 16)
		where.host, where.port, portOK = rest[:colon], strconv.FormatUint(port, 10), err == nil && port > 0
	}
	punctuation := "._-+"
	if isIPv6(where.host) {
		where.host, punctuation = strings.Trim(where.host, "[]"), ":%._-"
	}
	if !userOK || !portOK || !plainWord(where.host, punctuation) {
		return where, messages.CauseUsage.Failf("%q is not a destination; write HOST, USER@HOST or USER@HOST:PORT, and ssh options after --", text)
	}
	return where, nil
}

func isIPv6(host string) bool {
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		host = host[1 : len(host)-1]
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.Is6()
}

func plainWord(word, punctuation string) bool {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r)
	}
	return word != "" && len(word) <= maxName && word[0] != '-' && !strings.ContainsFunc(word, odd)
}

func (d destination) arguments() (arguments []string) {
	if d.user != "" {
		arguments = append(arguments, "-l", d.user)
	}
	if d.port != "" {
		arguments = append(arguments, "-p", d.port)
	}
	return arguments
}

func (d destination) String() string {
	host := d.host
	if isIPv6(host) {
		host = "[" + host + "]"
	}
	return d.user + "@" + host + ":" + d.port
}
