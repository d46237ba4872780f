// Writes the core tree, and remembers how each value was defined, so that fold.cpp can see through
// what IL's untyped registers force on a program. An Expr is to it what a Term is to core::Builder.
#pragma once

#include "sim/ir/builder.h"

#include <map>

namespace brooksim::il {

using core::Kind;
using core::Op;

inline constexpr std::uint32_t sign_bit = 0x8000'0000, all_ones = 0xFFFF'FFFF;

class Emitter;

struct Expr {
  Emitter* emitter = nullptr;
  core::Value value{};

  operator core::Value() const { return value; }
  Kind kind() const;
  /// A literal of this one's kind.
  Expr like(double number) const;

  std::optional<core::Bits> literal() const;
  bool is_position() const;
  /// Whether it is the result of this operation. Then it has operands.
  bool is(Op op) const;
  Expr operand(unsigned number = 0) const;
};

class Emitter {
public:
  explicit Emitter(core::Kernel& kernel) : builder(kernel) {}

  // These are defined once, in the prologue, and so are in scope everywhere.
  Expr literal(Kind kind, core::Bits bits);
  Expr integer(std::uint32_t bits) { return literal(Kind::Int, bits); }
  Expr position(unsigned axis);
  Expr position_in_group();
  Expr size(core::Memory memory, unsigned axis);
  Expr add_constant();
  std::vector<Expr> load_input(core::Memory memory);

  Expr apply(Op op, Expr a, Expr b = {}, Expr c = {});
  std::vector<Expr> load(core::Memory memory, std::vector<core::Value> coordinates);

  /// An operation that is repeated before the next call of this gives the same value, so each place
  /// of an instruction can be lowered by itself.
  void forget_operations() { recent_.clear(); }
  core::Block block(const core::Builder::Body& body);

  /// Values are numbered in order, so those below this count were defined before now.
  std::size_t value_count() const { return builder.kernel().values.size(); }
  bool is_in_prologue(core::Value value) const { return facts(value).is_in_prologue; }
  /// Null for what a load or a read gave.
  const core::Let::Definition* definition(core::Value value) const;

  /// Puts the prologue before the body.
  void finish();

  core::Builder builder;

private:
  struct Facts {
    std::optional<core::Let::Definition> definition;
    bool is_in_prologue = false;
  };

  const Facts& facts(core::Value value) const;
  Expr note(core::Value value, Facts facts);
  Expr define_in_prologue(Kind kind, const core::Let::Definition& definition);
  Expr define_once(Kind kind, const core::Let::Definition& definition, core::Bits key);

  core::Block prologue_;
  std::vector<Facts> facts_; ///< By value.
  std::map<std::tuple<std::size_t, Kind, core::Bits>, core::Value> invariants_;
  std::map<std::pair<Op, std::array<core::Value, 3>>, core::Value> recent_;
};

inline Expr apply(Op op, Expr a, Expr b = {}, Expr c = {}) { return a.emitter->apply(op, a, b, c); }
inline Expr select(Expr condition, Expr if_true, Expr if_false) {
  return apply(Op::Select, condition, if_true, if_false);
}

inline Expr to_bits(Expr number) { return apply(Op::ToBits, number); }
inline Expr from_bits(Expr word) { return apply(Op::FromBits, word); }
inline Expr shift_right(Expr word, unsigned count) {
  return apply(Op::ShiftRightUnsigned, word, word.like(count));
}

inline Expr operator-(Expr a) { return apply(Op::Negate, a); }
inline Expr operator~(Expr a) { return apply(Op::Not, a); }

// Either operand may be a number, which takes the other's kind.
#define BROOKSIM_EXPR_OPERATOR(symbol, op, first, second)                                          \
  inline Expr operator symbol(Expr a, Expr b) { return apply(Op::op, first, second); }             \
  inline Expr operator symbol(Expr a, double b) { return a symbol a.like(b); }                     \
  inline Expr operator symbol(double a, Expr b) { return b.like(a) symbol b; }
BROOKSIM_EXPR_OPERATOR(+, Add, a, b)
BROOKSIM_EXPR_OPERATOR(-, Subtract, a, b)
BROOKSIM_EXPR_OPERATOR(*, Multiply, a, b)
BROOKSIM_EXPR_OPERATOR(&, And, a, b)
BROOKSIM_EXPR_OPERATOR(|, Or, a, b)
BROOKSIM_EXPR_OPERATOR(^, Xor, a, b)
BROOKSIM_EXPR_OPERATOR(<<, ShiftLeft, a, b)
BROOKSIM_EXPR_OPERATOR(==, Equal, a, b)
BROOKSIM_EXPR_OPERATOR(!=, NotEqual, a, b)
BROOKSIM_EXPR_OPERATOR(<, Less, a, b)
BROOKSIM_EXPR_OPERATOR(<=, LessEqual, a, b)
BROOKSIM_EXPR_OPERATOR(>, Less, b, a)
BROOKSIM_EXPR_OPERATOR(>=, LessEqual, b, a)
#undef BROOKSIM_EXPR_OPERATOR

} // namespace brooksim::il
