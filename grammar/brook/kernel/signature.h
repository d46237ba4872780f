// The head of a kernel: its result, attributes and parameters, and how they may be combined.
#pragma once

#include "grammar/brook/kernel/context.h"

namespace brooksim::check {

const std::vector<syntax::Parameter>& parameters_of(const syntax::FunctionDefinition& definition);

/// Fills in all of `kernel` but its body and locals. A parameter that had an error is left null.
void check_signature(Context& context, const syntax::FunctionDefinition& definition,
                     typed::Kernel& kernel);

bool has_all_parameters(const typed::Kernel& kernel);

/// The type of a parameter or a local variable, as declared.
Type variable_type(Context& context, const syntax::Specifiers& specifiers);

} // namespace brooksim::check
