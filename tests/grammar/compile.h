// The front end, run on a text.
#pragma once

#include "grammar/brook/module.h"

namespace brooksim::test {

/// The errors as a user would see them. Empty if there are none.
inline std::string errors_of(const Module& module) {
  std::string text;
  for (const Diagnostic& diagnostic : module.diagnostics)
    if (diagnostic.severity == Severity::Error)
      text += render(diagnostic);
  return text;
}

inline std::string errors_in(std::string source, Dialect dialect = {}) {
  return errors_of(compile_module({"test.br", std::move(source)}, {dialect}));
}

/// A kernel with a parameter of each common sort. The body starts on line 2.
inline std::string kernel_with(const std::string& body) {
  return "kernel void k(float a<>, float4 v<>, int i<>, double d<>, float g[], out float o<>) {\n" +
         body + "\n}\n";
}

} // namespace brooksim::test
