// The checked tree of host code: what the host checker hands to the interpreter.
//
// Names are resolved, every expression has a type, every conversion is a node, and constant
// expressions are folded. An expression that names an object stands for its value wherever a value
// is wanted; arrays and functions decay through an explicit AddressOf. A condition is an integer
// or a pointer, so it is true if any bit is set.
#pragma once

#include "grammar/brook/host/type.h"
#include "grammar/brook/kernel/tree.h"

namespace brooksim::host {

using typed::BinaryOp;
using typed::UnaryOp;

/// Any scalar: an integer widened according to its own sign, the bits of a float or a double, or a
/// pointer. See arithmetic.h.
using Word = std::uint64_t;

struct Variable {
  std::string name; ///< Empty for an object that the program did not name.
  Location location;
  const Type* type = nullptr;
  bool is_static = false; ///< Lasts as long as the program.
  bool address_taken = false;
  std::optional<Word> constant; ///< Of a `const` scalar whose initialiser is constant.
};

struct Function;
struct Expr;
using ExprPtr = std::unique_ptr<Expr>;

struct Constant {
  Word bits;
};

/// An array of `char`. The final zero is included.
struct String {
  std::string bytes;
};

struct Name {
  const Variable* variable;
};

struct FunctionName {
  const Function* function;
};

struct Dereference {
  ExprPtr pointer;
};

struct Member {
  ExprPtr object;
  std::uint64_t offset;
  BitRange bits;
};

struct AddressOf {
  ExprPtr object;
};

/// Between scalars, or of anything to void.
struct Convert {
  ExprPtr operand;
};

/// The operand of `!` is a condition; the others have the type of the result.
struct Unary {
  UnaryOp op;
  ExprPtr operand;
};

/// The operation is done in the type of `left`, which `right` shares, but for the count of a shift
/// and the operands of && and ||, which are conditions.
struct Binary {
  BinaryOp op;
  ExprPtr left, right;
};

/// `pointer + index * stride`, in bytes.
struct Offset {
  ExprPtr pointer, index;
  std::int64_t stride;
};

/// `left - right`, in bytes.
struct Distance {
  ExprPtr left, right;
};

/// The value has the type of the target.
struct Assign {
  ExprPtr target, value;
};

/// `op=`, `++` and `--`: the target is evaluated once, and is given a value made from Previous.
/// There is no call in that value.
struct Update {
  ExprPtr target, value;
  bool yields_previous;
};

/// What the target of the nearest Update held.
struct Previous {};

/// Both arms have the type of the result.
struct Conditional {
  ExprPtr condition, if_true, if_false;
};

struct Comma {
  ExprPtr first, second;
};

/// The callee is a pointer to a function. Arguments are converted as its type says, which need not
/// be the type that the function turns out to have.
struct Call {
  ExprPtr callee;
  std::vector<Expr> arguments;
};

/// Points to the arguments that matched the running function's `...`.
struct VariadicArguments {};

/// One value of an initialiser. A String fills no more than its expression's type holds.
struct InitialValue {
  std::uint64_t offset;
  BitRange bits;
  ExprPtr value;
};

/// What it does not mention is zero.
using Initializer = std::vector<InitialValue>;

/// A compound literal or a vector constructor: initialises the variable, and names it.
struct Temporary {
  const Variable* variable;
  Initializer initializer;
};

/// The stream that a declaration makes.
struct NewStream {
  std::string name;
  brooksim::Type element;
  std::vector<Expr> extents; ///< Of type long, as written: outermost first.
  std::vector<Expr> range;   ///< For an `iter` stream, its first and last values.
};

/// An argument is a stream; or a value of a constant's type; or a pointer to a constant array or to
/// the variable that a reduction sets.
struct KernelCall {
  const typed::Kernel* kernel;
  std::vector<Expr> arguments;
};

/// `kernel.domainOffset(v)` or `kernel.domainSize(v)`, where `v` is a uint4.
struct KernelDomain {
  const typed::Kernel* kernel;
  bool is_size;
  ExprPtr value;
};

struct StreamSwap {
  ExprPtr first, second;
};

/// The operations that have names such as STREAM_SCATTER_ADD.
enum class Combine { Assign, Add, Multiply, Fetch, Increment };

/// `streamGatherOp` or `streamScatterOp`: the target, the index and the source, all streams.
struct IndexedOp {
  bool scatters;
  std::vector<Expr> streams;
  std::variant<Combine, const typed::Kernel*> operation;
};

struct Expr {
  std::variant<Constant, String, Name, FunctionName, Dereference, Member, AddressOf, Convert, Unary,
               Binary, Offset, Distance, Assign, Update, Previous, Conditional, Comma, Call,
               VariadicArguments, Temporary, NewStream, KernelCall, KernelDomain, StreamSwap,
               IndexedOp>
      node;
  const Type* type;
  Location location;

  Expr(decltype(node)&& node, const Type* type, Location location);
  Expr(Expr&&) noexcept;
  Expr& operator=(Expr&&) noexcept;
  ~Expr();

  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

/// The function that a callee names, if it is not computed.
const Function* named_function(const Expr& callee);

struct Stmt;

/// Its variables end with it.
using Block = std::vector<Stmt>;

/// Numbered from 0 in each function.
using LabelId = std::uint32_t;

/// For a static variable, this only runs the initialiser.
struct Declare {
  const Variable* variable;
  std::optional<Initializer> initializer;
};

struct If {
  Expr condition;
  Block then_block, else_block;
};

/// `for`, `while` and `do`. The first clause of a `for` stands before it, in a block around both.
struct Loop {
  ExprPtr condition, step; ///< Either may be null.
  Block body;
  bool test_first = true;
};

struct Switch {
  Expr value;
  std::vector<std::pair<Word, LabelId>> cases;
  std::optional<LabelId> otherwise;
  Block body;
};

struct Label {
  LabelId id;
  bool is_case;
};

struct Goto {
  LabelId target;
};

struct Break {};
struct Continue {};

struct Return {
  ExprPtr value; ///< May be null.
};

struct Stmt {
  /// An Expr here has type void.
  std::variant<Block, Declare, Expr, If, Loop, Switch, Label, Goto, Break, Continue, Return> node;
  Location location;

  Stmt(decltype(node)&& node, Location location);
  Stmt(Stmt&&) noexcept;
  Stmt& operator=(Stmt&&) noexcept;
  ~Stmt();
};

struct Function {
  std::string name;
  Location location;
  const Type* type = nullptr;
  bool in_library = false; ///< The interpreter provides it, and it has nothing below.

  std::vector<const Variable*> parameters;
  std::optional<Block> body;
  Location end; ///< The closing brace.
  LabelId labels = 0;
};

/// The host code of all the `.br` files, linked. It points into their modules.
struct Program {
  Types types;
  std::deque<Variable> variables;
  std::deque<Function> functions;
  Function startup;               ///< Initialises the static variables.
  const Function* main = nullptr; ///< Null if no file defines it.
};

} // namespace brooksim::host
