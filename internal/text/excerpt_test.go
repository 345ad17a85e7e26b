package text

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestExcerpts(t *testing.T) {
	var numbers strings.Builder
	for n := range 100000 {
		fmt.Fprintln(&numbers, n+1)
	}
	for _, row := range []struct {
		text    string
		limits  Limits
		want    string
		omitted Omitted
	}{
		{"a\nb\nc\n", Limits{}, "a\nb\nc\n", Omitted{}},
		{"a\nb\nc\n", Limits{Head: 2}, "a\nb\n", Omitted{2, 1}},
		{"a\nb\nc\n", Limits{Tail: 2}, "b\nc\n", Omitted{2, 1}},
		{"a\nb\nc", Limits{Tail: 1}, "c", Omitted{4, 2}},
		{"\na\n", Limits{Tail: 5, Head: 5, Bytes: 64}, "\na\n", Omitted{}},
		{"", Limits{Tail: 1}, "", Omitted{}},
		{numbers.String(), Limits{Tail: 2}, "99999\n100000\n", Omitted{588882, 99998}},
		{numbers.String(), Limits{Bytes: 70}, "1\n2\n3\n4\n5\n6\n[... 99993 lines, 588876 bytes omitted ...]\n100000\n", Omitted{588876, 99993}},
		{strings.Repeat("日", 100), Limits{Bytes: 64}, "日日日日\n[... 0 lines, 276 bytes omitted ...]\n日日日日", Omitted{276, 0}},
	} {
		for _, piece := range []int{1, 7, 1 << 20} {
			var out strings.Builder
			w := NewExcerpt(&out, row.limits)
			for chunk := range slices.Chunk([]byte(row.text), piece) {
				_, _ = w.Write(chunk)
			}
			if omitted, err := w.Finish(); out.String() != row.want || omitted != row.omitted || err != nil || cap(w.kept) > 2<<20 {
				t.Errorf("%.20q under %+v in pieces of %d: %q, %+v, %v", row.text, row.limits, piece, out.String(), omitted, err)
			}
		}
	}
}
