#include "gpu/probe.h"

#include "sim/ir/builder.h"
#include "sim/ir/formula.h"

#include <fmt/format.h>

namespace brooksim::opencl {
namespace {

using namespace core;

/// With both signs, in every pair. The least normal number times the float below 1 must be flushed,
/// though gradual underflow rounds it up; the one above it times the second below 1 must not,
/// though it is too small before rounding.
constexpr std::array<std::uint32_t, 16> magnitudes{
    0,           1,           0x0040'0000, 0x007F'FFFF, 0x0080'0000, 0x0080'0001,
    0x00C0'0000, 0x3F00'0000, 0x3F7F'FFFE, 0x3F7F'FFFF, 0x3F80'0000, 0x3F80'0001,
    0x4B80'0000, 0x7E80'0000, 0x7E80'0001, 0x7F80'0000};

/// Each as an Int. A compiler may take the last two for a test of bits, and for a minimum.
std::vector<std::pair<std::string_view, Value>> try_all(Term a, Term b) {
  std::vector<std::pair<std::string_view, Value>> results;
  const auto add = [&](std::string_view what, Term result) {
    const Term one = a.builder->integer(1), zero = one.like(0);
    results.emplace_back(what, result.kind() == Kind::Bool ? select(result, one, zero)
                                                           : apply(Op::ToBits, result));
  };
  for (const Op op : {Op::Add, Op::Subtract, Op::Multiply, Op::Quotient, Op::Equal, Op::NotEqual,
                      Op::Less, Op::LessEqual, Op::Floor, Op::Truncate, Op::Sqrt})
    add(name(op), a.builder->apply(op, a, b, a.like(0)));
  add("fma", a.builder->apply(Op::Fma, a, b, a.like(1))); // It is never used near underflow.
  add("reciprocal", apply(Op::Quotient, a.like(1), a));
  const Term nothing = a.like(0), below = select(a < nothing, a.like(-1), nothing);
  add("sign", select(a > nothing, a.like(1), below));
  add("select", select(a < b, a, b));
  return results;
}

} // namespace

std::optional<std::string> probe_flushing(Engine& engine) {
  Kernel formula;
  Builder model(formula);
  const Term first = model.add_constant(Kind::Float);
  const auto wanted = try_all(first, model.add_constant(Kind::Float));

  Kernel kernel{.name = "probe"};
  Builder builder(kernel);
  const Numeric pair{Scalar::Float, 2}, word{Scalar::UInt};
  const std::vector<Term> operands =
      builder.load(builder.add_memory({"operands", Access::Input, pair}));
  for (const auto& [what, result] : try_all(operands[0], operands[1]))
    builder.store(builder.add_memory({std::string(what), Access::Output, word}), {}, {result});

  constexpr std::uint32_t count = 2 * magnitudes.size();
  const auto number = [](std::uint32_t i) { return magnitudes[i / 2] | i << 31; };
  std::vector<std::array<std::uint32_t, 2>> pairs(std::size_t{count} * count);
  for (std::uint32_t i = 0; i < pairs.size(); ++i)
    pairs[i] = {number(i / count), number(i % count)};

  const Extent extent{count * count, 1, 1};
  std::vector<std::unique_ptr<Buffer>> owned;
  std::vector<Buffer*> buffers;
  buffers.reserve(kernel.memories.size());
  for (const MemoryInfo& memory : kernel.memories)
    buffers.push_back(owned.emplace_back(engine.allocate(memory.format, extent)).get());
  engine.upload(std::as_bytes(std::span(pairs)), *buffers[0]);
  engine.launch({engine.compile(kernel).get(), buffers, {}, {.extent = extent}});

  Formula chip(std::move(formula));
  std::vector<std::uint32_t> found(pairs.size());
  for (std::size_t result = 0; result < wanted.size(); ++result) {
    engine.download(*buffers[1 + result], std::as_writable_bytes(std::span(found)));
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      chip.evaluate(std::array<Bits, 2>{pairs[i][0], pairs[i][1]});
      if (const auto& [what, value] = wanted[result]; found[i] != chip[value])
        return fmt::format("{} of {:#x} and {:#x} gives {:#x}, and not {:#x}", what, pairs[i][0],
                           pairs[i][1], found[i], chip[value]);
    }
  }
  return std::nullopt;
}

} // namespace brooksim::opencl
