// Where buffers go in video memory.

#include "sim/device/address_space.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <map>
#include <random>

namespace brooksim {
namespace {

TEST_CASE("a buffer goes where a scan from address 0 would put it") {
  std::mt19937 random(1);
  AddressSpace space;
  std::map<std::uint64_t, std::uint64_t> taken;
  for (int step = 0; step < 3000; ++step) {
    if (!taken.empty() && random() % 5 < 2) {
      const auto victim = std::next(taken.begin(), static_cast<int>(random() % taken.size()));
      space.give_back(victim->first);
      taken.erase(victim);
      continue;
    }
    const std::uint64_t size = 1 + random() % (64U << random() % 8);
    std::uint64_t address = 0;
    for (const auto& [start, end] : taken)
      if (start < address + size)
        address = (end + 255) / 256 * 256;
    REQUIRE(space.first_fit(size) == address);

    if (random() % 4 == 0) // As --vram-place does, at any byte.
      address = random() % 300'000;
    const auto other = std::ranges::find_if(taken, [&](const auto& range) {
      return range.first < address + size && address < range.second;
    });
    const auto overlap = space.first_overlap({address, address + size});
    REQUIRE(overlap.has_value() == (other != taken.end()));
    if (overlap) {
      REQUIRE(overlap->start == other->first);
    } else {
      space.take({address, address + size});
      taken[address] = address + size;
    }
  }
}

// A search that visited each buffer or gap would make about 10^9 steps in this test and the next.
TEST_CASE("many gaps that are too small are passed over") {
  constexpr std::uint64_t count = 50'000;
  AddressSpace space;
  for (std::uint64_t i = 0; i < count; ++i)
    space.take({512 * i + 256, 512 * i + 512});
  std::uint64_t misplaced = 0;
  for (std::uint64_t i = count; i < 2 * count; ++i) {
    misplaced += space.first_fit(512) != 512 * i;
    space.take({512 * i, 512 * i + 512});
  }
  CHECK(misplaced == 0);
  CHECK(space.first_fit(256) == 0);
}

} // namespace
} // namespace brooksim
