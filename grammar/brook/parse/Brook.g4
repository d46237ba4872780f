// C89, C99 and Brook+, one top-level declaration at a time.
//
// Tokens come from the preprocessor, and classify.cpp has already told the names of types from other
// names, so nearly every choice takes one token of lookahead and none needs a predicate. Only labels
// are read by SyntaxBuilder: no parse tree is kept. What C's grammar accepts in several places
// and forbids in some (a nameless declarator, `long float`) is for the builder and checkers to refuse.
grammar Brook;

tokens {
  Identifier,
  TypedefName,
  NumericType,  // float4, uint, unsigned int2
  Constructor,  // the same, or a scalar type, where it is called like a function
  SizeofType,   // the `sizeof` of `sizeof(T)`
  Question,     // `?`, which some versions of ANTLR respell in their list of literals
  Number,
  Character,
  String,
  Stray
}

topLevel
  : attributes+=attributeList* specifiers+=specifier*
    ( ';'
    | first=declarator
      ( ('=' value=initializer)? (',' others+=initDeclarator)* ';'
      | oldStyleParameters+=declaration* body=block
      )
    )
    EOF
  ;

attributeList : 'Attribute' '[' entries+=attribute (',' entries+=attribute)* ']' ;
attribute     : name=Identifier values=arguments ;

// ---- Declarations ----

declaration
  : specifiers+=specifier+ (declarators+=initDeclarator (',' declarators+=initDeclarator)*)? ';'
  ;

initDeclarator
  : declared=declarator ('=' value=initializer | ':' bitWidth=assignment)?
  | ':' bitWidth=assignment
  ;

specifier
  : ( 'typedef' | 'extern' | 'static' | 'auto' | 'register' | 'inline' | 'const' | 'volatile'
    | 'void' | '_Bool' | 'char' | 'short' | 'int' | 'long' | 'float' | 'double'
    | 'signed' | 'unsigned' | NumericType | TypedefName
    | 'kernel' | 'reduce' | 'out' | 'iter' | 'shared' )
  | 'vout' ('[' pushLimit=assignment? ']')?
  | asRecord=record
  | asEnum=enumeration
  ;

record
  : ('struct' | 'union') (tag=Identifier body=recordBody? | body=recordBody)
  ;
recordBody : '{' (members+=declaration | ';')* '}' ;

enumeration    : 'enum' (tag=Identifier body=enumeratorList? | body=enumeratorList) ;
enumeratorList : '{' entries+=enumerator (',' entries+=enumerator?)* '}' ;
enumerator     : name=Identifier ('=' value=assignment)? ;

declarator
  : pointers+=pointer* (name=Identifier | '(' inner=declarator ')') suffixes+=suffix*
  ;

// In a parameter or a cast, where the name may be left out.
optionalDeclarator
  : pointers+=pointer* (name=Identifier | '(' inner=optionalDeclarator ')')? suffixes+=suffix*
  ;

pointer : '*' (constant='const' | 'volatile')* ;

suffix
  : '[' ('static' | 'const' | 'volatile')* (size=assignment | '*')? ']'
  | '<' (extents+=extent)? (',' extents+=extent)* '>'
  | '(' ( parameters+=parameter (',' (parameters+=parameter | ellipsis='...'))*
        | names+=Identifier (',' names+=Identifier)*
        )?
    ')'
  ;

// An expression without `>`, which ends it.
extent
  : operands+=operand
    (('*' | '/' | '%' | '+' | '-' | '<<' | '>>' | '&' | '^' | '|') operands+=operand)*
  ;

parameter : specifiers+=specifier+ declared=optionalDeclarator ;

initializer     : value=assignment | list=initializerList ;
initializerList : '{' (elements+=element (',' elements+=element?)*)? '}' ;
element         : (designators+=designator+ '=')? value=initializer ;
designator      : '.' field=Identifier | '[' index=assignment ']' ;

// ---- Statements ----

block : '{' statements+=statement* '}' ;

statement
  : labels+=label*
    ( declared=declaration
    | nested=block
    | value=expression ';'
    | ';'
    | controlled=control
    )
  ;

label : name=Identifier ':' | 'case' value=assignment ':' | 'default' ':' ;

control
  : 'if' '(' condition=expression ')' body=statement ('else' otherwise=statement)?
  | 'switch' '(' condition=expression ')' body=statement
  | 'while' '(' condition=expression ')' body=statement
  | 'do' body=statement 'while' '(' condition=expression ')' ';'
  | 'for' '(' (declared=declaration | initial=expression? ';')
              condition=expression? ';' step=expression? ')' body=statement
  | 'goto' target=Identifier ';'
  | 'break' ';'
  | 'continue' ';'
  | 'return' result=expression? ';'
  ;

// ---- Expressions ----

expression : parts+=assignment (',' parts+=assignment)* ;

// One flat chain, which the builder groups by precedence. A rule for each of C's fourteen levels
// would make every operand fourteen calls deep.
assignment
  : operands+=operand
    ( ( '*' | '/' | '%' | '+' | '-' | '<<' | '>>' | '<' | '>' | '<=' | '>=' | '==' | '!='
      | '&' | '^' | '|' | '&&' | '||'
      | '=' | '*=' | '/=' | '%=' | '+=' | '-=' | '<<=' | '>>=' | '&=' | '^=' | '|='
      | Question middles+=expression ':'
      )
      operands+=operand
    )*
  ;

operand
  : ('+' | '-' | '!' | '~' | '&' | '*' | '++' | '--' | 'sizeof') inner=operand
  | SizeofType '(' type=parameter ')'
  | '(' ( type=parameter ')' (inner=operand | list=initializerList postfixes+=postfix*)
        | grouped=expression ')' postfixes+=postfix*
        )
  | ( Identifier | Number | Character | strings+=String+
    | Constructor values=arguments
    | 'indexof' Identifier
    )
    postfixes+=postfix*
  ;

postfix
  : '[' index=expression ']'
  | values=arguments
  | ('.' | '->') Identifier
  | '++'
  | '--'
  ;

arguments : '(' (values+=assignment (',' values+=assignment)*)? ')' ;
