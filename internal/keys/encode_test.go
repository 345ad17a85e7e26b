package keys

import "testing"

var (
	kitty     = Protocol{Kitty: unambiguous}
	allOfIt   = Protocol{Kitty: 31}
	otherKeys = Protocol{OtherKeys: 2}
)

const refused = "refused"

func TestKeysFollowTheProtocol(t *testing.T) {
	protocols := [...]Protocol{{}, {OtherKeys: 1}, otherKeys, kitty, allOfIt}
	for name, want := range map[string][len(protocols)]string{
		"enter":    {"\r", "\r", "\r", "\r", "\x1b[13u"},
		"S-enter":  {refused, "\x1b[27;2;13~", "\x1b[27;2;13~", "\x1b[13;2u", "\x1b[13;2u"},
		"C-enter":  {refused, "\x1b[27;5;13~", "\x1b[27;5;13~", "\x1b[13;5u", "\x1b[13;5u"},
		"escape":   {"\x1b", "\x1b", "\x1b", "\x1b[27u", "\x1b[27u"},
		"backtab":  {"\x1b[Z", "\x1b[Z", "\x1b[Z", "\x1b[9;2u", "\x1b[9;2u"},
		"C-i":      {"\t", "\t", "\x1b[27;5;105~", "\x1b[105;5u", "\x1b[105;5u"},
		"C-/":      {"\x1f", "\x1f", "\x1b[27;5;47~", "\x1b[47;5u", "\x1b[47;5u"},
		"C-S-a":    {refused, "\x1b[27;6;65~", "\x1b[27;6;65~", "\x1b[97;6u", "\x1b[97:65;6u"},
		"M-F":      {"\x1bF", "\x1bF", "\x1b[27;4;70~", "\x1b[102;4u", "\x1b[102:70;4u"},
		"a":        {"a", "a", "a", "a", "\x1b[97;;97u"},
		"A":        {"A", "A", "A", "A", "\x1b[97:65;2;65u"},
		"space":    {" ", " ", " ", " ", "\x1b[32;;32u"},
		"up":       {"\x1b[A", "\x1b[A", "\x1b[A", "\x1b[A", "\x1b[A"},
		"f1":       {"\x1bOP", "\x1bOP", "\x1bOP", "\x1b[P", "\x1b[P"},
		"S-f3":     {"\x1b[1;2R", "\x1b[1;2R", "\x1b[1;2R", "\x1b[13;2~", "\x1b[13;2~"},
		"C-delete": {"\x1b[3;5~", "\x1b[3;5~", "\x1b[3;5~", "\x1b[3;5~", "\x1b[3;5~"},
	} {
		key, err := Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		for i, protocol := range protocols {
			data, ok := key.Encode(protocol)
			if !ok {
				data = []byte(refused)
			}
			if string(data) != want[i] {
				t.Errorf("%s under %+v is %q, want %q", name, protocol, data, want[i])
			}
			if report, isReport := ParseReport(string(data)); isReport {
				if again, _ := report.Key(); again != key {
					t.Errorf("%s is %q, which reads back as %s", name, data, again)
				}
			}
		}
	}
}

func TestReportsAreTranslated(t *testing.T) {
	protocols := [...]Protocol{{CursorKeys: true}, otherKeys, kitty, allOfIt}
	for sequence, want := range map[string][len(protocols)]string{
		"\x1b[13;2u":        {"\r", "\x1b[27;2;13~", "\x1b[13;2u", "\x1b[13;2u"},
		"\x1b[27;2;13~":     {"\r", "\x1b[27;2;13~", "\x1b[13;2u", "\x1b[13;2u"},
		"\x1b[27;2;33~":     {"!", "!", "!", "\x1b[33:33;2;33u"},
		"\x1b[99;133u":      {"\x03", "\x1b[27;5;99~", "\x1b[99;133u", "\x1b[99;133u"},
		"\x1b[1089::99;5u":  {"\x03", "\x1b[27;5;99~", "\x1b[1089;5u", "\x1b[1089::99;5u"},
		"\x1b[45:95;6u":     {"\x1f", "\x1b[27;5;95~", "\x1b[45;6u", "\x1b[45:95;6u"},
		"\x1b[46:62;4u":     {"\x1b>", "\x1b[27;3;62~", "\x1b[46;4u", "\x1b[46:62;4u"},
		"\x1b[97:65;6u":     {"\x01", "\x1b[27;6;65~", "\x1b[97;6u", "\x1b[97:65;6u"},
		"\x1b[49;5u":        {"1", "\x1b[27;5;49~", "\x1b[49;5u", "\x1b[49;5u"},
		"\x1b[97;1:3u":      {"", "", "", "\x1b[97;1:3u"},
		"\x1b[1;129:2A":     {"\x1bOA", "\x1b[A", "\x1b[1;129A", "\x1b[1;129:2A"},
		"\x1b[57414u":       {"\r", "\r", "\x1b[57414u", "\x1b[57414u"},
		"\x1b[57441;2u":     {"", "", "\x1b[57441;2u", "\x1b[57441;2u"},
		"\x1b[99;9u":        {"", "", "\x1b[99;9u", "\x1b[99;9u"},
		"\x1b[0;;229:8364u": {"å€", "å€", "å€", "\x1b[0;;229:8364u"},
	} {
		report, ok := ParseReport(sequence)
		for i, protocol := range protocols {
			if got := string(report.Translate(protocol)); !ok || got != want[i] {
				t.Errorf("%q under %+v is %q, want %q", sequence, protocol, got, want[i])
			}
		}
	}
}

func TestPlain(t *testing.T) {
	for input, want := range map[string]string{
		"ls\r":                            "ls\r",
		"a\x1b[99;5u\x1b[99;5:3ub":        "a\x03b",
		"\x1b[27u\x1b[27;5;100~\x1b[13u":  "\x1b\x04\r",
		"\x1b[13;2u\x1b[A\x1b[I\x1b[<0;1": "\x1b[13;2u\x1b[A\x1b[I\x1b[<0;1",
		"\x1b[\x1b[27u\x1b[":              "\x1b[\x1b\x1b[",
	} {
		if got := string(Plain([]byte(input))); got != want {
			t.Errorf("%q is %q, want %q", input, got, want)
		}
	}
}
