// Package texttest makes text for tests of what a terminal does to it.
package texttest

import (
	"math/rand/v2"
	"strings"
)

// Plain is random text with no escapes. It has blank lines, tabs, wide characters and runs that reach
// or cross a right margin at cols, and may lack a final newline.
func Plain(random *rand.Rand, cols int) string {
	pieces := []string{"\n", "\n", "\n\n", " ", "  ", "\t", "x", "word", "日本", "é", "e\u0301", "😀", "%", "\ufeff", "\u0301", "\u200b"}
	var text strings.Builder
	for range random.IntN(30) {
		if random.IntN(4) == 0 {
			text.WriteString(strings.Repeat([]string{" ", "x", "語"}[random.IntN(3)], max(0, cols-2+random.IntN(4))))
		} else {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
	}
	return text.String()
}
