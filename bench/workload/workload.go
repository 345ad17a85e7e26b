// Package workload generates terminal output for benchmarks. The generators
// are seeded, so every run and every program measured gets the same bytes.
package workload

import (
	"fmt"
	"math/rand/v2"
)

// Cols and Rows are the size of the screen that the output is made for.
const Cols, Rows = 120, 30

// Workload is one kind of output.
type Workload struct {
	Name       string
	appendUnit func(dst []byte, random *rand.Rand) []byte
}

// All returns the four kinds: ascii, colour, cjk and tui.
func All() []Workload {
	return []Workload{{"ascii", logLine}, {"colour", colouredLine}, {"cjk", cjkLine}, {"tui", frame}}
}

// Generate returns at least size bytes, in whole lines or frames. Lines end in
// LF, as a program writes them; a terminal device turns that into CRLF.
func (w Workload) Generate(size int) []byte {
	const seed = 7
	random := rand.New(rand.NewPCG(seed, seed))
	out := make([]byte, 0, size)
	for len(out) < size {
		out = w.appendUnit(out, random)
	}
	return out
}

var (
	levels = []string{"INFO", "INFO", "DEBUG", "WARN", "ERROR"}
	words  = []string{
		"request", "compiled", "cache", "worker", "ok", "retrying", "connection", "in", "module",
		"src/server/handler.go:214", "status=200", "elapsed=12.4ms", "the", "finished", "queue",
	}
	cjkWords = []string{
		"日本語", "テスト", "接続しました", "コンパイル中", "文件已保存", "正在处理请求", "한글", "완료되었습니다",
		"エラー", "设置", "を実行", "build", "42", "café",
	}
	emoji = []string{"🚀", "✅", "🎉", "🔥", "📦", "⚠\ufe0f", "👍🏽", "🇯🇵", "👩\u200d💻", "e\u0301"}
)

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

func logLine(dst []byte, random *rand.Rand) []byte {
	dst = fmt.Appendf(dst, "2025-03-14T09:%02d:%02d.%03dZ %-5s", random.IntN(60), random.IntN(60), random.IntN(1000), pick(random, levels))
	for range 3 + random.IntN(9) {
		dst = append(append(dst, ' '), pick(random, words)...)
	}
	return append(dst, '\n')
}

func appendColour(dst []byte, random *rand.Rand) []byte {
	switch random.IntN(4) {
	case 0:
		return fmt.Appendf(dst, "\x1b[38;2;%d;%d;%dm", random.IntN(256), random.IntN(256), random.IntN(256))
	case 1:
		return fmt.Appendf(dst, "\x1b[38;5;%dm", random.IntN(256))
	case 2:
		return fmt.Appendf(dst, "\x1b[1;%dm", 31+random.IntN(7))
	}
	return fmt.Appendf(dst, "\x1b[%dm", 31+random.IntN(7))
}

// colouredLine gives every word a colour of its own.
func colouredLine(dst []byte, random *rand.Rand) []byte {
	for range 4 + random.IntN(9) {
		dst = append(appendColour(dst, random), pick(random, words)...)
		dst = append(dst, "\x1b[0m "...)
	}
	return append(dst, '\n')
}

func cjkLine(dst []byte, random *rand.Rand) []byte {
	for range 6 + random.IntN(12) {
		from := cjkWords
		if random.IntN(6) == 0 {
			from = emoji
		}
		dst = append(append(dst, pick(random, from)...), ' ')
	}
	return append(dst, '\n')
}

// frame repaints most rows of a process table in place, as top does.
func frame(dst []byte, random *rand.Rand) []byte {
	dst = append(dst, "\x1b[?25l\x1b[H\x1b[30;42m    PID  CPU%  COMMAND\x1b[K\x1b[0m"...)
	for row := 2; row <= Rows; row++ {
		if random.IntN(4) == 0 {
			continue
		}
		dst = fmt.Appendf(dst, "\x1b[%d;1H│%6d ", row, random.IntN(100000))
		dst = fmt.Appendf(appendColour(dst, random), "%5.1f\x1b[0m  ", random.Float64()*100)
		for range 2 + random.IntN(3) {
			dst = append(append(dst, pick(random, words)...), ' ')
		}
		dst = fmt.Appendf(dst, "\x1b[K\x1b[%dG│", Cols)
	}
	return append(dst, "\x1b[?25h"...)
}
