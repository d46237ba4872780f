// Compute shaders: the numbers of threads, shared memory and fences.
#include "tests/sim/lower/il/machine.h"

namespace brooksim::il_test {
namespace {

/// The shader leaves four words in r0.
void check_threads(const std::string& size, std::uint32_t threads, const Run& how,
                   const std::string& lines, const auto& expected) {
  const Words wanted =
      tabulate(4 * threads, [&](unsigned i) { return Words(expected(i / 4))[i % 4]; });
  for (const char* engine : {"interp", "sim", "bundles", "gpu"}) {
    CAPTURE(engine, lines);
    CHECK(run(engine, compute_shader(size, lines + "\nmov g[vAbsTidFlat.x], r0"),
              {{"g[]", {Words(4 * threads)}}}, how)
              .at("g[]")
              .words == wanted);
  }
}

} // namespace

TEST_CASE("threads are numbered flat, under either name") {
  check_threads("48", 144, {.grid = {3, 1, 1}}, R"(
    iadd r0.x, vAbsTidFlat0.w, vaTid0.x
    iadd r0.y, vTidInGrpFlat.z, vTid.x
    iadd r0.z, vThreadGrpIdFlat.y, vTGroupid.x
    mov r0.w, vTidInGrp.x)",
                [](unsigned t) { return Words{2 * t, 2 * (t % 48), 2 * (t / 48), t % 48}; });
}

TEST_CASE("threads are numbered along each axis") {
  check_threads("4, 3, 2", 24 * 12, {.grid = {3, 2, 2}}, R"(
    dcl_total_num_thread_group 3, 2, 2
    dcl_literal l10, 100, 10000, 0, 0
    imad r0, vTidInGrp, l10.x, vThreadGrpId
    imad r0.xyz0, vAbsTid, l10.y, r0)",
                [](unsigned t) {
                  const auto code = [](unsigned group, unsigned size, unsigned thread) {
                    return 10000 * (group * size + thread) + 100 * thread + group;
                  };
                  const unsigned group = t / 24;
                  return Words{code(group % 3, 4, t % 4), code(group / 3 % 2, 3, t / 4 % 3),
                               code(group / 6, 2, t / 12 % 2), 0};
                });
}

TEST_CASE("a thread writes its own shared memory, and after a barrier reads another's") {
  check_threads(
      "128", 256, {.grid = {2, 1, 1}}, R"(
    dcl_lds_size_per_thread 8
    dcl_lds_sharing_mode _wavefrontRel
    dcl_literal l10, 127, 1000, 2000, 3000
    iadd r1, vaTid, l10
    lds_write_vec mem, r1
    lds_write_vec_lOffset(4) mem, l7
    lds_write_vec_lOffset(4) mem._y__, vTid
    fence_threads_lds
    ixor r2.x, vTid, l10.x
    mov r2.y, l4
    lds_read_vec r0.xy, r2.xy
    lds_read_vec r0.zw, r2.x0)",
      [](unsigned t) { return Words{7, t % 128 ^ 127, (t ^ 127) + 2000, (t ^ 127) + 3000}; });
}

TEST_CASE("neighborExch transposes what four threads read") {
  check_threads("64", 64, {}, R"(
    dcl_lds_size_per_thread 4
    dcl_literal l10, 0, 100, 200, 300
    iadd r1, vTid, l10
    lds_write_vec mem, r1
    fence_lds
    ixor r2, vTid, l9
    lds_read_vec_neighborExch r0, r2.x0)",
                [](unsigned t) {
                  return tabulate(
                      4, [&](unsigned i) { return ((t / 4 * 4 + i) ^ 9) + 100 * (t % 4); });
                });
}

TEST_CASE("in the absolute mode, all wavefronts write one block") {
  const std::string mode = GENERATE("dcl_lds_sharing_mode _wavefrontAbs\nlds_write_vec",
                                    "lds_write_vec_sharingMode(abs)");
  check_threads("64", 64, {.chip = "rv730"}, R"(
    dcl_lds_size_per_thread 4
    dcl_literal l10, 32, 31, 0, 0
    and r1, vTid, l10
    if_logicalnz r1.x
    )" + mode + R"( mem, vTid
    endif
    fence_threads
    lds_read_vec r0, r1.y0)",
                [](unsigned t) { return Words(4, 32 + t % 32); });
}

TEST_CASE("a wavefront stays in lockstep with one fence to a trip") {
  check_threads("64", 128, {.grid = {2, 1, 1}}, R"(
    dcl_lds_size_per_thread 4
    mov r0, vaTid
    dcl_literal l10, 32, 0, 0, 0
    mov r2, l10.x
    whileloop
      lds_write_vec mem, r0
      fence_lds
      ixor r3, vTid, r2
      lds_read_vec r4, r3.x0
      iadd r0, r0, r4
      ushr r2, r2, l1
      break_logicalz r2.x
    endloop)",
                [](unsigned t) { return Words(4, t < 64 ? 2016 : 2016 + 64 * 64); });
}

TEST_CASE(
    "threads that skip a fence wait for those that reach it, and none passes a barrier early") {
  check_threads("128", 128, {}, R"(
    dcl_lds_size_per_thread 4
    dcl_literal l10, 32, 64, 0, 0
    mov r0, vTid
    lds_write_vec mem, r0
    fence_threads
    ult r1, vTid, l10.y
    if_logicalnz r1.x ; The first wavefront sums its numbers.
      mov r2, l10.x
      whileloop
        ult r1, vTid, r2
        if_logicalnz r1.x
          iadd r3, vTid, r2
          lds_read_vec r4, r3.x0
          iadd r0, r0, r4
          lds_write_vec mem, r0
          fence_lds_memory
        endif
        ushr r2, r2, l1
        break_logicalz r2.x
      endloop
    endif
    fence_threads
    lds_read_vec r0, l0)",
                [](unsigned) { return Words(4, 2016); });
}

TEST_CASE("a fence in a pixel shader does nothing") {
  CHECK(run("interp", pixel_shader("fence_threads\nmov o0, l3"), {{"o0", {Words(4)}}})
            .at("o0")
            .words == Words(4, 3));
}

} // namespace brooksim::il_test
