// The host checker's entry point: the syntax of one or more `.br` files in, one linked program out.
#pragma once

#include "grammar/brook/host/tree.h"
#include "grammar/brook/module.h"

#include <optional>
#include <span>

namespace brooksim {

struct HostCode {
  std::unique_ptr<host::Program> program; ///< Unfit to run if there are errors.
  /// Why it cannot be interpreted, and warnings. Those of `Module::host` are included.
  Diagnostics diagnostics;
  /// The first error that may show only how little we know: a header that was not found, text that
  /// does not parse, an unknown name, or C++. Without one, the code was understood and is wrong.
  std::optional<Diagnostic> first_unknown;
  bool parses = true;
  bool lacks_header = false;
  bool needs_other_files = false; ///< It uses something that none of these files defines.
  bool has_main = false;
};

/// Gives the prototype of a library function, such as "int puts(const char*)", or nothing.
using FindPrototype = std::optional<std::string_view> (*)(std::string_view name);

/// The modules outlive the result.
HostCode check_host(std::span<const Module> modules, FindPrototype library);

} // namespace brooksim
