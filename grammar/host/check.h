// The host checker's entry point: the syntax of one or more `.br` files in, one linked program out.
#pragma once

#include "grammar/host/tree.h"
#include "grammar/module.h"

#include <span>

namespace brooksim {

struct HostCode {
  std::unique_ptr<host::Program> program; ///< Unfit to run if there are errors.
  /// Why it cannot be interpreted, and warnings. Those of `Module::host` are included.
  Diagnostics diagnostics;
  /// It uses C++, a header that was not found, or a part of the C library that we lack.
  bool needs_compiler = false;
  bool needs_other_files = false; ///< It uses something that none of these files defines.
  bool has_main = false;
};

/// Gives the prototype of a library function, such as "int puts(const char*)", or nothing.
using FindPrototype = std::optional<std::string_view> (*)(std::string_view name);

/// The modules outlive the result.
HostCode check_host(std::span<const Module> modules, FindPrototype library);

} // namespace brooksim
