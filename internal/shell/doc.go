// Package shell makes bash, zsh and fish report their prompts and commands,
// and reads those reports.
package shell
