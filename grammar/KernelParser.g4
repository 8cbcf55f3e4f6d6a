// C and C++17 with the extensions of CUDA, HIP and OpenCL C, before preprocessing.
//
// The grammar is LL(1). What needs more look-ahead is settled by the p.atX actions,
// which look at the tokens to come and put a marker before the next one. p.end puts
// END there, which closes a greedy list and keeps it out of other rules' follow sets.
// p.statements runs `statement` once for each item of a list, so that one that fails
// becomes an opaque node and the next is still read.
//
// A rule's value is called n or list: internal/flatten, which rewrites the generated code, counts on that.
// An action has no semicolon after an assignment: ANTLR would turn that into a setter call.
parser grammar KernelParser;

options { tokenVocab = KernelLexer; superClass = base; }

@header {
import "github.com/kernport/kernport/grammar/ast"
}

tokens {
  // Keywords, alone or by class.
  TYPE_WORD, SPECIFIER, ATTRIBUTE, DECLTYPE, RECORD, ENUM, NAMESPACE, USING, TEMPLATE, OPERATOR,
  NEW, DELETE, SIZEOF, THROW, IF, ELSE, SWITCH, CASE, DEFAULT, WHILE, DO, FOR, JUMP, TRY, CATCH, ASM,

  // Punctuators whose role has been settled.
  LAUNCH_OPEN, LAUNCH_CLOSE, ANGLE_OPEN, ANGLE_CLOSE, EXPANSION,

  // Markers, which have no text.
  END, NESTED, DECLARATION, EXPRESSION, LABEL, ATTRIBUTED, LINKAGE, MACRO, BODY, INIT, RANGE,
  TYPE, NAME, CAST, LAMBDA, BRACED, ADJACENT, DESIGNATOR, STATEMENTS, RAW,
  POINTER, MEMBER_POINTER, GROUP, BINDING, ARRAY, PARAMETERS, BRACKETED, TYPE_PARAMETER,
  PRESENT, TRAILING, WIDTH, EXTERN, DECLARATORS
}

// Statements

statement returns [n: ast.Stmt]
@init { p.descend() }
@after { p.ascend() }
  : {p.atStatement()}
    ( EXPRESSION e=commaExpression {p.atSemicolon()} ';' {$n = p.exprStmt($start, $e.n)}
    | DECLARATION d=declaration {$n = $d.n}
    | ';' {$n = p.exprStmt($start, nil)}
    | b=block {$n = $b.n}
    | i=ifStatement {$n = $i.n}
    | l=loop {$n = $l.n}
    | s=switchStatement {$n = $s.n}
    | j=jump {$n = $j.n}
    | CASE v=expression ':' {$n = &ast.Case{Span: p.from($start), Value: $v.n}}
    | DEFAULT ':' {$n = &ast.Case{Span: p.from($start)}}
    | LABEL w=Ident ':' {$n = &ast.Label{Span: p.from($start), Name: p.text($w)}}
    | TRY b=block h=handlers {$n = &ast.Try{Span: p.from($start), Body: $b.n, Handlers: $h.list}}
    | a=asmStatement {$n = $a.n}
    | ATTRIBUTED q=qualifiers[onlyAttributes] t=statement
      {$n = &ast.Attributed{Span: p.from($start), Attrs: $q.list, Stmt: $t.n}}
    | m=macroStatement {$n = $m.n}
    | tp=templateDeclaration {$n = $tp.n}
    | ns=namespaceDefinition {$n = $ns.n}
    | k=linkage {$n = $k.n}
    | u=usingDeclaration {$n = $u.n}
    )
  ;

block returns [n: *ast.Block]
  : '{' {$n = p.blocks.Put(ast.Block{List: p.statements(inBlock)})} '}' {$n.Span = p.from($start)}
  ;

// The else-if chain is a loop, so that its length costs no stack.
ifStatement returns [n: *ast.If] locals [last: *ast.If]
  : first=ifClause {$n, $last = $first.n, $first.n} {p.atElse()}
    ( NESTED ELSE next=ifClause {$last.Else = $next.n} {$last = $next.n} {p.atElse()} )*
    ( ELSE s=statement {$last.Else = $s.n} )? {p.closeIf($n, $last); p.end()} END
  ;

ifClause returns [n: *ast.If]
  : IF {$n = p.ifs.New()} ( SPECIFIER {$n.Constexpr = true} )?
    '(' {p.atInit()} ( INIT i=statement {$n.Init = $i.n} | END ) c=condition ')' s=statement
    {$n.Span, $n.Cond, $n.Then = p.from($start), $c.n, $s.n}
  ;

switchStatement returns [n: *ast.Switch]
  : SWITCH {$n = &ast.Switch{}}
    '(' {p.atInit()} ( INIT i=statement {$n.Init = $i.n} | END ) c=condition ')' s=statement
    {$n.Span, $n.Cond, $n.Body = p.from($start), $c.n, $s.n}
  ;

condition returns [n: ast.Node]
  : {p.atCondition()}
    ( DECLARATION d=parameter {$n = $d.n} {p.declare($d.n.Declarator.Name, valueName)}
    | EXPRESSION e=commaExpression {$n = $e.n}
    )
  ;

loop returns [n: ast.Stmt] locals [cond: ast.Node, post: ast.Expr]
  : WHILE '(' c=condition ')' s=statement {$n = &ast.While{Span: p.from($start), Cond: $c.n, Body: $s.n}}
  | DO s=statement WHILE '(' e=commaExpression ')' {p.atSemicolon()} ';'
    {$n = &ast.Do{Span: p.from($start), Body: $s.n, Cond: $e.n}}
  | FOR '(' {p.atForHeader()}
    ( RANGE v=parameter {p.declare($v.n.Declarator.Name, valueName)} ':' e=commaExpression ')' s=statement
      {$n = &ast.RangeFor{Span: p.from($start), Var: $v.n, Over: $e.n, Body: $s.n}}
    | INIT i=statement {p.atOptional()} ( PRESENT c=condition {$cond = $c.n} )? ';'
      {p.atOptional()} ( PRESENT e=commaExpression {$post = $e.n} )? ')' s=statement
      {$n = p.fors.Put(ast.For{Span: p.from($start), Init: $i.n, Cond: $cond, Post: $post, Body: $s.n})}
    )
  ;

jump returns [n: *ast.Jump]
  : w=JUMP {$n = &ast.Jump{Keyword: p.text($w)}} {p.atOptional()}
    ( PRESENT e=commaExpression {$n.X = $e.n} )? {p.atSemicolon()} ';' {$n.Span = p.from($start)}
  ;

handlers returns [list: []*ast.Catch]
  : ( w=CATCH '(' d=parameter ')' b=block
      {$list = append($list, &ast.Catch{Span: p.from($w), Param: $d.n, Body: $b.n})}
    )* {p.end()} END
  ;

asmStatement returns [n: *ast.Asm]
  : w=ASM {$n = &ast.Asm{Keyword: p.text($w)}}
    ( q=(SPECIFIER | JUMP) {$n.Qualifiers = append($n.Qualifiers, p.text($q))} )*
    '(' t=asmText {$n.Template = $t.n}
    ( ( ':' | '::' {$n.Sections = append($n.Sections, nil)} ) {$n.Sections = append($n.Sections, nil)}
      ( asmOperand[$n] ( ',' asmOperand[$n] )* )?
    )* ')' {p.atSemicolon()} ';' {$n.Span = p.from($start)}
  ;

asmOperand[owner: *ast.Asm] locals [n: *ast.AsmOperand]
@init { $n = &ast.AsmOperand{} }
  : ( '[' w=Ident ']' {$n.Name = p.text($w)} )? t=asmText {$n.Constraint = $t.n}
    ( '(' e=commaExpression ')' {$n.X = $e.n} )? {p.addAsmOperand($owner, $n, $start)}
  ;

asmText returns [n: ast.Expr]
  : ( s=String {$n = p.adjacent($n, p.literal($s))}
    | m=macroUse {$n = p.adjacent($n, $m.n)}
    )+
  ;

macroStatement returns [n: *ast.MacroStmt]
  : MACRO m=macroUse {$n = &ast.MacroStmt{X: $m.n}} ( b=block {$n.Body = $b.n} )?
    {$n.Span = p.from($start); p.end()} END
  ;

macroUse returns [n: ast.Expr]
  : w=Ident {$n = p.ident($w)} {p.atMacroArguments()}
    ( PARAMETERS '(' a=arguments[ofMacro] ')' {$n = p.call($n, $a.list)} )? {p.end()} END
  ;

// Declarations

declaration returns [n: ast.Stmt] locals [list: []*ast.Declarator]
  : s=specifiers[named] {p.atDeclarators()}
    ( ';' {$n = p.declaration($start, $s.list, nil)}
    | DECLARATORS d=declarator[named] {p.declared($s.list, $d.n); p.atFunctionBody($d.n)}
      ( BODY f=functionBody[$d.n] {$n = p.function($start, $s.list, $f.n)}
      | PRESENT initializer[$d.n, named] {$list = p.declaratorList.Append($list, $d.n)}
        ( ',' d=declarator[named] {p.declared($s.list, $d.n)} initializer[$d.n, named] {$list = p.declaratorList.Append($list, $d.n)} )*
        {p.atSemicolon()} ';' {$n = p.declaration($start, $s.list, $list)}
      )
    )
  ;

functionBody[d: *ast.Declarator] returns [n: *ast.Function] locals [outer: int]
@init {
  $n = p.functions.Put(ast.Function{Declarator: $d})
  $outer = p.openParameters($d.Signature())
  p.atOldParameter()
}
@after { p.closeScope($outer) }
  : ( DECLARATION o=declaration {$n.OldParams = append($n.OldParams, $o.n); p.atOldParameter()} )*
    TRY? ( ':' memberInitializer[$n] ( ',' memberInitializer[$n] )* )?
    {p.atBody()} b=block h=handlers {$n.Body, $n.Handlers = $b.n, $h.list}
  ;

memberInitializer[owner: *ast.Function] locals [n: ast.Expr]
  : m=name[true] ( '(' a=arguments[ofCall] ')' {$n = p.call($m.n, $a.list)} | l=initList {$n = p.typed($m.n, $l.n)} )
    ( '...' {$n = p.postfix($n)} )? {$owner.Inits = append($owner.Inits, $n)}
  ;

initializer[d: *ast.Declarator, mode: naming]
  : {p.atWidth($mode)} ( WIDTH ':' w=expression {$d.Width = $w.n; p.end()} END )?
    ( '=' v=argument[p.valueContext($mode)] {$d.Assign, $d.Init = true, $v.n}
    | l=initList {$d.Init = $l.n}
    | o='(' a=arguments[ofCall] ')' {$d.Init = &ast.Arguments{Span: p.from($o), Args: $a.list}}
    )? {p.extend(&$d.Span); p.end()} END
  ;

parameter returns [n: *ast.Param]
  : s=specifiers[optional] d=declarator[optional] initializer[$d.n, optional]
    {$n = p.param($start, $s.list, $d.n)}
  ;

templateDeclaration returns [n: *ast.Template] locals [outer: int]
@init {
  $n = &ast.Template{}
  $outer = p.openScope()
}
  : ( EXTERN SPECIFIER {$n.Extern = true} )? TEMPLATE {$n.Instantiation = !p.atTemplateHead()}
    ( templateHead[$n] {p.declaresTemplate = true} )? {p.end()} END d=statement
    {$n.Span, $n.Decl = p.from($start), $d.n; p.closeTemplate($outer)}
  ;

templateHead[owner: *ast.Template]
  : ANGLE_OPEN {p.atOptional()} ( PRESENT templateParameter[$owner] ( ',' templateParameter[$owner] )* )? ANGLE_CLOSE
  ;

templateParameter[owner: *ast.Template] locals [n: *ast.Param]
@init { $n = &ast.Param{} }
  : ( w=TEMPLATE {$n.Template = &ast.Template{}; p.atTemplateHead()} templateHead[$n.Template]
      {$n.Template.Span = p.from($w)}
    )? {p.atTemplateParameter()}
    ( TYPE_PARAMETER k=(RECORD | SPECIFIER) d=declarator[optional] initializer[$d.n, typeParameter]
      {$n.Specs, $n.Declarator = []ast.Spec{p.keyword($k)}, $d.n; p.declareTypeParameter($n)}
    | DECLARATION v=parameter {$n = $v.n} {p.declare($n.Declarator.Name, valueName)}
    ) {$n.Span = p.from($start); $owner.Params = append($owner.Params, $n)}
  ;

namespaceDefinition returns [n: *ast.Namespace]
@init { $n = &ast.Namespace{} }
@after { $n.Span = p.from($start) }
  : ( NESTED SPECIFIER {$n.Inline = true} )? NAMESPACE ( m=name[false] {$n.Name = $m.n} )? {p.end()} END
    q=qualifiers[afterName] {$n.Attrs = $q.list}
    ( '{' {$n.Decls = p.statements(inNamespace)} '}'
    | '=' a=name[false] {$n.Alias = $a.n; p.atSemicolon()} ';'
    )
  ;

linkage returns [n: *ast.Linkage]
@after { $n.Span = p.from($start) }
  : LINKAGE SPECIFIER s=String {$n = &ast.Linkage{Language: p.text($s)}} {p.atBraced()}
    ( BRACED '{' {$n.Braced, $n.Decls = true, p.statements(inNamespace)} '}'
    | PRESENT d=statement {$n.Decls = []ast.Stmt{$d.n}}
    )
  ;

usingDeclaration returns [n: *ast.Using]
@init { $n = &ast.Using{} }
  : USING ( NAMESPACE {$n.Namespace = true} | SPECIFIER {$n.Typename = true} )?
    m=name[true] {$n.Names = append($n.Names, $m.n)} ( ',' m=name[true] {$n.Names = append($n.Names, $m.n)} )*
    q=qualifiers[afterName] {$n.Attrs = $q.list}
    ( '=' t=typeId[abstract] {$n.Type = $t.n; p.declare($m.n, typeName)} )?
    {p.atSemicolon()} ';' {$n.Span = p.from($start)}
  ;

// Specifiers

specifiers[mode: naming] returns [list: []ast.Spec] locals [typed: bool]
  : {p.atSpecifier($mode, false)}
    ( ( w=SPECIFIER {$list = p.specs.Append($list, p.specifier($w))}
      | w=TYPE_WORD {$list, $typed = p.specs.Append($list, p.keyword($w)), true}
      | TYPE m=name[true] {$list, $typed = p.specs.Append($list, p.typeName($m.n)), true}
      | r=record {$list, $typed = p.specs.Append($list, $r.n), true}
      | e=enumeration {$list, $typed = p.specs.Append($list, $e.n), true}
      | a=attribute {$list = p.specs.Append($list, $a.n)}
      ) {p.atSpecifier($mode, $typed)}
    )* {p.end()} END
  ;

qualifiers[place: qualifierPlace] returns [list: []ast.Spec]
  : {p.atQualifier($place)}
    ( ( NAME w=(SPECIFIER | Ident | '&' | '&&') {$list = p.specs.Append($list, p.specifier($w))}
      | NESTED a=attribute {$list = append($list, $a.n)}
      ) {p.atQualifier($place)}
    )* {p.end()} END
  ;

attribute returns [n: ast.Spec]
@init { p.atAttribute() }
  : w=ATTRIBUTE '(' a=arguments[p.attributeContext($w)] ')' {$n = p.attribute($w, $a.list)}
  | GROUP w=ATTRIBUTE '(' '(' a=arguments[ofAttribute] ')' ')' {$n = p.attribute($w, $a.list)}
  | BRACKETED '[' '[' a=arguments[ofAttribute] ']' ']' {$n = &ast.Attribute{Span: p.from($start), Args: $a.list}}
  | MACRO m=macroUse {$n = &ast.MacroSpec{Span: p.from($start), X: $m.n}}
  ;

record returns [n: *ast.Record]
  : w=RECORD q=qualifiers[beforeTag] {$n = &ast.Record{Keyword: p.text($w), Attrs: $q.list}}
    ( m=name[true] {$n.Name = $m.n; p.declareTag($m.n)} )? {p.atClassBody()}
    ( BODY ( Ident {$n.Final = true} )?
      ( ':' t=typeId[abstract] {$n.Bases = append($n.Bases, $t.n)} ( ',' t=typeId[abstract] {$n.Bases = append($n.Bases, $t.n)} )* )?
      o='{' {$n.Body = p.blocks.Put(ast.Block{List: p.statements(inClass)})} '}' {$n.Body.Span = p.from($o)}
    )? {$n.Span = p.from($start); p.end()} END
  ;

enumeration returns [n: *ast.Enum]
@init { $n = &ast.Enum{} }
  : ENUM ( w=RECORD {$n.Keyword = p.text($w)} )? q=qualifiers[beforeTag] {$n.Attrs = $q.list}
    ( m=name[false] {$n.Name = $m.n; p.declareTag($m.n)} )? {p.atEnumBase()}
    ( TYPE ':' t=typeId[abstract] {$n.Base = $t.n} )?
    ( '{' {$n.Defined = true; p.atOptional()}
      ( PRESENT enumerator[$n] {p.atTrailingComma()} ( ',' enumerator[$n] {p.atTrailingComma()} )*
        ( TRAILING ',' {$n.TrailingComma = true} )?
      )? '}'
    )? {$n.Span = p.from($start); p.end()} END
  ;

enumerator[owner: *ast.Enum] locals [n: *ast.Declarator]
  : m=macroUse {$n = &ast.Declarator{Name: $m.n}} {p.declare($m.n, valueName)}
    q=qualifiers[afterName] ( '=' e=expression {$n.Assign, $n.Init = true, $e.n} )?
    {$n.Span, $n.Attrs = p.from($start), $q.list; $owner.Enumerators = append($owner.Enumerators, $n)}
  ;

// Declarators

typeId[mode: naming] returns [n: *ast.Type]
  : s=specifiers[$mode] d=declarator[$mode] {$n = p.typeOf($start, $s.list, $d.n)}
  ;

declarator[mode: naming] returns [n: *ast.Declarator] locals [outer: []ast.Derivation]
  : {$n = p.declarators.New()} {p.atDeclarator($mode)}
    ( r=pointer {$outer = p.steps.Append($outer, $r.n)} {p.atDeclarator($mode)} )*
    ( NAME m=name[true] {$n.Name = $m.n}
    | MACRO u=macroUse {$n.Name = $u.n}
    | GROUP o='(' q=qualifiers[afterPointer] d=declarator[$mode] ')' {$n = p.grouped($d.n, $o, $q.list)}
    | BINDING o='[' a=arguments[ofCall] ']' {$n.Name = &ast.Binding{Span: p.from($o), Names: $a.list}}
    )? {p.atSuffix($mode, $n)}
    ( ( b=array {$n.Derived = p.steps.Append($n.Derived, $b.n)}
      | PARAMETERS s=signature {$n.Derived = p.steps.Append($n.Derived, $s.n)}
      ) {p.atSuffix($mode, $n)}
    )* {p.atDeclaratorAttributes($mode)}
    ( ATTRIBUTED q=qualifiers[afterName] {$n.Attrs = $q.list} )?
    {p.closeDeclarator($n, $start, $outer); p.end()} END
  ;

pointer returns [n: ast.Derivation] locals [class: ast.Expr]
  : EXPANSION {$n = &ast.Pack{Span: p.from($start)}}
  | ( POINTER | MEMBER_POINTER m=name[true] '::' {$class = $m.n} ) w=('*' | '&' | '&&') q=qualifiers[afterPointer]
    {$n = p.pointers.Put(ast.Pointer{Span: p.from($start), Op: p.text($w), Class: $class, Specs: $q.list})}
  ;

array returns [n: *ast.Array]
  : ARRAY '[' q=qualifiers[inArray] {$n = &ast.Array{Specs: $q.list}} {p.atOptional()}
    ( PRESENT e=commaExpression {$n.Len = $e.n} )? ']' {$n.Span = p.from($start)}
  ;

signature returns [n: *ast.Signature]
  : '(' {$n = p.signatures.New()} {p.atParameter()}
    ( DECLARATION d=parameter {$n.Params = p.paramList.Append($n.Params, $d.n)}
      ( ',' d=parameter {$n.Params = p.paramList.Append($n.Params, $d.n)} )*
    )? ')' q=qualifiers[afterSignature] {$n.Specs = $q.list}
    ( '->' t=typeId[abstract] {$n.Result = $t.n} )? {$n.Span = p.from($start); p.end()} END
  ;

// Names. In a type, < always opens template arguments.

name[inType: bool] returns [n: ast.Expr] locals [keyword: bool]
  : {p.atNamePart()}
    ( '::' {p.atNamePart()} u=namePart[$inType] {$n = p.qualified($start, nil, false, $u.n)}
    | u=namePart[$inType] {$n = $u.n}
    ) {p.atNested()}
    ( NESTED '::' {$keyword = false} ( TEMPLATE {$keyword = true} )? {p.atNamePart()} u=namePart[$inType || $keyword]
      {$n = p.qualified($start, $n, $keyword, $u.n)} {p.atNested()}
    )* {p.end()} END
  ;

// p.atNamePart joins the tokens of ~Box and of operator+= into one Ident.
namePart[inType: bool] returns [n: ast.Expr]
  : w=Ident {$n = p.ident($w)} {p.atAngle($inType)}
    ( ANGLE_OPEN a=arguments[ofTemplate] ANGLE_CLOSE {$n = &ast.Instance{Span: p.from($start), Name: $n, Args: $a.list}} )?
    {p.end()} END
  | OPERATOR t=typeId[conversion] {$n = &ast.Conversion{Span: p.from($start), Type: $t.n}}
  | w=DECLTYPE '(' a=arguments[ofCall] ')' {$n = p.call(p.ident($w), $a.list)}
  ;

// Expressions. Operators are read flat; p.infix restores their precedence.

commaExpression returns [n: ast.Expr]
  : e=expression {$n = $e.n} ( ',' e=expression {$n = p.binary($n, ",", $e.n)} )*
  ;

expression returns [n: ast.Expr] locals [floor: int]
  : o=operand {$n, $floor = $o.n, len(p.pending)}
    ( ( w=( Sign | '*' | '&' | '&&' | '||' | Operator | '<' | '>' | '>=' | '<<' | '=' | CompoundAssign | '...' )
        {p.infix($floor, $n, p.text($w), nil)}
      | '?' {p.descend(); p.atOptional()}
        ( PRESENT c=commaExpression ':' {p.infix($floor, $n, "?", $c.n)} | ':' {p.infix($floor, $n, "?", nil)} ) {p.ascend()}
      ) o=operand {$n = $o.n}
    )* {$n = p.reduce($floor, $n, 0)}
  ;

operand returns [n: ast.Expr] locals [floor: int]
  : {$floor = len(p.prefixes)} {p.atOperand(true)}
    ( w=( Sign | Step | '!' | '~' | '*' | '&' | '&&' | DELETE ) {p.prefix($w, nil); p.atOperand(true)}
    | w=SIZEOF {p.prefix($w, nil); p.atOperand(false)}
    | CAST w='(' t=typeId[abstract] ')' {p.prefix($w, $t.n); p.atOperand(true)}
    )*
    ( w=( Ident | TYPE_WORD | '...' ) {$n = p.word($w)}
    | w=( Number | String | Char ) {$n = p.literal($w)}
    | NAME m=name[false] {$n = p.scoped($m.n)}
    | TYPE t=typeId[functional] {$n = $t.n}
    | r=parenthesized {$n = $r.n}
    | l=initList {$n = $l.n}
    | LAMBDA f=lambda {$n = $f.n}
    | c=allocation {$n = $c.n}
    | w=THROW {p.descend()} x=expression {$n = p.unaries.Put(ast.Unary{Span: p.from($w), Op: "throw", X: $x.n})} {p.ascend(); p.end()} END
    | k=launch[nil] {$n = $k.n}
    ) {p.atPostfix($n)}
    ( ( '(' a=arguments[p.callContext($n)] ')' {$n = p.call($n, $a.list)}
      | '[' e=commaExpression ']' {$n = p.index($n, $e.n)}
      | s=selection[$n] {$n = $s.n}
      | ( Step | EXPANSION ) {$n = p.postfix($n)}
      | k=launch[$n] {$n = $k.n}
      | BRACED l=initList {$n = p.typed($n, $l.n)}
      | ADJACENT ( w=String {$n = p.adjacent($n, p.literal($w))} | u=macroUse {$n = p.adjacent($n, $u.n)} )
      ) {p.atPostfix($n)}
    )* {$n = p.applyPrefixes($floor, $n)}
  ;

selection[x: ast.Expr] returns [n: *ast.Member]
  : w=('.' | '->') {$n = p.member($x, $w)} ( TEMPLATE {$n.Template = true} )? {p.atMemberName()}
    ( NAME m=name[$n.Template] {$n.Name = $m.n} | i=Ident {$n.Name = p.ident($i)} ) {p.extend(&$n.Span)}
  ;

launch[kernel: ast.Expr] returns [n: *ast.Launch]
  : o=LAUNCH_OPEN a=arguments[ofCall] c=LAUNCH_CLOSE {$n = p.launch($kernel, $o, $a.list, $c)}
  ;

parenthesized returns [n: *ast.Paren]
  : '(' {$n = p.parens.New()} {p.atParenthesized()}
    ( TYPE t=typeId[abstract] {$n.X = $t.n}
    | STATEMENTS b=block {$n.X = &ast.Statements{Span: $b.n.Span, List: []ast.Stmt{$b.n}}}
    | EXPRESSION e=commaExpression {$n.X = $e.n}
    ) ')' {$n.Span = p.from($start)}
  ;

initList returns [n: *ast.InitList] locals [floor: int]
  : '{' {$n, $floor = &ast.InitList{}, len(p.gathered)} {p.skipTable(); p.atOptional()}
    ( PRESENT a=argument[ofList] {p.gather($a.n); p.atTrailingComma()}
      ( ',' a=argument[ofList] {p.gather($a.n); p.atTrailingComma()} )*
      ( TRAILING ',' {$n.TrailingComma = true} )?
    )? '}' {$n.Span, $n.Elems = p.from($start), p.list($floor)}
  ;

arguments[context: argumentContext] returns [list: []ast.Expr] locals [floor: int]
  : {$floor = len(p.gathered)} {p.atOptional()}
    ( PRESENT a=argument[$context] {p.gather($a.n)} ( ',' a=argument[$context] {p.gather($a.n)} )* )?
    {$list = p.list($floor)}
  ;

argument[context: argumentContext] returns [n: ast.Expr]
  : {p.atArgument($context)}
    ( EXPRESSION e=expression {$n = $e.n}
    | TYPE t=typeId[abstract] {$n = $t.n}
    | DESIGNATOR d=designated {$n = $d.n}
    | STATEMENTS {$n = p.statementArgument()}
    | RAW {$n = p.rawArgument()}
    )
  ;

designated returns [n: *ast.Designated]
@init { $n = &ast.Designated{} }
  : ( s=selection[$n.Target] {$n.Target = $s.n}
    | o='[' e=expression ']' {$n.Target = p.designatedIndex($n.Target, $o, $e.n)}
    )+ ( '=' e=expression {$n.Assign, $n.Value = true, $e.n} | l=initList {$n.Value = $l.n} ) {$n.Span = p.from($start)}
  ;

lambda returns [n: *ast.Lambda] locals [outer: int]
  : '[' a=arguments[ofCapture] ']' {$n = &ast.Lambda{Captures: $a.list}} {p.atTemplateHead()}
    ( {$n.Template = &ast.Template{Span: ast.Span{Start: p.position()}}} templateHead[$n.Template] {p.extend(&$n.Template.Span)} )?
    q=qualifiers[afterCaptures] {$n.Specs = $q.list}
    ( s=signature {$n.Signature = $s.n} )? {$outer = p.openParameters($n.Signature)}
    b=block {$n.Span, $n.Body = p.from($start), $b.n; p.closeScope($outer)}
  ;

allocation returns [n: *ast.New]
  : w=NEW {$n = &ast.New{Global: p.text($w) != "new"}} {p.atPlacement()}
    ( INIT o='(' a=arguments[ofCall] ')' {$n.Placement = &ast.Arguments{Span: p.from($o), Args: $a.list}; p.atNewType()} )?
    ( TYPE t=typeId[allocated] {$n.Type = $t.n} | r=parenthesized {$n.Type = $r.n} )
    ( o='(' a=arguments[ofCall] ')' {$n.Init = &ast.Arguments{Span: p.from($o), Args: $a.list}}
    | l=initList {$n.Init = $l.n}
    )? {$n.Span = p.from($start); p.end()} END
  ;
