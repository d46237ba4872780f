// What the sanitizer's checks make of lowered IL.
#include "interp/kernel/reference_engine.h"
#include "tests/sim/lower/il/machine.h"
#include "tools/sanitize/sanitizer.h"

namespace brooksim::il_test {
namespace {

/// Of 64 threads, with as many cells in g[].
bool is_reported(const std::string& lines) {
  const Sanitizer sanitizer({});
  run(*make_reference_engine(Arithmetic::R700, sanitizer.probes()), compute_shader("64", lines),
      {{"g[]", {Words(256)}}}, {.mark_hazards = true});
  return sanitizer.found_errors();
}

} // namespace

TEST_CASE("the sanitizer reports a store outside g[], and a read there that is used") {
  CHECK(!is_reported("mov g[vaTid.x], l1"));
  CHECK(is_reported("mov g[vaTid.x + 1], l1"));
  CHECK(!is_reported("mov r0, g[64]\nmov g[vaTid.x], l1"));
  CHECK(is_reported("mov g[vaTid.x], g[64]"));
}

TEST_CASE("the sanitizer lets undefined words move about, until they decide something") {
  const std::string start = "mov r0.x, vaTid\nmov r1, r0\niadd r1, r1, l0\n";
  CHECK(!is_reported(start + "mov g[r1.x], r1.x"));
  CHECK(is_reported(start + "if_logicalz r1.y\nmov g[r1.x], r1.x\nendif"));
}

TEST_CASE("the sanitizer takes a fence for enough, even in a branch, but not the lack of one") {
  const auto exchange = [](const std::string& fence) {
    return "dcl_lds_size_per_thread 4\nult r2, vTid, l8\nif_logicalnz r2.x\n"
           "lds_write_vec mem, vTid\n" +
           fence + "\nixor r1, vTid, l1\nlds_read_vec g[vaTid.x], r1.x0\nendif";
  };
  CHECK(!is_reported(exchange("fence_lds")));
  CHECK(is_reported(exchange("")));
  CHECK(is_reported(exchange("fence_threads")));
}

} // namespace brooksim::il_test
