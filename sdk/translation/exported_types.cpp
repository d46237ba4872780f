#include "sdk/translation/exported_types.h"

#include "grammar/files.h"
#include "sdk/translation/host_code.h"
#include "sdk/translation/stubs.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace brooksim {
namespace {

using Names = std::set<std::string, std::less<>>;

Names words_in(std::string_view code) {
  Names names;
  for (const RawToken& token : raw_tokens(code))
    if (token.kind == RawToken::Word)
      names.emplace(token.text);
  return names;
}

bool overlap(const Names& few, const Names& many) {
  return std::ranges::any_of(few, [&](const std::string& name) { return many.contains(name); });
}

/// Its tag, and the names that end a declarator.
Names declared_names(const TypeDefinition& type) {
  const std::vector<RawToken> tokens = raw_tokens(type.text);
  Names names;
  int depth = 0;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text, next = tokens[at + 1].text;
    depth += (word == "{") - (word == "}");
    if (depth == 0 && word != "struct" && word != "enum" &&
        (next == ";" || next == "," || next == "{"))
      names.emplace(word);
  }
  return names;
}

/// Where those tokens begin that lie in no braces and no #if, and before any `#pragma pack`.
std::set<std::size_t> places_in_the_open(const SourceFile& file) {
  std::set<std::size_t> places;
  int depth = 0;
  const std::vector<RawToken> tokens = raw_tokens(file.text);
  for (std::size_t at = 0; tokens[at].kind != RawToken::End; ++at) {
    const RawToken& token = tokens[at];
    if (token.is_directive("pragma") && tokens[at + 1].text == "pack")
      break;
    if (depth == 0)
      places.insert(token.begin);
    if (token.text == "{" || token.is_directive("if") || token.is_directive("ifdef") ||
        token.is_directive("ifndef"))
      ++depth;
    else if (token.text == "}" || token.is_directive("endif"))
      --depth;
  }
  return places;
}

/// The types that mean the same wherever they are put.
std::set<const TypeDefinition*> movable_types(const Module& module, const HostText& host) {
  std::map<const SourceFile*, std::set<std::size_t>> open_places;
  for (const auto& file : module.files)
    if (host.takes_in(*file))
      open_places[file.get()] = places_in_the_open(*file);

  std::set<const TypeDefinition*> movable;
  Names staying;
  for (const TypeDefinition& type : module.outline.types) {
    if (open_places[type.span.file].contains(type.span.begin) &&
        !overlap(words_in(type.text), staying))
      movable.insert(&type);
    else
      staying.merge(declared_names(type));
  }
  return movable;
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
    names.merge(words_in(edit.text));
  return names;
}

} // namespace

Exports find_exports(const Module& module, const HostText& host) {
  Names needed = parameter_structs(module), in_kernels;
  for (const auto& file : module.files)
    if (host.takes_in(*file))
      needed.merge(stream_elements(*file));
  for (const Span& kernel : module.outline.kernels)
    in_kernels.merge(words_in(
        std::string_view(kernel.file->text).substr(kernel.begin, kernel.end - kernel.begin)));

  Exports exports;
  const std::set<const TypeDefinition*> movable = movable_types(module, host);
  for (std::size_t index = module.outline.types.size();
       index-- > 0;) { // Each needs only earlier ones.
    const TypeDefinition& type = module.outline.types[index];
    const Names names = declared_names(type);
    const bool is_ours = host.takes_in(*type.span.file);
    if (movable.contains(&type) || overlap(names, needed) ||
        (is_ours && overlap(names, in_kernels))) {
      needed.merge(words_in(type.text));
      exports.types.push_back(&type);
      if (!is_ours)
        exports.headers.insert(type.span.file);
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
