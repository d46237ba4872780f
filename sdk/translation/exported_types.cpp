#include "sdk/translation/exported_types.h"

#include "base/files.h"
#include "grammar/brook/host/check.h"
#include "sdk/translation/host_code.h"
#include "sdk/translation/stubs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace brooksim {
namespace {

bool overlap(const Names& few, const Names& many) {
  return std::ranges::any_of(few, [&](const std::string& name) { return many.contains(name); });
}

/// Its tag, and the names that end a declarator.
Names declared_names(const TypeDefinition& type) {
  const std::vector<Token> tokens = written_tokens(type.text);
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

/// Whether it uses a name such as `uint8_t`.
bool needs_stdint(const TypeDefinition& type) {
  const Names declared = declared_names(type);
  return std::ranges::any_of(words_in(type.text), [&](const std::string& word) {
    return word.ends_with("_t") && !declared.contains(word);
  });
}

/// Where those tokens begin that lie in no braces and no #if, and before any `#pragma pack`.
std::set<std::size_t> places_in_the_open(const SourceFile& file) {
  std::set<std::size_t> places;
  int depth = 0;
  const std::vector<Token> tokens = written_tokens(file.text);
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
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

  std::map<const SourceFile*, std::set<std::size_t>> attributes;
  for (const Span& attribute : module.outline.attributes)
    attributes[attribute.file].insert(attribute.begin);
  const auto has_attribute = [&](const Span& span) { // Its preprocessed text has lost it.
    return attributes[span.file].lower_bound(span.begin) !=
           attributes[span.file].lower_bound(span.end);
  };

  std::set<const TypeDefinition*> movable;
  Names staying;
  for (const TypeDefinition& type : module.outline.types) {
    if (open_places[type.span.file].contains(type.span.begin) && !has_attribute(type.span) &&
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
  for (const Edit& edit : stream_edits(written_tokens(file.text)))
    names.merge(words_in(edit.text));
  return names;
}

/// Whether it makes no function and no variable, so that many files may include it.
bool only_declares(const syntax::TopLevel& piece) {
  const auto* declaration = std::get_if<syntax::Declaration>(&piece);
  const auto is_prototype = [](const syntax::Declarator& declarator) {
    return !declarator.derivations.empty() &&
           std::holds_alternative<syntax::Function>(declarator.derivations.back().node);
  };
  const syntax::Specifiers& specifiers =
      declaration ? declaration->specifiers
                  : std::get<syntax::FunctionDefinition>(piece).specifiers;
  using enum syntax::StorageClass;
  return specifiers.storage != None || specifiers.is_inline || specifiers.is_const ||
         (declaration && std::ranges::all_of(declaration->declarators, is_prototype));
}

/// Whether any file can include the header, and get these types from it.
bool stands_alone(const SourceFile& header, const Outline& outline, FrontEndOptions options) {
  options.outline = true;
  options.defines.clear();
  const Module alone = compile_module(header, options);
  const auto is_same_alone = [&](const TypeDefinition& type) {
    return type.span.file != &header ||
           std::ranges::count(alone.outline.types, type.text, &TypeDefinition::text) > 0;
  };
  const FindPrototype no_library = [](std::string_view) -> std::optional<std::string_view> {
    return std::nullopt;
  };
  return std::ranges::all_of(outline.types, is_same_alone) &&
         std::ranges::all_of(alone.host.declarations, only_declares) &&
         !has_errors(check_host({&alone, 1}, no_library).diagnostics);
}

bool has_include_guard(const SourceFile& header) {
  const std::vector<Token> tokens = written_tokens(header.text);
  const auto is_once = [](const Token& directive, const Token& word) {
    return directive.is_directive("pragma") && word == "once";
  };
  return tokens.front().is_directive("ifndef") || tokens.front().is_directive("if") ||
         std::ranges::adjacent_find(tokens, is_once) != tokens.end();
}

/// A host may well include an unguarded header itself. `#import` reads a file only once.
std::string line_for(const SourceFile& header, const Exports& exports) {
  std::string line = include_line(header);
  if (exports.unguarded.contains(&header))
    line.replace(0, line.find(' '), "#import");
  return line;
}

/// The user's headers whose structs `x.h` can pass on, even if nothing in the file uses them.
std::set<const SourceFile*> headers_of_structs(const Module& module, const HostText& host,
                                               const FrontEndOptions& options) {
  std::set<const SourceFile*> headers;
  for (const TypeDefinition& type : module.outline.types)
    if (type.defines && !host.takes_in(*type.span.file))
      headers.insert(type.span.file);
  std::erase_if(headers, [&](const SourceFile* header) {
    return !stands_alone(*header, module.outline, options);
  });
  return headers;
}

} // namespace

Exports find_exports(const Module& module, const HostText& host, const FrontEndOptions& options) {
  Names needed = parameter_structs(module), in_kernels;
  for (const auto& file : module.files)
    if (host.takes_in(*file))
      needed.merge(stream_elements(*file));
  for (const Span& kernel : module.outline.kernels)
    in_kernels.merge(words_in(
        std::string_view(kernel.file->text).substr(kernel.begin, kernel.end - kernel.begin)));

  Exports exports;
  const std::set<const TypeDefinition*> movable = movable_types(module, host);
  const std::set<const SourceFile*> offered = headers_of_structs(module, host, options);
  std::ranges::copy_if(offered, std::inserter(exports.unguarded, exports.unguarded.end()),
                       [](const SourceFile* header) { return !has_include_guard(*header); });
  for (std::size_t index = module.outline.types.size();
       index-- > 0;) { // Each needs only earlier ones.
    const TypeDefinition& type = module.outline.types[index];
    const Names names = declared_names(type);
    const bool is_ours = host.takes_in(*type.span.file);
    if (overlap(names, needed))
      exports.unguarded.erase(type.span.file);
    if (movable.contains(&type) || offered.contains(type.span.file) || overlap(names, needed) ||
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
        text += fmt::format("\n{}\n", line_for(file, exports));
    } else { // Two `.br` files often repeat a type that they share.
      text += fmt::format(
          "\n#ifndef BROOKSIM_TYPE_{0}\n#define BROOKSIM_TYPE_{0}\n{1}{2}\n#endif\n",
          content_hash(type->text).substr(0, 16),
          needs_stdint(*type) ? "#include <stdint.h>\n" : "", with_cpp_vectors(type->text));
    }
    if (type->defines && !type->defines->name.empty())
      text += stream_traits(*type->defines);
  }
  return text;
}

} // namespace brooksim
