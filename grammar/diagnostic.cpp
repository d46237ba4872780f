#include "grammar/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace brooksim {

std::string to_string(const Location& location) {
  if (!location.file)
    return "brooksim";
  return fmt::format("{}:{}:{}", location.file->path, location.line, location.column);
}

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) > 0;
}

std::string render(const Diagnostic& diagnostic, bool /*colour*/) {
  return fmt::format("{}: {}\n", to_string(diagnostic.location), diagnostic.message);
}

void report(const Diagnostic& diagnostic) { std::fputs(render(diagnostic).c_str(), stderr); }

Error::Error(const Diagnostic& diagnostic) : std::runtime_error(render(diagnostic)) {}

Error::Error(std::string message, std::string hint)
    : Error(Location{}, std::move(message), std::move(hint)) {}

Error::Error(Location location, std::string message, std::string hint)
    : Error(Diagnostic{Severity::Error, location, std::move(message), std::move(hint)}) {}

void report(const Error& error) { std::fputs(error.what(), stderr); }

} // namespace brooksim
