package main

import (
	"slices"
	"testing"
)

func TestMedian(t *testing.T) {
	for want, samples := range map[float64][]float64{7: {7}, 2: {900, 1, 2}, 2.5: {4, 1, 3, 2}} {
		inOrder := slices.Clone(samples)
		if got := seconds.median(samples); got.Value != want || !slices.Equal(got.Samples, inOrder) {
			t.Errorf("the median of %v is %+v, not %v", inOrder, got, want)
		}
	}
}

func TestPercentileIsTheNearestRank(t *testing.T) {
	for count, want := range map[int]float64{1: 1, 50: 50, 100: 99, 101: 100, 1000: 990} {
		var samples []float64
		for i := range count {
			samples = append(samples, float64(count-i))
		}
		if got := seconds.percentile(samples, 99).Value; got != want {
			t.Errorf("p99 of 1 to %d is %v, not %v", count, got, want)
		}
	}
}

func TestFormat(t *testing.T) {
	for want, got := range map[string]string{
		"2.75 ms": seconds.format(0.002749), "0.05 ms": seconds.format(0.00005), "17.3 s": seconds.format(17.26),
		"100 ms": seconds.format(0.1), "10 s": seconds.format(9.999), "512 B": byteCount.format(512),
		"-4.1 kB": byteCount.format(-4096), "6.1 MB": byteCount.format(6.1e6), "0%": percent.format(0),
		"1200": plainCount.format(1200), "300": grouped(300), "3,000": grouped(3000), "1,000,000": grouped(1e6),
	} {
		if got != want {
			t.Errorf("got %q, not %q", got, want)
		}
	}
}

func TestVerdict(t *testing.T) {
	for _, c := range []struct {
		ours, other float64
		target      target
		want        verdict
	}{
		{4, 2, target{ratioToOther, atLeast, 2}, met},
		{3.9, 2, target{ratioToOther, atLeast, 2}, missed},
		{4, 2, target{ratioToOther, atMost, 2}, met},
		{4.1, 2, target{ratioToOther, atMost, 2}, missed},
		{4, 2, target{ratioToOther, under, 2}, missed},
		{4, 0, target{ratioToOther, atLeast, 2}, missed},
		{4, -1, target{ratioToOther, atMost, 2}, missed},
		{39, 1, target{ownFigure, under, 40}, met},
		{40, 100, target{ownFigure, under, 40}, missed},
		{7, 5, target{aboveOther, atMost, 2}, met},
		{8, 5, target{aboveOther, atMost, 2}, missed},
		{1, 1, target{}, noTarget},
	} {
		if got := versusTmux("", seconds, []float64{c.ours}, []float64{c.other}, c.target).verdict(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
