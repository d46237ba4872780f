#include "sdk/translation/exported_types.h"

#include "grammar/files.h"
#include "sdk/translation/host_code.h"
#include "sdk/translation/stubs.h"

#include <fmt/core.h>

#include <algorithm>

namespace brooksim {
namespace {

using Names = std::set<std::string, std::less<>>;

void add_words(std::string_view code, Names& names) {
  for (const RawToken& token : raw_tokens(code))
    if (token.kind == RawToken::Word)
      names.emplace(token.text);
}

/// Whether it declares one of the names: as its tag, or at the end of a declarator.
bool declares_any(const TypeDefinition& type, const Names& names) {
  const std::vector<RawToken> tokens = raw_tokens(type.text);
  int depth = 0;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text, next = tokens[at + 1].text;
    depth += (word == "{") - (word == "}");
    if (depth == 0 && word != "struct" && word != "enum" && names.contains(word) &&
        (next == ";" || next == "," || next == "{"))
      return true;
  }
  return false;
}

/// A function, or something that is not C.
bool has_host_code(const Module& module, const HostText& host) {
  const auto is_ours = [&](Location place) { return place.file && host.takes_in(*place.file); };
  return std::ranges::any_of(module.host.diagnostics, is_ours, &Diagnostic::location) ||
         std::ranges::any_of(module.host.declarations, [&](const syntax::TopLevel& declaration) {
           const auto* function = std::get_if<syntax::FunctionDefinition>(&declaration);
           return function && is_ours(function->declarator.name.location);
         });
}

Names parameter_structs(const Module& module) {
  Names names;
  for (const auto& kernel : module.kernels)
    if (has_stub(*kernel))
      for (const auto& parameter : kernel->parameters)
        if (const auto* type = std::get_if<const Struct*>(&parameter->type))
          names.insert((*type)->name);
  return names;
}

Names stream_elements(const SourceFile& file) {
  Names names;
  for (const Edit& edit : stream_edits(raw_tokens(file.text)))
    add_words(edit.text, names);
  return names;
}

} // namespace

Exports find_exports(const Module& module, const HostText& host, bool exports_all) {
  exports_all = exports_all || !has_host_code(module, host);
  Names needed = parameter_structs(module), in_kernels;
  for (const auto& file : module.files)
    if (host.takes_in(*file))
      needed.merge(stream_elements(*file));
  for (const Span& kernel : module.outline.kernels)
    add_words(std::string_view(kernel.file->text).substr(kernel.begin, kernel.end - kernel.begin),
              in_kernels);

  Exports exports;
  const std::vector<TypeDefinition>& types = module.outline.types;
  for (auto type = types.rbegin(); type != types.rend(); ++type) { // Each needs only earlier ones.
    const bool is_ours = host.takes_in(*type->span.file);
    if (declares_any(*type, needed) ||
        (is_ours && (exports_all || declares_any(*type, in_kernels)))) {
      add_words(type->text, needed);
      exports.types.push_back(&*type);
      if (!is_ours)
        exports.headers.insert(type->span.file);
    }
  }
  std::ranges::reverse(exports.types);
  return exports;
}

std::string type_definitions(const Exports& exports) {
  std::string text;
  std::set<const SourceFile*> included;
  for (const TypeDefinition* type : exports.types) {
    const SourceFile& file = *type->span.file;
    if (exports.headers.contains(&file)) {
      if (included.insert(&file).second)
        text += fmt::format("\n{}\n", include_line(file));
    } else { // Two `.br` files often repeat a type that they share.
      text +=
          fmt::format("\n#ifndef BROOKSIM_TYPE_{0}\n#define BROOKSIM_TYPE_{0}\n{1}{2}\n#endif\n",
                      content_hash(type->text).substr(0, 16),
                      type->text.find("_t ") != std::string::npos ? "#include <stdint.h>\n" : "",
                      with_cpp_vectors(type->text));
    }
    if (type->defines && !type->defines->name.empty())
      text += stream_traits(*type->defines);
  }
  return text;
}

} // namespace brooksim
