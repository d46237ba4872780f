#include "cli/load.h"

#include "sim/model/limits.h"

#include <algorithm>
#include <cstring>

namespace brooksim::cli {

Module load_module(const std::filesystem::path& path, const Options& options, bool lowers_all) {
  Module module = compile_module(read_source(path), options.front_end());
  if (!has_errors(module.diagnostics))
    std::ranges::move(check_limits(module, options.profile, lowers_all),
                      std::back_inserter(module.diagnostics));
  return module;
}

bool report_all(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics)
    report(diagnostic);
  return !has_errors(diagnostics);
}

bool is_launchable(const typed::Kernel& kernel) {
  return std::holds_alternative<Void>(kernel.result) &&
         std::ranges::any_of(kernel.parameters, [](const auto& parameter) {
           return parameter->role == typed::Role::Output ||
                  parameter->role == typed::Role::Scatter || parameter->role == typed::Role::Reduce;
         });
}

std::string signature(const typed::Kernel& kernel) {
  std::string text;
  for (const auto& parameter : kernel.parameters) {
    text += text.empty() ? "" : ", ";
    if (parameter->role == typed::Role::Output || parameter->role == typed::Role::Scatter)
      text += "out ";
    if (parameter->role == typed::Role::Reduce)
      text += "reduce ";
    text += to_string(parameter->type) + " " + parameter->name;
    text += parameter->stream_brackets ? "<>" : "";
    for (const std::uint32_t size : parameter->dimensions)
      text += size == 0 ? "[]" : "[" + std::to_string(size) + "]";
  }
  return kernel.name + "(" + text + ")";
}

std::vector<Note> list_kernels(const Module& module) {
  std::vector<Note> notes;
  for (const auto& kernel : module.kernels)
    if (is_launchable(*kernel))
      notes.push_back({{}, "there is a kernel " + signature(*kernel)});
  return notes;
}

std::string shell_word(const std::string& word) {
  if (std::ranges::all_of(word, [](unsigned char letter) {
        return std::isalnum(letter) || std::strchr("_-+./=:,", letter);
      }))
    return word;
  std::string quoted = "'";
  for (const char letter : word)
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

} // namespace brooksim::cli
