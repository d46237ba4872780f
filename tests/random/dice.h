// Seeded choices that are the same with every compiler and standard library.
//
// C++ leaves the order of a call's arguments open, so never make two choices in one call, except
// inside braces.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string_view>
#include <vector>

namespace brooksim::fuzz {

class Dice {
public:
  explicit Dice(std::uint64_t seed) : generator_(seed) {}

  std::uint64_t bits() { return generator_(); }
  unsigned below(std::size_t count) { return bits() % count; }
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  bool percent(unsigned chance) { return below(100) < chance; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

private:
  std::mt19937_64 generator_;
};

/// Choices that depend on a name, and not on what was chosen before, so that they survive
/// shrinking.
inline Dice dice_for(std::uint64_t seed, std::string_view name) {
  for (const char c : name)
    seed = seed * 1'000'003 + c;
  return Dice(seed);
}

} // namespace brooksim::fuzz
