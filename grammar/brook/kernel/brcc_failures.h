// Sound programs that brcc 1.4.1 failed on: it crashed, hung, or gave up in its HLSL stage. Each
// was seen by running it. All are accepted unless the dialect is that of SDK 1.4.
#pragma once

#include "grammar/brook/kernel/context.h"

namespace brooksim::check {

/// The name of a variable, a field or a kernel.
void refuse_failing_name(const Context& context, const syntax::Identifier& name);

void refuse_failing_kernel_name(const Context& context, const syntax::Identifier& name);

/// `type` is what the specifiers resolve to.
void refuse_failing_type(const Context& context, const syntax::Specifiers& specifiers,
                         const Type& type);

/// Looks at the expression's own operation only, since its operands have had their turn.
void refuse_failing_operation(const Context& context, const typed::Expr& expr);

} // namespace brooksim::check
