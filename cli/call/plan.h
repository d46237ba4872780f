// Matches the NAME=VALUE words of `brooksim call` to a kernel's parameters.
#pragma once

#include "cli/call/value.h"
#include "grammar/brook/module.h"

namespace brooksim::cli {

struct PlannedArgument {
  const typed::Variable* parameter;
  Row row;
  Contents contents;          ///< For an output, only its shape.
  std::filesystem::path file; ///< Where an output goes; empty to print it.
};

bool is_output(const typed::Variable& parameter);

/// One for each parameter, with the inputs loaded. Throws Error; if values are missing, with the
/// kernel's signature and a command to copy.
std::vector<PlannedArgument> plan_call(const std::string& path, const typed::Kernel& kernel,
                                       const std::vector<std::string>& assignments);

} // namespace brooksim::cli
