#include "sim/chip/texture.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

namespace brooksim {
namespace {

TEST_CASE("a tiled 64x64 texture, read as a global buffer, gives the forum's numbers") {
  std::vector<float> counting(std::size_t{64} * 64);
  std::iota(counting.begin(), counting.end(), 0.0F);
  const Texture input = Texture::tiled({}, {64, 64, 64}, counting.size());
  std::vector<std::byte> memory(input.size_in_bytes());
  input.encode(std::as_bytes(std::span(counting)), memory, Banks::Eight);

  std::vector<float> seen(24);
  const std::vector<std::byte> bytes =
      Texture::global_buffer({}, {4, 6, 64}, seen.size()).decode(memory, Banks::Eight);
  REQUIRE(bytes.size() == seen.size() * sizeof(float));
  std::memcpy(seen.data(), bytes.data(), bytes.size());
  CHECK(seen == std::vector<float>{0, 64, 4,  68, 2048, 2112, 2052, 2116, 2056, 2120, 2060, 2124,
                                   8, 72, 12, 76, 1040, 1104, 1044, 1108, 3088, 3152, 3092, 3156});
}

TEST_CASE("a texture's tiles are spread over eight banks") {
  // A float's micro tile has 256 bytes, and a bank one for each of 8 pipes. From the lowest, the
  // bits of the bank are x3^y8, x4^y7^y8 and x5^y6, and those of the pipe y3^x5, y4^x4^x5, y5^x3.
  const auto offset = [](std::uint32_t x, std::uint32_t y) {
    return Texture::tiled({}, {128, 512, 128}, 65536).offset_of(x, y, Banks::Eight);
  };
  constexpr std::uint64_t pipe = 256, bank = 8 * pipe, macro_tile = 8 * bank;
  CHECK(offset(32, 0) == 4 * bank + 3 * pipe);
  CHECK(offset(64, 0) == macro_tile);
  CHECK(offset(0, 64) == 2 * macro_tile + 4 * bank);
  CHECK(offset(0, 128) == 4 * macro_tile + 2 * bank);
  CHECK(offset(8, 256) == 8 * macro_tile + 2 * bank + 4 * pipe);
}

TEST_CASE("every layout gives back what was stored, and stays inside its size") {
  const Numeric format = GENERATE(Numeric{Scalar::Char, 3}, Numeric{Scalar::UShort, 1},
                                  Numeric{Scalar::Float, 3}, Numeric{Scalar::Double, 2});
  const Surface surface = GENERATE(Surface{77, 1, 128}, Surface{64, 141, 64}, Surface{70, 9, 128},
                                   Surface{130, 270, 192});
  const Banks banks = GENERATE(Banks::Four, Banks::Eight);
  const std::size_t count = std::size_t{surface.width} * surface.height - 23;
  std::vector<std::byte> elements(count * size_of(format));
  std::mt19937 random(1);
  std::ranges::generate(elements, [&] { return static_cast<std::byte>(random()); });

  for (const Texture& texture :
       {Texture::tiled(format, surface, count), Texture::global_buffer(format, surface, count)}) {
    const std::size_t size = texture.size_in_bytes();
    std::vector<std::byte> memory(2 * size);
    texture.encode(elements, memory, banks);
    CHECK((texture.decode(memory, banks) == elements));
    CHECK(std::ranges::count(std::span(memory).last(size), std::byte{}) == std::ssize(memory) / 2);
  }
}

} // namespace
} // namespace brooksim
