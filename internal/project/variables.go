package project

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$TTY7_\w+|\$\{TTY7_\w+\}`) })

// UsesVariables reports that the file may need the variables that describe its checkout.
func (f File) UsesVariables() bool { return bytes.Contains(f.Text, []byte("TTY7_")) }

// variables holds K=V entries.
type variables []string

// expand replaces each $TTY7_NAME in the value of a key. Any other $ stays, as in a password.
func (v variables) expand(key, text string, quote func(string) string) (expanded string, m *mistake) {
	return variable().ReplaceAllStringFunc(text, func(written string) string {
		name := strings.Trim(written, "${}")
		var names []string
		for _, entry := range v {
			known, value, _ := strings.Cut(entry, "=")
			if names = append(names, known); known == name {
				return quote(value)
			}
		}
		m = &mistake{key, fmt.Sprintf("$%s is not known here; those that are expanded are %s", name, strings.Join(names, " "))}
		return written
	}), m
}

func verbatim(text string) string { return text }
