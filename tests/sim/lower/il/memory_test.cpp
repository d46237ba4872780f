// Textures, constant buffers, g[] and the UAV.
#include "tests/sim/lower/il/machine.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::il_test {
namespace {

constexpr int width = 8, height = 4;

/// Texel (x, y) holds 100 + 10 y + x.
Word texel(int x, int y) {
  return 100 + 10 * std::clamp(y, 0, height - 1) + std::clamp(x, 0, width - 1);
}

Words picture(const auto& at) {
  return tabulate(width * height, [&](int i) { return Word(at(i % width, i / width)); });
}

void check_picture(const std::string& lines, const auto& expected, const char* type = "2d,unnorm") {
  for (const char* engine : {"interp", "sim", "bundles"}) {
    CAPTURE(engine, lines);
    CHECK(run(engine, pixel_shader(resource(3, type) + lines),
              {{"i3", {picture(texel), uint1, height}},
               {"o0", {Words(width * height), uint1, height}}},
              {.domain = {.extent = {width, height, 1}}})
              .at("o0")
              .words == picture(expected));
  }
}

Words counting(std::uint32_t count) {
  return tabulate(count, [](unsigned i) { return 100 + i; });
}

} // namespace

TEST_CASE("a sample rounds down and clamps") {
  check_picture("sample_resource(3)_sampler(0) o0, v0", texel);
  check_picture("sample_resource(3)_sampler(7) o0, v0.yx",
                [](int x, int y) { return texel(y, x); });
  check_picture(R"(
    dcl_literal l10, -2.0, 0.75, 0, 0
    add r0, v0, l10
    sample_resource(3)_sampler(0) o0, r0)",
                [](int x, int y) { return texel(x - 2, y + 1); });
  check_picture(R"(
    dcl_literal l10, 0x7FFFFFFF, -1, 0, 0
    ftoi r0, v0
    imul r0, r0, l10
    itof r0, r0
    sample_resource(3)_sampler(0) o0, r0)",
                [](int x, int y) { return texel(static_cast<int>(x * 0x7FFF'FFFFU), -y); });
  check_picture(
      "sample_resource(3)_sampler(0) o0, v0", [](int x, int) { return texel(x, 0); }, "1d,unnorm");
}

TEST_CASE("a sample's offsets come before the rounding and the clamp") {
  check_picture("sample_resource(3)_sampler(0)_aoffimmi(-3.0,0.5,0.0) o0, v0",
                [](int x, int y) { return texel(x - 3, y + 1); });
  check_picture("flr r0, v0.yx\nmul r0, r0, r0\n"
                "sample_resource(3)_sampler(0)_aoffimmi(0.5,-0.5,0) o0, r0",
                [](int x, int y) { return texel(y * y, x * x - 1); });
}

TEST_CASE("without unnorm, coordinates run from 0 to 1") {
  check_picture(
      "mov_d8 r0, v0\nsample_resource(3)_sampler(0) o0, r0",
      [](int x, int y) { return texel(x, y / 2); }, "2d");
}

TEST_CASE("a load takes integers, and gives 0 outside") {
  check_picture(R"(
    ftoi r0, v0
    load_resource(3)_aoffimmi(2,-1,0) o0, r0)",
                [](int x, int y) { return x + 2 < width && y > 0 ? texel(x + 2, y - 1) : 0; });
}

TEST_CASE("resinfo gives a resource's size") {
  const std::string shader = pixel_shader(resource(0) + R"(
    resinfo_resource(0) o0, l0
    resinfo_resource(0)_uint g[0], l0)");
  const Resources after =
      run(GENERATE("interp", "sim", "bundles"), shader,
          {{"i0", {Words(15), uint1, 3}}, {"o0", {Words(4)}}, {"g[]", {Words(4)}}});
  CHECK(after.at("o0").words == Words{5.0F, 3.0F, 0, 1.0F});
  CHECK(after.at("g[]").words == Words{5, 3, 0, 1});
}

TEST_CASE("a pixel knows its position, with the domain's origin, and its number") {
  const std::string shader = pixel_shader(R"(
    dcl_output_usage(generic) o5.xyzw
    dcl_literal l10, 1.5, 2.0, 0, 0
    mov o0.xy, vWinCoord0
    sub r0, v0, l10
    ftoi o0.zw, r0.xyxy
    mov o5, vObjIndex0)");
  const Resources after = run(GENERATE("interp", "sim", "bundles"), shader,
                              {{"o0", {Words(24), uint4, 3}}, {"o5", {Words(6, 9), uint1, 3}}},
                              {.domain = {{0, 1, 0}, {2, 2, 1}}});
  const Words& words = after.at("o0").words;
  CHECK(Words(words.begin() + 8, words.end()) ==
        Words{0.5F, 1.5F, -1, 0, 1.5F, 1.5F, 0, 0, 0.5F, 2.5F, -1, 0, 1.5F, 2.5F, 0, 0});
  CHECK(after.at("o5").words == Words{9, 9, 0, 1, 2, 3});
}

TEST_CASE("a constant outside its declaration reads as a NaN") {
  const std::string shader = pixel_shader(R"(
    dcl_cb cb2[3]
    ftoi r0, v0
    mov r1, l3
    mov o0.x, cb2[l1.x + 1].w
    mov o0.y, cb2[r0.x - 1].z
    mov o0.z, cb2[r1.x]
    mov o0.w, cb2[0])");
  constexpr Word missing = 0x7FFF'FFFF;
  CHECK(run(GENERATE("interp", "sim", "bundles"), shader,
            {{"cb2", {counting(32)}}, {"o0", {Words(20)}}}, {.domain = {.extent = {5, 1, 1}}})
            .at("o0")
            .words == tabulate(20, [&](unsigned i) {
          const unsigned slot = i / 4 - 1;
          return Words{111, slot < 3 ? 102 + 4 * slot : missing, missing, 103}[i % 4];
        }));
}

TEST_CASE("g[] is read and written by any instruction, and nothing happens outside it") {
  const std::string shader = pixel_shader(R"(
    ftoi r0, v0
    iadd g[r0.x - 1].y_w, g[r0.x - 1].x, l1
    mov o0, g[r0.x - 1].y)");
  const Resources after =
      run(GENERATE("interp", "sim", "bundles", "gpu"), shader,
          {{"g[]", {counting(8)}}, {"o0", {Words(4, 9), uint1}}},
          {.domain = {.extent = {4, 1, 1}}, .mark_hazards = GENERATE(false, true)});
  CHECK(after.at("g[]").words == Words{100, 101, 102, 101, 104, 105, 106, 105});
  CHECK(after.at("o0").words == Words{0, 101, 105, 0});
}

TEST_CASE("a raw UAV takes byte addresses") {
  const std::string shader = compute_shader("1", R"(
    dcl_raw_uav_id(11)
    dcl_literal l10, 20, 0, 0, 0
    uav_raw_load_id(11) r0, l10.x
    uav_raw_store_id(11) mem0, l4.x, r0
    uav_raw_store_id(11) mem.x_z, l10.x, l7
    uav_raw_store_id(11) mem.x, l4_neg(xyzw), l8)");
  CHECK(run(GENERATE("interp", "sim", "bundles", "gpu"), shader, {{"uav11", {counting(7)}}})
            .at("uav11")
            .words == Words{100, 105, 106, 0, 0, 7, 106});
}

TEST_CASE("a structured UAV takes an index and a byte offset") {
  const std::string shader = compute_shader("3", R"(
    dcl_struct_uav_id(0) 16
    dcl_literal l10, 0x40000000, 0, 0, 0
    mov r1.x, vaTid
    mov r1.y, l8
    uav_struct_load_id(0) r0.xy, r1
    uav_struct_store_id(0) mem.xy, r1.x0, r0.yx
    uav_struct_store_id(0) mem, l10, l9)");
  CHECK(run(GENERATE("interp", "sim", "bundles"), shader, {{"uav0", {counting(8)}}})
            .at("uav0")
            .words == Words{103, 102, 102, 103, 107, 106, 106, 107});
}

} // namespace brooksim::il_test
