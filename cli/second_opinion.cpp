#include "cli/second_opinion.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace brooksim::cli {
namespace {

/// The first error that the compiler or the linker gives for a line, without its place.
std::optional<std::string> complaint_about(const SourceFile& file, std::uint32_t line,
                                           const std::string& messages) {
  const std::string place =
      fmt::format("{}:{}:", std::filesystem::path(file.path).filename().string(), line);
  std::istringstream lines(messages);
  for (std::string text; std::getline(lines, text);)
    if (const std::size_t at = text.find(place); at != std::string::npos)
      for (const char* mark : {"error: ", "undefined reference", "in expansion of macro"})
        if (const std::size_t start = text.find(mark, at); start != std::string::npos)
          return text.substr(start);
  return std::nullopt;
}

/// What the compiler says where the interpreter first lost its way. What is missing at the end of
/// a line, it may blame on the next.
std::optional<std::string> agreement(const HostCode& host, const std::string& messages) {
  const Location at = host.first_unknown->location;
  if (!at.file || host.lacks_header)
    return std::nullopt;
  std::optional<std::string> said = complaint_about(*at.file, at.line, messages);
  if (!said && host.first_unknown->message.find(" after '") != std::string::npos)
    said = complaint_about(*at.file, at.line + 1, messages);
  return said;
}

} // namespace

SecondOpinion ask_compiler(const HostCode& host, std::span<const std::filesystem::path> sources,
                           const Options& options) {
  SecondOpinion opinion{.diagnostics = host.diagnostics};
  NativeAttempt attempt;
  try {
    // Code that was understood and found wrong is not to pass by the compiler's indulgence.
    attempt = attempt_native(sources, options, /*permissive=*/host.first_unknown.has_value());
  } catch (const Error& error) {
    if (host.first_unknown)
      opinion.diagnostics.push_back({Severity::Note,
                                     {},
                                     "if the code is right, " + error.diagnostic().message,
                                     error.diagnostic().hint});
    return opinion;
  }
  opinion.executable = attempt.executable;
  opinion.compiles = attempt.compiles;
  if (attempt.executable || !host.first_unknown)
    return opinion;

  // The more useful errors are those of whoever understood more.
  if (const std::optional<std::string> said = agreement(host, attempt.messages); !said) {
    opinion.compiler_messages = attempt.messages;
    opinion.diagnostics = {why_compiled(host), {.message = "the host code does not build"}};
  } else if (!host.parses) { // The line may be C++ with a mistake in it.
    std::ranges::find(opinion.diagnostics, Severity::Error, &Diagnostic::severity)
        ->notes.push_back({{}, "the C++ compiler stops here too, with " + *said});
  }
  return opinion;
}

Diagnostic why_compiled(const HostCode& host) {
  const Diagnostic& reason =
      host.first_unknown
          ? *host.first_unknown
          : *std::ranges::find(host.diagnostics, Severity::Error, &Diagnostic::severity);
  return {Severity::Note, reason.location,
          "the host code is compiled, since the interpreter stops here: " + reason.message};
}

} // namespace brooksim::cli
