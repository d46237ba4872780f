// The core tree as text, which `brooksim show` prints. docs/command-line.md explains the notation.
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// The whole kernel, without source positions. Equal text means equal behaviour.
std::string to_string(const Kernel& kernel);

/// One statement, without its blocks. It may be malformed.
std::string to_string(const Stmt& stmt, const Kernel& kernel);

} // namespace brooksim::core
