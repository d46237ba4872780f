// Beside each real value of a wavefront lies a precise one. The wavefront itself holds that value
// rounded to its declared type, which is what stores, traces and bit tests see.
#include "interp/kernel/exact.h"

#include <boost/multiprecision/cpp_bin_float.hpp>

#include <limits>
#include <stdexcept>

namespace brooksim {
namespace {

using namespace core;

template <unsigned bits>
using Binary = boost::multiprecision::number<
    boost::multiprecision::cpp_bin_float<bits, boost::multiprecision::digit_base_2>,
    boost::multiprecision::et_off>;

using Real = Binary<256>;

/// Drops the last bits before a decision, so that 49 * (1 / 49) has the floor 1 and equals 1.
Real settled(const Real& x) { return Real(Binary<224>(x)); }

Real widened(Kind kind, Bits bits) {
  return kind == Kind::Double ? std::bit_cast<double>(bits)
                              : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

Bits rounded(Kind kind, const Real& x) {
  if (isnan(x))
    return kind == Kind::Double ? double_nan : float_nan;
  return kind == Kind::Double ? std::bit_cast<std::uint64_t>(x.convert_to<double>())
                              : std::bit_cast<std::uint32_t>(x.convert_to<float>());
}

template <class Integer>
Bits saturate(const Real& x) {
  using Limits = std::numeric_limits<Integer>;
  if (isnan(x))
    return 0;
  const Real inside = std::clamp(settled(x), Real(Limits::min()), Real(Limits::max()));
  return static_cast<std::uint32_t>(inside.convert_to<std::int64_t>());
}

Real truncated(const Real& x) { return signbit(x) ? ceil(settled(x)) : floor(settled(x)); }

/// Boost's series need finite operands of a moderate size. Past that, the C library's answer is an
/// infinity, a zero or a NaN, and so as exact as can be.
Real exponential(const Real& x) {
  return abs(x) < 1e8 ? exp(x) : Real(std::exp(x.convert_to<double>()));
}

/// Reducing an angle costs as many bits as it has before the point. Beyond the range of a float,
/// the C library keeps more.
bool is_reducible(const Real& angle) { return abs(angle) < 0x1p128; }

Real power(const Real& x, const Real& y) {
  if (!isfinite(x) || !isfinite(y) || x == 0)
    return std::pow(x.convert_to<double>(), y.convert_to<double>());
  Real magnitude = exponential(y * log(abs(x)));
  if (x > 0)
    return magnitude;
  if (truncated(y) != settled(y))
    return std::numeric_limits<Real>::quiet_NaN();
  return truncated(y / 2) == settled(y / 2) ? magnitude : -magnitude;
}

Real remainder_of(const Real& x, const Real& y) {
  if (isinf(y) && isfinite(x))
    return x;
  return copysign(settled(x) - settled(y * truncated(x / y)), x);
}

Real legacy_product(const Real& a, const Real& b) { return a == 0 || b == 0 ? Real(0) : a * b; }

/// Its kind says which of the two it is.
struct Operand {
  const Real& real;
  Bits bits;
};

/// An operation that takes a real, or gives one.
std::variant<Real, Bits> compute(Op op, Operand first, Operand second, const Real& c) {
  const Real& a = first.real;
  const Real& b = second.real;
  switch (op) {
  case Op::Add: return a + b;
  case Op::Subtract: return a - b;
  case Op::Multiply: return a * b;
  case Op::Negate: return -a;
  case Op::Quotient:
  case Op::Divide: return a / b;
  case Op::Abs: return abs(a);
  case Op::Floor: return floor(settled(a));
  case Op::Truncate: return truncated(a);
  case Op::Sqrt: return sqrt(a);
  case Op::Reciprocal: return 1 / a;
  case Op::Fma:
  case Op::MultiplyAdd: return a * b + c;
  case Op::MultiplyLegacy: return legacy_product(a, b);
  case Op::MultiplyAddLegacy: return legacy_product(a, b) + c;
  case Op::Min: return isnan(a) || b < a || (b == a && signbit(b)) ? b : a;
  case Op::Max: return isnan(a) || b > a || (b == a && signbit(a)) ? b : a;
  case Op::Fmod: return remainder_of(a, b);
  case Op::Rsqrt: return 1 / sqrt(a);
  case Op::Exp: return exponential(a);
  case Op::Exp2: return power(2, a);
  case Op::Log: return log(a);
  case Op::Log2: return log(a) / log(Real(2));
  case Op::Pow: return power(a, b);
  case Op::Sin: return is_reducible(a) ? sin(a) : Real(std::sin(a.convert_to<double>()));
  case Op::Cos: return is_reducible(a) ? cos(a) : Real(std::cos(a.convert_to<double>()));
  case Op::Tan: return is_reducible(a) ? tan(a) : Real(std::tan(a.convert_to<double>()));
  case Op::Asin: return asin(settled(a));
  case Op::Acos: return acos(settled(a));
  case Op::Atan: return atan(a);
  case Op::Canonicalize:
  case Op::FloatToDouble:
  case Op::DoubleToFloat: return a;
  case Op::Select: return first.bits != 0 ? b : c;
  case Op::SignedToFloat: return Real(static_cast<std::int32_t>(first.bits));
  case Op::UnsignedToFloat: return Real(first.bits);
  case Op::FromBits: return widened(Kind::Float, first.bits);
  case Op::FromWords: return widened(Kind::Double, second.bits << 32 | first.bits);
  case Op::Equal: return Bits{settled(a) == settled(b)};
  case Op::NotEqual: return Bits{settled(a) != settled(b)};
  case Op::Less: return Bits{settled(a) < settled(b)};
  case Op::LessEqual: return Bits{settled(a) <= settled(b)};
  case Op::FloatToSigned: return saturate<std::int32_t>(a);
  case Op::FloatToUnsigned: return saturate<std::uint32_t>(a);
  case Op::ToBits:
  case Op::NumberToBits: return rounded(Kind::Float, a);
  case Op::LowWord: return rounded(Kind::Double, a) & 0xFFFF'FFFF;
  case Op::HighWord:
    return rounded(Kind::Double, a) >> 32;
    // clang-format off
  case Op::DivideUnsigned: case Op::RemainderUnsigned: case Op::ShiftLeft:
  case Op::ShiftRightSigned: case Op::ShiftRightUnsigned: case Op::And: case Op::Or: case Op::Xor:
  case Op::Not: case Op::LessUnsigned: case Op::MultiplyHighSigned: case Op::MultiplyHighUnsigned:
    // clang-format on
    break;
  }
  throw std::logic_error("the operation is on integers alone");
}

/// A temporary of reals, which keeps them unrounded too.
class PreciseBuffer : public HostBuffer {
public:
  PreciseBuffer(Numeric format, Extent extent)
      : HostBuffer(format, extent), components(volume(extent) * format.width) {}

  std::vector<Real> components;
};

class ExactDatapath : public Datapath {
public:
  std::unique_ptr<HostBuffer> allocate_temporary(Numeric format, Extent extent) const override {
    if (is_integer(format.scalar))
      return Datapath::allocate_temporary(format, extent);
    return std::make_unique<PreciseBuffer>(format, extent);
  }

  void start(const Wavefront& wavefront) override {
    Datapath::start(wavefront);
    if (wavefront.number >= registers_.size())
      registers_.resize(wavefront.number + 1);
    registers_[wavefront.number].values.resize(wavefront.values.size());
    registers_[wavefront.number].variables.resize(wavefront.variables.size());
  }

  void execute(const Let& let, Wavefront& wavefront) override {
    if (const auto* operation = std::get_if<Apply>(&let.definition))
      return apply(let, *operation, wavefront);
    Datapath::execute(let, wavefront);
    if (!is_real(wavefront.dispatch.kernel.kind(let.result)))
      return;
    if (const auto* read = std::get_if<Read>(&let.definition))
      for (const unsigned lane : EachLane{wavefront.active})
        precise(let.result, wavefront)[lane] = precise(read->variable, wavefront)[lane];
    else
      widen(let.result, wavefront);
  }

  void execute(const Declare& declare, Wavefront& wavefront) override {
    Datapath::execute(declare, wavefront);
    if (is_real(wavefront.dispatch.kernel.kind(declare.variable)))
      for (const unsigned lane : EachLane{wavefront.active})
        precise(declare.variable, wavefront)[lane] = 0;
  }

  void execute(const Write& write, Wavefront& wavefront) override {
    Datapath::execute(write, wavefront);
    if (is_real(wavefront.dispatch.kernel.kind(write.variable)))
      for (const unsigned lane : EachLane{wavefront.active})
        precise(write.variable, wavefront)[lane] = precise(write.value, wavefront)[lane];
  }

  void execute(const Load& load, Wavefront& wavefront) override {
    Datapath::execute(load, wavefront);
    const HostBuffer& buffer = wavefront.dispatch.buffer(load.memory);
    const auto* temporary = dynamic_cast<const PreciseBuffer*>(&buffer);
    for (std::size_t component = 0; component < load.results.size(); ++component) {
      const Value result = load.results[component];
      if (temporary)
        for (const unsigned lane : EachLane{wavefront.active})
          precise(result, wavefront)[lane] =
              temporary->components[wavefront.cells[lane] * buffer.format.width + component];
      else if (!is_integer(buffer.format.scalar))
        widen(result, wavefront);
    }
  }

  void execute(const Store& store, Wavefront& wavefront) override {
    Datapath::execute(store, wavefront);
    auto* temporary = dynamic_cast<PreciseBuffer*>(&wavefront.dispatch.buffer(store.memory));
    for (std::size_t component = 0; temporary && component < store.values.size(); ++component)
      if (const auto value = store.values[component])
        for (const unsigned lane : EachLane{wavefront.active & ~wavefront.outside})
          temporary->components[wavefront.cells[lane] * temporary->format.width + component] =
              precise(*value, wavefront)[lane];
  }

private:
  void apply(const Let& let, const Apply& operation, Wavefront& wavefront) {
    const Kernel& kernel = wavefront.dispatch.kernel;
    const Op op = operation.op;
    const unsigned last = arity(op) - 1;
    const Kind kind = kernel.kind(let.result);
    const bool takes_reals = is_real(kernel.kind(operation.operands[last]));
    if (!takes_reals && !is_real(kind))
      return Datapath::execute(let, wavefront);

    const Value first = operation.operands[0], second = operation.operands[std::min(1U, last)];
    const Lanes<Real>& a = precise(first, wavefront);
    const Lanes<Real>& b = precise(second, wavefront);
    const Lanes<Real>& c = precise(operation.operands[last], wavefront);
    Lanes<Real>& reals = precise(let.result, wavefront);
    for (const unsigned lane : EachLane{wavefront.active}) {
      const std::variant<Real, Bits> result = compute(op, {a[lane], wavefront[first][lane]},
                                                      {b[lane], wavefront[second][lane]}, c[lane]);
      if (const auto* bits = std::get_if<Bits>(&result)) {
        wavefront[let.result][lane] = *bits;
      } else {
        reals[lane] = std::get<Real>(result);
        wavefront[let.result][lane] = rounded(kind, reals[lane]);
      }
    }
    if (op == Op::Select) // It moves bits untouched, which rounding would not do for a NaN.
      Datapath::execute(let, wavefront);
  }

  /// Takes the precise value from the wavefront's bits.
  void widen(Value value, const Wavefront& wavefront) {
    const Kind kind = wavefront.dispatch.kernel.kind(value);
    for (const unsigned lane : EachLane{wavefront.active})
      precise(value, wavefront)[lane] = widened(kind, wavefront[value][lane]);
  }

  Lanes<Real>& precise(Value value, const Wavefront& wavefront) {
    return *registers_[wavefront.number].values[index(value)];
  }
  Lanes<Real>& precise(Variable variable, const Wavefront& wavefront) {
    return *registers_[wavefront.number].variables[index(variable)];
  }

  /// It takes memory at its first use, which most integers never see.
  class Register {
  public:
    Lanes<Real>& operator*() {
      return *(lanes_ ? lanes_ : lanes_ = std::make_unique<Lanes<Real>>());
    }

  private:
    std::unique_ptr<Lanes<Real>> lanes_;
  };

  struct Registers {
    std::vector<Register> values, variables;
  };
  std::vector<Registers> registers_; ///< For each wavefront of a group.
};

} // namespace

std::unique_ptr<Datapath> make_exact_datapath() { return std::make_unique<ExactDatapath>(); }

} // namespace brooksim
