// Runs IL straight on an engine, as a driver would.
#pragma once

#include "sim/device/engine.h"
#include "sim/lower/il/lower.h"
#include "tests/support/catch.h"

#include <bit>

namespace brooksim::il_test {

/// 32 bits, written as an integer or as a float.
struct Word {
  std::uint32_t bits = 0;

  constexpr Word() = default;
  constexpr Word(int number) : bits(number) {}
  constexpr Word(unsigned number) : bits(number) {}
  constexpr Word(float number) : bits(std::bit_cast<std::uint32_t>(number)) {}

  float real() const { return std::bit_cast<float>(bits); }
  bool operator==(const Word&) const = default;
};

std::ostream& operator<<(std::ostream& stream, Word word);

using Words = std::vector<Word>;

/// The words of some doubles.
Words doubles(const std::vector<double>& numbers);

inline constexpr TexelFormat uint1{{Scalar::UInt, 1}}, uint4{{Scalar::UInt, 4}};
inline constexpr TexelFormat float1{{Scalar::Float, 1}}, float4{{Scalar::Float, 4}};

struct Data {
  Words words; ///< The bytes of the resource, four at a time.
  TexelFormat format = uint4;
  std::uint32_t height = 1;
};

/// By their names: "i0", "o0", "cb0", "g[]", "uav0".
using Resources = std::map<std::string, Data>;

struct Run {
  Box domain;           ///< For a pixel shader.
  Extent grid{1, 1, 1}; ///< For a compute shader, in groups.
  bool mark_hazards = false;
  std::string_view chip = "rv770";
};

const Chip& chip_named(std::string_view name);

/// Throws Error for a shader that is refused.
il::Shader compile(const std::string& text, std::string_view chip = "rv770");

/// Returns the resources as the shader leaves them.
Resources run(Engine& engine, const std::string& text, Resources resources, const Run& how = {});

/// The engine is "interp", "sim" or "gpu"; or "bundles", for the machine code of sim/cost.
Resources run(std::string_view engine, const std::string& text, Resources resources,
              const Run& how = {});

/// The lines between a pixel shader's first and `end`. `v0` and `o0` are declared, and `l0` to `l9`
/// hold those integers.
std::string pixel_shader(std::string_view lines);

/// Likewise for a compute shader.
std::string compute_shader(std::string_view group_size, std::string_view lines);

/// The line that declares resource N.
std::string resource(unsigned number, std::string_view type = "2d,unnorm");

/// One word for each number below `count`.
Words tabulate(std::uint32_t count, const auto& function) {
  Words words;
  for (std::uint32_t i = 0; i < count; ++i)
    words.push_back(function(i));
  return words;
}

} // namespace brooksim::il_test
