// The identifiers of a kernel's OpenCL C.
//
// Each ends with a letter and a number of its own: `v7` for a value, `a2` for a variable, `m0` for
// a memory. The source's name comes before that, as in `pos_x_a2`. So no name of the user's can
// clash with another, or with a word or macro of OpenCL's.
#pragma once

#include "sim/ir/core.h"

namespace brooksim::opencl {

class Names {
public:
  /// The passes remove most variables. A value of `prepared` is named after the one that it, or
  /// the operation that it is a part of, was assigned to in `lowered`.
  Names(const core::Kernel& lowered, const core::Kernel& prepared);

  std::string operator()(core::Value value) const;
  std::string operator()(core::Variable variable) const;
  std::string operator()(core::Memory memory) const;
  std::string claims(core::Memory memory) const;

  /// As the source spells it: "scale.x". Empty if no variable takes it.
  const std::string& constant(std::size_t slot) const { return constants_[slot]; }

private:
  std::vector<std::string> values_, variables_, memories_; ///< What comes before the ending.
  std::vector<std::string> constants_;
};

} // namespace brooksim::opencl
