package main

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A unit is what a figure counts.
type unit string

const (
	seconds        unit = "s"
	byteCount      unit = "B"
	bytesPerSecond unit = "B/s"
	percent        unit = "%"
	plainCount     unit = ""
)

// A figure is one number of the table, with the samples that it comes from.
type figure struct {
	Value   float64   `json:"value"`
	Unit    unit      `json:"unit"`
	Samples []float64 `json:"samples"`
}

func (u unit) median(samples []float64) figure {
	sorted := slices.Sorted(slices.Values(samples))
	return figure{(sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2, u, samples}
}

// percentile is the least sample that is at or above this percentage of them.
func (u unit) percentile(samples []float64, percentage int) figure {
	sorted := slices.Sorted(slices.Values(samples))
	return figure{sorted[(len(sorted)*percentage+99)/100-1], u, samples}
}

// column takes one number from each round.
func column[T any](rounds []T, field func(T) float64) []float64 {
	values := make([]float64, len(rounds))
	for i, round := range rounds {
		values[i] = field(round)
	}
	return values
}

func since(began time.Time) float64 { return time.Since(began).Seconds() }

func (f figure) String() string { return f.Unit.format(f.Value) }

// format uses decimal prefixes: a kB is 1,000 bytes.
func (u unit) format(value float64) string {
	prefix := ""
	switch size := math.Abs(value); {
	case u == percent:
		return digits(value) + "%"
	case u == plainCount:
		return digits(value)
	case u == seconds && size < 1:
		value, prefix = value*1e3, "m"
	case u != seconds && size >= 1e6:
		value, prefix = value/1e6, "M"
	case u != seconds && size >= 1e3:
		value, prefix = value/1e3, "k"
	}
	return digits(value) + " " + prefix + string(u)
}

// digits rounds to three significant digits, and to at most three decimals.
func digits(value float64) string {
	decimals := 3
	for size := math.Abs(value); size >= 1 && decimals > 0; size /= 10 {
		decimals--
	}
	text := strconv.FormatFloat(value, 'f', decimals, 64)
	if decimals == 0 {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// grouped writes a count with commas.
func grouped(count int) string {
	text := strconv.Itoa(count)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}
