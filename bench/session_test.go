package main

import (
	"bytes"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestInterleaveTakesTurnsToGoFirst(t *testing.T) {
	step := 0
	next := func() (int, error) { step++; return step, nil }
	got, err := interleave(&session{ctx: t.Context()}, 3, next, next)
	if want := [][]int{{1, 4, 5}, {2, 3, 6}}; err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAFailedMeasureIsCleanedUpAndTheRunGoesOn(t *testing.T) {
	var cleaned []int
	failing := measure{name: "bad", take: func(s *session) ([]row, error) {
		for i := range 2 {
			s.atEnd(func() error { cleaned = append(cleaned, i); return nil })
		}
		return []row{{}}, errors.New("the work differed")
	}}
	working := measure{name: "good", take: func(*session) ([]row, error) { return []row{{}}, nil }}
	rows, err := takeAll(&session{ctx: t.Context()}, []measure{failing, working})
	if err == nil || len(rows) != 1 || rows[0].Measure != "good" || !slices.Equal(cleaned, []int{1, 0}) {
		t.Errorf("rows %+v, error %v, cleaned %v", rows, err, cleaned)
	}
}

func TestChoose(t *testing.T) {
	all := []measure{{rank: 3, name: "c"}, {rank: 1, name: "a"}, {rank: 2, name: "b"}}
	for list, want := range map[string]string{"": "abc", "c, a": "ac", "b,b,": "b", "a,d": ""} {
		chosen, err := choose(all, list)
		got := ""
		for _, m := range chosen {
			got += m.name
		}
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v", list, got, err)
		}
	}
}

func TestSameText(t *testing.T) {
	for got, same := range map[string]bool{
		"a\n\nb": true, "a  \n \nb \n\n\n": true, "a\nb": false, " a\n\nb": false, "a": false, "a\n\nb\nc": false, "": false,
	} {
		if err := sameText("text", got, "a\n\nb\n"); (err == nil) != same {
			t.Errorf("%q: %v", got, err)
		}
	}
}

func TestQuotedWordsSurviveTheShell(t *testing.T) {
	got, err := exec.Command("sh", "-c", "printf '%s|' "+quoted("it's", "$HOME `x`", "", "a;b\\")).Output()
	if want := "it's|$HOME `x`||a;b\\|"; err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDrainAnswersAQueryThatReadsSplit(t *testing.T) {
	stream := "text" + statusQuery + "more" + statusQuery
	var answers bytes.Buffer
	total := drain(struct {
		io.Reader
		io.Writer
	}{iotest.OneByteReader(strings.NewReader(stream)), &answers})
	if total != int64(len(stream)) || answers.String() != statusAnswer+statusAnswer {
		t.Errorf("read %d bytes and answered %q", total, &answers)
	}
}

func TestLogTextFitsOnceItHasCarriageReturns(t *testing.T) {
	const size = 50_000
	text := logText(size)
	if got := terminalSize(text); got > size || got < size-512 || text[len(text)-1] != '\n' {
		t.Errorf("%d bytes, ending in %q", got, text[len(text)-1])
	}
}
