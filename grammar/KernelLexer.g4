// The preprocessing tokens of C, C++, CUDA, HIP and OpenCL C.
//
// This is the specification of the byte lexer in internal/front/token, which is what
// feeds the parser; a test compares the two. Each character here stands for one
// byte of the source. Keywords depend on the dialect, so they are told from
// identifiers later.
lexer grammar KernelLexer;

options { superClass = lexerBase; }

Ident  : WordStart WordByte* (Splice WordByte+)* ;
Number : '.'? Digit (WordByte | '.' | '\''? [eEpP] [+\-] | '\'' WordByte)* ;
String : Encoding? '"' (~["\\\r\n] | Escape)* '"' ;
Char   : Encoding? '\'' (~['\\\r\n] | Escape)* '\'' ;

LParen           : '(' ;
RParen           : ')' ;
LBracket         : '[' ;
RBracket         : ']' ;
LBrace           : '{' ;
RBrace           : '}' ;
Semicolon        : ';' ;
Comma            : ',' ;
Colon            : ':' ;
Scope            : '::' ;
Question         : '?' ;
Dot              : '.' ;
Arrow            : '->' ;
Ellipsis         : '...' ;
Assign           : '=' ;
Less             : '<' ;
Greater          : '>' ;
GreaterEqual     : '>=' ;
ShiftLeft        : '<<' ;
ShiftRight       : '>>' ;
ShiftRightAssign : '>>=' ;
Star             : '*' ;
Amp              : '&' ;
AndAnd           : '&&' ;
OrOr             : '||' ;
Sign             : [+\-] ;
Step             : '++' | '--' ;
Not              : '!' ;
Tilde            : '~' ;
Operator         : [/%^|] | [=!<] '=' | '<=>' | '.*' | '->*' ;
CompoundAssign   : ([+\-*/%^&|] | '<<') '=' ;
Hash             : '#' ;
Paste            : '##' ;
Stray            : ~[ \t\f\u000B\r\n] ;

// These two end at a closer that a regular rule cannot state, or at the end of the file.
RawString    : Encoding? 'R"' UpToFour UpToFour UpToFour UpToFour '(' {l.closeRawString()} -> type(String) ;
BlockComment : '/*' {l.closeComment()} -> channel(HIDDEN) ;

LineComment : '//' (Splice | ~[\r\n])* -> channel(HIDDEN) ;
Space       : ([ \t\f\u000B\r\n] | Splice) -> skip ;

fragment Digit     : [0-9] ;
fragment WordStart : [a-zA-Z_$\u0080-\u00FF] ;
fragment WordByte  : WordStart | Digit ;
fragment Encoding  : [LuU] | 'u8' ;
fragment UpToFour  : Delimiter? Delimiter? Delimiter? Delimiter? ;
fragment Delimiter : ~[()\\" \t\r\n] ;
fragment Splice    : '\\' [ \t]* ('\r' '\n'? | '\n') ;
fragment Escape    : Splice | '\\' ~[\r\n] ;
