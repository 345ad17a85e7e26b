// Package text shapes output on the client's side: it turns a stream of terminal bytes into lines,
// and cuts text to a size. It needs no log, so the command line can link it and stay small.
package text
