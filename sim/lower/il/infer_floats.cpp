// Reads, writes and selects copy, so they unite values and variables into classes. A class becomes
// Float if a member is cast to or from a float, and none is the result of integer arithmetic.
#include "sim/ir/builder.h"
#include "sim/ir/primitives.h"
#include "sim/ir/walk.h"
#include "sim/lower/il/variables.h"

#include <numeric>

namespace brooksim::il {
namespace {

using core::index;
using core::Kind;
using core::Op;

/// As integers, these lie between 8 * 10^8 and 13 * 10^8 in size.
bool looks_like_float(core::Bits bits) {
  const float magnitude = std::abs(core::from_bits<float>(bits));
  return magnitude >= 0x1p-24F && magnitude <= 0x1p24F;
}

class FloatInference {
public:
  explicit FloatInference(core::Kernel& kernel)
      : kernel_(kernel), builder_(kernel), value_count_(kernel.values.size()),
        parents_(value_count_ + kernel.variables.size()), evidence_(parents_.size()),
        literals_(value_count_), floats_(value_count_), replacements_(value_count_) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  void run() {
    core::for_each_statement(kernel_.body, [&](const core::Stmt& stmt) {
      if (const auto* write = std::get_if<core::Write>(&stmt.node))
        copy(write->value, node(write->variable));
      else if (const auto* let = std::get_if<core::Let>(&stmt.node))
        survey(*let);
    });
    for (std::size_t i = 0; i < kernel_.variables.size(); ++i)
      if (kernel_.variables[i].scalar == Scalar::Int && is_float(node(core::Variable(i))))
        kernel_.variables[i].scalar = Scalar::Float;
    kernel_.body = rewrite(std::move(kernel_.body));
  }

private:
  /// The greater prevails.
  enum class Evidence : std::uint8_t { None, Float, Integer };

  std::size_t node(core::Variable variable) const { return value_count_ + index(variable); }

  std::size_t root(std::size_t member) {
    for (; parents_[member] != member; member = parents_[member])
      parents_[member] = parents_[parents_[member]];
    return member;
  }

  void add(std::size_t member, Evidence evidence) {
    Evidence& known = evidence_[root(member)];
    known = std::max(known, evidence);
  }

  bool is_float(std::size_t member) { return evidence_[root(member)] == Evidence::Float; }

  /// A literal joins no class, since 0 serves them all.
  void copy(core::Value from, std::size_t to) {
    if (const std::optional<core::Bits> bits = literals_[index(from)])
      return add(to, looks_like_float(*bits) ? Evidence::Float : Evidence::None);
    add(to, evidence_[root(index(from))]);
    const std::size_t target = root(to);
    parents_[root(index(from))] = target;
  }

  void survey(const core::Let& let) {
    const std::size_t result = index(let.result);
    const auto* apply = std::get_if<core::Apply>(&let.definition);
    if (apply && apply->op == Op::FromBits)
      add(index(apply->operands[0]), Evidence::Float);
    if (kernel_.kind(let.result) != Kind::Int)
      return;
    if (const auto* literal = std::get_if<core::Literal>(&let.definition)) {
      literals_[result] = literal->bits;
    } else if (const auto* read = std::get_if<core::Read>(&let.definition)) {
      copy(let.result, node(read->variable));
    } else if (apply && apply->op == Op::Select) {
      copy(apply->operands[1], result);
      copy(apply->operands[2], result);
    } else if (apply && apply->op == Op::ToBits) {
      add(result, Evidence::Float);
    } else if (!std::holds_alternative<core::Constant>(let.definition)) {
      // Programs mask floats and flip their signs with these.
      const bool is_logic =
          apply && (apply->op == Op::And || apply->op == Op::Or || apply->op == Op::Xor);
      add(result, is_logic ? Evidence::None : Evidence::Integer);
    }
  }

  core::Value as_float(core::Value word) {
    if (const std::optional<core::Value> known = floats_[index(word)])
      return *known;
    if (const std::optional<core::Bits> bits = literals_[index(word)])
      return builder_.define(Kind::Float, core::Literal{*bits});
    return builder_.apply(Op::FromBits, word);
  }

  core::Block rewrite(core::Block block) {
    return builder_.block([&] {
      for (core::Stmt& stmt : block) {
        builder_.location = stmt.location;
        core::for_each_operand(
            stmt, [&](core::Value& value) { value = replacements_[index(value)].value_or(value); });
        core::for_each_block(stmt, [&](core::Block& inner) { inner = rewrite(std::move(inner)); });
        if (auto* let = std::get_if<core::Let>(&stmt.node))
          rewrite(*let);
        else if (auto* write = std::get_if<core::Write>(&stmt.node))
          if (kernel_.kind(write->variable) == Kind::Float)
            write->value = as_float(write->value);
        builder_.append(std::move(stmt));
      }
    });
  }

  /// A copy becomes one of floats, and its old value a cast of that, in case anything wants an Int.
  void rewrite(core::Let& let) {
    const std::size_t result = index(let.result);
    auto* apply = std::get_if<core::Apply>(&let.definition);
    if (apply && apply->op == Op::FromBits) {
      replacements_[result] = floats_[index(apply->operands[0])];
    } else if (apply && apply->op == Op::ToBits) {
      floats_[result] = apply->operands[0];
    } else if (kernel_.kind(let.result) == Kind::Int && is_float(result) && !literals_[result] &&
               (!apply || apply->op == Op::Select)) {
      if (apply)
        for (const unsigned arm : {1, 2})
          apply->operands[arm] = as_float(apply->operands[arm]);
      else if (const auto* constant = std::get_if<core::Constant>(&let.definition))
        kernel_.constants[constant->slot] = Kind::Float;
      floats_[result] = builder_.define(Kind::Float, let.definition);
      let.definition = core::Apply{Op::ToBits, {*floats_[result]}};
    }
  }

  core::Kernel& kernel_;
  core::Builder builder_;
  const std::size_t value_count_;
  std::vector<std::size_t> parents_; ///< A union-find forest: the values, and then the variables.
  std::vector<Evidence> evidence_;   ///< At its roots.
  // By value.
  std::vector<std::optional<core::Bits>> literals_;
  std::vector<std::optional<core::Value>> floats_; ///< The Float with the bits of an Int.
  std::vector<std::optional<core::Value>> replacements_;
};

} // namespace

void infer_floats(core::Kernel& kernel) { FloatInference(kernel).run(); }

} // namespace brooksim::il
