// Reductions whose result depends on how the card brackets or orders them.
//
// The step is tried on runs of four elements from the program's own input, so a step that is only
// associative on the data that it gets, as `r += abs(a)` is on positive numbers, passes. The trials
// use exact arithmetic, so rounding cannot fail them.
#include "interp/kernel/reference_engine.h"
#include "tools/sanitize/check.h"
#include "tools/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace brooksim {
namespace {

using namespace core;

constexpr std::size_t spaced_samples = 32;
/// Programs that iterate reduce much the same data over and over.
constexpr unsigned calls_tried = 16;
/// A little more than the one rounding of each result.
constexpr double tolerance = 1e-6;

/// The components of an element, over all its leaves.
using Item = std::vector<double>;

Item item_at(std::span<Buffer* const> leaves, std::size_t cell) {
  Item item;
  for (const Buffer* leaf : leaves)
    for (unsigned part = 0; part < leaf->format.width; ++part)
      item.push_back(value_of(
          read_component(static_cast<const HostBuffer&>(*leaf), cell * leaf->format.width + part),
          leaf->format.scalar));
  return item;
}

bool has_nan(const Item& item) {
  return std::ranges::any_of(item, [](double part) { return std::isnan(part); });
}

/// What is infinite or not a number differs from nothing.
bool differ(double a, double b) {
  return std::abs(a - b) > tolerance * std::max({std::abs(a), std::abs(b), 1e-30});
}

bool differ(const Item& a, const Item& b) {
  return !std::ranges::equal(a, b, [](double x, double y) { return !differ(x, y); });
}

/// Runs the step of one reduction on chosen elements of its input.
class Trials {
public:
  explicit Trials(const ReductionEvent& event)
      : reduction_(event.reduction), executable_(engine_->compile(event.kernel)) {}

  /// Folds the elements from left to right, or first in pairs.
  Item fold(std::initializer_list<std::size_t> cells, bool in_pairs = false) {
    const auto count = static_cast<std::uint32_t>(cells.size());
    std::vector<std::unique_ptr<Buffer>> owned;
    std::vector<Buffer*> input, output;
    for (const Buffer* leaf : reduction_.input) {
      input.push_back(owned.emplace_back(engine_->allocate(leaf->format, {count, 1, 1})).get());
      output.push_back(owned.emplace_back(engine_->allocate(leaf->format, {1, 1, 1})).get());
      for (std::uint32_t x = 0; x < count; ++x)
        engine_->copy(*leaf, {point_at(std::data(cells)[x], leaf->extent)}, *input.back(),
                      {{x, 0, 0}});
    }
    std::vector<ReductionPass> passes;
    if (in_pairs)
      passes.push_back({{2, 1, 1}, {count / 2, 1, 1}, {.extent = {count / 2, 1, 1}}});
    passes.push_back({{in_pairs ? count / 2 : count, 1, 1}, {1, 1, 1}, {}});
    engine_->reduce(
        {executable_.get(), input, output, reduction_.constants, passes, {}, reduction_.gathers});
    return item_at(output, 0);
  }

  Item item(std::size_t cell) const { return item_at(reduction_.input, cell); }

  std::string show(const Item& item) const {
    std::vector<std::string> parts;
    for (const Buffer* leaf : reduction_.input)
      for (unsigned part = 0; part < leaf->format.width; ++part)
        parts.push_back(describe_number(item[parts.size()], leaf->format.scalar));
    return parts.size() == 1 ? parts.front() : fmt::format("({})", fmt::join(parts, ", "));
  }

private:
  const Reduction& reduction_;
  std::unique_ptr<Engine> engine_ = make_reference_engine(Arithmetic::Exact);
  std::unique_ptr<Executable> executable_;
};

using Sample = std::array<std::size_t, 4>;

/// Runs spread over the input, and runs around its extremes, which a filter is likeliest to catch.
std::vector<Sample> choose_samples(const HostBuffer& input) {
  const std::size_t size = volume(input.extent);
  const auto value = [&](std::size_t cell) {
    return value_of(read_component(input, cell * input.format.width), input.format.scalar);
  };
  std::size_t least = 0, greatest = 0;
  for (std::size_t cell = 1; cell < size; ++cell) {
    least = value(cell) < value(least) ? cell : least;
    greatest = value(cell) > value(greatest) ? cell : greatest;
  }

  std::set<std::size_t> starts;
  for (std::size_t number = 0; number < spaced_samples; ++number)
    starts.insert(number * size / spaced_samples);
  for (std::size_t before = 0; before < 4; ++before)
    for (const std::size_t extreme : {least, greatest})
      starts.insert((extreme + 4 * size - before) % size);

  std::vector<Sample> samples;
  samples.reserve(starts.size());
  for (const std::size_t start : starts)
    samples.push_back({start, (start + 1) % size, (start + 2) % size, (start + 3) % size});
  return samples;
}

class Reductions : public Check {
public:
  using Check::Check;

  void before_reduction(const ReductionEvent& event) override {
    if (++calls_[event.kernel.location] > calls_tried)
      return;
    Extent block{1, 1, 1};
    for (const ReductionPass& pass : event.reduction.passes)
      for (unsigned axis = 0; axis < 3; ++axis)
        block[axis] *= pass.factor[axis];

    Trials trials(event);
    auto samples = choose_samples(static_cast<HostBuffer&>(*event.reduction.input.front()));
    // Beside a NaN even the plain search for a maximum depends on its brackets.
    std::erase_if(samples, [&](const Sample& sample) {
      return std::ranges::any_of(sample,
                                 [&](std::size_t cell) { return has_nan(trials.item(cell)); });
    });
    const bool associates = try_bracketing(trials, samples, volume(block), event);
    if (associates && std::ranges::count(block, 1U) < 2)
      try_order(trials, samples, event);
  }

private:
  /// Returns whether the step is associative.
  bool try_bracketing(Trials& trials, std::span<const Sample> samples, std::size_t block,
                      const ReductionEvent& event) {
    std::vector<Sample> failures;
    bool is_symmetric = true; // In all but the first element, as `r += g(a)` is.
    for (const auto& [a, b, c, d] : samples) {
      const Item serial = trials.fold({a, b, c, d});
      if (differ(serial, trials.fold({a, b, c, d}, true)))
        failures.push_back({a, b, c, d});
      is_symmetric &= !differ(serial, trials.fold({a, c, d, b}));
    }
    // A pair has only one bracketing, but its first element still skips the step.
    if (failures.empty() || (!is_symmetric && block <= 2))
      return true;

    const Problem problem =
        is_symmetric ? Problem::ReductionTransform : Problem::ReductionAssociativity;
    report(problem, failures, event, [&](const Sample& sample) {
      const auto [a, b, c, d] = sample;
      const std::string evidence = fmt::format(
          "on {}, {}, {}, {} it gives {} from left to right, but {} in pairs",
          trials.show(trials.item(a)), trials.show(trials.item(b)), trials.show(trials.item(c)),
          trials.show(trials.item(d)), trials.show(trials.fold({a, b, c, d})),
          trials.show(trials.fold({a, b, c, d}, true)));
      if (is_symmetric)
        return Description{
            .message = "the reduction transforms its input, so it is not associative: " + evidence,
            .hint = "the first element of each block skips the body, and partial results pass "
                    "through it again; transform in an ordinary kernel, then reduce"};
      return Description{.message = "the reduction is not associative: " + evidence,
                         .hint = "the card folds blocks and then their results, in passes; reduce "
                                 "with an associative step, such as a sum, and finish on the host"};
    });
    return false;
  }

  void try_order(Trials& trials, std::span<const Sample> samples, const ReductionEvent& event) {
    // A component that the step leaves alone comes from the first element in any order.
    std::vector<bool> is_folded(trials.item(0).size());
    for (const Sample& sample : samples) {
      const Item first = trials.item(sample[0]), result = trials.fold({sample[0], sample[1]});
      for (std::size_t part = 0; part < first.size(); ++part)
        is_folded[part] = is_folded[part] || differ(first[part], result[part]);
    }

    std::vector<Sample> failures;
    bool all_are_ties = true, some_commute = false;
    for (const Sample& sample : samples) {
      const Item a = trials.item(sample[0]), b = trials.item(sample[1]);
      const Item ab = trials.fold({sample[0], sample[1]}), ba = trials.fold({sample[1], sample[0]});
      bool fails = false, is_tie = false;
      for (std::size_t part = 0; part < a.size(); ++part) {
        fails |= is_folded[part] && differ(ab[part], ba[part]);
        is_tie |= a[part] == b[part];
      }
      if (fails)
        failures.push_back(sample);
      all_are_ties &= !fails || is_tie;
      some_commute |= !fails && a != b;
    }
    // A search for the least key and its index may return any of the equal ones.
    if (all_are_ties && some_commute)
      return;

    report(Problem::ReductionCommutativity, failures, event, [&](const Sample& sample) {
      const std::size_t a = sample[0], b = sample[1];
      return Description{
          .message =
              fmt::format("the 2D reduction is not commutative: on {} and {} it gives {}, "
                          "but {} the other way round",
                          trials.show(trials.item(a)), trials.show(trials.item(b)),
                          trials.show(trials.fold({a, b})), trials.show(trials.fold({b, a}))),
          .hint = "the card folds tiles, first column first, and not row after row; reduce each "
                  "row to a stream first, and then that stream"};
    });
  }

  void report(Problem problem, const std::vector<Sample>& failures, const ReductionEvent& event,
              const auto& describe) {
    findings_.add({problem, event.kernel.name, event.kernel.location}, failures.size(), [&] {
      Description description = describe(failures.front());
      description.instance = point_at(failures.front()[0], event.reduction.input.front()->extent);
      description.unit = "sample";
      if (event.site.file)
        description.notes.push_back({event.site, "the elements are those of this call"});
      return description;
    });
  }

  std::map<Location, unsigned> calls_; ///< For each reduction kernel.
};

} // namespace

std::unique_ptr<Check> check_reductions(Findings& findings) {
  return std::make_unique<Reductions>(findings);
}

} // namespace brooksim
