package parser

import (
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sieve"
	"github.com/kernport/kernport/internal/front/token"
)

// The grammar's own token types, under shorter names.
const (
	kwType      token.Kind = KernelParserTYPE_WORD
	kwSpecifier token.Kind = KernelParserSPECIFIER
	kwAttribute token.Kind = KernelParserATTRIBUTE
	kwDecltype  token.Kind = KernelParserDECLTYPE
	kwRecord    token.Kind = KernelParserRECORD
	kwEnum      token.Kind = KernelParserENUM
	kwNamespace token.Kind = KernelParserNAMESPACE
	kwUsing     token.Kind = KernelParserUSING
	kwTemplate  token.Kind = KernelParserTEMPLATE
	kwOperator  token.Kind = KernelParserOPERATOR
	kwNew       token.Kind = KernelParserNEW
	kwDelete    token.Kind = KernelParserDELETE
	kwSizeof    token.Kind = KernelParserSIZEOF
	kwThrow     token.Kind = KernelParserTHROW
	kwIf        token.Kind = KernelParserIF
	kwElse      token.Kind = KernelParserELSE
	kwSwitch    token.Kind = KernelParserSWITCH
	kwCase      token.Kind = KernelParserCASE
	kwDefault   token.Kind = KernelParserDEFAULT
	kwWhile     token.Kind = KernelParserWHILE
	kwDo        token.Kind = KernelParserDO
	kwFor       token.Kind = KernelParserFOR
	kwJump      token.Kind = KernelParserJUMP
	kwTry       token.Kind = KernelParserTRY
	kwCatch     token.Kind = KernelParserCATCH
	kwAsm       token.Kind = KernelParserASM

	launchOpen  token.Kind = KernelParserLAUNCH_OPEN
	launchClose token.Kind = KernelParserLAUNCH_CLOSE
	angleOpen   token.Kind = KernelParserANGLE_OPEN
	angleClose  token.Kind = KernelParserANGLE_CLOSE
	expansion   token.Kind = KernelParserEXPANSION

	markNested        token.Kind = KernelParserNESTED
	markEnd           token.Kind = KernelParserEND
	markDeclaration   token.Kind = KernelParserDECLARATION
	markExpression    token.Kind = KernelParserEXPRESSION
	markLabel         token.Kind = KernelParserLABEL
	markAttributed    token.Kind = KernelParserATTRIBUTED
	markLinkage       token.Kind = KernelParserLINKAGE
	markMacro         token.Kind = KernelParserMACRO
	markBody          token.Kind = KernelParserBODY
	markInit          token.Kind = KernelParserINIT
	markRange         token.Kind = KernelParserRANGE
	markType          token.Kind = KernelParserTYPE
	markName          token.Kind = KernelParserNAME
	markCast          token.Kind = KernelParserCAST
	markLambda        token.Kind = KernelParserLAMBDA
	markBraced        token.Kind = KernelParserBRACED
	markAdjacent      token.Kind = KernelParserADJACENT
	markDesignator    token.Kind = KernelParserDESIGNATOR
	markStatements    token.Kind = KernelParserSTATEMENTS
	markRaw           token.Kind = KernelParserRAW
	markPointer       token.Kind = KernelParserPOINTER
	markMemberPointer token.Kind = KernelParserMEMBER_POINTER
	markGroup         token.Kind = KernelParserGROUP
	markBinding       token.Kind = KernelParserBINDING
	markArray         token.Kind = KernelParserARRAY
	markParameters    token.Kind = KernelParserPARAMETERS
	markBracketed     token.Kind = KernelParserBRACKETED
	markTypeParameter token.Kind = KernelParserTYPE_PARAMETER
	markPresent       token.Kind = KernelParserPRESENT
	markTrailing      token.Kind = KernelParserTRAILING
	markWidth         token.Kind = KernelParserWIDTH
	markExtern        token.Kind = KernelParserEXTERN
	markDeclarators   token.Kind = KernelParserDECLARATORS
)

var cKeywords = map[token.Kind]string{
	kwType: "void char short int long float double signed unsigned bool auto _Bool _Complex __int128 __signed__",
	kwSpecifier: "const volatile static extern inline register typedef restrict __restrict __restrict__ __const " +
		"__volatile __volatile__ __inline __inline__ __forceinline __forceinline__ __noinline__ __extension__ " +
		"_Noreturn _Thread_local __thread __grid_constant__ __shadow_variable__ __cdecl __stdcall",
	kwAttribute: "__attribute__ __attribute __declspec alignas _Alignas __align__ __builtin_align__ " +
		"__launch_bounds__ __maxnreg__ __cluster_dims__",
	kwDecltype: "typeof __typeof __typeof__",
	kwRecord:   "struct union",
	kwEnum:     "enum",
	kwSizeof:   "sizeof alignof _Alignof __alignof __alignof__",
	kwIf:       "if",
	kwElse:     "else",
	kwSwitch:   "switch",
	kwCase:     "case",
	kwDefault:  "default",
	kwWhile:    "while",
	kwDo:       "do",
	kwFor:      "for",
	kwJump:     "return break continue goto",
	kwAsm:      "asm __asm __asm__",
}

var cxxKeywords = map[token.Kind]string{
	kwType:         "wchar_t char8_t char16_t char32_t",
	kwSpecifier:    "constexpr consteval constinit explicit friend mutable thread_local typename virtual",
	kwDecltype:     "decltype",
	kwRecord:       "class",
	kwNamespace:    "namespace",
	kwUsing:        "using",
	kwTemplate:     "template",
	kwOperator:     "operator",
	kwNew:          "new",
	kwDelete:       "delete",
	kwThrow:        "throw",
	kwTry:          "try",
	kwCatch:        "catch",
	token.AndAnd:   "and",
	token.OrOr:     "or",
	token.Not:      "not",
	token.Operator: "xor bitand bitor not_eq",
}

var openCLKeywords = map[token.Kind]string{
	kwSpecifier: "__read_only read_only __write_only write_only __read_write read_write",
	kwSizeof:    "vec_step",
}

// A language is a set of keywords.
type language struct {
	dialect ast.Dialect
	cxx     bool
}

type keywordTable = sieve.Map[token.Kind]

var keywordTables sync.Map

func (l language) keywords() *keywordTable {
	if table, ok := keywordTables.Load(l); ok {
		return table.(*keywordTable)
	}
	table := new(keywordTable)
	add := func(words map[token.Kind]string) {
		for kind, list := range words {
			for word := range strings.FieldsSeq(list) {
				table.Set(word, kind)
			}
		}
	}
	add(cKeywords)
	if l.cxx {
		add(cxxKeywords)
	}
	if l.dialect == ast.OpenCL {
		add(openCLKeywords)
	}
	for _, word := range dialect.Keywords(l.dialect) {
		table.Set(word, kwSpecifier)
	}
	keywordTables.Store(l, table)
	return table
}
