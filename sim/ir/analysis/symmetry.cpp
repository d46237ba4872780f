// Value numbering that is blind to which component was loaded finds the values that are computed
// alike. Beside it runs the set of components that each depends on. It is optimistic about loops:
// variables that start alike are taken to stay so, and the kernel is walked until that proves true.

#include "sim/ir/analysis/symmetry.h"

#include "base/match.h"

#include <map>

namespace brooksim::core {
namespace {

constexpr unsigned max_walks = 4; ///< So that the time stays linear. Two are usually enough.

/// A bit for each component, and one for anything else that differs from lane to lane.
using Sources = std::uint32_t;
constexpr Sources other_source = 1U << 31;

struct Origin {
  std::size_t formula = 0; ///< The same for all that are computed in one way.
  Sources sources = 0;

  bool operator==(const Origin&) const = default;
};

class SymmetryWalk {
public:
  /// `assumed` is what the walk before this one found.
  SymmetryWalk(const Kernel& kernel, const Variations& variations, unsigned width,
               const std::vector<Origin>& assumed)
      : kernel_(kernel), variations_(variations), width_(width), assumed_(assumed),
        values_(kernel.values.size()), variables_(kernel.variables.size()) {}

  bool allows(const Block& block) {
    const std::size_t place = new_formula();
    return std::ranges::all_of(block, [&](const Stmt& stmt) { return allows(stmt, place); });
  }

  /// By variable. Its formula is the first variable that is written alike.
  std::vector<Origin> findings() && {
    std::map<std::size_t, std::size_t> firsts;
    for (std::size_t i = 0; i < variables_.size(); ++i)
      variables_[i].formula = firsts.emplace(variables_[i].formula, i).first->second;
    return std::move(variables_);
  }

private:
  enum class Form : std::size_t { Apply, Read, Write };

  bool allows(const Stmt& stmt, std::size_t place) {
    return match(
        stmt.node,
        [&](const Let& let) {
          values_[index(let.result)] = origin_of(let);
          return true;
        },
        [&](const Declare& declare) { return !kernel_.stays_in_memory(declare.variable); },
        [&](const Write& write) {
          Origin& variable = variables_[index(write.variable)];
          const Origin& value = values_[index(write.value)];
          variable = {formula(Form::Write, {variable.formula, place, value.formula}),
                      variable.sources | value.sources};
          return true;
        },
        [&](const Load& load) { return loads(load); },
        [&](const Store& store) { return stores(store); },
        [&](const If& branch) {
          return variations_[branch.condition].is_uniform() && allows(branch.then_block) &&
                 allows(branch.else_block);
        },
        [&](const Region& region) { return allows(region.body); },
        [](const Leave&) { return true; }, [](const auto&) { return false; });
  }

  Origin origin_of(const Let& let) {
    return match(
        let.definition,
        [&](const Apply& apply) {
          std::array<std::size_t, 4> parts{index(apply.op)};
          Sources sources = 0;
          for (unsigned i = 0; i < arity(apply.op); ++i) {
            parts[1 + i] = values_[index(apply.operands[i])].formula;
            sources |= values_[index(apply.operands[i])].sources;
          }
          return Origin{formula(Form::Apply, parts), sources};
        },
        [&](const Read& read) {
          const Origin& so_far = variables_[index(read.variable)];
          const Origin& in_the_end = assumed_[index(read.variable)];
          return Origin{formula(Form::Read, {so_far.formula, in_the_end.formula}),
                        so_far.sources | in_the_end.sources};
        },
        [&](const auto&) { return unlike_any(let.result); }); // simplify() has merged equal ones.
  }

  bool loads(const Load& load) {
    const bool is_element =
        load.results.size() == width_ && !variations_[load.results[0]].is_uniform();
    const std::size_t element = new_formula();
    for (std::size_t c = 0; c < load.results.size(); ++c)
      values_[index(load.results[c])] =
          is_element ? Origin{element, 1U << c} : unlike_any(load.results[c]);
    return std::ranges::all_of(load.coordinates, [&](Value coordinate) {
      return (values_[index(coordinate)].sources & ~other_source) == 0;
    });
  }

  bool stores(const Store& store) const {
    const std::size_t first = values_[index(*store.values[0])].formula;
    for (std::size_t c = 0; c < store.values.size(); ++c) {
      const Origin& origin = values_[index(*store.values[c])];
      if (origin.formula != first || (origin.sources & ~(1U << c)) != 0)
        return false;
    }
    return true;
  }

  Origin unlike_any(Value value) {
    return {new_formula(), variations_[value].is_uniform() ? 0 : other_source};
  }

  std::size_t new_formula() { return ++last_formula_; }
  std::size_t formula(Form form, const std::array<std::size_t, 4>& parts) {
    return formulas_.emplace(std::pair(form, parts), new_formula()).first->second;
  }

  const Kernel& kernel_;
  const Variations& variations_;
  const unsigned width_;
  const std::vector<Origin>& assumed_;
  std::vector<Origin> values_, variables_;
  std::map<std::pair<Form, std::array<std::size_t, 4>>, std::size_t> formulas_;
  std::size_t last_formula_ = 0;
};

} // namespace

std::optional<unsigned> symmetric_width(const Kernel& kernel, const Variations& variations) {
  const auto output = std::ranges::find(kernel.memories, Access::Output, &MemoryInfo::access);
  const unsigned width = output == kernel.memories.end() ? 1 : output->format.width;
  const auto fits = [&](const MemoryInfo& memory) {
    return memory.access == Access::Input || memory.access == Access::Gather ||
           (memory.access == Access::Output && memory.format.width == width);
  };
  if (width == 1 || !std::ranges::all_of(kernel.memories, fits))
    return std::nullopt;

  std::vector<Origin> assumed(kernel.variables.size());
  for (unsigned walks = 0; walks < max_walks; ++walks) {
    SymmetryWalk walk(kernel, variations, width, assumed);
    if (!walk.allows(kernel.body))
      break;
    std::vector<Origin> found = std::move(walk).findings();
    if (found == assumed)
      return width;
    assumed = std::move(found);
  }
  return std::nullopt;
}

} // namespace brooksim::core
