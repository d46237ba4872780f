// When two numbers count as the same: as bits in a stream, and as printed text.
#include "inspect/diff/picture.h"
#include "inspect/diff/recording.h"

#include <catch2/catch.hpp>

#include <algorithm>

namespace brooksim::diff {
namespace {

Number float_bits(core::Bits bits) { return {Scalar::Float, bits}; }

std::size_t differing_cells(std::string_view simulated, std::string_view recorded,
                            const Tolerance& tolerance = {}) {
  return std::ranges::count_if(align(simulated, recorded, tolerance), &Pair::differs);
}

TEST_CASE("distances count the values between two numbers") {
  CHECK(distance(float_bits(0x3F7F'FFFF), float_bits(0x3F80'0000)) == 1);
  CHECK(distance(float_bits(0x8000'0001), float_bits(2)) == 3);
  CHECK(distance(float_bits(0x7F7F'FFFF), float_bits(0x7F80'0000)) == 1);
  CHECK(distance(float_bits(0x7FC0'0000), float_bits(0x7F80'0000)) == infinitely_far);
  CHECK(distance({Scalar::Double, 0xFFF0'0000'0000'0000},
                 {Scalar::Double, 0x7FF0'0000'0000'0000}) == 0xFFE0'0000'0000'0000);
  CHECK(distance({Scalar::Char, 0xFF}, {Scalar::Char, 1}) == 2);
  CHECK(distance({Scalar::UChar, 0xFF}, {Scalar::UChar, 1}) == 254);
}

TEST_CASE("without a tolerance only the same bits agree") {
  for (const auto& [a, b] : {std::pair{0x8000'0000U, 0U}, {0x7FC0'0000, 0xFFC0'0001}}) {
    CHECK_FALSE(agree(float_bits(a), float_bits(b), {}));
    CHECK(agree(float_bits(a), float_bits(b), {.ulp = 0}));
    CHECK(agree(float_bits(a), float_bits(b), {.absolute = 0}));
  }
  CHECK_FALSE(agree(float_bits(0x7FC0'0000), float_bits(0), {infinitely_far, 1e300}));
  CHECK_FALSE(agree({Scalar::Int, 4}, {Scalar::Int, 5}, {.ulp = 1}));
  CHECK(agree({Scalar::Int, 4}, {Scalar::Int, 5}, {.absolute = 1}));
}

TEST_CASE("a picture of a large stream keeps a single difference") {
  constexpr std::uint32_t width = 3000, height = 40;
  Outcome outcome{.format = {Scalar::UChar, 1}, .shape = {width, height}};
  outcome.cells.resize(width * height);
  outcome.sides.fill(std::vector<std::byte>(width * height));
  outcome.sides[1][7 * width + 1000] = std::byte{1};
  CHECK(std::ranges::count(draw(outcome, {}).pixels, Rgb{255, 255, 0}) == 1);
}

TEST_CASE("text from Windows or a forum reads as the same numbers") {
  const auto [simulated, recorded] = GENERATE(table<const char*, const char*>({
      {"a: 1 2\n3\n", "\xEF\xBB\xBF\r\n a:\t1\xC2\xA0\xA0 2\r\n\r\n3\r\n\x1A"},
      {"1.500000e+10 2.5E-07", "1.500000e+010 2.5E-007"},
      {"inf -inf -nan nan nan", "1.#INF00 -1.#INF -1.#IND00 1.#QNAN0 -1.#IND"},
      {"inf -nan", "1.#INF00e+000 -1.#IND00e+000"},
      {"inf -inf -nan inf nan", "1.#J -1.#J -1.#J 1.#IO 1.#R"},
      {"1 2", "C:\\Brook+ 1.4\\bin>sum.exe -x 2\r\n1 2\r\n\r\nC:\\Brook+ 1.4\\bin>"},
      {"-0.000000", "0.000000"},
      {"x=3.141593, y=0.666667", "x = 3.14, y = 0.6667"},
      {"0.33", "0.333333"},
      {"340282346638528859811704183484516925440.00", "340282346638528860000000000000000000000.00"},
  }));
  CAPTURE(simulated, recorded);
  CHECK(differing_cells(simulated, recorded) == 0);
}

TEST_CASE("one changed cell is one difference") {
  const auto [simulated, recorded] = GENERATE(table<const char*, const char*>({
      {"1.000000 2.000000", "1.000000 2.000001"},
      {"3.146000", "3.14"},
      {"1.5e+10", "1.5e+011"},
      {"inf 1", "-1.#INF 1"},
      {"inf 1", "-1.#IND 1"},
      {"1.000000", "1.#INF00"},
      {"18446744073709551615", "18446744073709551614"},
      {"Passed.", "Failed."},
      {"1 2 3 4 5", "1 2 4 5"},
      {"sum 1 2", "C sum 1 2"},
      {"0.125 1.4 0.5", "0.125 1 0.5"}, // %g, where 1 is 1.00000
      {"0 0.5", "0.25 0.5"},
  }));
  CAPTURE(simulated, recorded);
  CHECK(differing_cells(simulated, recorded) == 1);
}

TEST_CASE("tolerances apply to printed numbers") {
  CHECK(differing_cells("0.12", "0.13", {.absolute = 0.01}) == 0);
  CHECK(differing_cells("0.12", "0.14", {.absolute = 0.01}) == 1);
  CHECK(differing_cells("1.00000000", "1.00000024", {.ulp = 2}) == 0);
  CHECK(differing_cells("1.00000000", "1.00000024", {.ulp = 1}) == 1);
}

TEST_CASE("a recording's control characters do not reach the terminal") {
  CHECK(to_text(align("a", "\33[2J", {}), "card.txt").find('\33') == std::string::npos);
}

} // namespace
} // namespace brooksim::diff
