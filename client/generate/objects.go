package main

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// An object is a struct as encoding/json writes it.
type object struct {
	goType  reflect.Type
	members []member
}

type member struct {
	name   string
	goType reflect.Type
	// optional says that the key may be absent.
	optional bool
}

// describe finds every struct that the types lead to, and sorts them by name.
func describe(roots []reflect.Type) ([]object, error) {
	found := map[string]object{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		for next.Kind() == reflect.Pointer || next.Kind() == reflect.Slice || next.Kind() == reflect.Map {
			next = next.Elem()
		}
		known, seen := found[next.Name()]
		switch {
		case next.Kind() != reflect.Struct, seen && known.goType == next:
			continue
		case seen:
			return nil, fmt.Errorf("%s and %s would have the same name", known.goType, next)
		}
		found[next.Name()] = object{next, membersOf(next, false)}
		for _, m := range found[next.Name()].members {
			queue = append(queue, m.goType)
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b object) int { return cmp.Compare(a.goType.Name(), b.goType.Name()) }), nil
}

// membersOf puts those of an embedded struct in its place, less any that an outer one hides.
func membersOf(t reflect.Type, optional bool) (members []member) {
	own := map[string]bool{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		own[name] = true
	}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch inner, isPointer := field.Type, field.Type.Kind() == reflect.Pointer; {
		case name == "-" || !field.IsExported():
		case field.Anonymous && name == "":
			if isPointer {
				inner = inner.Elem()
			}
			members = append(members, slices.DeleteFunc(membersOf(inner, optional || isPointer), func(m member) bool { return own[m.name] })...)
		default:
			members = append(members, member{cmp.Or(name, field.Name), field.Type, optional || strings.Contains(options, "omit")})
		}
	}
	return members
}

// A language is how one spells the types that JSON has.
type language struct {
	text, bytes, integer, number, boolean string
	// These are formats of one type.
	list, dictionary, nullable string
	object                     func(reflect.Type) string
}

func (l language) spell(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return fmt.Sprintf(l.nullable, l.spell(t.Elem()))
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return l.bytes
	case kind == reflect.Slice:
		return fmt.Sprintf(l.list, l.spell(t.Elem()))
	case kind == reflect.Map:
		return fmt.Sprintf(l.dictionary, l.spell(t.Elem()))
	case kind == reflect.Struct:
		return l.object(t)
	case kind == reflect.String:
		return l.text
	case kind == reflect.Bool:
		return l.boolean
	case kind == reflect.Float64:
		return l.number
	case reflect.Zero(t).CanInt() || reflect.Zero(t).CanUint():
		return l.integer
	}
	panic(fmt.Sprintf("a result cannot hold a %s", t))
}
