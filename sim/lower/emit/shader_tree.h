// The core tree of a kernel, as one of its shaders must do it.
//
// An engine knows the shape of every stream. A shader knows only its pixel, textures of two axes,
// and what the runtime puts in its constants. So this spells out the addressing. Under address
// translation, for example:
//
//     float %1 = load @a[%0]    ->    int %2 = constant 4      (the width of a's texture)
//                                     int %3 = %0 / %2
//                                     float %1 = load @a[%0 - %3 * %2, %3]
#pragma once

#include "sim/ir/core.h"
#include "sim/lower/brook/bindings.h"

namespace brooksim::emit {

/// Which shader is being written.
struct Shader {
  const typed::Kernel& kernel;
  const Technique& technique;
  Bindings bindings;
  unsigned pass;
};

/// The tree is not for an engine, since its positions and coordinates are the card's:
///
/// | Position       | The pixel; with groups, the thread's number on axis 0           |
/// | `iN`           | x and y, or none for the shader's own pixel                     |
/// | `cbN`, `g[]`   | The slot or cell                                                |
/// | Shared memory  | To load, the owner and a word offset; to store, a literal offset |
struct ShaderTree {
  struct ConstantPlace {
    Binding buffer;
    unsigned slot, place;
  };

  core::Kernel kernel;
  std::vector<Binding> memories; ///< For each but the Shared one.
  std::vector<ConstantPlace> constants;
  std::optional<core::Label> discard; ///< To leave this region is to discard the pixel.
};

ShaderTree shader_tree(const Shader& shader, const Profile& profile);

/// How many elements of the shared array each instance owns; 0 without one.
std::uint32_t shared_slots(const typed::Kernel& kernel);

} // namespace brooksim::emit
