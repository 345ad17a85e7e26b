package ptyio

// MaxLine is the longest line, less its end, that a terminal in line mode takes whole.
const MaxLine = 4095
