#include "sim/jit/traits.h"

#include "base/match.h"
#include "sim/ir/analysis/plateaus.h"
#include "sim/ir/analysis/variation.h"
#include "sim/ir/walk.h"
#include "sim/jit/calling.h"
#include "sim/jit/chunks.h"
#include "sim/jit/tiling.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace brooksim::jit {
namespace {

using namespace core;

// The numbers in this file are estimates for a recent x86 core, unless they say otherwise.

constexpr std::size_t guessed_trips = 16; ///< Of any loop.
constexpr std::size_t real_latency = 4;   ///< In cycles, of a float sum or product.
constexpr std::size_t vector_units = 4;
constexpr std::size_t cycles_per_word = 4; ///< To move a vector of words to or from a cache.

/// If a kernel does more than so much for each quotient of doubles, that hides a slow divider.
constexpr std::size_t operations_worth_refining = 40;

/// More operations than this in a gang are slow to compile, and overflow the decoded-code cache.
constexpr std::size_t max_gang_operations = 2000;

constexpr std::size_t max_unrolled_gathers = 16; ///< Each is two loads for every lane.

/// From 3x3 on, neighbouring rows have most of their loads in common. Jamming a 5x5 filter was
/// measured to save a third of its time, and a five-point stencil nothing.
constexpr std::size_t taps_of_a_filter = 9;

/// How often a statement is guessed to run, inside so many loops.
std::size_t trips_in(unsigned loops) {
  return loops == 0 ? 1 : loops == 1 ? guessed_trips : guessed_trips * guessed_trips;
}

/// One, two or four.
unsigned count_within(std::size_t limit) {
  return std::bit_floor(std::clamp<std::size_t>(limit, 1, 4));
}

/// Whether the lanes read one cell, or cells so close in one row that plain loads serve.
bool is_along_row(const Variations& variations, const Load& load) {
  const auto is_uniform = [&](Value value) { return variations[value].is_uniform(); };
  const std::optional<int> stride = variations[load.coordinates[0]].stride;
  return stride && *stride >= 0 && *stride <= max_load_stride &&
         std::all_of(load.coordinates.begin() + 1, load.coordinates.end(), is_uniform);
}

/// The most vectors that straight code holds at once, in the order of its statements.
std::size_t register_pressure(const Kernel& kernel, const Variations& variations) {
  std::vector<bool> is_live(kernel.values.size());
  std::size_t live = 0, most = 0;
  for (const Stmt& stmt : std::views::reverse(kernel.body)) {
    for_each_result(stmt, [&](Value result) { live -= is_live[index(result)] ? 1 : 0; });
    for_each_operand(stmt, [&](Value operand) {
      if (!variations[operand].is_uniform() && !is_live[index(operand)]) {
        is_live[index(operand)] = true;
        most = std::max(most, ++live);
      }
    });
  }
  return most;
}

class TraitFinder {
public:
  explicit TraitFinder(const Kernel& kernel)
      : kernel_(kernel), variations_(find_variations(kernel, true)), ready_(kernel.values.size()),
        is_stored_(kernel.memories.size()) {}

  Traits find(const Target& target) && {
    statements(kernel_.body, 0);
    traits_.steps = steps_to_compile(kernel_.body);
    choose_vectors(target);
    const bool is_pure = !traits_.scatters && kernel_.group_size == 0;
    if (is_pure && !branches_on_y_)
      traits_.rows = choose_rows(target);

    // Speculation and an interior both compile the body twice. A gang at the edge does not
    // speculate, so only a gather that would have made it bail out may cause an edge.
    traits_.can_speculate &= is_pure && affordable() >= 2;
    traits_.wants_unrolling =
        traits_.can_speculate && has_taps_in_loops_ && !loop_gathers_anywhere_;
    if (traits_.can_speculate)
      traits_.row_gathers = std::move(row_gathers_in_loops_);
    if (kernel_.group_size != 0 || affordable() < 1)
      traits_.row_gathers.clear();
    if (!is_pure || !gathers_ || affordable() < 1)
      traits_.position_tests.clear();
    traits_.can_unroll_gathers =
        traits_.scattered_gathers > 0 && traits_.scattered_gathers <= max_unrolled_gathers;
    traits_.waits_for_divider =
        double_quotients_ * operations_worth_refining > traits_.cost && affordable() >= 4;
    return std::move(traits_);
  }

private:
  /// Copies of the kernel's operations in one gang.
  std::size_t affordable() const { return max_gang_operations / (operations_ + 1); }

  void choose_vectors(const Target& target) {
    // A loop runs no faster than the chain through its variables, unless other vectors fill the
    // gaps; but they help only while those variables stay in registers. Without loops, the
    // processor overlaps short gangs by itself, but the vectors of a gang share a gather's checks,
    // and a transpose reads longer runs. A loop that waits for scattered elements gains more from
    // having many on their way than it loses by spills: neighbour lists were measured at twice the
    // speed.
    const std::size_t wanted = loop_gathers_anywhere_ ? 4
                               : traits_.has_loops    ? target.registers() * 3 / 4 / (carried_ + 1)
                               : gathers_wide_elements_     ? 2
                               : gathers_ || may_transpose_ ? 4
                               : operations_ > 16           ? 2
                                                            : 1;
    traits_.vectors = count_within(std::min(wanted, affordable()));

    // Twice as many were measured to save up to a fifth in straight code: in a long formula, in a
    // transpose, and in the wait from an index to its element. Wide elements would only spill.
    const bool waits = may_transpose_ || traits_.scattered_gathers > 0 || traits_.vectors == 2;
    const unsigned twice = 2 * traits_.vectors;
    const bool doubles = !traits_.has_loops && waits && !gathers_wide_elements_ &&
                         twice <= affordable() && twice * target.lanes() <= max_gang_size;
    traits_.vectors_if_tuned = doubles ? twice : traits_.vectors;

    // Components overlapped for free. Where one chain sets the pace, vectors must take their place,
    // even at the price of as much code, but not of spilling most values: with AVX2, a second
    // vector was measured to make SHA-1 a quarter slower.
    const std::size_t to_fill_units = divide_up(vector_units * longest_chain_, operations_ + 1);
    const std::size_t as_much_code = 4 * max_gang_operations / (operations_ + 1);
    const std::size_t in_registers =
        target.registers() * 3 / 2 /
        std::max<std::size_t>(register_pressure(kernel_, variations_), 1);
    traits_.vectors_if_flattened = count_within(
        std::min(in_registers,
                 std::max(affordable(), std::min(std::bit_ceil(to_fill_units), as_much_code))));
  }

  unsigned choose_rows(const Target& target) const {
    if (!rows_share_loads_)
      return taps_ >= taps_of_a_filter ? count_within(affordable()) : 1;
    // Two rows halve the loads, which pays even if their sums spill. More pay only with AVX-512,
    // whose arithmetic outruns the caches: four were measured to save up to a quarter.
    const std::size_t in_registers =
        std::max<std::size_t>(target.registers() / (carried_ + 1), target.lanes() > 8 ? 4 : 2);
    return count_within(std::min(affordable() / 2, in_registers));
  }

  void statements(const Block& block, unsigned loops) {
    for (const Stmt& stmt : block) {
      match(
          stmt.node,
          [&](const Let& let) {
            traits_.uses_position |= std::holds_alternative<Position>(let.definition);
            const auto* apply = std::get_if<Apply>(&let.definition);
            if (apply && !variations_[let.result].is_uniform()) {
              ++operations_;
              traits_.cost += trips_in(loops) * cost_of(apply->op);
              follow_chain(stmt, let.result);
              if (apply->op == Op::Quotient && kernel_.kind(let.result) == Kind::Double)
                double_quotients_ += trips_in(loops);
            }
            if (apply && (tests_position(*apply) || may_wrap_position(*apply)))
              traits_.position_tests.push_back(&let);
          },
          [&](const Load& load) {
            traits_.loads_scatter |= access(load.memory, load.coordinates, loops);
            if (kernel_.memories[index(load.memory)].access == Access::Gather)
              gather(load, loops > 0);
            if (loops > 0)
              gather_in_loop(load);
          },
          [&](const Store& store) {
            if (access(store.memory, store.coordinates, loops)) {
              traits_.scatters_once &= loops == 0 && !is_stored_[index(store.memory)];
              traits_.scatters_parts |=
                  std::ranges::count(store.values, std::optional<Value>()) > 0;
            }
            is_stored_[index(store.memory)] = true;
          },
          [&](const If& branch) {
            branches_on_y_ |= variations_[branch.condition].follows_y;
            for_each_block(stmt, [&](const Block& arm) { statements(arm, loops); });
          },
          [&](const Region& region) {
            if (region.repeats)
              loop(region);
            statements(region.body, loops + region.repeats);
          },
          [](const auto&) {});
    }
  }

  bool tests_position(const Apply& apply) const {
    if (arity(apply.op) != 2 || kernel_.kind(apply.operands[0]) == Kind::Bool ||
        result_kind(apply.op, kernel_.kind(apply.operands[0])) != Kind::Bool)
      return false;
    const Variation &a = variations_[apply.operands[0]], &b = variations_[apply.operands[1]];
    return a.follows_x || a.follows_y || b.follows_x || b.follows_y;
  }

  bool may_wrap_position(const Apply& apply) const {
    const Value operand = apply.operands[0];
    const auto* product = variations_.definition<Apply>(operand);
    const bool can_be_a_quotient =
        kernel_.kind(operand) == Kind::Int || (product && product->op == Op::Multiply);
    return may_have_plateau(apply.op) && can_be_a_quotient &&
           (variations_[operand].follows_x || variations_[operand].follows_y);
  }

  void follow_chain(const Stmt& stmt, Value result) {
    std::size_t start = 0;
    for_each_operand(stmt, [&](Value operand) { start = std::max(start, ready_[index(operand)]); });
    ready_[index(result)] = start + (is_real(kernel_.kind(result)) ? real_latency : 1);
    longest_chain_ = std::max(longest_chain_, ready_[index(result)]);
  }

  /// Returns whether it is to a Scatter memory.
  bool access(Memory memory, const std::vector<Value>& coordinates, unsigned loops) {
    const MemoryInfo& info = kernel_.memories[index(memory)];
    traits_.cost += trips_in(loops) * cycles_per_word * (size_of(info.format) + 3) / 4;
    const auto varies = [&](Value value) { return !variations_[value].is_uniform(); };
    if (std::ranges::any_of(coordinates, varies)) {
      operations_ += 8;
      gathers_ |= info.access == Access::Gather;
      const Variation& first = variations_[coordinates.front()];
      const Variation& last = variations_[coordinates.back()];
      const bool crosses_rows = coordinates.size() > 1 && last.follows_x;
      may_transpose_ |= info.access == Access::Scatter && (crosses_rows || !first.stride);
      // What rows share otherwise is one row of a table, which stays in the cache as it is.
      const bool shares_much = !last.follows_y && (crosses_rows || loops > 0);
      traits_.shares_columns |= info.access != Access::Shared && (shares_much || !first.follows_x);
    }
    traits_.scatters |= info.access == Access::Scatter;
    return info.access == Access::Scatter;
  }

  void gather(const Load& load, bool is_in_loop) {
    const bool is_uniform = variations_[load.results[0]].is_uniform();
    gathers_wide_elements_ |= load.results.size() > 1 && !is_uniform;
    if (!is_along_row(variations_, load)) {
      ++traits_.scattered_gathers;
      if (load.coordinates.size() > 1 && (variations_[load.coordinates[1]].is_strided() ||
                                          variations_[load.coordinates[0]].is_uniform()))
        traits_.read_across_rows.push_back(load.memory);
      return;
    }
    traits_.row_gathers.push_back(&load);
    if (is_in_loop)
      row_gathers_in_loops_.push_back(&load);
    has_taps_in_loops_ |= is_in_loop && !is_uniform;
    taps_ += load.coordinates.size() > 1 && variations_[load.coordinates[0]].is_strided() &&
             variations_[load.coordinates[1]].follows_y;
  }

  void gather_in_loop(const Load& load) {
    const Variation& element = variations_[load.results[0]];
    traits_.can_speculate |= is_along_row(variations_, load);
    loop_gathers_anywhere_ |= is_scattered_gather(kernel_, variations_, load);
    rows_share_loads_ |= !element.is_uniform() && !element.follows_y;
  }

  void loop(const Region& region) {
    traits_.has_loops = true;
    std::size_t registers = 0;
    for (const Stmt& stmt : region.body) {
      const auto* write = std::get_if<Write>(&stmt.node);
      if (write && !variations_[write->variable].stride)
        registers += kernel_.kind(write->variable) == Kind::Double ? 2 : 1;
    }
    carried_ = std::max(carried_, registers);
  }

  const Kernel& kernel_;
  const Variations variations_;
  Traits traits_;
  std::vector<std::size_t> ready_; ///< The cycle, by value, if only operands were waited for.
  std::size_t longest_chain_ = 0;
  std::size_t operations_ = 0;         ///< On vectors, in the text.
  bool gathers_ = false;               ///< At coordinates that differ from lane to lane.
  bool gathers_wide_elements_ = false; ///< Likewise, and of several components.
  bool may_transpose_ = false;         ///< The lanes of a scatter are not side by side.
  std::vector<const Load*> row_gathers_in_loops_;
  bool has_taps_in_loops_ = false;     ///< One of those differs from lane to lane.
  std::size_t taps_ = 0;               ///< Gathers along a row that moves with the instance's.
  std::size_t double_quotients_ = 0;   ///< With a guess for each loop.
  std::size_t carried_ = 0;            ///< The most registers that any loop carries.
  bool loop_gathers_anywhere_ = false; ///< At coordinates with no pattern.
  bool rows_share_loads_ = false, branches_on_y_ = false;
  std::vector<bool> is_stored_; ///< By memory.
};

} // namespace

Traits find_traits(const Kernel& kernel, const Target& target) {
  return TraitFinder(kernel).find(target);
}

bool is_scattered_gather(const Kernel& kernel, const Variations& variations, const Load& load) {
  return kernel.memories[index(load.memory)].access == Access::Gather &&
         !is_along_row(variations, load);
}

std::size_t cost_of(Op op) {
  const bool divides = op == Op::Quotient || op == Op::Sqrt || op == Op::DivideUnsigned ||
                       op == Op::RemainderUnsigned;
  return divides ? 10 : 1;
}

} // namespace brooksim::jit
