package cli

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"
)

// longest stands for any length too great to add to a clock reading.
const longest = 100 * 365 * 24 * time.Hour

// duration is a flag that takes a bare number of its unit, or a length such as 90s or 5m.
type duration struct {
	unit  time.Duration
	value *time.Duration // nil until it is given
}

// secondsFlag adds a duration flag whose bare number is seconds.
func secondsFlag(cmd *cobra.Command, name, usage string) *duration {
	d := &duration{unit: time.Second}
	cmd.Flags().Var(d, name, usage)
	return d
}

// millisecondsFlag adds a duration flag whose bare number is milliseconds.
func millisecondsFlag(cmd *cobra.Command, name, usage string) *duration {
	d := &duration{unit: time.Millisecond}
	cmd.Flags().Var(d, name, usage)
	return d
}

func (d *duration) Set(text string) error {
	length, err := time.ParseDuration(text)
	if number, notBare := strconv.ParseFloat(text, 64); notBare == nil && number >= 0 {
		length, err = time.Duration(math.Round(min(number*float64(d.unit), float64(longest)))), nil
	}
	if err != nil || length < 0 {
		return errors.New("use a number, or a length with a unit such as 500ms, 90s or 5m")
	}
	d.value = new(min(length, longest))
	return nil
}

func (d *duration) String() string {
	if d.value == nil {
		return ""
	}
	return d.value.String()
}

func (d *duration) Type() string {
	if d.unit == time.Second {
		return "SECS"
	}
	return "MS"
}
