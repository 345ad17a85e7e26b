// Package e2e tests the real programs, each test against its own server.
//
// Most tests are testscript files, testdata/AREA/NAME.txtar, run with
//
//	go test ./e2e -run 'TestScripts/AREA/NAME'
//
// A script starts in $WORK with a server running, unless it has a file named
// no-server. Its files under home/ are $HOME and those under config/ are
// $TTY7_CONFIG_DIR. The shell is bash, and the prompt is "$ ". Beside
// testscript's own commands there are:
//
//	[!] tty7 ARGS...       exec tty7 ARGS...
//	exits N PROGRAM ARGS   run a program that must exit with N
//	pane VAR [ARGS...]     tty7 new ARGS...; sets VAR to %7, VAR_ID to 7, VAR_WS to the workspace
//	[!] json PATH          the JSON on the last line of stdout has that field
//	[!] json PATH VALUE    the field is VALUE: a string bare, anything else as compact JSON
//	[!] json PATH ~ REGEX  the field matches
//	save VAR [PATH]        set VAR to that field, or to stdout less its last newline
//	needs PROGRAM...       skip without them; fail instead if CI is set
//
// A PATH is keys and indexes joined by dots, and len counts a list: panes.0.cwd, panes.len.
//
// Tests that need loops, signals or pipes are Go, and start with newServer(t).
// A test program that a pane should run is a function in the programs map.
package e2e
