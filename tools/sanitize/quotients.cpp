// The chip divides by multiplying with a reciprocal, so 47 / 47 is just under 1. That does no harm
// until the quotient is cut to a whole number, as in `floor(i / width)`.
//
// A quotient is tainted if a correctly rounded one would lie on the other side of a whole number.
// The taint carries that other value through the arithmetic that follows, and it is reported where
// the two round to different whole numbers.
#include "sim/ir/primitives.h"
#include "sim/ir/walk.h"
#include "tools/sanitize/check.h"
#include "tools/sanitize/dataflow.h"
#include "tools/sanitize/operation.h"
#include "tools/wording.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

using namespace core;

float chip_quotient(float a, float b) {
  const Bits reciprocal = primitive(Op::Quotient, Kind::Float, to_bits(1.0F), to_bits(b));
  return from_bits<float>(primitive(Op::Multiply, Kind::Float, to_bits(a), reciprocal));
}

/// From 2^23 on every float is whole, so any rounding would count.
bool straddle_a_whole_number(float a, float b) {
  return a != b && std::abs(a) < 0x1p23F &&
         (std::floor(a) != std::floor(b) || std::trunc(a) != std::trunc(b));
}

class Quotients : public Check {
public:
  using Check::Check;

  void dispatch_started(const Dispatch& /*dispatch*/) override {
    if (!divisions_.empty())
      dataflow_ = {};
    divisions_.clear();
  }
  void wavefront_started(const Wavefront& wavefront) override { dataflow_.start(wavefront); }

  void executed(const Stmt& statement, const Wavefront& wavefront) override {
    const auto* apply = definition_in<Apply>(statement);
    if (!divisions_.empty()) {
      Flow& flow = dataflow_[wavefront];
      flow.follow(statement, wavefront);
      if (apply)
        carry(statement, *apply, wavefront);
      else if (const auto* load = std::get_if<Load>(&statement.node))
        for (const Value result : load->results)
          flow[result].clear();
    }
    if (apply && (apply->op == Op::Divide || apply->op == Op::Fmod))
      divide(statement, *apply, wavefront);
  }

private:
  // A taint's evidence.
  static constexpr unsigned dividend = 0, divisor = 1, intended = 2;

  void divide(const Stmt& statement, const Apply& apply, const Wavefront& wavefront) {
    const Value result = std::get<Let>(statement.node).result;
    for (const unsigned lane : EachLane{wavefront.active & ~wavefront.surplus}) {
      const auto a = from_bits<float>(wavefront[apply.operands[0]][lane]);
      const auto b = from_bits<float>(wavefront[apply.operands[1]][lane]);
      const float actual =
          apply.op == Op::Divide ? from_bits<float>(wavefront[result][lane]) : chip_quotient(a, b);
      if (!straddle_a_whole_number(actual, a / b) || !std::isnormal(b))
        continue;
      const std::uint32_t cause = std::ranges::find(divisions_, &statement) - divisions_.begin();
      if (cause == divisions_.size())
        divisions_.push_back(&statement);
      Taint taint{cause, wavefront.positions[lane], operands_of(apply, wavefront, lane)};
      taint.evidence[intended] = static_cast<std::int64_t>(to_bits(a / b));
      if (apply.op == Op::Divide)
        dataflow_[wavefront][result].set(lane, taint);
      else if (std::trunc(actual) != std::trunc(a / b))
        report(taint, statement, wavefront);
    }
  }

  /// Works out what the result would be from the intended quotient.
  void carry(const Stmt& statement, const Apply& apply, const Wavefront& wavefront) {
    Flow& flow = dataflow_[wavefront];
    const Value result = std::get<Let>(statement.node).result;
    const auto is = [&](auto... ops) { return ((apply.op == ops) || ...); };
    const bool cuts = is(Op::Floor, Op::Truncate, Op::FloatToSigned, Op::FloatToUnsigned, Op::Fmod);
    const bool passes_on = is(Op::Add, Op::Subtract, Op::Multiply, Op::MultiplyLegacy, Op::Negate,
                              Op::Abs, Op::Min, Op::Max, Op::Canonicalize);
    if (is_copy(apply.op))
      return;
    for (const unsigned lane : EachLane{flow[result].lanes()}) {
      Taint taint = flow[result][lane];
      flow[result].clear(lane_bit(lane));
      if ((!cuts && !passes_on) || wavefront.dispatch.kernel.kind(apply.operands[0]) != Kind::Float)
        continue;
      const auto intended_operand = [&](unsigned i) {
        const Value operand = apply.operands[std::min(i, arity(apply.op) - 1)];
        return has_lane(flow[operand].lanes(), lane)
                   ? static_cast<Bits>(flow[operand][lane].evidence[intended])
                   : wavefront[operand][lane];
      };
      const Bits a = intended_operand(0), b = intended_operand(1), actual = wavefront[result][lane];
      if (apply.op == Op::Fmod) {
        const auto y = from_bits<float>(b);
        if (std::trunc(from_bits<float>(a) / y) !=
            std::trunc(from_bits<float>(wavefront[apply.operands[0]][lane]) / y))
          report(taint, statement, wavefront);
      } else if (const Bits other = redo(apply.op, a, b); other != actual && cuts) {
        report(taint, statement, wavefront);
      } else if (other != actual) {
        taint.evidence[intended] = static_cast<std::int64_t>(other);
        flow[result].set(lane, taint);
      }
    }
  }

  static Bits redo(Op op, Bits a, Bits b) {
    if (op == Op::Min || op == Op::Max)
      return (from_bits<float>(a) < from_bits<float>(b)) == (op == Op::Min) ? a : b;
    return evaluate(op == Op::MultiplyLegacy ? Op::Multiply : op, Kind::Float, a, b);
  }

  void report(const Taint& taint, const Stmt& cut, const Wavefront& wavefront) {
    const Stmt& division = *divisions_[taint.cause];
    findings_.add(
        {Problem::FragileQuotient, wavefront.dispatch.kernel.name, division.location}, 1, [&] {
          const auto a = from_bits<float>(taint.evidence[dividend]),
                     b = from_bits<float>(taint.evidence[divisor]);
          const auto text = [](float x) { return describe_number(x, Scalar::Float); };
          const bool is_remainder = &cut == &division;
          const Op op = definition_in<Apply>(cut)->op;
          Description description{
              .message = fmt::format(
                  "{} / {} is {} and not {}, since the chip multiplies by a reciprocal; so {}",
                  text(a), text(b), text(chip_quotient(a, b)), text(a / b),
                  op == Op::Fmod ? "fmod is off by its divisor" : "its whole part is off by one"),
              .hint = is_remainder ? "for whole numbers from 0 to 2^21, write i - w * floor((i + "
                                     "0.5f) / w); or use ints and %"
                                   : "for whole numbers from 0 to 2^21, add a half first: floor((i "
                                     "+ 0.5f) / w); or divide ints",
              .instance = taint.instance,
              .severity = Severity::Note};
          if (cut.location.line != division.location.line)
            description.notes.push_back({cut.location, "it is cut to a whole number here"});
          return description;
        });
  }

  std::vector<const Stmt*> divisions_; ///< By a taint's cause.
  Dataflow dataflow_;
};

} // namespace

std::unique_ptr<Check> check_quotients(Findings& findings) {
  return std::make_unique<Quotients>(findings);
}

} // namespace brooksim
