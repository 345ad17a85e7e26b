package ptyio

// MaxLine is the longest line, less its end, that a terminal in line mode takes whole. The queue holds
// 1,024 bytes, and a writer is held up two short of that.
const MaxLine = 1021
