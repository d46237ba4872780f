// The closed list of functions that kernels may call, and the types that each takes.
#pragma once

#include "grammar/check/context.h"

namespace brooksim::check {

bool is_intrinsic(std::string_view name);

/// Converts the arguments to one type that the intrinsic takes.
typed::Expr check_intrinsic(Context& context, std::string_view name,
                            std::vector<typed::Expr> arguments, Location location);

/// For a function of C or HLSL that Brook+ lacks, how to do without it.
std::optional<std::string> replacement_for(std::string_view name);

} // namespace brooksim::check
