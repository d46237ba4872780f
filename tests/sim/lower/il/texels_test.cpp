// The conversions of each format, on the way in and on the way out.
#include "tests/sim/lower/il/machine.h"

#include <cmath>
#include <limits>

namespace brooksim::il_test {
namespace {

using enum TexelFormat::Encoding;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr Word not_a_number = 0x7FC0'0000;

/// Draws one row of `from` into one of `to`.
Words copied(std::string_view engine, const Data& from, const Data& to,
             const std::string& mask = "") {
  const std::uint32_t pixels = 4 * from.words.size() / size_of(from.format.storage);
  return run(engine, pixel_shader(resource(0) + "sample_resource(0)_sampler(0) o0" + mask + ", v0"),
             {{"i0", from}, {"o0", to}}, {.domain = {.extent = {pixels, 1, 1}}})
      .at("o0")
      .words;
}

Words decoded(std::string_view engine, const Data& from) {
  return copied(engine, from,
                {Words(16 * from.words.size() / size_of(from.format.storage)), float4});
}

Words encoded(std::string_view engine, const Words& registers, TexelFormat format) {
  return copied(engine, {registers, float4},
                {Words(registers.size() * size_of(format.storage) / 16), format});
}

float half_value(unsigned half) {
  const int exponent = half >> 10 & 31, fraction = half & 1023;
  const float magnitude = exponent == 0    ? std::ldexp(fraction, -24)
                          : exponent == 31 ? infinity
                                           : std::ldexp(1024 + fraction, exponent - 25);
  return half >= 0x8000 ? -magnitude : magnitude;
}

} // namespace

TEST_CASE("a texel and a register convert both ways") {
  struct Row {
    TexelFormat format;
    Words stored, registers;
  };
  const Row rows[] = {
      {float1, {0x7F80'1234, 5}, {0x7F80'1234, 0, 0, 1.0F, 5, 0, 0, 1.0F}},
      {{{Scalar::Int, 2}}, {-1, 2}, {-1, 2, 0, 1}},
      {{{Scalar::Double, 1}}, {1, 0x7FF0'0000}, {1, 0x7FF0'0000, 0, 1.0F}},
      {{{Scalar::Double, 2}}, {1, 0, 3, 4}, {1, 0, 3, 4}},
      {{{Scalar::UChar, 4}}, {0xFF80'0201U}, {1, 2, 128, 255}},
      {{{Scalar::Char, 4}}, {0xFF80'0201U}, {1, 2, -128, -1}},
      {{{Scalar::UShort, 2}}, {0xFFFE'0001U}, {1, 65534, 0, 1}},
      {{{Scalar::Short, 2}}, {0xFFFE'0001U}, {1, -2, 0, 1}},
      {{{Scalar::UChar, 4}, Normalized}, {0xFF80'3300U}, {0, 0.2F, 128 / 255.0F, 1.0F}},
      {{{Scalar::Char, 4}, Normalized}, {0x7F81'FF00}, {0, -1 / 127.0F, -1.0F, 1.0F}},
      {{{Scalar::UShort, 2}, Normalized}, {0xFFFF'3333U}, {0.2F, 1.0F, 0, 1.0F}},
      {{{Scalar::Short, 2}, Normalized}, {0x8001'0007U}, {7 / 32767.0F, -1.0F, 0, 1.0F}},
      {{{Scalar::UShort, 4}, Half},
       {0xC100'3C00U, 0x7E00'0001},
       {1.0F, -2.5F, 0x1p-24F, not_a_number}},
      {{{Scalar::UShort, 1}, Rgb565},
       {0x07E1'F820},
       {1.0F, 1 / 63.0F, 0, 1.0F, 0, 1.0F, 1 / 31.0F, 1.0F}},
      {{{Scalar::UShort, 1}, Rgb555},
       {0x03E1'7C20},
       {1.0F, 1 / 31.0F, 0, 1.0F, 0, 1.0F, 1 / 31.0F, 1.0F}},
      {{{Scalar::UInt, 1}, Rgb10}, {0x3FF0'0402}, {1.0F, 1 / 1023.0F, 2 / 1023.0F, 1.0F}},
  };
  const char* engine = GENERATE("interp", "sim");
  for (const auto& [format, stored, registers] : rows) {
    CAPTURE(engine, to_string(format.storage), format.encoding);
    CHECK(decoded(engine, {stored, format}) == registers);
    CHECK(encoded(engine, registers, format) == stored);
  }
}

TEST_CASE("what does not fit a format is clamped, rounded or cut") {
  const char* engine = GENERATE("interp", "sim");
  const Words wild{-3.0F, 3.0F, not_a_number, 0.5F};
  CHECK(encoded(engine, wild, {{Scalar::UChar, 4}, Normalized}) == Words{0x8000'FF00U});
  CHECK(encoded(engine, wild, {{Scalar::Char, 4}, Normalized}) == Words{0x4000'7F81});
  CHECK(encoded(engine, {0x101, -2, 300, 4}, {{Scalar::UChar, 4}}) == Words{0x042C'FE01});
  CHECK(decoded(engine, {{0x8080'8080U}, {{Scalar::Char, 4}, Normalized}}) == Words(4, -1.0F));
}

TEST_CASE("every half converts exactly, and a float goes to the nearest or the even one") {
  const char* engine = GENERATE("interp", "sim", "gpu");
  const TexelFormat halves{{Scalar::UShort, 4}, Half};
  constexpr unsigned finite = 0x7C00;
  const auto pack = [](unsigned count, const auto& half) {
    return tabulate(count / 2, [&](unsigned i) { return half(2 * i) | half(2 * i + 1) << 16; });
  };
  const auto negative = [](unsigned i) { return 0x8000 + i + 1; }; // to minus infinity
  CHECK((decoded(engine, {pack(finite, negative), halves}) ==
         tabulate(finite, [&](unsigned i) { return half_value(negative(i)); })));

  const auto midpoint = [](unsigned i) {
    return i + 1 == finite ? 65520.0F : (half_value(i) + half_value(i + 1)) / 2;
  };
  const auto near_midpoints = [&](int step) {
    return encoded(engine,
                   tabulate(finite, [&](unsigned i) { return Word(midpoint(i)).bits + step; }),
                   halves);
  };
  CHECK((near_midpoints(-1) == pack(finite, [](unsigned i) { return i; })));
  CHECK((near_midpoints(0) == pack(finite, [](unsigned i) { return i + i % 2; })));
  CHECK((near_midpoints(1) == pack(finite, [](unsigned i) { return i + 1; })));
}

TEST_CASE("a place that is not written keeps its bits") {
  const char* engine = GENERATE("interp", "sim");
  const Data ones{Words(8, 1.0F), float4};
  CHECK(copied(engine, ones, {{0x8080'8080U, 0}, {{Scalar::Char, 4}, Normalized}}, "._y_w") ==
        Words{0x7F80'7F80, 0x7F00'7F00});
  CHECK(copied(engine, ones, {{0x8001'8400U}, {{Scalar::UShort, 1}, Rgb555}}, ".y") ==
        Words{0x83E1'87E0U});
  CHECK(copied(engine, ones, {{1, 0, 3, 0}, {{Scalar::Double, 1}}}, ".y") ==
        Words{1, 1.0F, 3, 1.0F});
}

} // namespace brooksim::il_test
