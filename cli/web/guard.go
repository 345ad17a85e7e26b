package web

import (
	"crypto/rand"
	"crypto/subtle"
	"crypto/x509"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	secretParameter = "secret"
	// socketProtocol is the WebSocket's subprotocol. A script can set no header on a socket, so the page
	// offers the secret as a second one.
	socketProtocol = "tty7"
	// policy allows the page's own files and socket, and no way to turn a string into markup or code.
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)

// A guard decides who may use the page, which is as good as a shell. The page keeps the secret in its
// origin's storage and sends it with each request. A cookie would go to every other port of the host too.
type guard struct {
	address *net.TCPAddr
	// certificate is nil without TLS.
	certificate *x509.Certificate
	secret      string
}

func newGuard(address *net.TCPAddr, certificate *x509.Certificate) guard {
	return guard{address: address, certificate: certificate, secret: rand.Text() + rand.Text()}
}

func (g guard) scheme() string {
	if g.certificate != nil {
		return "https"
	}
	return "http"
}

func (g guard) url() string {
	return g.scheme() + "://" + net.JoinHostPort(g.hostname(), strconv.Itoa(g.address.Port)) + "/?" + secretParameter + "=" + g.secret
}

// hostname prefers one that the certificate is good for.
func (g guard) hostname() string {
	var names []string
	if !g.address.IP.IsUnspecified() {
		names = append(names, g.address.IP.String())
	}
	if g.certificate != nil {
		names = append(names, g.certificate.DNSNames...)
		for _, ip := range g.certificate.IPAddresses {
			names = append(names, ip.String())
		}
	}
	names = append(slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "*") }), "localhost")
	return names[max(0, slices.IndexFunc(names, g.certifies))]
}

func (g guard) certifies(name string) bool {
	return g.certificate != nil && g.certificate.VerifyHostname(name) == nil
}

// ownHost refuses a name that someone else's DNS has pointed here. Any port will do, since ssh -L may change it.
func (g guard) ownHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	ip := net.ParseIP(name)
	return strings.EqualFold(name, "localhost") || ip.IsLoopback() || ip.Equal(g.address.IP) || g.certifies(name)
}

// screen sets the headers of every answer. It refuses a foreign request and a wrong
// secret, and reports whether the request is still to be served.
func (g guard) screen(w http.ResponseWriter, r *http.Request) bool {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	switch origin, query := r.Header.Get("Origin"), r.URL.Query(); {
	case !g.ownHost(r.Host):
		http.Error(w, "tty7 web does not answer to this host name.", http.StatusForbidden)
	case origin != "" && !strings.EqualFold(origin, g.scheme()+"://"+r.Host):
		http.Error(w, "tty7 web does not answer other sites.", http.StatusForbidden)
	case query.Has(secretParameter) && !same(query.Get(secretParameter), g.secret):
		// The page would keep it in place of the right one.
		refuseStranger(w)
	default:
		return true
	}
	return false
}

// admits reports that the request has the secret, as a bearer token or as a subprotocol.
func (g guard) admits(r *http.Request) bool {
	offered := append(strings.Split(r.Header.Get("Sec-WebSocket-Protocol"), ","), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	return slices.ContainsFunc(offered, func(given string) bool { return same(strings.TrimSpace(given), g.secret) })
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func refuseStranger(w http.ResponseWriter) {
	http.Error(w, "Open the URL that tty7 web printed. It has a new secret each time that it starts.", http.StatusUnauthorized)
}
