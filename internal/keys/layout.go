package keys

import (
	"slices"
	"unicode"
)

// Each of these characters is on the key that has the one below it on a US keyboard: the Russian,
// Ukrainian and Belarusian layouts, and then the Greek one.
const (
	otherLayouts = "ёйцукенгшщзхъфывапролджэячсмитьбюіїєўςερτυθιοπασδφγηξκλζχψωβνμ"
	usLayout     = "`qwertyuiop[]asdfghjkl;'zxcvbnm,.s]'owertyuiopasdfghjklzxcvbnm"
	usShifted    = `~QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>S}"OWERTYUIOPASDFGHJKLZXCVBNM`
)

// Latin gives what the key that typed a Cyrillic or Greek letter has on a US keyboard. Any other
// character stays as it is.
func Latin(typed rune) rune {
	switch at := slices.Index([]rune(otherLayouts), unicode.ToLower(typed)); {
	case at < 0:
		return typed
	case unicode.IsUpper(typed):
		return rune(usShifted[at])
	default:
		return rune(usLayout[at])
	}
}
