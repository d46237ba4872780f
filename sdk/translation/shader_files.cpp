#include "sdk/translation/shader_files.h"

#include "sim/lower/emit/emit.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

std::vector<ShaderFile> files_of(const typed::Kernel& kernel, const Profile& profile,
                                 Diagnostics& warnings) {
  std::vector<ShaderFile> files;
  std::optional<Diagnostic> refusal;
  for (const bool translated : {false, true}) {
    if (translated && !profile.address_translation)
      break;
    const Technique technique = brcc_technique(kernel, profile, translated);
    const unsigned passes = bind_shader(kernel, profile, technique).passes;
    for (unsigned pass = 0; pass < passes; ++pass) {
      files.push_back(
          {fmt::format("_{}{}{}.il", kernel.name, pass > 0 ? fmt::format("_pass{}", pass) : "",
                       translated ? "_addr" : "")});
      try {
        files.back().text = emit_il(kernel, profile, technique, pass).text;
      } catch (const Error& error) {
        refusal = error.diagnostic();
      }
    }
  }
  if (refusal) {
    refusal->severity = Severity::Warning;
    refusal->notes.push_back(
        {kernel.location, fmt::format("-k keeps no IL for '{}'", kernel.name)});
    warnings.push_back(*refusal);
  }
  return files;
}

} // namespace

std::vector<ShaderFile> shader_files(const Module& module, const Profile& profile,
                                     Diagnostics& warnings) {
  std::vector<ShaderFile> files;
  for (const auto& kernel : module.kernels)
    if (is_launchable(*kernel))
      for (ShaderFile& file : files_of(*kernel, profile, warnings))
        files.push_back(std::move(file));
  return files;
}

} // namespace brooksim
