// One line of AMD IL.
//
// Every line has the same form, whether it computes, declares or branches: a word, its suffixes and
// its operands. Where the opcode's name ends and its controls begin (`round_z`, `div_zeroop(zero)`)
// is for the checker to say, as is how lines nest. So each choice takes one token of lookahead.
// Tokens come from scan.cpp. Only labels are read by parse.cpp: no parse tree is kept.
grammar Il;

tokens {
  Word,        // sample, r1
  Suffix,      // _resource, _neg
  Components,  // .xy00, ._y__
  Number,      // 0x3F800000, 1.5e-3f, 2d
  Stray
}

line
  : ( name=Mcall arguments=argumentList outputs=operandList ',' inputs=operandList
    | name=Word arguments=argumentList? suffixes+=suffix*
      (operands+=operand (',' operands+=operand)*)?
    )
    EOF
  ;

suffix : name=Suffix arguments=argumentList? ;

argumentList : '(' items+=argument (',' items+=argument)* ')' ;

argument
  : sign=('+' | '-')? text=Number
  | text=Word rest+=Suffix*  // linear_noperspective
  ;

operandList : '(' (items+=operand (',' items+=operand)*)? ')' ;

operand
  : sign=('+' | '-')? text=Number
  | text=Word ('[' terms+=operand (signs+=('+' | '-') terms+=operand)* ']')?
    (components+=Components | modifiers+=suffix)*
  ;

Mcall : 'mcall' ;
Comma : ',' ;
Plus : '+' ;
Minus : '-' ;
OpenParenthesis : '(' ;
CloseParenthesis : ')' ;
OpenBracket : '[' ;
CloseBracket : ']' ;
