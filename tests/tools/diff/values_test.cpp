// When two numbers count as the same, as bits in a stream.
#include "tests/support/catch.h"
#include "tools/diff/picture.h"

#include <algorithm>

namespace brooksim::diff {
namespace {

Number float_bits(core::Bits bits) { return {Scalar::Float, bits}; }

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

} // namespace
} // namespace brooksim::diff
