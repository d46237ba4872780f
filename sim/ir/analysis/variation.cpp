// Everything starts out uniform, and the kernel is walked until no variable or region gets worse.

#include "sim/ir/analysis/variation.h"

#include "base/match.h"
#include "sim/ir/analysis/affine.h"
#include "sim/ir/walk.h"

#include <bit>
#include <cmath>

namespace brooksim::core {
namespace {

constexpr Variation anything{std::nullopt, true, true};

class VariationFinder {
public:
  VariationFinder(const Kernel& kernel, bool along_rows)
      : kernel_(kernel), along_rows_(along_rows), declarations_(kernel.variables.size()),
        region_depths_(kernel.label_count), is_written_(kernel.variables.size()) {
    found_.values.resize(kernel.values.size());
    found_.definitions.resize(kernel.values.size());
    found_.variables.resize(kernel.variables.size());
    found_.divergent_regions.resize(kernel.label_count);
    for (std::size_t variable = 0; variable < kernel.variables.size(); ++variable)
      if (kernel.variables[variable].stays_in_memory)
        found_.variables[variable] = anything;
  }

  Variations find() && {
    do {
      changed_ = false;
      statements(kernel_.body, {});
    } while (changed_);
    return std::move(found_);
  }

private:
  /// How many constructs of each sort lie around a statement.
  struct Depth {
    unsigned all = 0, divergent = 0, loops = 0;
  };

  struct Declaration {
    Depth depth;
    bool is_carried = false;
    std::optional<Value> first_written;
    bool is_mixed = false; ///< It has been written two different values.
  };

  void statements(const Block& block, Depth depth) {
    for (const Stmt& stmt : block)
      match(
          stmt.node,
          [&](const Let& let) {
            found_.definitions[index(let.result)] = &let.definition;
            found_.values[index(let.result)] = variation_of(let.definition);
          },
          [&](const Declare& declare) { declarations_[index(declare.variable)] = {depth}; },
          [&](const Write& write) { written(write, depth); },
          [&](const Load& load) { loaded(load); },
          [&](const If& branch) {
            const bool diverges = !found_[branch.condition].is_uniform();
            for_each_block(stmt, [&](const Block& arm) {
              statements(arm, {depth.all + 1, depth.divergent + diverges, depth.loops});
            });
          },
          [&](const Region& region) {
            const bool diverges = found_.divergent_regions[index(region.label)];
            region_depths_[index(region.label)] = depth.divergent;
            statements(region.body,
                       {depth.all + 1, depth.divergent + diverges, depth.loops + region.repeats});
          },
          [&](const Leave& leave) {
            const std::size_t label = index(leave.label);
            if (depth.divergent > region_depths_[label] && !found_.divergent_regions[label])
              found_.divergent_regions[label] = changed_ = true;
          },
          [](const auto&) {});
  }

  void written(const Write& write, Depth depth) {
    const std::size_t variable = index(write.variable);
    Declaration& declared = declarations_[variable];
    if (kernel_.stays_in_memory(write.variable)) {
      if (depth.divergent > declared.depth.divergent)
        found_.masked_writes.insert(&write);
      return;
    }
    declared.is_carried |= depth.all == declared.depth.all;
    declared.first_written = declared.first_written.value_or(write.value);
    declared.is_mixed |= declared.first_written != write.value;

    // Lanes outside the mask care only about a result that they have already been given. Those
    // that miss the end of a loop's body never come back to read what it carries.
    const bool overwrites = declared.is_mixed || depth.loops > declared.depth.loops;
    const bool is_masked =
        !declared.is_carried && overwrites && depth.divergent > declared.depth.divergent;
    if (is_masked)
      found_.masked_writes.insert(&write);

    Variation& known = found_.variables[variable];
    Variation both = mixture({known, found_[write.value]});
    both.stride = found_[write.value].stride;
    if (is_masked || (is_written_[variable] && known.stride != both.stride))
      both.stride.reset();
    changed_ |= is_written_[variable] && both != known;
    is_written_[variable] = true;
    known = both;
  }

  void loaded(const Load& load) {
    Variation result = anything;
    if (!load.coordinates.empty())
      result = {};
    for (const Value coordinate : load.coordinates)
      result = mixture({result, found_[coordinate]});
    for (const Value value : load.results)
      found_.values[index(value)] = result;
  }

  /// Of any function of `parts`.
  static Variation mixture(std::initializer_list<Variation> parts) {
    Variation result;
    for (const Variation& part : parts)
      result = {result.is_uniform() && part.is_uniform() ? result.stride : std::nullopt,
                result.follows_x || part.follows_x, result.follows_y || part.follows_y};
    return result;
  }

  Variation variation_of(const Let::Definition& definition) const {
    return match(
        definition, [&](const Read& read) { return found_[read.variable]; },
        [&](const Position& position) {
          const std::optional<int> stride = position.axis == 0 ? 1 : 0;
          return Variation{along_rows_ ? stride : std::nullopt, position.axis == 0,
                           position.axis == 1};
        },
        [&](const PositionInGroup&) { return Variation{1, true, false}; },
        [&](const Apply& apply) {
          Variation result;
          for (unsigned i = 0; i < arity(apply.op); ++i)
            result = mixture({result, found_[apply.operands[i]]});
          if (!result.is_uniform())
            if (const auto stride = stride_of(apply); stride && stride != 0)
              if (std::abs(*stride) <= max_stride)
                result.stride = stride;
          return result;
        },
        [](const auto&) { return Variation{}; });
  }

  std::optional<int> stride_of(const Apply& apply) const {
    if (const auto& [condition, first, second] = apply.operands; apply.op == Op::Select)
      return found_[condition].is_uniform() && found_[first].stride == found_[second].stride
                 ? found_[first].stride
                 : std::nullopt;
    const Value a = apply.operands[0];
    const Value b = apply.operands[arity(apply.op) - 1];
    const std::optional<int> left = found_[a].stride;
    const std::optional<int> right = found_[b].stride;
    if (!left || !right)
      return std::nullopt;
    switch (affine_rule(apply.op)) {
    case AffineRule::Sum: return *left + *right;
    case AffineRule::Difference: return *left - *right;
    case AffineRule::Negation: return -*left;
    case AffineRule::Product: return *left * small_literal(b) + *right * small_literal(a);
    case AffineRule::Shift:
      return small_literal(b) > 0 && small_literal(b) < 8 ? *left << small_literal(b) : 0;
    case AffineRule::Rounding:
    case AffineRule::ToFloat:
    case AffineRule::ToInteger:
    case AffineRule::UnsignedConversion: return left;
    case AffineRule::None: break;
    }
    return std::nullopt;
  }

  /// The value, if it is a whole literal of at most max_stride. Otherwise 0, which makes no stride.
  int small_literal(Value value) const {
    const float number = found_.small_number(kernel_, value).value_or(0);
    return number == std::trunc(number) ? static_cast<int>(number) : 0;
  }

  const Kernel& kernel_;
  const bool along_rows_;
  Variations found_;
  std::vector<Declaration> declarations_;
  std::vector<unsigned> region_depths_; ///< By label: the divergent constructs around it.
  std::vector<bool> is_written_;        ///< By variable, in any walk so far.
  bool changed_ = false;
};

} // namespace

std::optional<float> Variations::small_number(const Kernel& kernel, Value value) const {
  const auto* literal = definition<Literal>(value);
  if (!literal || kernel.kind(value) == Kind::Double)
    return std::nullopt;
  const auto bits = static_cast<std::uint32_t>(literal->bits);
  const float number = kernel.kind(value) == Kind::Float
                           ? std::bit_cast<float>(bits)
                           : static_cast<float>(static_cast<std::int32_t>(bits));
  return std::abs(number) <= max_stride ? std::optional(number) : std::nullopt;
}

Variations find_variations(const Kernel& kernel, bool along_rows) {
  return VariationFinder(kernel, along_rows).find();
}

} // namespace brooksim::core
