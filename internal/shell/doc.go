// Package shell makes bash, zsh and fish report their prompts and commands,
// and reads those reports.
//
// The scripts load after the user's own files, edit none of them, export
// nothing and start no process at a prompt. They need bash 4.4, zsh 5.1 or
// fish 3.4; the table below is from bash 5.2, zsh 5.9 and fish 3.6 and 4.6.
//
// # Marks
//
// A mark is ESC ] 133 ; KIND [; exit] ; tty7=TOKEN ; n=N [; key=value] BEL.
// N rises with each new prompt, so a mark with a known N is a redraw and one
// with a lower N is stale. OSC 7 gives the directory before each A.
//
//	A  the prompt starts. In bash it carries the last exit code, which stands
//	   in for D after a command that removed PROMPT_COMMAND
//	B  the prompt has been drawn and the editor has the terminal (sh=, v=, edit=0;
//	   in zsh len=, since a command can leave text for the next line)
//	E  the line was entered and its echo is over (zsh, fish)
//	K  the line is incomplete
//	C  a command starts (cmd=, but not in bash, where it would cost a fork)
//	D  the output is over, before any hook or PROMPT_SP has printed. Without
//	   a C the code may be an earlier command's
//	L  the length of the edit buffer (len=), in answer to ReportKey; or the count of
//	   a long script's chunks so far
//	N  the start-up files are done, and may have left no way to mark a prompt (why=)
//
// At prompt 1, a shell sends the following (see TestMarks):
//
//	                   bash               zsh              fish
//	a line             C1 D1 A2 B2        E1 C1 D1 A2 B2   E1 C1 D1 A2 B2
//	an empty line      D1 A2 B2           E1 D1 A2 B2      A2 B2
//	a syntax error     D1 A2 B2           E1 D1 A2 B2      D1 A2 B2 (a)
//	echo !nope         A2 B2              E1 D1 A2 B2      runs
//	an open quote      K1                 E1 K1            K1 (b)
//	  then C-c         D1 A2 B2           D1 A2 B2         A2 B2
//	C-c, text typed    D1 A2 B2           D1 A2 B2         A2 B2
//	C-c, none typed    D1 A2 B2           D1 A2 B2         nothing
//	a resize           A1 B1              nothing          B1
//	ReportKey          L1 A1 B1           L1               L1
//	two lines ahead    as two lines       as two lines (c) as two lines
//	two lines pasted   C1 C2 D2 A3 B3     as one line      as one line
//
// fish may add a stale or repeated B wherever it repaints.
//
// (a) After Enter the text stays in the editor; after Submit it is dropped.
// (b) Only after Submit. Enter adds a line to the editor and sends nothing.
// (c) While whole lines wait, zsh leaves ICANON on, even at B.
//
// Enters and prompts therefore do not pair up, and what was typed ahead shows
// only after B. An L that answers a key sent after the input proves that all of
// it was read, but the key is safe only at a prompt: a command would read it.
// At a continuation prompt L counts that row alone.
package shell
