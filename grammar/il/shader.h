// AMD IL, from text to a checked shader. docs/il.md says what is accepted.
//
// scan.h cuts the text into lines, parse.h parses each, and checker.h makes the tree of tree.h.
#pragma once

#include "base/diagnostic.h"
#include "base/geometry.h"
#include "grammar/il/tree.h"

#include <functional>
#include <map>

namespace brooksim::il {

/// What the chip has.
struct Features {
  std::string_view chip;
  bool doubles = true;
  bool compute_shaders = true; ///< And the UAV.
};

/// `iN`
struct Texture {
  unsigned axes = 2;
  bool is_normalized = true; ///< Coordinates run from 0 to 1, and do not count texels.
  Location location;
};

/// `g[]` or the UAV. A shader has at most one of them.
struct LinearMemory {
  std::uint32_t number = 0;
  std::uint32_t stride = 0; ///< In bytes, for a structured UAV.
  bool is_written = false;
  Location location;
};

/// The local data share.
struct SharedMemory {
  std::uint32_t words_per_thread = 0;
  bool is_absolute = false;       ///< All wavefronts write to one block.
  bool leans_on_lockstep = false; ///< There is a fence that does not wait for the group.
  Location location;
};

struct Shader {
  std::unique_ptr<SourceFile> source; ///< What the locations point to.
  Diagnostics diagnostics;            ///< With an error among them, the rest is unfit to lower.
  Location location;                  ///< Of the first line.

  bool is_compute = false;
  Extent group_size{1, 1, 1};

  // Each by its N.
  std::map<unsigned, std::uint32_t> constant_buffers; ///< The declared slots.
  std::map<unsigned, std::uint32_t> arrays;           ///< Likewise.
  std::map<unsigned, Texture> textures;
  std::map<unsigned, Location> outputs;

  std::optional<LinearMemory> global, uav;
  SharedMemory shared;
  std::vector<std::string> temporaries; ///< Their names.

  Block main;
  std::map<std::uint32_t, Block> functions;
};

Shader compile_shader(SourceFile source, const Features& features);

/// The card skips a deeper call.
inline constexpr std::size_t max_call_depth = 32;

/// Visits the instructions of a block, and once those of each function that it may call. Gives the
/// number of statements that it passed.
std::size_t for_each_instruction(const Shader& shader, const Block& block,
                                 const std::function<void(const Instruction&)>& visit);

} // namespace brooksim::il
