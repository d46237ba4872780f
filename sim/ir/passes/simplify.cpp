// One forward walk that remembers what is known, then removal of whatever nothing uses.

#include "sim/ir/passes/simplify.h"

#include "base/match.h"
#include "sim/ir/builder.h"
#include "sim/ir/passes/remove_unused.h"
#include "sim/ir/primitives.h"
#include "sim/ir/walk.h"

#include <map>

namespace brooksim::core {
namespace {

/// Names a computation that gives the same result wherever it is repeated.
using Key = std::array<Bits, 5>;

Key key_of(Kind kind, const Let::Definition& definition) {
  const Bits form = definition.index();
  return match(
      definition, [&](const Literal& literal) { return Key{form, index(kind), literal.bits}; },
      [&](const Apply& apply) {
        Key key{form, index(apply.op)};
        for (unsigned i = 0; i < arity(apply.op); ++i)
          key[2 + i] = index(apply.operands[i]);
        return key;
      },
      [&](const Constant& constant) { return Key{form, constant.slot}; },
      [&](const Position& position) { return Key{form, position.axis}; },
      [&](const Size& size) { return Key{form, index(size.memory), size.axis}; },
      [&](const auto&) { return Key{form}; });
}

Key key_of(const Load& load, std::size_t component) {
  Key key{std::variant_size_v<Let::Definition> + component, index(load.memory)};
  for (std::size_t axis = 0; axis < load.coordinates.size(); ++axis)
    key[2 + axis] = index(load.coordinates[axis]) + 1;
  return key;
}

class Simplifier {
public:
  Simplifier(const Kernel& source, Kernel& result)
      : source_(source), builder_(result), replacements_(source.values.size()),
        contents_(source.variables.size()) {}

  void statements(const Block& block) {
    for (const Stmt& stmt : block) {
      builder_.location = stmt.location;
      if (const auto* branch = std::get_if<If>(&stmt.node))
        conditional(*branch);
      else if (const auto* region = std::get_if<Region>(&stmt.node))
        enclosed(*region);
      else
        simple(stmt);
    }
  }

private:
  void simple(Stmt stmt) {
    for_each_operand(stmt, [&](Value& value) { value = replacements_[index(value)]; });
    match(
        stmt.node,
        [&](const Let& let) {
          replacements_[index(let.result)] = value_of(source_.kind(let.result), let.definition);
        },
        [&](const Load& load) { element(load); },
        [&](const Declare& declare) {
          builder_.append(stmt);
          remember(declare.variable, value_of(source_.kind(declare.variable), Literal{0}));
        },
        [&](const Write& write) {
          builder_.append(stmt);
          remember(write.variable, write.value);
        },
        [&](const auto&) { builder_.append(stmt); });
  }

  Value value_of(Kind kind, const Let::Definition& definition) {
    if (const auto* read = std::get_if<Read>(&definition)) {
      if (!contents_[index(read->variable)])
        remember(read->variable, builder_.read(read->variable));
      return *contents_[index(read->variable)];
    }
    if (const auto* apply = std::get_if<Apply>(&definition))
      if (const std::optional<Value> simpler = fold(kind, *apply))
        return *simpler;
    const Key key = key_of(kind, definition);
    if (const auto known = computed_.find(key); known != computed_.end())
      return known->second;
    const Value value = builder_.define(kind, definition);
    remember(key, value);
    if (const auto* literal = std::get_if<Literal>(&definition))
      literals_.emplace(value, literal->bits);
    else if (const auto* apply = std::get_if<Apply>(&definition))
      applications_.emplace(value, *apply);
    return value;
  }

  std::optional<Value> fold(Kind kind, const Apply& apply) {
    const auto [a, b, c] = apply.operands;
    const unsigned count = arity(apply.op);
    std::array<Bits, 3> bits{};
    unsigned literals = 0;
    while (literals < count && literals_.contains(apply.operands[literals])) {
      bits[literals] = literals_[apply.operands[literals]];
      ++literals;
    }
    if (apply.op == Op::Select && (literals > 0 || b == c))
      return bits[0] != 0 ? b : c;
    if (literals == count && !is_intrinsic(apply.op)) {
      const Kind operand = builder_.kernel().kind(apply.operands[count - 1]);
      return value_of(kind, Literal{evaluate(apply.op, operand, bits[0], bits[1], bits[2])});
    }

    if (const std::optional<Value> original = undo_cast(apply))
      return original;
    if (apply.op == Op::Multiply) {
      const Bits one = kind == Kind::Int ? 1 : kind == Kind::Float ? to_bits(1.0F) : to_bits(1.0);
      if (is(a, one) || is(b, one)) {
        const Value other = is(a, one) ? b : a;
        return kind == Kind::Int ? other : value_of(kind, Apply{Op::Canonicalize, {other}});
      }
    }
    if (kind == Kind::Bool)
      if (const std::optional<Value> simpler = fold_sign_test(apply))
        return simpler;
    return is_real(kind) ? std::nullopt : fold_integers(kind, apply);
  }

  std::optional<Value> fold_integers(Kind kind, const Apply& apply) {
    const auto [a, b, c] = apply.operands;
    if (apply.op == Op::Select)
      return restored_sign(a, b, c);
    if ((apply.op == Op::Subtract && a == b) || (apply.op == Op::RemainderUnsigned && is(b, 1)) ||
        (apply.op == Op::Multiply && (is(a, 0) || is(b, 0))))
      return value_of(Kind::Int, Literal{0});
    if (apply.op == Op::DivideUnsigned && is(b, 1))
      return a;
    if (apply.op == Op::And || apply.op == Op::Or) {
      const Bits ones = kind == Kind::Bool ? 1 : UINT32_MAX;
      const Bits absorbing = apply.op == Op::And ? 0 : ones;
      if (is(a, absorbing) || is(b, absorbing ^ ones))
        return a;
      if (is(b, absorbing) || is(a, absorbing ^ ones))
        return b;
    }
    const bool commutes = apply.op == Op::Add || apply.op == Op::Xor;
    if ((commutes || apply.op == Op::Subtract) && is(b, 0))
      return a;
    if (commutes && is(a, 0))
      return b;
    return std::nullopt;
  }

  /// IL has no signed division, so a shader works out the signs by itself. This gives its tests one
  /// form, `x < 0`, and drops from them a divisor that is known to be positive.
  std::optional<Value> fold_sign_test(const Apply& test) {
    constexpr Bits sign = 0x8000'0000;
    if ((test.op != Op::NotEqual && test.op != Op::Less) || !is(test.operands[1], 0))
      return std::nullopt;
    const Op inner = test.op == Op::NotEqual ? Op::And : Op::Xor;
    const std::optional<Value> mask = operand_of(test.operands[0], inner, 1);
    if (!mask || !literals_.contains(*mask) ||
        (inner == Op::And ? literals_[*mask] != sign : literals_[*mask] >= sign))
      return std::nullopt;
    return value_of(Kind::Bool,
                    Apply{Op::Less, {*operand_of(test.operands[0], inner), test.operands[1]}});
  }

  /// The x of `x < 0 ? -|x| : |x|`, which is what a signed division by 1 leaves.
  std::optional<Value> restored_sign(Value condition, Value if_true, Value magnitude) const {
    const std::optional<Value> x = operand_of(condition, Op::Less);
    if (!x || !is(*operand_of(condition, Op::Less, 1), 0) ||
        operand_of(if_true, Op::Negate) != magnitude || operand_of(magnitude, Op::Select, 2) != x)
      return std::nullopt;
    const Value test = *operand_of(magnitude, Op::Select);
    const Value negated = *operand_of(magnitude, Op::Select, 1);
    const bool is_magnitude = operand_of(negated, Op::Negate) == x &&
                              operand_of(test, Op::Less) == x &&
                              (test == condition || operand_of(test, Op::Less, 1) == negated);
    return is_magnitude ? x : std::nullopt;
  }

  /// What a bit cast gives back, if it undoes another.
  std::optional<Value> undo_cast(const Apply& cast) const {
    const Value a = cast.operands[0];
    if (cast.op == Op::ToBits || cast.op == Op::NumberToBits)
      return operand_of(a, Op::FromBits);
    if (cast.op == Op::FromBits)
      return operand_of(a, Op::ToBits);
    if (cast.op == Op::LowWord || cast.op == Op::HighWord)
      return operand_of(a, Op::FromWords, cast.op == Op::HighWord ? 1 : 0);
    if (cast.op == Op::FromWords)
      if (const auto whole = operand_of(a, Op::LowWord);
          whole == operand_of(cast.operands[1], Op::HighWord))
        return whole;
    return std::nullopt;
  }

  /// An operand of the operation that gave the value, if that was `op`.
  std::optional<Value> operand_of(Value value, Op op, unsigned which = 0) const {
    const auto known = applications_.find(value);
    if (known == applications_.end() || known->second.op != op)
      return std::nullopt;
    return known->second.operands[which];
  }

  bool is(Value value, Bits bits) const {
    const auto literal = literals_.find(value);
    return literal != literals_.end() && literal->second == bits;
  }

  void element(const Load& load) {
    const bool repeatable = source_.memories[index(load.memory)].access == Access::Gather;
    std::vector<Term> loaded;
    if (!repeatable || !computed_.contains(key_of(load, 0)))
      loaded = builder_.load(load.memory, load.coordinates);
    for (std::size_t i = 0; i < load.results.size(); ++i) {
      if (repeatable && !loaded.empty())
        remember(key_of(load, i), loaded[i]);
      replacements_[index(load.results[i])] =
          loaded.empty() ? computed_[key_of(load, i)] : loaded[i].value;
    }
  }

  void conditional(const If& branch) {
    const Value condition = replacements_[index(branch.condition)];
    if (literals_.contains(condition))
      return statements(is(condition, 0) ? branch.else_block : branch.then_block);
    builder_.append(
        {If{condition, scope(branch.then_block), scope(branch.else_block), branch.is_artificial},
         builder_.location});
    forget_writes(branch.then_block);
    forget_writes(branch.else_block);
  }

  void enclosed(const Region& region) {
    if (region.repeats)
      forget_writes(region.body);
    builder_.append({Region{region.label, region.repeats, scope(region.body)}, builder_.location});
    forget_writes(region.body);
  }

  /// Simplifies a nested block, and then unlearns what was learnt in it.
  Block scope(const Block& block) {
    const std::size_t keys = learnt_keys_.size();
    const std::size_t contents = earlier_contents_.size();
    Block result = builder_.block([&] { statements(block); });
    for (; learnt_keys_.size() > keys; learnt_keys_.pop_back())
      computed_.erase(learnt_keys_.back());
    for (; earlier_contents_.size() > contents; earlier_contents_.pop_back())
      contents_[index(earlier_contents_.back().first)] = earlier_contents_.back().second;
    return result;
  }

  void forget_writes(const Block& block) {
    for_each_statement(block, [&](const Stmt& stmt) {
      if (const auto* write = std::get_if<Write>(&stmt.node))
        remember(write->variable, std::nullopt);
    });
  }

  void remember(const Key& key, Value value) {
    learnt_keys_.push_back(computed_.emplace(key, value).first);
  }

  void remember(Variable variable, std::optional<Value> value) {
    earlier_contents_.emplace_back(variable, std::exchange(contents_[index(variable)], value));
  }

  const Kernel& source_;
  Builder builder_;
  std::vector<Value> replacements_; ///< By value of the source.
  std::map<Value, Bits> literals_;
  std::map<Value, Apply> applications_;
  std::map<Key, Value> computed_;
  std::vector<std::optional<Value>> contents_; ///< By variable.
  std::vector<std::map<Key, Value>::iterator> learnt_keys_;
  std::vector<std::pair<Variable, std::optional<Value>>> earlier_contents_;
};

} // namespace

Kernel simplify(const Kernel& kernel) {
  Kernel result = kernel;
  result.body.clear();
  result.values.clear();
  Simplifier(kernel, result).statements(kernel.body);
  return remove_unused(std::move(result));
}

} // namespace brooksim::core
