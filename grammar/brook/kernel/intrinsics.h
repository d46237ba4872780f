// The closed list of functions that kernels may call, and the types that each takes.
#pragma once

#include "grammar/brook/kernel/context.h"

namespace brooksim::check {

bool is_intrinsic(std::string_view name);
/// Whether it is one of those that only Stanford's Brook had.
bool is_cg_intrinsic(std::string_view name);

/// Converts the arguments to one type that the intrinsic takes.
typed::Expr check_intrinsic(Context& context, std::string_view name,
                            std::vector<typed::Expr> arguments, Location location);

void require_argument_count(std::string_view name, std::size_t wanted, std::size_t given,
                            Location location);

/// A double that is no literal: one whose precision the program may have cared for.
bool is_computed_double(const typed::Expr& argument);
void warn_of_doubles(Context& context, std::string_view name, Location location);

/// For a function of C or HLSL that Brook+ lacks, how to do without it.
std::optional<std::string> replacement_for(std::string_view name);

} // namespace brooksim::check
