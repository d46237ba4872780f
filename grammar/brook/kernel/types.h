// From the syntax of a type to a type of the kernel language, which has few of C's.
#pragma once

#include "grammar/brook/kernel/context.h"

namespace brooksim::check {

/// Declares any tag and enumerators that the specifiers define. Rejects a type that kernels do not
/// have.
Type resolve_type(Context& context, const syntax::Specifiers& specifiers);

/// As resolve_type, but a `fixed` stays one. A struct without a tag is given `name_if_untagged`.
Type declared_type(Context& context, const syntax::Specifiers& specifiers,
                   const std::string& name_if_untagged = {});

/// Rejects a declarator that makes a pointer, an array, a stream or a function of its type.
/// `what` is, for example, "a struct's field".
void require_plain(const syntax::Declarator& declarator, std::string_view what);

/// Declares the names of a typedef, or the tag of a lone struct or enum.
void declare_types(Context& context, const syntax::Declaration& declaration);

/// Notes what a declaration at file scope declares, without complaint, since it is the host's.
/// Returns whether it defines a type or enumerators that kernels could use.
bool declare_from_host(Context& context, const syntax::Declaration& declaration);

[[noreturn]] void reject_pointer(Location location);

} // namespace brooksim::check
