#include "sim/chip/arithmetic.h"
#include "sim/ir/analysis/idioms.h"
#include "sim/ir/pipeline.h"
#include "sim/ir/walk.h"
#include "sim/lower/brook/lower.h"
#include "tests/support/catch.h"

namespace brooksim::core {
namespace {

TEST_CASE("Min and max are recognised after their expansion") {
  const auto [formula, wanted] = GENERATE(table<std::string, std::vector<Op>>({
      {"min(a, b)", {Op::Min}},
      {"max(min(a + b, b), a)", {Op::Min, Op::Max}},
      {"min(a, b) - max(a, b)", {Op::Min, Op::Max}},
      {"a == b ? 0.0f : a < b ? a : b", {}},
  }));
  CAPTURE(formula);
  const Module module = compile_module(
      {"test.br", "kernel void k(float a<>, float b<>, out float c<>) { c = " + formula + "; }"},
      {});
  REQUIRE(!has_errors(module.diagnostics));
  const Kernel kernel = run_passes(
      lower(*module.kernels[0], {}),
      {.expand_intrinsics = expand_intrinsics, .optimize = true, .split_variables = true});
  const Variations variations = find_variations(kernel, true);
  std::vector<Op> found;
  for (const Stmt& stmt : kernel.body)
    if (const auto* apply = definition_in<Apply>(stmt))
      if (const std::optional<Apply> extremum = find_extremum(variations, *apply))
        found.push_back(extremum->op);
  CHECK(found == wanted);
}

} // namespace
} // namespace brooksim::core
