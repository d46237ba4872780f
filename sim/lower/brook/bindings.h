// Where a kernel's parameters are bound in the shader that brcc made of it.
//
//   kernel void k(float c, float a<>, float t[4], float b[][], out float2 d<>)
//
//   i0 = a    i1 = b    o0 = d    cb0[0..3] = t    cb1[0] = c
//
// Engines do not need this: the core tree has a memory for each leaf, and a flat list of constants.
#pragma once

#include "base/geometry.h"
#include "grammar/brook/kernel/tree.h"
#include "sim/lower/binding.h"
#include "sim/lower/profile.h"

namespace brooksim {

/// Whether host code can call it, unlike a sub-kernel. Only such a kernel has shaders.
bool is_launchable(const typed::Kernel& kernel);

/// Which of a kernel's shaders is meant. The word is brcc's.
struct Technique {
  bool translated = false; ///< The one with address translation.
  /// The Gather parameters, by position, that are constant arrays and not textures.
  std::vector<std::size_t> constant_arrays;
  /// For a reduction, on an SDK that has a shader for each factor. Others pass it as a constant.
  Extent factor{2, 1, 1};
};

/// With the constant arrays that brcc would have made.
Technique brcc_technique(const typed::Kernel& kernel, const Profile& profile, bool translated);

/// One leaf of a stream or of a gather or scatter array.
struct BoundStream {
  std::size_t parameter, leaf;
  Binding binding;
  unsigned pass = 0; ///< For an Output, the pass that stores it. All passes have the others.
};

/// Sixteen bytes of the last constant buffer.
struct BoundConstant {
  enum class Contents {
    Value,           ///< One leaf of a constant.
    StreamShape,     ///< The four sizes of a stream, for address translation,
    BufferShape,     ///< and those of the texture that it is folded into.
    Pitch,           ///< Of a 2D scatter array.
    ReductionFactor, ///< The elements that an instance folds along x, y and z, and then 1.
  };

  Contents contents;
  std::optional<std::size_t> parameter; ///< Empty for the shapes of the pass's first output.
  std::size_t leaf = 0;
};

struct Bindings {
  unsigned passes = 1;              ///< One for each eight outputs.
  std::vector<BoundStream> streams; ///< In order of parameter and leaf.
  /// The parameter that fills each of `cb0`, `cb1`, ..., with a slot for each leaf of each element.
  std::vector<std::size_t> arrays;
  std::vector<BoundConstant> constants; ///< The slots of the buffer after those, in order.
};

Bindings bind_shader(const typed::Kernel& kernel, const Profile& profile,
                     const Technique& technique);

/// The buffer that holds Bindings::constants.
Binding constant_buffer(const Bindings& bindings);

/// For a reader: "c", "p.mass", "stream shape of a".
std::string describe(const typed::Kernel& kernel, const BoundConstant& constant);

/// The elements of a constant array.
std::uint32_t array_length(const typed::Variable& array);

} // namespace brooksim
