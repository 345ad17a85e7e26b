package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// parseSize reads "8MiB", "1.5 GB", "512k" or a count of bytes. As for GNU
// tools, K and KiB are 1,024 bytes and KB is 1,000.
func parseSize(text string) (float64, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	unit := text[len(digits):]
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if err != nil {
		return 0, false
	}
	if unit == "" || unit == "b" {
		return number, true
	}
	power := float64(strings.IndexByte("kmgt", unit[0]) + 1)
	switch unit[1:] {
	case "", "ib":
		return number * math.Pow(1024, power), power > 0
	case "b":
		return number * math.Pow(1000, power), power > 0
	}
	return 0, false
}

// PaneSize checks a size in which a zero stands for the usual value.
func PaneSize(cols, rows, usualCols, usualRows int) (int, int, error) {
	if cols == 0 {
		cols = usualCols
	}
	if rows == 0 {
		rows = usualRows
	}
	if cols < MinCols || cols > MaxCols || rows < MinRows || rows > MaxRows {
		return 0, 0, fmt.Errorf("a pane has %d to %d columns and %d to %d rows, not %d by %d",
			MinCols, MaxCols, MinRows, MaxRows, cols, rows)
	}
	return cols, rows, nil
}
