// The IL that `brcc -k` keeps, under the names that AMD's brcc gave it.
#pragma once

#include "sim/lower/profile.h"

namespace brooksim {

struct ShaderFile {
  std::string ending;              ///< After the prefix: "_sum.il", "_sum_pass1_addr.il".
  std::optional<std::string> text; ///< Nothing if IL cannot say what the kernel does.
};

/// One for each pass of each technique of each kernel that can be launched. A program needs none of
/// them to run, so a kernel that has no IL only adds a warning.
std::vector<ShaderFile> shader_files(const Module& module, const Profile& profile,
                                     Diagnostics& warnings);

} // namespace brooksim
