#include "sim/chip/arithmetic.h"
#include "sim/ir/analysis/phases.h"
#include "sim/ir/analysis/variation.h"
#include "sim/ir/pipeline.h"
#include "sim/ir/walk.h"
#include "sim/lower/brook/lower.h"
#include "tests/support/catch.h"

#include <set>

namespace brooksim::core {
namespace {

const PassOptions as_for_sim{
    .expand_intrinsics = expand_intrinsics, .optimize = true, .split_variables = true};

Kernel group_kernel(const std::string& statements) {
  const std::string text = R"(Attribute[GroupSize(128, 1, 1)]
    kernel void k(int n, float4 a<>, out float4 b[]) {
      shared float4 s[256];
      int own = instanceInGroup().x, i;
      float4 t = a;)" + statements +
                           "b[instance().x] = t; }";
  const Module module = compile_module({"test.br", text}, {});
  REQUIRE(!has_errors(module.diagnostics));
  return run_passes(lower(*module.kernels[0], {}), as_for_sim);
}

/// A word for each phase that touches shared memory.
std::string accesses_by_phase(const Kernel& kernel) {
  const auto is_shared = [&](const auto* access) {
    return access && kernel.memories[index(access->memory)].access == Access::Shared;
  };
  std::string words;
  for (const Phase phase : find_phases(kernel)) {
    std::set<std::string> kinds;
    for_each_statement(phase, [&](const Stmt& stmt) {
      if (is_shared(std::get_if<Load>(&stmt.node)))
        kinds.insert("load");
      if (is_shared(std::get_if<Store>(&stmt.node)))
        kinds.insert("store");
    });
    for (const std::string& kind : kinds)
      words += kind;
    words += kinds.empty() ? "" : ";";
  }
  return words;
}

TEST_CASE("A phase ends where a barrier parts loads from stores") {
  const auto [statements, wanted] = GENERATE(table<std::string, std::string>({
      {"s[own] = t; syncGroup(); t = s[own ^ 1];", "store;load;"},
      {"s[2 * own] = t; syncGroup(); s[2 * own + 1] = -t; syncGroup(); t = s[own];", "store;load;"},
      {"t += s[3]; syncGroup(); t += s[own]; syncGroup(); s[own] = t;", "load;store;"},
      {"if (own > 3) s[own] = t; syncGroup(); for (i = 0; i < own; i++) t += s[i];", "store;load;"},
      {"for (i = 0; i < n; i++) { s[own] = t; syncGroup(); t += s[i]; syncGroup(); }",
       "store;load;"},
      {"s[own] = t; if (n > 2) { syncGroup(); t = s[0]; }", "store;load;"},
      {"s[own] = t; if (n > 2) return; syncGroup(); t = s[0];", "store;load;"},
  }));
  CAPTURE(statements);
  const Kernel kernel = group_kernel(statements);
  REQUIRE(allows_fission(kernel));
  CHECK(accesses_by_phase(kernel) == wanted);
}

TEST_CASE("There is no fission if instances may race") {
  const std::string statements = GENERATE(
      "s[own] = t; t = s[own ^ 1];", "t += s[own ^ 1]; s[own] = t;",
      "if (own < 64) s[own] = t; else t = s[0];", "s[own] = t; if (n > 2) syncGroup(); t = s[0];",
      "s[own] = t; for (i = 0; i < n; i++) syncGroup(); t = s[0];",
      "for (i = 0; i < n; i++) { s[own] = t; syncGroup(); t += s[i]; }",
      "for (i = 0; i < n; i++) { s[own] = t; if (i == 2) break; syncGroup(); } t = s[0];",
      "s[own / 2] = t; syncGroup(); t = s[own];",
      "s[own] = t; s[own + 1] = -t; syncGroup(); t = s[own];",
      "s[2 * own] = t; s[2 * own + 2] = -t; syncGroup(); t = s[own];",
      "s[2 * own] = t; s[own] = -t; syncGroup(); t = s[own];");
  CAPTURE(statements);
  CHECK_FALSE(allows_fission(group_kernel(statements)));
}

TEST_CASE("There is no fission if instances may part ways around a barrier") {
  const std::string statements =
      GENERATE("if (own < 64) syncGroup();", "if (instance().y > 0) syncGroup();",
               "for (i = 0; i < own; i++) syncGroup();", "if (a.x > 0.0f) return; syncGroup();",
               "for (i = 0; i < n; i++) { syncGroup(); if (own == i) break; }");
  CAPTURE(statements);
  CHECK_FALSE(allows_fission(group_kernel(statements)));
}

TEST_CASE("Separated phases share only uniform values") {
  const Kernel kernel = group_kernel(R"(
      int low = own < n && a.x < a.y, step = 2 * own + n;
      if (low) t = -t;
      for (i = 0; i < n; i++) {
        s[own] = t; syncGroup();
        if (low) t += s[step + instance().y];
        syncGroup();
      })");
  const auto values_from_elsewhere = [](const Kernel& tree) {
    const Variations variations = find_variations(tree, false);
    std::set<Value> found;
    for (const Phase phase : find_phases(tree)) {
      std::set<Value> own;
      for_each_statement(phase, [&](const Stmt& stmt) {
        for_each_result(stmt, [&](Value result) { own.insert(result); });
        for_each_operand(stmt, [&](Value operand) {
          if (!own.contains(operand) && !variations[operand].is_uniform())
            found.insert(operand);
        });
      });
    }
    return found.size();
  };
  CHECK(values_from_elsewhere(kernel) > 0);
  CHECK(values_from_elsewhere(transform(kernel, SeparatePhases{}, as_for_sim).value()) == 0);
}

} // namespace
} // namespace brooksim::core
