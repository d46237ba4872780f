// Where the NaNs and infinities that reach the host were made.
//
// Such a value is tainted by the operation that makes it, and hands the taint on for as long as the
// results are of its sort: through variables, buffers, copies and later launches. One that a kernel
// discards, as in the other arm of `?:`, is never reported. Nor is an infinity that the program
// supplies itself, since that is how a search for a minimum starts.
#include "base/match.h"
#include "tools/sanitize/check.h"
#include "tools/sanitize/operation.h"
#include "tools/sanitize/shadow.h"
#include "tools/wording.h"

#include <fmt/format.h>

#include <cmath>

namespace brooksim {
namespace {

using namespace core;

/// The history of a value, which a taint's cause stands for. The taint itself has the instance, the
/// operands and the launch that made the value.
struct History {
  struct Carrier {
    std::string kernel;
    Location site;
    auto operator<=>(const Carrier&) const = default;
  };

  std::string kernel;
  Location location;
  Op op{};
  Kind kind{}; ///< Of the operands.
  bool is_nan = false;
  std::uint32_t infinity = no_cause; ///< What an infinite operand of a new NaN was made by.
  std::vector<Carrier> carriers;     ///< The calls that have since loaded it, each named once.

  auto operator<=>(const History&) const = default;
};

std::string hint_for(const Operation& operation, bool makes_nan) {
  const auto any_operand = [&](auto test) {
    return test(operation[0]) || test(operation[arity(operation.op) - 1]) ||
           test(operation[arity(operation.op) / 2]);
  };
  const auto is = [&](auto... ops) { return ((operation.op == ops) || ...); };
  if (any_operand([](double x) { return std::isnan(x); }))
    return "no arithmetic made that operand: it came from the host, or from bits that are no float";
  if (makes_nan && is(Op::Multiply, Op::MultiplyAdd) && (operation[0] == 0 || operation[1] == 0))
    return fmt::format("0 times infinity is not 0, so choose the result with ?: or 'if' where a "
                       "factor may be infinite{}",
                       operation.kind == Kind::Float
                           ? "; a program for an SDK before 1.3 may need --quirk zero-product"
                           : "");
  if (is(Op::Divide, Op::Quotient, Op::Reciprocal, Op::Rsqrt, Op::Log, Op::Log2) &&
      operation[arity(operation.op) - 1] == 0)
    return "test for zero first, as in x != 0.0f ? 1.0f / x : 0.0f; a denormal counts as zero";
  if (makes_nan && is(Op::Pow))
    return "the chip's pow is exp2(y * log2(x)), so x must be above 0; for a whole y, multiply";
  if (makes_nan && is(Op::Sqrt, Op::Rsqrt, Op::Log, Op::Log2))
    return "the argument must not be negative; if only rounding makes it so, write max(x, 0.0f)";
  if (makes_nan && is(Op::Asin, Op::Acos))
    return "the argument must lie in [-1, 1]; if only rounding takes it out, write clamp(x, -1.0f, "
           "1.0f)";
  return makes_nan ? "keep the operands finite, or test them with isinf() first"
                   : "the result overflows; scale the operands down";
}

class Nans : public Check {
public:
  explicit Nans(Findings& findings) : Check(findings), histories_(no_cause + 1) {}

  void allocated(const AllocationEvent& event) override {
    shadows_.fill(*event.resource.buffer, no_cause);
  }
  void freed(const Resource& resource) override { shadows_.fill(*resource.buffer, no_cause); }
  void buffer_created(const Buffer& buffer) override { shadows_.fill(buffer, no_cause); }
  void buffer_copied(const Buffer& from, Box source, const Buffer& to, Box target) override {
    shadows_.copy(from, source, to, target);
  }

  void transferred(const TransferEvent& event) override {
    if (event.kind == TransferEvent::Kind::Upload)
      shadows_.fill(*event.resource.buffer, no_cause);
    else if (event.kind == TransferEvent::Kind::Download && shadows_.find(*event.resource.buffer))
      reach_host(event);
  }

  void before_launch(const LaunchEvent& event) override {
    begin(event, event.launch.buffers, event.backings);
  }
  void before_reduction(const ReductionEvent& event) override {
    begin(event, event.reduction.gathers, event.gathers);
  }

  void dispatch_started(const Dispatch& /*dispatch*/) override {
    if (std::exchange(is_following_, false))
      dataflow_ = {};
  }
  void dispatch_finished(const Dispatch& dispatch) override {
    for (const Buffer* buffer : dispatch.launch.buffers)
      shadows_.tidy(*buffer);
  }
  void wavefront_started(const Wavefront& wavefront) override { dataflow_.start(wavefront); }

  void executed(const Stmt& statement, const Wavefront& wavefront) override {
    if (is_following_)
      dataflow_[wavefront].follow(statement, wavefront);
    match(
        statement.node,
        [&](const Let& let) {
          if (const auto* apply = std::get_if<Apply>(&let.definition))
            compute(statement.location, let.result, *apply, wavefront);
        },
        [&](const Load& load) { load_taints(load, wavefront); },
        [&](const Store& store) { store_taints(store, wavefront); }, //
        [](const auto&) {});
  }

private:
  static constexpr double infinite = std::numeric_limits<double>::infinity();

  void begin(const WorkEvent& event, std::span<Buffer* const> buffers,
             std::span<const Backing> backings) {
    call_ = event.call;
    carrier_ = {event.kernel.name, event.site};
    carried_.clear();
    for (std::size_t memory = 0; memory < backings.size(); ++memory)
      if (!backings[memory]
               .label) // A buffer of the runtime's own may have served for something else.
        shadows_.fill(*buffers[memory], no_cause);
  }

  std::uint32_t number_of(History history) {
    const auto [entry, is_new] = numbers_.try_emplace(std::move(history), histories_.size());
    if (is_new)
      histories_.push_back({&entry->first});
    return entry->second;
  }

  const History& history_of(const Taint& taint) const { return *histories_[taint.cause].history; }

  /// Flow has given the result the taints of all operands. This keeps those that explain it.
  void compute(const Location& location, Value result, const Apply& apply,
               const Wavefront& wavefront) {
    const Kernel& kernel = wavefront.dispatch.kernel;
    const Kind kind = kernel.kind(result);
    Taints& taints = dataflow_[wavefront][result];
    if (!is_real(kind) && taints.lanes() == 0)
      return;
    // IL keeps floats in untyped words, and changes their signs there.
    const bool keeps_float = is_copy(apply.op) || apply.op == Op::And || apply.op == Op::Xor;
    const Mask unbounded = is_real(kind) ? lanes_at_least(infinite, kind, result, wavefront)
                           : keeps_float ? lanes_at_least(infinite, Kind::Float, result, wavefront)
                                         : 0;
    taints.clear(~unbounded);
    if (keeps_float || !findings_.wants(Problem::NanOrigin))
      return;

    History made{kernel.name, location, apply.op, kernel.kind(apply.operands[0])};
    for (const unsigned lane : EachLane{unbounded & ~wavefront.surplus}) {
      taints.clear(lane_bit(lane));
      made.is_nan = std::isnan(
          value_of(wavefront[result][lane], kind == Kind::Double ? Scalar::Double : Scalar::Float));
      if (const std::optional<Taint> taint = explain(made, apply, wavefront, lane)) {
        taints.set(lane, *taint);
        is_following_ = true;
      }
    }
  }

  /// The taint of an operand of the result's sort, or else a new one.
  std::optional<Taint> explain(History& made, const Apply& apply, const Wavefront& wavefront,
                               unsigned lane) {
    const Operation operation(made.op, made.kind, operands_of(apply, wavefront, lane));
    const Taint* infinity = nullptr;
    bool has_infinity = false;
    for (unsigned i = 0; i < arity(apply.op); ++i) {
      const Taints& of_operand = dataflow_[wavefront][apply.operands[i]];
      has_infinity |= std::isinf(operation[i]);
      if (!has_lane(of_operand.lanes(), lane))
        continue;
      if (std::isnan(operation[i]) == made.is_nan)
        return of_operand[lane];
      infinity = &of_operand[lane];
    }
    if (has_infinity && !made.is_nan)
      return std::nullopt;
    made.infinity = infinity ? infinity->cause : no_cause;
    const std::uint32_t cause = number_of(made);
    if (infinity && !histories_[cause].infinity)
      histories_[cause].infinity = *infinity;
    return Taint{cause, wavefront.positions[lane], operation.operands, call_};
  }

  void load_taints(const Load& load, const Wavefront& wavefront) {
    const Shadow* shadow = shadows_.find(wavefront.dispatch.buffer(load.memory));
    for (std::size_t part = 0; part < load.results.size(); ++part) {
      Taints& taints = dataflow_[wavefront][load.results[part]];
      taints.clear();
      for (const unsigned lane : EachLane{shadow ? wavefront.active : 0})
        if (const Taint taint = shadow->taint(wavefront.cells[lane] * load.results.size() + part);
            taint.cause != no_cause) {
          taints.set(lane, carried(taint));
          is_following_ = true;
        }
    }
  }

  Taint carried(Taint taint) {
    if (taint.call == call_) // Between the passes of a reduction, or through shared memory.
      return taint;
    const auto [entry, is_new] = carried_.try_emplace(taint.cause, taint.cause);
    if (is_new && std::ranges::count(history_of(taint).carriers, carrier_) == 0) {
      History longer = history_of(taint);
      longer.carriers.push_back(carrier_);
      entry->second = number_of(std::move(longer));
      histories_[entry->second].infinity = histories_[taint.cause].infinity;
    }
    taint.cause = entry->second;
    return taint;
  }

  void store_taints(const Store& store, const Wavefront& wavefront) {
    const Buffer& buffer = wavefront.dispatch.buffer(store.memory);
    for (std::size_t part = 0; part < store.values.size(); ++part) {
      if (!store.values[part])
        continue;
      const Taints& taints = dataflow_[wavefront][*store.values[part]];
      if (taints.lanes() == 0 && !shadows_.find(buffer))
        continue;
      Shadow& shadow = shadows_.at(buffer);
      for (const unsigned lane : EachLane{wavefront.active & ~wavefront.outside})
        shadow.set(wavefront.cells[lane] * store.values.size() + part,
                   has_lane(taints.lanes(), lane) ? taints[lane] : Taint{});
    }
  }

  void reach_host(const TransferEvent& event) {
    const Buffer& buffer = *event.resource.buffer;
    const Shadow& shadow = *shadows_.find(buffer);
    for (const auto& [cause, tally] : shadow.tallies()) {
      const Taint taint = shadow.taint(tally.first_component);
      const History& history = history_of(taint);
      const Point element = point_at(tally.first_component / buffer.format.width, buffer.extent);
      findings_.add(
          {Problem::NanOrigin, history.kernel, history.location,
           history.is_nan ? "NaN" : "infinity"},
          tally.elements, [&] {
            Description description = describe(taint);
            const ResourceLabel& label = event.resource.label;
            description.notes.push_back(
                {event.site, fmt::format("the host gets it in {}",
                                         describe_element(label.name + label.field,
                                                          {element[0], element[1], element[2]},
                                                          buffer.extent))});
            return description;
          });
    }
  }

  Description describe(const Taint& taint) const {
    const History& history = history_of(taint);
    const Operation operation(history.op, history.kind, taint.evidence);
    Description description{
        .message =
            fmt::format("{} that reaches the host is first made here, by {}, in launch {}",
                        history.is_nan ? "a NaN" : "an infinity", to_string(operation), taint.call),
        .hint = hint_for(operation, history.is_nan),
        .instance = taint.instance,
        .unit = "element",
        .severity = Severity::Note};
    if (const std::optional<Taint>& infinity = histories_[taint.cause].infinity) {
      const History& earlier = history_of(*infinity);
      description.notes.push_back(
          {earlier.location,
           fmt::format("the infinity comes from here, as {} in instance {} of '{}'",
                       to_string(Operation(earlier.op, earlier.kind, infinity->evidence)),
                       to_string(infinity->instance), earlier.kernel)});
    }
    for (const auto& [kernel, site] : history.carriers)
      description.notes.push_back({site, fmt::format("kernel '{}' carries it on", kernel)});
    return description;
  }

  struct Entry {
    const History* history = nullptr;
    std::optional<Taint> infinity; ///< The first of those that History::infinity stands for.
  };

  std::map<History, std::uint32_t> numbers_;
  std::vector<Entry> histories_; ///< By cause.
  Shadows shadows_;
  Dataflow dataflow_;
  bool is_following_ = false; ///< The dispatch has met a taint.

  std::uint64_t call_ = 0;
  History::Carrier carrier_;
  std::map<std::uint32_t, std::uint32_t>
      carried_; ///< What a cause becomes when this call loads it.
};

} // namespace

std::unique_ptr<Check> check_nans(Findings& findings) { return std::make_unique<Nans>(findings); }

} // namespace brooksim
