package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

var python = language{
	text: "str", bytes: "bytes", integer: "int", number: "float", boolean: "bool",
	list: "list[%s]", dictionary: "dict[str, %s]", nullable: "%s | None", object: reflect.Type.Name,
}

// reserved are the keys that would be a keyword, or hide a type that the class names. They get an underscore.
var reserved = []string{"from", "in", "is", "not", "class", "global", "import", "pass", "return", "with", "Leaf", "Split"}

func pythonClasses(objects []object) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\"\"\"What the verbs give, with the names that their --json has.\"\"\"\n\n", notice)
	text.WriteString("from __future__ import annotations\n\nimport builtins\nfrom dataclasses import dataclass, field\n")
	for _, o := range objects {
		fmt.Fprintf(&text, "\n\n@dataclass(slots=True, kw_only=True)\nclass %s:\n", o.goType.Name())
		for _, m := range o.members {
			name, hint := m.name, python.spell(m.goType)
			if slices.Contains(reserved, name) {
				name += "_"
			}
			fmt.Fprintf(&text, "    %s: %s\n", name, withDefault(hint, m))
		}
	}
	return text.String()
}

// withDefault gives an optional member the zero value for which Go leaves it out.
func withDefault(hint string, m member) string {
	zeros := map[string]string{"str": `""`, "bytes": `b""`, "int": "0", "float": "0.0", "bool": "False"}
	zero, isScalar := zeros[hint]
	if hint == "bytes" {
		hint = "builtins.bytes" // Several results have a member of that name.
	}
	switch kind := m.goType.Kind(); {
	case !m.optional:
		return hint
	case isScalar:
		return hint + " = " + zero
	case kind == reflect.Slice:
		return hint + " = field(default_factory=list)"
	case kind == reflect.Pointer:
		return hint + " = None"
	}
	return hint + " | None = None"
}

// blocking rewrites the API for asyncio as one for threads.
func blocking(async string) string {
	return "# " + notice + "\n" + strings.NewReplacer(
		"tty7 for asyncio", "tty7 for threads", "_aio_batch", "_sync_batch", "__aenter__", "__enter__", "__aexit__", "__exit__",
		"import AsyncGenerator", "import Generator", "AsyncGenerator[", "Generator[", ", None]:", ", None, None]:", "async ", "", "await ", "",
	).Replace(async)
}
