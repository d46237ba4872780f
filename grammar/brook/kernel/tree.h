// The checked tree of a kernel: what the front end hands to sim/lower.
//
// Names are resolved, every expression has a type, and every conversion is a node. A little of the
// spelling survives (parentheses, how a literal was written), because some of the bugs in AMD's
// compiler depend on it.
#pragma once

#include "base/source.h"
#include "grammar/brook/type.h"

#include <algorithm>
#include <memory>
#include <optional>

namespace brooksim::typed {

enum class Role {
  Local,   ///< `T v;` in the body
  Shared,  ///< `shared T v[n];` in the body
  Value,   ///< `T c`: a constant of a launch, or an argument of a sub-kernel
  Input,   ///< `T a<>`
  Output,  ///< `out T a<>`, `out T a`
  Gather,  ///< `T a[][]`, `T a[4][4]`
  Scatter, ///< `out T a[][]`
  Reduce,  ///< `reduce T r`, `reduce T r<>`
};

struct Variable {
  std::string name;
  Location location;
  Role role = Role::Local;
  Type type; ///< Of one element, for streams and arrays.
  /// For arrays, one size per subscript as written (outermost first), 0 for `[]`.
  std::vector<std::uint32_t> dimensions;
  bool stream_brackets = false; ///< Declared with `<>`.
  bool is_iterator = false;     ///< An Input that is declared `iter`.
  /// Set for an Output that is declared `vout[N]`: N, or 0 for no limit. In the body it is a local
  /// variable, which only Push stores.
  std::optional<std::uint32_t> push_limit;
  /// Set for a parameter that is or holds a `fixed`: its type as declared. `type` has floats there.
  std::optional<Type> fixed_type;

  /// As the host and the streams hold it.
  const Type& stored_type() const { return fixed_type ? *fixed_type : type; }
};

enum class UnaryOp { Negate, LogicalNot, Complement };

// clang-format off
enum class BinaryOp {
  Add, Subtract, Multiply, Divide, Remainder,
  BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight,
  Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual,
  LogicalAnd, LogicalOr,
};

enum class Intrinsic {
  Abs, Acos, All, Any, Asin, Clamp, Cos, Cross, Dot, Exp, Floor, Fmod, Frac, IsFinite, IsInf, IsNan,
  Lerp, Log, Max, Min, Normalize, Pow, Round, Rsqrt, Sign, Sin, Sqrt,
  Atan, Exp2, Log2, // Cg's. Its other functions become calls of kernels: see library.h.
};
// clang-format on

struct Kernel;
struct Expr;
using ExprPtr = std::unique_ptr<Expr>;

struct Literal {
  double value;                    ///< Already rounded if the type is float. An int wraps around.
  bool decimal = false;            ///< An integer written in base ten.
  bool has_u = false;              ///< Without the suffix, a uint is one only by its size.
  std::optional<double> unrounded; ///< What a float's digits say.
};

/// A variable or parameter. An array appears bare only as the argument of a sub-kernel.
struct Name {
  const Variable* variable;
};

struct Swizzle {
  ExprPtr vector;
  std::vector<unsigned> components; ///< 0 is x.
};

struct Member {
  ExprPtr record;
  std::size_t field;
};

/// `a[y][x]`: scalar indices as written. `a[v]`: one vector index, x first. Of any numeric type.
struct Subscript {
  const Variable* array;
  std::vector<Expr> indices;
};

/// The operand has the type of the result.
struct Unary {
  UnaryOp op;
  ExprPtr operand;
};

/// Both operands have the type of the result; a comparison gives 1 or 0 of that type. Only the
/// count of a shift and the operands of && and || may differ from it, in scalar but not in width.
struct Binary {
  BinaryOp op;
  ExprPtr left, right;
};

/// `target = value`, where the value has the target's type. In `target op= value` the value has
/// the type that the operation is done in: the target is converted to it, and the result back.
struct Assign {
  std::optional<BinaryOp> op;
  ExprPtr target, value;
};

/// `++` and `--`.
struct Increment {
  ExprPtr target;
  int step;
  bool postfix;
};

/// Both arms have the type of the result. The condition is any scalar, or a vector of their width
/// that chooses each component.
struct Conditional {
  ExprPtr condition, if_true, if_false;
};

/// Between numeric types. A scalar is broadcast; a vector is cut short or filled with zeros.
struct Convert {
  ExprPtr operand;
  bool implicit;
};

/// A constructor or brace initialiser: the parts' components end to end, then zeros. Each part
/// already has the vector's scalar type, or the type of its field.
struct Construct {
  std::vector<Expr> parts;
};

/// Each argument has its parameter's type. For an Output parameter it is assignable, and for a
/// Gather parameter it is the Name of an array.
struct Call {
  const Kernel* callee;
  std::vector<Expr> arguments;
};

/// All arguments have one type.
struct IntrinsicCall {
  Intrinsic intrinsic;
  std::vector<Expr> arguments;
};

/// `instance()` and `instanceInGroup()`, of type int4.
enum class Position { Instance, InstanceInGroup };

/// Of type float4. To Brook+ it is `instance()`, whichever stream it names.
struct IndexOf {
  const Variable* stream;
};

struct Comma {
  ExprPtr first, second;
};

struct Expr {
  std::variant<Literal, Name, Swizzle, Member, Subscript, Unary, Binary, Assign, Increment,
               Conditional, Convert, Construct, Call, IntrinsicCall, Position, IndexOf, Comma>
      node;
  Type type;
  Location location;
  bool parenthesized = false;
};

struct Stmt;
using Block = std::vector<Stmt>;

struct Declare {
  const Variable* variable;
  std::optional<Expr> initial; ///< Of the variable's type.
};

struct Evaluate {
  Expr expr;
};

struct If {
  Expr condition; ///< Any scalar.
  Block then_block, else_block;
};

/// `for`, `while` and `do`. The first clause of a `for` stands before it as a statement.
struct Loop {
  std::optional<Expr> condition;
  std::optional<Expr> step;
  Block body;
  bool test_first = true; ///< False for `do`.
};

struct Break {};
struct Continue {};
struct SyncGroup {};

/// Ends the instance, even from a called kernel. Its Outputs keep their old contents.
struct Discard {};

/// Appends the value of a `vout` parameter to its stream.
struct Push {
  const Variable* output;
};

struct Return {
  std::optional<Expr> value; ///< Of the kernel's result type.
};

/// Names are resolved, so a nested `{ }` is spliced into the block around it.
struct Stmt {
  std::variant<Declare, Evaluate, If, Loop, Break, Continue, SyncGroup, Return, Discard, Push> node;
  Location location;
};

/// One of the checker's library has no location, nor has anything in it, and its variables have no
/// names. What it does belongs to the place of the call.
struct Kernel {
  std::string name;
  Location location;
  Type result;
  bool is_reduction = false;
  bool discards = false;        ///< It has a Discard, or calls a kernel that does.
  std::uint32_t group_size = 0; ///< From `Attribute[GroupSize(n, 1, 1)]`; 0 without it.
  std::vector<std::unique_ptr<Variable>> parameters;
  std::vector<std::unique_ptr<Variable>> locals;
  Block body;

  bool pushes() const {
    return std::ranges::any_of(parameters, [](const auto& each) { return !!each->push_limit; });
  }
};

} // namespace brooksim::typed
