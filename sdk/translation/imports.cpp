#include "sdk/translation/imports.h"

#include "sdk/translation/host_code.h"
#include "sdk/translation/stubs.h"

namespace brooksim {

bool has_c_host(const Module& module) { return !has_errors(module.host.diagnostics); }

std::vector<const typed::Kernel*> imported_kernels(const Module& module, std::string_view host_code,
                                                   std::span<const Module> others) {
  Names wanted;
  if (has_c_host(module) && module.host.missing_headers.empty())
    wanted = called_names(host_code);
  for (const syntax::TopLevel& piece : module.host.declarations) {
    if (const auto* function = std::get_if<syntax::FunctionDefinition>(&piece)) {
      wanted.erase(function->declarator.name.text);
      continue;
    }
    const auto& declaration = std::get<syntax::Declaration>(piece);
    for (const syntax::Declarator& declarator : declaration.declarators) {
      if (declaration.specifiers.is_kernel || declaration.specifiers.is_reduce)
        wanted.insert(declarator.name.text);
      else
        wanted.erase(declarator.name.text);
    }
  }
  for (const auto& kernel : module.kernels)
    wanted.erase(kernel->name);

  std::vector<const typed::Kernel*> imported;
  for (const Module& other : others)
    for (const auto& kernel : other.kernels)
      if (has_stub(*kernel) && wanted.erase(kernel->name) > 0)
        imported.push_back(kernel.get());
  return imported;
}

} // namespace brooksim
