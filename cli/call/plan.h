// Matches the NAME=VALUE words of `brooksim call` to a kernel's parameters.
#pragma once

#include "cli/call/value.h"
#include "grammar/module.h"

namespace brooksim::cli {

struct PlannedArgument {
  const typed::Variable* parameter;
  Row row;
  Contents contents;          ///< For an output, only its shape.
  std::filesystem::path file; ///< Where an output goes; empty to print it.
};

bool is_output(const typed::Variable& parameter);

/// Throws Error, listing the kernels, if the module has no such kernel that a host can launch.
const typed::Kernel& find_kernel(const Module& module, const std::string& name);

/// One for each parameter, with the inputs loaded. Throws Error; if values are missing, with the
/// kernel's signature and a command to copy.
std::vector<PlannedArgument> plan_call(const Module& module, const typed::Kernel& kernel,
                                       const std::vector<std::string>& assignments);

} // namespace brooksim::cli
