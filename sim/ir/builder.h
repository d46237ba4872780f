// Writes core trees. A Term is a Value that remembers its builder, so `a * b + 1` appends three
// statements, and the intrinsic library reads like the formulas it is.
#pragma once

#include "sim/ir/core.h"

#include <functional>

namespace brooksim::core {

class Builder;

struct Term {
  Builder* builder;
  Value value;

  operator Value() const { return value; }
  Kind kind() const;
  /// A literal of this term's kind.
  Term like(double number) const;
};

class Builder {
public:
  using Body = std::function<void()>;

  /// Appends to the kernel's body.
  explicit Builder(Kernel& kernel) : kernel_(kernel), block_(&kernel.body) {}

  Kernel& kernel() const { return kernel_; }
  Term term(Value value) { return {this, value}; }

  /// A value that some statement has yet to define.
  Value add_value(Kind kind);
  Term define(Kind kind, const Let::Definition& definition);
  Term literal(Kind kind, double number);
  Term integer(double number) { return literal(Kind::Int, number); }
  Term apply(Op op, Value a, Value b = {}, Value c = {});
  Term position(unsigned axis) { return define(Kind::Int, Position{axis}); }
  Term size(Memory memory, unsigned axis) { return define(Kind::Int, Size{memory, axis}); }

  /// Adds a constant or a memory to what the kernel takes.
  Term add_constant(Kind kind);
  Memory add_memory(MemoryInfo info);

  Variable declare(Scalar scalar, std::string name = {});
  Term read(Variable variable) { return define(kernel_.kind(variable), Read{variable}); }
  void write(Variable variable, Value value) { append({Write{variable, value}, location}); }

  std::vector<Term> load(Memory memory, std::vector<Value> coordinates = {});
  void store(Memory memory, std::vector<Value> coordinates,
             std::vector<std::optional<Value>> values);

  void branch(Value condition, const Body& then_body, const Body& else_body = {});
  /// Runs `body` if the condition does not hold, by a branch that the source does not have.
  void artificial_unless(Value condition, const Body& body);
  void loop(const std::function<void(Label)>& body) { region(true, body); }
  void region(bool repeats, const std::function<void(Label)>& body);
  void leave(Label label) { append({Leave{label}, location}); }

  /// Hazards of one name share a description.
  void hazard(HazardInfo info, Value condition);

  /// What `body` appends, as a block of its own.
  Block block(const Body& body);
  /// Takes back what was appended to the present block since it had this length.
  Block take_from(std::size_t length);
  std::size_t length() const { return block_->size(); }
  /// Drops the statement if it follows a Leave, since nothing could reach it.
  void append(Stmt stmt);

  Location location; ///< Of the statements appended from now on.

private:
  Kernel& kernel_;
  Block* block_;
};

inline Term apply(Op op, Term a) { return a.builder->apply(op, a); }
inline Term apply(Op op, Term a, Term b) { return a.builder->apply(op, a, b); }
inline Term select(Term condition, Term if_true, Term if_false) {
  return condition.builder->apply(Op::Select, condition, if_true, if_false);
}

inline Term operator-(Term a) { return apply(Op::Negate, a); }
inline Term operator~(Term a) { return apply(Op::Not, a); }

// Either operand may be a number, which takes the other's kind.
#define BROOKSIM_TERM_OPERATOR(symbol, op, first, second)                                          \
  inline Term operator symbol(Term a, Term b) { return apply(Op::op, first, second); }             \
  inline Term operator symbol(Term a, double b) { return a symbol a.like(b); }                     \
  inline Term operator symbol(double a, Term b) { return b.like(a) symbol b; }
BROOKSIM_TERM_OPERATOR(+, Add, a, b)
BROOKSIM_TERM_OPERATOR(-, Subtract, a, b)
BROOKSIM_TERM_OPERATOR(*, Multiply, a, b)
BROOKSIM_TERM_OPERATOR(&, And, a, b)
BROOKSIM_TERM_OPERATOR(|, Or, a, b)
BROOKSIM_TERM_OPERATOR(^, Xor, a, b)
BROOKSIM_TERM_OPERATOR(<<, ShiftLeft, a, b)
BROOKSIM_TERM_OPERATOR(==, Equal, a, b)
BROOKSIM_TERM_OPERATOR(!=, NotEqual, a, b)
BROOKSIM_TERM_OPERATOR(<, Less, a, b)
BROOKSIM_TERM_OPERATOR(<=, LessEqual, a, b)
BROOKSIM_TERM_OPERATOR(>, Less, b, a)
BROOKSIM_TERM_OPERATOR(>=, LessEqual, b, a)
#undef BROOKSIM_TERM_OPERATOR

} // namespace brooksim::core
