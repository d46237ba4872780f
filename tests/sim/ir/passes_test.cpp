// That the passes do their work. That they keep a kernel's meaning is for the corpus and the random
// kernels to show, since the reference engine runs without them.

#include "sim/ir/builder.h"
#include "sim/ir/passes/defer_canonicalization.h"
#include "sim/ir/passes/simplify.h"
#include "sim/ir/walk.h"
#include "sim/lower/brook/lower.h"
#include "tests/support/catch.h"

#include <fmt/format.h>

namespace brooksim::core {
namespace {

/// The last kernel of the text. Its locations dangle.
Kernel lowered(const std::string& text) {
  const Module module = compile_module({"test.br", text}, {});
  REQUIRE(!has_errors(module.diagnostics));
  return lower(*module.kernels.back(), {});
}

Kernel simplified(const std::string& body) {
  return simplify(lowered("kernel void k(float a<>, float b<>, out float r<>) {" + body + "}"));
}

int count(const Block& block, Op op) {
  int found = 0;
  for (const Stmt& stmt : block) {
    const auto* apply = definition_in<Apply>(stmt);
    found += apply && apply->op == op;
    for_each_block(stmt, [&](const Block& inner) { found += count(inner, op); });
  }
  return found;
}

TEST_CASE("simplify shares repeated work, folds constants and drops what is unused") {
  CHECK(count(simplified("float t = a * b; r = t + a * b;").body, Op::Multiply) == 1);
  CHECK(count(simplified("float t = 2.0f; r = a + t * 3.0f;").body, Op::Multiply) == 0);
  CHECK(count(simplified("float t = a * b; if (1 > 2) r = t;").body, Op::Multiply) == 0);
}

TEST_CASE("simplify uses no identity that IEEE arithmetic lacks") {
  CHECK(count(simplified("r = a * 0.0f;").body, Op::Multiply) == 1);
  CHECK(count(simplified("r = a + 0.0f;").body, Op::Add) == 1);
  CHECK(count(simplified("r = a - a;").body, Op::Subtract) == 1);
}

TEST_CASE("simplify drops an And or an Or with all ones or all zeros") {
  const auto [kind, ones] = GENERATE(table<Kind, double>({{Kind::Bool, 1}, {Kind::Int, -1}}));
  const Op op = GENERATE(Op::And, Op::Or);
  const bool is_ones = GENERATE(false, true), is_first = GENERATE(false, true);
  Kernel kernel;
  Builder builder(kernel);
  const Term x = builder.add_constant(Kind::Int);
  const Term unknown = kind == Kind::Bool ? x < 5 : x, known = unknown.like(is_ones ? ones : 0);
  const Term result = is_first ? apply(op, known, unknown) : apply(op, unknown, known);
  builder.store(builder.add_memory({"r", Access::Output, {Scalar::Int}}), {},
                {kind == Kind::Bool ? select(result, x.like(7), x.like(8)) : result});
  const Block body = simplify(kernel).body;
  CHECK(count(body, op) == 0);
  const auto reads_x = [](const Stmt& stmt) { return definition_in<Constant>(stmt) != nullptr; };
  CHECK(std::ranges::any_of(body, reads_x) == (is_ones == (op == Op::And)));
}

TEST_CASE("simplify sees through a pair of bit casts") {
  Kernel kernel;
  Builder builder(kernel);
  const Term x = builder.add_constant(Kind::Float), d = builder.add_constant(Kind::Double);
  const Term i = builder.add_constant(Kind::Int);
  const Term low = apply(Op::LowWord, d), high = apply(Op::HighWord, d);
  const Term pair = apply(Op::FromWords, i, i + 1);
  const auto output = [&](Scalar scalar, Value value) {
    builder.store(builder.add_memory({"r", Access::Output, {scalar}}), {}, {value});
  };
  output(Scalar::Float, apply(Op::FromBits, apply(Op::ToBits, x)));
  output(Scalar::Int, apply(Op::ToBits, apply(Op::FromBits, i)));
  output(Scalar::Double, apply(Op::FromWords, low, high));
  output(Scalar::Int, apply(Op::LowWord, pair) * apply(Op::HighWord, pair));
  for (const Op cast : {Op::ToBits, Op::FromBits, Op::LowWord, Op::HighWord, Op::FromWords})
    CHECK(count(simplify(kernel).body, cast) == 0);

  output(Scalar::Double, apply(Op::FromWords, high, low));
  CHECK(count(simplify(kernel).body, Op::FromWords) == 1);
}

TEST_CASE("simplify leaves nothing of a signed division by 1, as a shader spells it") {
  const auto [divisor, is_one] = GENERATE(table<int, bool>({{1, true}, {-1, false}}));
  Kernel kernel;
  Builder builder(kernel);
  const Term x = builder.add_constant(Kind::Int);
  const Term negated = -x;
  const Term quotient = apply(Op::DivideUnsigned, select(x < negated, negated, x), x.like(1));
  const Term signs_differ = ((x ^ x.like(divisor)) & 0x8000'0000) != 0;
  builder.store(builder.add_memory({"r", Access::Output, {Scalar::Int}}), {},
                {select(signs_differ, -quotient, quotient)});
  CHECK(count(simplify(kernel).body, Op::Select) == (is_one ? 0 : 2));
}

TEST_CASE("only a result whose bits can be seen is canonicalized") {
  const auto needed = [](const std::string& body) {
    return count(defer_canonicalization(simplified(body)).body, Op::Canonicalize);
  };
  CHECK(needed("r = (a * b + a) * b;") == 1);
  CHECK(needed("r = a * b > 0.0f ? a : b;") == 0);
}

TEST_CASE("a conversion looks at a NaN's bits only if they may be stored") {
  const auto looks = [](const std::string& body) {
    return count(defer_canonicalization(simplified(body)).body, Op::HighWord);
  };
  CHECK(looks("r = (double)a;") == 1);
  CHECK(looks("r = (double)a * (double)b;") == 0);
  CHECK(looks("r = (float)(double)a * b;") == 0);
}

/// Each of `levels` sub-kernels returns `formula`, in which {0} is a call of the one before it.
std::string call_tree(int levels, const std::string& formula) {
  std::string text = "kernel float f0(float x) { return x + 1.0f; }\n";
  for (int level = 1; level <= levels; ++level)
    text += fmt::format("kernel float f{}(float x) {{ return {}; }}\n", level,
                        fmt::format(fmt::runtime(formula), fmt::format("f{}(x)", level - 1)));
  return text + fmt::format("kernel void k(float a<>, out float r<>) {{ r = f{}(a); }}", levels);
}

TEST_CASE("inlining is refused past its limits, by name") {
  CHECK(count(lowered(call_tree(10, "{0} + {0}")).body, Op::Add) == 2 * 1024 - 1);
  CHECK_THROWS_WITH(lowered(call_tree(60, "{0} + {0}")),
                    Catch::Contains("operations once its sub-kernels"));
  CHECK_THROWS_WITH(lowered(call_tree(250, "{0} + x + x + x + x + x + x + x + x + x + x")),
                    Catch::Contains("deep once its sub-kernels"));
}

} // namespace
} // namespace brooksim::core
