package main

import (
	"fmt"
	"reflect"
	"strings"

	"tty7/messages"
)

var typeScript = language{
	text: "string", bytes: "string", integer: "number", number: "number", boolean: "boolean",
	list: "Array<%s>", dictionary: "Record<string, %s>", nullable: "%s | null",
	object: func(t reflect.Type) string {
		if t == reflect.TypeFor[messages.Delta]() {
			return `Delta | "workspace_deleted"` // Its MarshalJSON writes that as a bare word.
		}
		return t.Name()
	},
}

func typeScriptInterfaces(objects []object) string {
	var text strings.Builder
	fmt.Fprintf(&text, "// %s\n// What the verbs give, which is their --json. Bytes are in base64.\n", notice)
	for _, o := range objects {
		fmt.Fprintf(&text, "\nexport interface %s {\n", o.goType.Name())
		for _, m := range o.members {
			name, goType := m.name, m.goType
			if m.optional {
				name += "?"
			}
			if m.optional && goType.Kind() == reflect.Pointer {
				goType = goType.Elem() // It is left out, and never null.
			}
			fmt.Fprintf(&text, "  %s: %s;\n", name, typeScript.spell(goType))
		}
		text.WriteString("}\n")
	}
	return text.String()
}
