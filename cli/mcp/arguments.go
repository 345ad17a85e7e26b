package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"tty7/client"
)

const (
	// defaultTimeout is under the minute after which many clients abandon a call.
	defaultTimeout = 50 * time.Second
	maxTimeout     = 24 * time.Hour
)

// An address is a pane as a number, or as text in any form that the command line takes.
type address client.Address

func (a *address) UnmarshalJSON(data []byte) error {
	var id float64 // Some clients write every number as 7.0.
	if string(data) != "null" && json.Unmarshal(data, &id) == nil {
		*a = address(strconv.FormatFloat(id, 'f', -1, 64))
		return nil
	}
	if json.Unmarshal(data, (*string)(a)) != nil {
		return errors.New(`a pane is 7 or "%7"`)
	}
	return nil
}

// paneInput is the input that names a pane.
type paneInput struct {
	Pane address `json:"pane"`
}

func (p paneInput) pane() client.Address { return client.Address(p.Pane) }

// timeoutInput is the input of a tool that waits.
type timeoutInput struct {
	Seconds *float64 `json:"timeout_seconds,omitempty"`
}

func (t timeoutInput) timeout() *time.Duration {
	if t.Seconds == nil {
		return new(defaultTimeout)
	}
	return new(time.Duration(max(0, min(*t.Seconds, maxTimeout.Seconds())) * float64(time.Second)))
}

// sizeInput is a pane's size, or a part of it.
type sizeInput struct {
	Cols uint16 `json:"cols,omitempty"`
	Rows uint16 `json:"rows,omitempty"`
}

// launchInput is the input of a tool that starts a pane.
type launchInput struct {
	Cwd string            `json:"cwd,omitempty"`
	Env map[string]string `json:"env,omitempty"`
	sizeInput
}

func (l launchInput) launch(argv []string) client.Launch {
	launch := client.Launch{Dir: l.Cwd, Argv: argv, Cols: int(l.Cols), Rows: int(l.Rows)}
	for _, name := range slices.Sorted(maps.Keys(l.Env)) {
		launch.Env = append(launch.Env, name+"="+l.Env[name])
	}
	return launch
}

// schemaOf describes a tool's arguments. It leaves out what only decodeArguments needs to know.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[address](): {Type: "string"}, // Some clients refuse a schema with two types. A number is taken too.
	}})
	if err != nil {
		panic(err) // In has a field that JSON cannot hold.
	}
	schema.AdditionalProperties = nil
	for _, property := range schema.Properties {
		property.Minimum, property.Maximum = nil, nil
		property.Types = slices.DeleteFunc(property.Types, func(name string) bool { return name == "null" })
		if len(property.Types) == 1 {
			property.Type, property.Types = property.Types[0], nil
		}
	}
	return schema
}

func decodeArguments[In any](arguments json.RawMessage, schema *jsonschema.Schema) (in In, err error) {
	var given map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return in, errors.New("the arguments must be an object")
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if schema.Properties[name] == nil && name != "not_mine" {
			return in, fmt.Errorf("there is no argument %q; this tool takes %s", name, cmp.Or(strings.Join(schema.PropertyOrder, ", "), "none"))
		}
		// A whole number may be written as 30.0, which Go would refuse for an integer.
		if whole, isWhole := bytes.CutSuffix(given[name], []byte(".0")); isWhole {
			given[name] = whole
		}
	}
	for _, name := range schema.Required {
		if value := given[name]; value == nil || string(value) == "null" {
			return in, fmt.Errorf("the argument %s is missing", name)
		}
	}
	arguments, _ = json.Marshal(given)
	err = json.Unmarshal(arguments, &in)
	if wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		err = fmt.Errorf("the argument %s cannot take this %s in place of %s", wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:], wrong.Value, describe(wrong.Type))
	}
	return in, err
}

// describe names a type of argument in JSON's terms.
func describe(wanted reflect.Type) string {
	switch kind := wanted.Kind(); {
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.Map:
		return "an object"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.String:
		return "a string"
	case kind == reflect.Float64:
		return "a number"
	case reflect.Zero(wanted).CanUint():
		return fmt.Sprintf("a whole number from 0 to %d", ^uint64(0)>>(64-wanted.Bits()))
	}
	return "a whole number"
}
