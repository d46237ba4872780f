// The syntax tree of C89, C99 and Brook+: what was written, before names and types are resolved.
//
// Kernels and host code share it. Literals are decoded and each declarator is unwound into a list,
// so a checker never looks at text. No tree is deeper than `max_tree_depth` (input_limits.h).
#pragma once

#include "grammar/brook/kernel/tree.h"

namespace brooksim::syntax {

using typed::BinaryOp;

struct Expr;
struct Stmt;
struct Declaration;
struct Parameter;
struct Initializer;
using ExprPtr = std::unique_ptr<Expr>;
using StmtPtr = std::unique_ptr<Stmt>;

/// A name as written. The text is empty where C lets a name be left out.
struct Identifier {
  std::string text;
  Location location;
};

// ---- Types ----

// clang-format off
/// `uint`, `ushort` and `uchar` are among these. Int is first, and so the default.
enum class Basic {
  Int, Void, Bool, Char, SignedChar, UChar, Short, UShort, UInt, Long, ULong, LongLong, ULongLong,
  Float, Double, LongDouble,
};
// clang-format on

/// The name of a typedef, or an undeclared name that stands where only a type can.
struct TypedefName {
  Identifier name;
};

struct Record {
  bool is_union = false;
  Identifier tag;
  bool has_body = false;
  std::vector<Declaration> members;
};

struct Enumerator {
  Identifier name;
  ExprPtr value; ///< May be null.
};

struct Enum {
  Identifier tag;
  std::vector<Enumerator> enumerators; ///< Empty if there is no body.
};

enum class StorageClass { None, Typedef, Extern, Static, Auto, Register };

/// What stands before the declarators. `restrict` and calling conventions are dropped.
struct Specifiers {
  /// A Numeric is a vector or is fixed: `float4`, `unsigned int2`, `shortfixed`.
  std::variant<Basic, Numeric, TypedefName, Record, Enum> base;
  Location location;
  StorageClass storage = StorageClass::None;
  bool implicit_int = false;
  bool is_const = false;
  bool is_volatile = false;
  bool is_inline = false;
  bool is_kernel = false;
  bool is_reduce = false;
  bool is_out = false;
  bool is_vout = false;
  bool is_iter = false;
  bool is_shared = false;
  ExprPtr push_limit; ///< The N of `vout[N]`; may be null.
};

struct Pointer {
  bool is_const = false;
};

struct Array {
  ExprPtr size; ///< Null for `[]` and `[*]`.
};

/// `<height, width>`: extents as written, outermost first. None for `<>`.
struct Stream {
  std::vector<Expr> extents;
};

/// In an old-style definition the declared types are filled in here, as if it were a prototype.
struct Function {
  std::vector<Parameter> parameters; ///< None for `(void)`.
  bool variadic = false;
  bool unspecified = false; ///< Written `()`.
};

struct Derivation {
  std::variant<Pointer, Array, Stream, Function> node;
  Location location;
};

struct Declarator {
  Identifier name;
  /// Wrap the base type in each, first to last: `int *a[2][3]` is Pointer, Array 3, Array 2.
  std::vector<Derivation> derivations;
  std::unique_ptr<Initializer> initializer; ///< May be null.
  ExprPtr bit_width;                        ///< Null but for a bit-field.
};

/// A function's parameter. Without a name, it is also the type in a cast or a `sizeof`.
struct Parameter {
  Specifiers specifiers;
  Declarator declarator;
};
using TypeNamePtr = std::unique_ptr<Parameter>;

struct Declaration {
  Specifiers specifiers;
  std::vector<Declarator> declarators;
};

// ---- Expressions ----

/// A character constant is one too, with its `int` value sign-extended.
struct IntegerLiteral {
  std::uint64_t value = 0;
  bool decimal = false;
  bool is_unsigned = false; ///< Has a `u`.
  unsigned longs = 0;       ///< How many `l`s it has.
  bool character = false;
};

struct FloatLiteral {
  double value = 0;           ///< Already rounded to float if that is its type.
  Basic type = Basic::Double; ///< Float, Double or LongDouble.
  double unrounded = 0;       ///< As a double, whatever its type.
};

/// Adjacent literals are joined and escapes decoded. The final zero is not included.
struct StringLiteral {
  std::string bytes;
};

/// Also `indexof`, `instance` and `iter`, whose uses are ordinary calls.
struct Name {
  std::string text;
};

// clang-format off
enum class UnaryOp {
  Plus, Negate, LogicalNot, Complement, AddressOf, Dereference,
  PreIncrement, PreDecrement, PostIncrement, PostDecrement,
};
// clang-format on

struct Unary {
  UnaryOp op;
  ExprPtr operand;
};

struct Binary {
  BinaryOp op;
  ExprPtr left, right;
};

struct Assign {
  std::optional<BinaryOp> op;
  ExprPtr target, value;
};

struct Conditional {
  ExprPtr condition, if_true, if_false;
};

struct Comma {
  ExprPtr first, second;
};

/// A method call such as `s.domain(a, b)` has a Member as its callee.
struct Call {
  ExprPtr callee;
  std::vector<Expr> arguments;
};

struct Subscript {
  ExprPtr array, index;
};

/// Also a swizzle.
struct Member {
  ExprPtr object;
  Identifier name;
  bool arrow = false;
};

struct Cast {
  TypeNamePtr type;
  ExprPtr operand;
};

/// `float4(a, b, c, d)`, and with a width of one, `float(a)`.
struct Construct {
  Numeric type;
  std::vector<Expr> arguments;
};

struct CompoundLiteral {
  TypeNamePtr type;
  std::unique_ptr<Initializer> initializer;
};

struct SizeOf {
  std::variant<ExprPtr, TypeNamePtr> operand;
};

/// An operator is located at its sign, a call at its callee, a member at its name.
struct Expr {
  std::variant<IntegerLiteral, FloatLiteral, StringLiteral, Name, Unary, Binary, Assign,
               Conditional, Comma, Call, Subscript, Member, Cast, Construct, CompoundLiteral,
               SizeOf>
      node;
  Location location;
  bool parenthesized = false;
};

/// `.field` or `[index]`.
using Designator = std::variant<Identifier, Expr>;

struct Initializer {
  std::vector<Designator> designators; ///< Only within a list.
  std::variant<Expr, std::vector<Initializer>> value;
  Location location;
};

// ---- Statements ----

/// The empty statement is an empty block.
struct Block {
  std::vector<Stmt> statements;
};

struct If {
  Expr condition;
  StmtPtr then_branch, else_branch; ///< The second may be null.
};

struct While {
  Expr condition;
  StmtPtr body;
};

struct DoWhile {
  StmtPtr body;
  Expr condition;
};

struct For {
  StmtPtr initial; ///< A Declaration, an Expr or null.
  ExprPtr condition, step;
  StmtPtr body;
};

struct Switch {
  Expr value;
  StmtPtr body;
};

/// Labels are statements of their own, which mark the place before the next one in their block.
struct Label {
  Identifier name;
};

struct Case {
  ExprPtr value; ///< Null for `default`.
};

struct Goto {
  Identifier label;
};

struct Break {};
struct Continue {};

struct Return {
  ExprPtr value; ///< May be null.
};

struct Stmt {
  std::variant<Block, Declaration, Expr, If, While, DoWhile, For, Switch, Label, Case, Goto, Break,
               Continue, Return>
      node;
  Location location;
};

// ---- The top level ----

/// One entry of `Attribute[GroupSize(64, 1, 1)]`.
struct Attribute {
  Identifier name;
  std::vector<Expr> arguments;
};

struct FunctionDefinition {
  std::vector<Attribute> attributes;
  Specifiers specifiers;
  Declarator declarator; ///< Its last derivation is a Function.
  Block body;
  Location end; ///< The closing brace.
};

using TopLevel = std::variant<Declaration, FunctionDefinition>;

} // namespace brooksim::syntax
