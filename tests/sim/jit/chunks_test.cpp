#include "sim/ir/walk.h"
#include "sim/jit/chunks.h"
#include "sim/lower/brook/lower.h"
#include "tests/support/catch.h"

#include <utility>

namespace brooksim::jit {
namespace {

using core::Stmt;

std::string repeated(int times, const std::string& text) {
  std::string all;
  for (int i = 0; i < times; ++i)
    all += text;
  return all;
}

TEST_CASE("No function is long, however the kernel nests") {
  const std::string line = "if (b > 1.0f) b = a[b];", loop = "for (i = 0; i < 9; i++)";
  const std::string body = GENERATE_COPY(
      repeated(600, line), loop + "{" + repeated(600, line + "if (b < 0.0f) break;") + "}",
      repeated(300, line + "else ") + "b = 0.0f;",
      repeated(40, loop + "{" + repeated(20, line) + "}"));
  CAPTURE(body.substr(0, 100));
  const Module module = compile_module(
      {"test.br", "kernel void k(float a[], out float b<>) { int i; b = a[0];" + body + "}"}, {});
  REQUIRE(!has_errors(module.diagnostics));
  const core::Kernel kernel = lower(*module.kernels[0], {});

  constexpr std::size_t chunk_size = 1000;
  std::vector<const Stmt*> emitted, in_order;
  std::size_t steps = 0, most_steps = 0;
  Chunker chunker(chunk_size, [&](const Chunker::Body& write) {
    const std::size_t outside = std::exchange(steps, 0);
    write();
    steps = outside;
  });
  const Chunker::Emit emit = [&](std::span<const Stmt> statements) {
    for (const Stmt& stmt : statements) {
      emitted.push_back(&stmt);
      steps += steps_to_compile({&stmt, 1});
      for_each_block(stmt, [&](const core::Block& inner) { steps -= steps_to_compile(inner); });
      most_steps = std::max(most_steps, steps);
      for_each_block(stmt, [&](const core::Block& inner) { chunker.block(inner, emit); });
    }
  };
  chunker.block(kernel.body, emit);

  for_each_statement(kernel.body, [&](const Stmt& stmt) { in_order.push_back(&stmt); });
  CHECK(emitted == in_order);
  CHECK(steps_to_compile(kernel.body) > 15 * chunk_size);
  CHECK(most_steps <= 2 * chunk_size);
}

} // namespace
} // namespace brooksim::jit
