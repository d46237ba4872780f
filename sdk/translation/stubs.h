// The C++ that stands for kernels and their types in a host program. It is all C++98.
#pragma once

#include "sim/lower/profile.h"

namespace brooksim {

/// Whether host code can call it. Those that return a value are only for other kernels.
bool has_stub(const typed::Kernel& kernel);

/// For the header: a class with the kernel's parameters, and in the namespace `brooksim_stubs` the
/// object that has its name.
std::string stub_declaration(const typed::Kernel& kernel, const Profile& profile);

/// For the source file, after `module_definition`.
std::string stub_definition(const typed::Kernel& kernel, const Profile& profile);

/// For the source file too. Before 1.3 there was no header: a kernel was a function of untyped
/// streams, which C++ hosts declared for themselves.
std::string old_style_functions(const typed::Kernel& kernel, const Profile& profile);

/// What lets `brook::Stream` hold the struct.
std::string stream_traits(const Struct& type);

/// Embeds the kernels' text, and makes it known to libbrook when the program starts.
std::string module_definition(std::string_view path, std::string_view options,
                              std::string_view kernel_text);

} // namespace brooksim
