// Package ptyio moves bytes between a pane's terminal and the shared memory that outlives a server.
//
// The memory is one sparse file of fixed-size slots. Slot 0 is the server's own. Each other slot
// holds one pane: its output Log, a Record of its state and a Ring of its commands. Everything in it
// is written first and made visible by one atomic store, so a server killed at any instruction
// leaves it readable. Each structure has one writer, and a reader in another goroutine copies, then
// checks that what it copied was not evicted meanwhile.
package ptyio
