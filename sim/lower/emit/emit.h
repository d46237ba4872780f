// From a checked Brook+ kernel to IL text, with the bindings and constants of AMD's brcc.
//
// The way leads through lower(), so that a kernel and each quirk of a profile have one definition.
#pragma once

#include "sim/lower/brook/bindings.h"

namespace brooksim {

struct EmittedShader {
  std::string text;
  std::vector<Location> origins; ///< For each line of the text, the source that it came from.
};

/// `pass` counts from 0, and is below Bindings::passes. Throws Error as lower() does, and for what
/// IL cannot say, such as a store to another instance's part of a shared array.
EmittedShader emit_il(const typed::Kernel& kernel, const Profile& profile,
                      const Technique& technique, unsigned pass);

} // namespace brooksim
