package keys

import (
	"strings"
	"testing"
)

func TestBytes(t *testing.T) {
	for names, want := range map[string]string{
		"enter ENTER Return cr C-m":    "\r",
		"escape esc C-[":               "\x1b",
		"tab C-i":                      "\t",
		"backtab shift-tab S-Tab":      "\x1b[Z",
		"space":                        " ",
		"backspace bs C-?":             "\x7f",
		"delete del":                   "\x1b[3~",
		"insert":                       "\x1b[2~",
		"pageup PgUp":                  "\x1b[5~",
		"pagedown pgdn pgdown":         "\x1b[6~",
		"C-c c-C Ctrl-c":               "\x03",
		"C-@ C-space":                  "\x00",
		`C-\`:                          "\x1c",
		"C-]":                          "\x1d",
		"C-^":                          "\x1e",
		"C-_ C-/ C-7":                  "\x1f",
		"M-f m-f alt-f":                "\x1bf",
		"a":                            "a",
		"A S-a":                        "A",
		"語":                            "語",
		"C-backspace C-h":              "\b",
		"M-backtab M-S-tab":            "\x1b\x1b[Z",
		"M-F M-S-f":                    "\x1bF",
		"M--":                          "\x1b-",
		"M-é":                          "\x1bé",
		"M-enter":                      "\x1b\r",
		"C-M-x M-C-X":                  "\x1b\x18",
		"f1":                           "\x1bOP",
		"F4":                           "\x1bOS",
		"f5":                           "\x1b[15~",
		"f12":                          "\x1b[24~",
		"S-f1":                         "\x1b[1;2P",
		"C-delete":                     "\x1b[3;5~",
		"S-up":                         "\x1b[1;2A",
		"M-left":                       "\x1b[1;3D",
		"C-right":                      "\x1b[1;5C",
		"C-M-S-end shift-ctrl-alt-END": "\x1b[1;8F",
	} {
		for name := range strings.FieldsSeq(names) {
			key, err := Parse(name)
			if err != nil {
				t.Error(err)
			} else if off, on := string(key.Bytes(false)), string(key.Bytes(true)); off != want || on != want {
				t.Errorf("%s is %q, or %q in cursor-key mode; want %q", name, off, on, want)
			}
		}
	}
}

func TestCursorKeysFollowTheMode(t *testing.T) {
	for name, final := range map[string]string{"up": "A", "down": "B", "right": "C", "left": "D", "home": "H", "end": "F"} {
		key, _ := Parse(name)
		if off, on := string(key.Bytes(false)), string(key.Bytes(true)); off != "\x1b["+final || on != "\x1bO"+final {
			t.Errorf("%s is %q, or %q in cursor-key mode", name, off, on)
		}
	}
}

func TestUnknownKeys(t *testing.T) {
	for _, name := range []string{"", "ab", "^C", "C-", "M-", "C-cc", "\n", "M-\x01", "M-\xff", "f13"} {
		if key, err := Parse(name); err == nil {
			t.Errorf("%q was read as %v", name, key)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range append(Names(), "C-c", "M-X", "shift-tab", "C-M-up", "M- ", "M-m-", "S-ǅ", "C-S-A", "super-S-tab") {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		key, err := Parse(name)
		if err != nil {
			return
		}
		if len(key.Bytes(false)) == 0 {
			t.Errorf("%q sends nothing", name)
		}
		if again, err := Parse(key.String()); err != nil || again != key {
			t.Errorf("%q is spelled %q, which reads back as %v, %v", name, key, again, err)
		}
	})
}
