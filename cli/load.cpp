#include "cli/load.h"

#include "base/files.h"
#include "session/offers.h"
#include "sim/lower/il/lower.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace brooksim::cli {

Module load_module(const std::filesystem::path& path, const Options& options, bool lowers_all) {
  const SourceFile source = read_source(path);
  return compile_within_limits(
      [&](const Profile& profile) { return compile_module(source, options.front_end(profile)); },
      options.profile, lowers_all);
}

Module load_kernel(const std::filesystem::path& path, const std::string& name,
                   const Options& options) {
  const SourceFile source = read_source(path);
  const auto compile = [&](const Profile& profile) {
    FrontEndOptions front_end = options.front_end(profile);
    front_end.only_kernel = name;
    return compile_module(source, front_end);
  };
  return compile_within_limits(compile, options.profile);
}

bool is_il_source(const std::filesystem::path& path) {
  return folded_path(path.extension()) == ".il";
}

il::Shader load_shader(const std::filesystem::path& path, const std::string& entry,
                       const Options& options) {
  if (!entry.empty() && entry != "main")
    throw Error(fmt::format("'{}' has no shader '{}'", path.string(), entry),
                "an IL file has one, called main");
  return il::compile_shader(read_source(path), il::features_of(options.profile.chip));
}

core::Kernel lower_on_floats(const il::Shader& shader, const Chip& chip) {
  il::RunState state;
  for (const Binding binding : il::declared_bindings(shader))
    if (binding.kind == Binding::Kind::Input || binding.kind == Binding::Kind::Output)
      state.formats[binding] = {{Scalar::Float, 4}};
  return il::lower(shader, chip, state).kernel;
}

bool report_all(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics)
    report(diagnostic);
  return !has_errors(diagnostics);
}

std::string signature(const typed::Kernel& kernel) {
  std::string text;
  for (const auto& parameter : kernel.parameters) {
    text += text.empty() ? "" : ", ";
    if (const std::optional<std::uint32_t> limit = parameter->push_limit)
      text += *limit > 0 ? fmt::format("vout[{}] ", *limit) : "vout[] ";
    else if (parameter->role == typed::Role::Output || parameter->role == typed::Role::Scatter)
      text += "out ";
    if (parameter->role == typed::Role::Reduce)
      text += "reduce ";
    text += to_string(parameter->stored_type()) + " " + parameter->name;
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

const typed::Kernel& find_kernel(const Module& module, const std::string& name,
                                 std::string_view command, std::string_view hint) {
  const auto kernel = std::ranges::find(module.kernels, name, &typed::Kernel::name);
  if (kernel != module.kernels.end() && is_launchable(**kernel))
    return **kernel;
  const std::string& path = module.files.front()->path;
  throw Error(Diagnostic{
      .message =
          name.empty() ? fmt::format("name the kernel to {}", command)
          : kernel == module.kernels.end()
              ? fmt::format("'{}' has no kernel '{}'", path, name)
              : fmt::format("'{}' has no output stream: only another kernel can call it", name),
      .hint = std::string(hint),
      .notes = list_kernels(module)});
}

std::string shell_word(const std::string& word) {
  if (std::ranges::all_of(word, [](unsigned char letter) {
        return std::isalnum(letter) || std::strchr("_-+./=:,", letter);
      }))
    return word;
  return "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
}

} // namespace brooksim::cli
