// Any text is refused with diagnostics, or its host code checks and its kernels lower.
#include "grammar/brook/host/check.h"
#include "sim/ir/passes/simplify.h"
#include "sim/lower/brook/limits.h"
#include "sim/lower/brook/lower.h"
#include "tests/fuzz/fuzzer.h"

#include <map>

namespace brooksim {
namespace {

/// Stands in for the interpreter's library, with one function of each sort.
std::optional<std::string_view> find_prototype(std::string_view name) {
  static const std::map<std::string_view, std::string_view> prototypes{
      {"printf", "int printf(const char*, ...)"},
      {"malloc", "void* malloc(size_t)"},
      {"free", "void free(void*)"},
      {"sqrt", "double sqrt(double)"},
      {"qsort", "void qsort(void*, size_t, size_t, int (*)(const void*, const void*))"}};
  const auto found = prototypes.find(name);
  return found == prototypes.end() ? std::nullopt : std::optional(found->second);
}

void render_all(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics)
    require(!diagnostic.message.empty() && render(diagnostic).ends_with('\n'),
            "a diagnostic says something");
}

void lower_all(const Module& module, const Profile& profile) {
  for (const auto& kernel : module.kernels) {
    try {
      if (kernel->result == Type(Void{}))
        simplify(lower(*kernel, profile, {.mark_hazards = true}));
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a refusal is a right answer.
    }
  }
}

} // namespace

void fuzz(std::string_view input) {
  const Profile profile{.sdk = all_sdks()[input.size() % all_sdks().size()],
                        .weak_types = input.size() % 2 == 0};
  const Module module = compile_module({"input.br", std::string(input)},
                                       {.dialect = profile.dialect(), .outline = true});
  render_all(module.diagnostics);
  if (has_errors(module.diagnostics))
    return;
  render_all(check_host({&module, 1}, find_prototype).diagnostics);
  if (!has_errors(check_limits(module, profile)))
    lower_all(module, profile);

  const Module again = compile_kernel_text(module.outline.kernel_text, profile.dialect());
  require(!has_errors(again.diagnostics) && again.kernels.size() == module.kernels.size(),
          "the outline's text gives the same kernels");
}

} // namespace brooksim
