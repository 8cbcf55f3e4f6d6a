package singlesource

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
)

// A trait is something that the expansion of a macro may hold.
type trait uint8

const (
	readsLine trait = 1 << iota
	marksDevice
	stringifies
	pastes
)

// macros holds the traits of the tree's macros. All definitions of a name count, in any file.
type macros struct {
	traits         map[string]trait
	takesArguments map[string]bool
}

var builtinTraits = map[string]trait{
	"__LINE__": readsLine, "__builtin_LINE": readsLine, "source_location": readsLine, "assert": readsLine | stringifies,
	"__device__": marksDevice, "__global__": marksDevice, "__constant__": marksDevice, "__managed__": marksDevice, "constexpr": marksDevice,
}

// hints guess the traits of another library's macro from a part of its name.
var hints = map[string]trait{
	"ASSERT": readsLine | stringifies, "CHECK": readsLine | stringifies,
	"DEVICE": marksDevice, "LAMBDA": marksDevice, "INLINE": marksDevice, "KERNEL": marksDevice, "FUNC": marksDevice,
}

func findMacros(files []*file) *macros {
	m := &macros{traits: map[string]trait{}, takesArguments: map[string]bool{}}
	users := map[string][]string{}
	for _, f := range files {
		for _, def := range macro.Collect(f.File).All {
			m.takesArguments[def.Name] = m.takesArguments[def.Name] || def.Function
			m.traits[def.Name] |= builtinTraits[def.Name]
			for _, t := range def.Body {
				switch t.Kind {
				case token.Hash:
					m.traits[def.Name] |= stringifies
				case token.Paste:
					m.traits[def.Name] |= pastes
				case token.Ident:
					users[f.Spelling(t)] = append(users[f.Spelling(t)], def.Name)
				}
			}
		}
	}
	var spread func(name string)
	spread = func(name string) {
		traits := m.of(name)
		for _, user := range users[name] {
			if traits&^m.traits[user] != 0 {
				m.traits[user] |= traits
				spread(user)
			}
		}
	}
	for name := range users {
		spread(name)
	}
	return m
}

func (m *macros) of(name string) trait {
	traits, isOwn := m.traits[name]
	if isOwn || !macro.LooksLikeOne(name) || strings.HasPrefix(name, "__") || names.Vendor(name) != 0 {
		return traits | builtinTraits[name]
	}
	for part, hinted := range hints {
		if strings.Contains(name, part) {
			traits |= hinted
		}
	}
	return traits | builtinTraits[name]
}

// mayBeCalled reports whether a name before a parenthesis may be a macro, among whose arguments no directive can stand.
func (m *macros) mayBeCalled(name string) bool {
	_, isOwn := m.traits[name]
	return isOwn || name == "assert" || macro.LooksLikeOne(name) || strings.HasPrefix(name, "__")
}

// A call is a name with parentheses after it.
type call struct {
	ast.Span
	name string
}

// calls lists those of a file, inner ones first. Parentheses in a directive pair up only with each other.
func (f *file) calls() (calls []call) {
	var inCode, inDirective []int
	for i, t := range f.Tokens {
		open := &inCode
		if t.InDirective {
			if open = &inDirective; t.StartsLine && t.Kind == token.Hash {
				inDirective = nil
			}
		}
		if last := len(*open) - 1; t.Kind == token.LParen {
			*open = append(*open, i)
		} else if t.Kind == token.RParen && last >= 0 {
			if name := f.At((*open)[last] - 1); name.Kind == token.Ident && name.InDirective == t.InDirective {
				calls = append(calls, call{ast.Span{Start: name.Start, End: t.End}, f.Spelling(name)})
			}
			*open = (*open)[:last]
		}
	}
	return calls
}
