// Package output reads a range of a pane's log: as bytes, as text, as a screen, or in search of a
// line. All of it works in constant memory, by replaying the log from the snapshot before the range.
package output
