#include "sim/chip/arithmetic.h"
#include "sim/ir/pipeline.h"
#include "sim/ir/verify.h"
#include "sim/lower/brook/lower.h"
#include "tests/support/catch.h"

#include <cstdlib>

namespace brooksim::core {
namespace {

/// Runs all the passes, verifies after each, and notes their names.
struct Recorder {
  explicit Recorder(const std::string& text) : module(compile_module({"test.br", text}, {})) {
    REQUIRE(!has_errors(module.diagnostics));
    options.after_pass = [this](Pass pass, const Kernel& kernel) {
      verify(kernel, name(pass));
      passes += std::string(name(pass)) + " ";
    };
  }

  Kernel run() { return run_passes(lower(*module.kernels.back(), {}), options); }

  /// The passes that the transformation leads to.
  std::string passes_of(const Transformation& transformation) {
    const Kernel kernel = run();
    passes.clear();
    const bool applies = transform(kernel, transformation, options).has_value();
    CHECK(applies == !passes.empty());
    return passes;
  }

  Module module;
  PassOptions options{
      .expand_intrinsics = expand_intrinsics, .optimize = true, .split_variables = true};
  std::string passes;
};

const std::string usual_passes =
    "expand_intrinsics simplify defer_canonicalization split_variables ";

TEST_CASE("a reduction is folded or fused before the other passes") {
  Recorder recorder("reduce void k(float a<>, reduce float r<>) {"
                    "  float i; for (i = 0.0f; i < a; i++) if (r < a) r += i; }");
  CHECK_FALSE(recorder.run().is_reduction);
  CHECK(recorder.passes == "lower fold_blocks " + usual_passes);

  const std::array<Extent, 2> factors{{{2, 2, 1}, {3, 1, 1}}};
  recorder.options.fused_factors = factors;
  recorder.passes.clear();
  CHECK(recorder.run().label_count == 1 + (2 * 2 * 3 - 1)); // The step's own, and one a copy.
  CHECK(recorder.passes == "lower fuse_passes simplify " + usual_passes);
}

TEST_CASE("a transformation runs the passes again, if it applies") {
  Recorder filter("kernel void k(float a[][], out float r<>) { int i, j; r = 0.0f;"
                  "  for (i = 0; i < 3; i++) for (j = 0; j < 3; j++) {"
                  "    if (a[i][j] < 0.0f) continue; r += a[instance().y + i][j]; } }");
  CHECK(filter.passes_of(UnrollLoops{}) == "unroll_loops simplify " + usual_passes);
  CHECK(filter.passes_of(UnrollAndJam{4}) == "unroll_and_jam " + usual_passes);
  CHECK(filter.passes_of(FlattenComponents{}).empty());

  Recorder square("kernel void k(float4 a<>, out float4 r<>) { r = a * a; }");
  CHECK(square.passes_of(FlattenComponents{}) == "flatten_components " + usual_passes);
  CHECK(square.passes_of(UnrollLoops{}).empty());
}

TEST_CASE("rows are not jammed if they may part ways or scatter") {
  const std::string text =
      GENERATE("kernel void k(float a[], out float r<>) { if (instance().y > 2) r = a[0]; }",
               "kernel void k(out float r[]) { r[0] = 1.0f; }");
  CHECK(Recorder(text).passes_of(UnrollAndJam{2}).empty());
}

TEST_CASE("BROOKSIM_VERIFY catches a faulty pass, and nothing is verified without it") {
  const PassOptions faulty{.expand_intrinsics = [](Kernel kernel) {
    kernel.body.push_back({Barrier{}, {}});
    return kernel;
  }};
  unsetenv("BROOKSIM_VERIFY");
  CHECK_NOTHROW(run_passes({}, faulty));
  setenv("BROOKSIM_VERIFY", "1", /*overwrite=*/1);
  CHECK_THROWS_WITH(run_passes({}, faulty), Catch::Contains("after expand_intrinsics"));
  CHECK_THROWS_WITH(run_passes(faulty.expand_intrinsics({}), {}), Catch::Contains("after lower"));
}

} // namespace
} // namespace brooksim::core
