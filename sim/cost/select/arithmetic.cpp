#include "sim/cost/select/arithmetic.h"

#include <algorithm>
#include <numbers>
#include <stdexcept>

namespace brooksim::cost {
namespace {

bool is_double_result(il::Opcode opcode) {
  return std::ranges::find(il::all_opcodes(), opcode, &il::OpcodeInfo::opcode)->result() ==
         il::Type::Double;
}

class PlaceSelector {
public:
  PlaceSelector(Builder& builder, Sequences& emit, const il::Instruction& instruction,
                std::span<const Vector> sources, unsigned place)
      : builder_(builder), emit_(emit), instruction_(instruction), sources_(sources),
        place_(place) {}

  Operand select() const;

private:
  using enum Opcode;

  Operand word(std::size_t source, unsigned place) const {
    return source < sources_.size() ? sources_[source][place] : Operand{};
  }
  Double d(std::size_t source) const { return {word(source, 0), word(source, 1)}; }
  Double twice(std::size_t source) const { return {word(source, 0), word(source, 0)}; }

  Operand conditional_move() const {
    const il::Controls& controls = instruction_.controls;
    const Operand moved = emit_.scaled(word(1, place_), controls.scale, controls.saturate);
    return emit_(CndEInt, emit_(MaskNe, word(0, place_), real(0)), word(2, place_), moved);
  }

  Operand plus_product(Operand addend, Operand x, Operand y) const {
    return emit_(Add, addend, emit_(MulIeee, x, y));
  }

  Operand within_one_turn(Operand angle) const {
    constexpr double pi = std::numbers::pi;
    const Operand turns = emit_(Fract, plus_product(real(0.5F), angle, real(0.5 / pi)));
    return plus_product(real(-pi), turns, real(2 * pi));
  }

  Operand tangent(Operand angle) const {
    const Operand sine = emit_.of_radians(Sin, angle);
    return emit_.divide(sine, emit_.of_radians(Cos, angle));
  }

  Operand dot_product(unsigned terms) const {
    std::vector<Operand> factors;
    for (unsigned place = 0; place < terms; ++place)
      factors.insert(factors.end(), {word(0, place), word(1, place)});
    return builder_.apply(instruction_.controls.ieee ? DotIeee : Dot, std::move(factors));
  }

  Operand cross_product() const {
    if (place_ == 3)
      return {};
    const unsigned next = (place_ + 1) % 3, last = (place_ + 2) % 3;
    return plus_product(emit_(MulIeee, word(0, next), word(1, last)), negated(word(0, last)),
                        word(1, next));
  }

  /// This place's word of a double result.
  Operand half_of(Double result) const {
    if (const double scale = instruction_.controls.scale; scale != 1)
      result = emit_.on_doubles(
          Mul64, {result, {integer(0), integer(std::bit_cast<std::uint64_t>(scale) >> 32)}});
    return result[place_ % 2];
  }

  Operand taken_apart(Double x) const {
    const std::vector<Operand> words =
        builder_.compute({Frexp64, {x[0], x[1]}}, std::array<std::uint8_t, 3>{1, 2, 3});
    return place_ == 0 ? integer(0) : words[place_ - 1];
  }

  Builder& builder_;
  Sequences& emit_;
  const il::Instruction& instruction_;
  std::span<const Vector> sources_;
  unsigned place_;
};

Operand PlaceSelector::select() const {
  using Il = il::Opcode;
  using Part = Sequences::Part;
  const il::Controls& controls = instruction_.controls;
  const Operand a = word(0, place_), b = word(1, place_), c = word(2, place_), w = word(0, 3);
  switch (instruction_.opcode) {
  case Il::Mov: return a;
  case Il::CmovLogical: return emit_(CndEInt, a, c, b);
  case Il::Cmov: return conditional_move();
  case Il::Cmp:
    return emit_(CndEInt, emit_.compare(controls.relation, a, real(controls.compared_with)), c, b);

  case Il::Add: return emit_(Add, a, b);
  case Il::Sub: return emit_(Add, a, negated(b));
  case Il::Mul: return emit_(controls.ieee ? MulIeee : Mul, a, b);
  case Il::Mad: return emit_(controls.ieee ? MulAddIeee : MulAdd, a, b, c);
  case Il::Div: return emit_.divide(a, b, controls.zero_op);
  case Il::Mod: return emit_.modulo(a, b);
  case Il::Abs: return emit_(MovFloat, absolute(a));
  case Il::Sgn: return emit_.sign(a);
  case Il::Min: return emit_(Min, a, b);
  case Il::Max: return emit_(Max, a, b);
  case Il::Clamp: return emit_(Min, emit_(Max, a, b), c);
  case Il::Lrp: return plus_product(emit_(MulIeee, b, a), c, emit_(Add, real(1), negated(a)));
  case Il::Frc: return emit_(Fract, a);
  case Il::Rnd: return emit_(Floor, emit_(Add, a, real(0.5F)));
  case Il::RoundNeginf: return emit_(Floor, a);
  case Il::RoundPlusinf: return emit_(Ceil, a);
  case Il::RoundZ: return emit_(Trunc, a);
  case Il::RoundNearest: return emit_(RoundEven, a);
  case Il::PiReduce: return within_one_turn(a);
  case Il::SqrtVec: return emit_(Sqrt, a);
  case Il::RsqVec: return emit_(RecipSqrt, a);
  case Il::ExpVec: return emit_(Exp, a);
  case Il::LogVec: return emit_(Log, a);
  case Il::SinVec: return emit_.of_radians(Sin, a);
  case Il::CosVec: return emit_.of_radians(Cos, a);
  case Il::TanVec: return tangent(a);
  case Il::Eq: return emit_(MaskE, a, b);
  case Il::Ne: return emit_(MaskNe, a, b);
  case Il::Lt: return emit_(MaskGt, b, a);
  case Il::Ge: return emit_(MaskGe, a, b);
  case Il::Set: return emit_.compare(controls.relation, a, b, /*as_float=*/true);

  case Il::Dp2: return dot_product(2);
  case Il::Dp3: return dot_product(3);
  case Il::Dp4: return dot_product(4);
  case Il::Crs: return cross_product();

  case Il::Rcp: return emit_.with_pole(Recip, w, controls.zero_op);
  case Il::Rsq: return emit_.with_pole(RecipSqrt, w, controls.zero_op);
  case Il::Log: return emit_.with_pole(Log, w, controls.zero_op);
  case Il::Ln: return emit_.natural_logarithm(w, controls.zero_op);
  case Il::Sqrt: return emit_(Sqrt, w);
  case Il::Exp: return emit_(Exp, w);
  case Il::Exn: return emit_(Exp, emit_.divide(w, real(std::numbers::ln2_v<float>)));
  case Il::Pow: return emit_(Exp, emit_(MulIeee, word(1, 3), emit_(Log, w)));
  case Il::Sin: return emit_.of_radians(Sin, w);
  case Il::Cos: return emit_.of_radians(Cos, w);
  case Il::Tan: return tangent(w);
  case Il::Asin: return emit_.angle_of(Asin, w);
  case Il::Acos: return emit_.angle_of(Acos, w);
  case Il::Atan: return emit_.angle_of(Atan, w);
  case Il::SinCos: return place_ > 1 ? Operand{} : emit_.of_radians(place_ == 0 ? Cos : Sin, w);

  case Il::INegate: return emit_(SubInt, integer(0), a);
  case Il::IMad: return emit_(AddInt, emit_(MulLow, a, b), c);
  case Il::UDiv: return emit_.divide_unsigned(a, b, Part::Quotient);
  case Il::UMod: return emit_.divide_unsigned(a, b, Part::Remainder);
  case Il::ILt: return emit_(MaskGtInt, b, a);
  case Il::ULt: return emit_(MaskGtUint, b, a);
  case Il::IAdd: return emit_(AddInt, a, b);
  case Il::IMul: return emit_(MulLow, a, b);
  case Il::IMulHigh: return emit_(MulHighInt, a, b);
  case Il::UMulHigh: return emit_(MulHighUint, a, b);
  case Il::IMin: return emit_(MinInt, a, b);
  case Il::IMax: return emit_(MaxInt, a, b);
  case Il::UMin: return emit_(MinUint, a, b);
  case Il::UMax: return emit_(MaxUint, a, b);
  case Il::IEq: return emit_(MaskEInt, a, b);
  case Il::INe: return emit_(MaskNeInt, a, b);
  case Il::IGe: return emit_(MaskGeInt, a, b);
  case Il::UGe: return emit_(MaskGeUint, a, b);
  case Il::And: return emit_(And, a, b);
  case Il::Or: return emit_(Or, a, b);
  case Il::Xor: return emit_(Xor, a, b);
  case Il::Not: return emit_(Not, a);
  case Il::IShl: return emit_(ShiftLeft, a, b);
  case Il::IShr: return emit_(ShiftRightInt, a, b);
  case Il::UShr: return emit_(ShiftRightUint, a, b);
  case Il::FtoI: return emit_(FloatToInt, a);
  case Il::FtoU: return emit_(FloatToUint, a);
  case Il::ItoF: return emit_(IntToFloat, a);
  case Il::UtoF: return emit_(UintToFloat, a);

  case Il::DAdd: return half_of(emit_.on_doubles(Add64, {d(0), d(1)}));
  case Il::DMul: return half_of(emit_.on_doubles(Mul64, {d(0), d(1)}));
  case Il::DDiv: return half_of(emit_.divide(d(0), d(1)));
  case Il::DMad: return half_of(emit_.on_doubles(MulAdd64, {d(0), d(1), d(2)}));
  case Il::DEq: return emit_.from_doubles(MaskE64, {d(0), d(1)});
  case Il::DNe: return emit_(Not, emit_.from_doubles(MaskE64, {d(0), d(1)}));
  case Il::DLt: return emit_.from_doubles(MaskGt64, {d(1), d(0)});
  case Il::DGe: return emit_.from_doubles(MaskGe64, {d(0), d(1)});
  case Il::D2F: return emit_.from_doubles(Narrow, {d(0)});
  case Il::F2D: return half_of(emit_.on_doubles(Widen, {twice(0)}));
  case Il::DFrac: return half_of(emit_.on_doubles(Fract64, {d(0)}));
  case Il::DFrexp: return taken_apart(d(0));
  case Il::DLdexp:
    return half_of(emit_.on_doubles(Ldexp64, {d(0), twice(1)}));

    // clang-format off
  case Il::Sample: case Il::Load: case Il::ResInfo: case Il::UavRawLoad: case Il::UavRawStore:
  case Il::UavStructLoad: case Il::UavStructStore: case Il::LdsReadVec: case Il::LdsWriteVec:
  case Il::Fence: break;
    // clang-format on
  }
  throw std::logic_error("an access to memory is not arithmetic");
}

} // namespace

Operand select_place(Builder& builder, Sequences& emit, const il::Instruction& instruction,
                     std::span<const Vector> sources, unsigned place) {
  const Operand result = PlaceSelector(builder, emit, instruction, sources, place).select();
  if (result.is(Operand::Kind::None) || instruction.opcode == il::Opcode::Cmov ||
      is_double_result(instruction.opcode))
    return result;
  return emit.scaled(result, instruction.controls.scale, instruction.controls.saturate);
}

} // namespace brooksim::cost
