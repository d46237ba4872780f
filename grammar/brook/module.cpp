// The stages of the front end, in order: preprocess, split into top-level pieces, parse each piece,
// and check the kernels against what the host's pieces declare.
#include "grammar/brook/module.h"

#include "base/files.h"
#include "grammar/brook/kernel/check.h"
#include "grammar/brook/kernel/types.h"
#include "grammar/brook/parse/parse.h"
#include "grammar/brook/parse/split.h"
#include "grammar/brook/preprocess/kernel_text.h"
#include "grammar/brook/preprocess/preprocess.h"
#include "grammar/brook/preprocess/sources.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim {
namespace {

/// A piece that an #include interrupts ends with its last token in the file where it began.
Span span_of(Tokens tokens) {
  Span span{tokens.front().location.file, tokens.front().begin, tokens.front().end};
  for (const Token& token : tokens)
    if (token.location.file == span.file)
      span.end = std::max<std::size_t>(span.end, token.end);
  return span;
}

std::string spelt_out(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (!text.empty() && !is_one_of(token, ";", ","))
      text += ' ';
    text += token.text;
  }
  return text;
}

bool names_main(Tokens tokens) {
  return std::ranges::adjacent_find(tokens, [](const Token& name, const Token& next) {
           return is_one_of(name, "main", "_tmain") && next == "(";
         }) != tokens.end();
}

/// Sorts each piece into the module's kernels, its host code and its outline.
class ModuleBuilder {
public:
  ModuleBuilder(Module& module, const FrontEndOptions& options, const StanfordNames& stanford)
      : module_(module), outlines_(options.outline), parser_(options.dialect, stanford),
        context_{module, options.dialect} {
    for (const auto& [name, location] : stanford)
      add_stanford_name(name, location);
  }

  void build(std::span<const Piece> pieces) {
    if (const auto stray = std::ranges::find(pieces, true, &Piece::closes_nothing);
        stray != pieces.end())
      module_.diagnostics.push_back({Severity::Error, stray->tokens.front().location,
                                     "this '}' closes nothing",
                                     "look above for a '{' that is missing"});
    for (const Piece& piece : pieces) {
      if (piece.kernel)
        add_kernel(piece.tokens, *piece.kernel);
      else if (!piece.closes_nothing)
        add_host(piece.tokens);
    }
    check::check_kernels(context_, kernels_);
    if (outlines_)
      module_.outline.kernel_text = write_kernel_text(*module_.files.front(), for_kernels_);
  }

private:
  void add_stanford_name(std::string_view name, Location location) {
    if (outlines_)
      module_.outline.stanford_names.emplace_back(name);
    // A header that we could not read may have declared a function of that name.
    const bool is_certain = fixed_named(name) || module_.host.missing_headers.empty();
    if (context_.dialect.refuses_brcc_failures && is_certain && name != "iter")
      context_.report(refusal_under_1_4(
          location, fmt::format("does not know '{}', which is from Stanford's Brook", name),
          fixed_named(name) ? "use uchar or ushort, and scale in the kernel" : "do without it"));
  }

  void add_kernel(Tokens tokens, const Token& name) {
    if (context_.has_given_up())
      return;
    Diagnostics errors;
    std::optional<syntax::TopLevel> parsed = parser_.parse(tokens, errors);
    for (Diagnostic& error : errors)
      context_.report(std::move(error));
    if (!parsed) {
      context_.kernels.try_emplace(std::string(name.text));
    } else if (auto* definition = std::get_if<syntax::FunctionDefinition>(&*parsed)) {
      kernels_.push_back(std::move(*definition));
    } else {
      check::declare_from_host(context_, std::get<syntax::Declaration>(*parsed));
      module_.host.declarations.push_back(std::move(*parsed));
    }
    if (outlines_) {
      module_.outline.kernels.push_back(span_of(tokens));
      for_kernels_.push_back(tokens);
    }
  }

  void add_host(Tokens tokens) {
    // Host code in C++ has many errors, and may still declare a kernel's type after them. This many
    // mean that the file is no program at all.
    constexpr std::size_t hopeless = 10'000;
    std::optional<syntax::TopLevel> parsed;
    if (module_.host.diagnostics.size() <= hopeless)
      parsed = parser_.parse(tokens, module_.host.diagnostics);
    if (!parsed) {
      module_.host.left_out_main |= names_main(tokens);
      return;
    }
    if (const auto* function = std::get_if<syntax::FunctionDefinition>(&*parsed)) {
      const syntax::Identifier& name = function->declarator.name;
      context_.names.declare(name.text, {check::HostFunction{}, name.location});
    } else {
      const auto& declaration = std::get<syntax::Declaration>(*parsed);
      const std::size_t structs = module_.structs.size();
      if (check::declare_from_host(context_, declaration) && outlines_)
        outline_type(tokens, declaration,
                     module_.structs.size() > structs ? module_.structs.back().get() : nullptr);
    }
    module_.host.declarations.push_back(std::move(*parsed));
  }

  void outline_type(Tokens tokens, const syntax::Declaration& declaration, const Struct* defines) {
    for_kernels_.push_back(tokens);
    const bool only_types = declaration.specifiers.storage == syntax::StorageClass::Typedef ||
                            declaration.declarators.empty();
    if (only_types && !is_builtin(*tokens.front().location.file))
      module_.outline.types.push_back({span_of(tokens), spelt_out(tokens), defines});
  }

  Module& module_;
  bool outlines_;
  PieceParser parser_;
  check::Context context_;
  std::vector<syntax::FunctionDefinition> kernels_;
  std::vector<Tokens> for_kernels_; ///< The kernels and their types, if there is to be an outline.
};

void keep_first(Diagnostics& diagnostics, Severity severity, std::size_t most) {
  std::size_t seen = 0;
  const auto is_excess = [&](const Diagnostic& each) {
    return each.severity == severity && ++seen > most;
  };
  if (std::erase_if(diagnostics, is_excess) > 0)
    diagnostics.push_back({Severity::Note,
                           {},
                           fmt::format("only the first {} {} are shown", most,
                                       severity == Severity::Error ? "errors" : "warnings")});
}

/// Puts the diagnostics in the order of their lines, those of headers first, and drops the excess.
void arrange(Diagnostics& diagnostics, const Module& module) {
  std::unordered_map<const SourceFile*, std::size_t> ranks;
  for (const auto& file : module.files)
    ranks.emplace(file.get(), ranks.size());
  ranks[module.files.front().get()] = module.files.size();
  std::ranges::sort(diagnostics, {}, [&](const Diagnostic& diagnostic) {
    const Location at = diagnostic.location;
    return std::tuple(ranks[at.file], at.line, at.column);
  });

  keep_first(diagnostics, Severity::Warning, max_warnings);
  keep_first(diagnostics, Severity::Error, max_errors);
}

void note_macros(Diagnostics& diagnostics, const std::map<Location, Note>& macro_calls) {
  for (Diagnostic& diagnostic : diagnostics)
    if (const auto call = macro_calls.find(diagnostic.location); call != macro_calls.end())
      diagnostic.notes.insert(diagnostic.notes.begin(), call->second);
}

} // namespace

Module compile_module(SourceFile source, const FrontEndOptions& options) {
  Module module;
  module.files.push_back(std::make_unique<SourceFile>(std::move(source)));
  try {
    const Preprocessed text = preprocess(module, options);
    std::vector<Piece> pieces = split(text.tokens);
    keep_only_kernel(pieces, options.only_kernel);
    ModuleBuilder(module, options, find_stanford_names(text.tokens)).build(pieces);
    note_macros(module.diagnostics, text.macro_calls);
    note_macros(module.host.diagnostics, text.macro_calls);
  } catch (Rejection& rejection) {
    module.diagnostics.push_back(std::move(rejection.diagnostic));
  }
  arrange(module.diagnostics, module);
  arrange(module.host.diagnostics, module);
  return module;
}

Module compile_kernel_text(std::string_view kernel_text, Dialect dialect) {
  Module module;
  Spellings spellings;
  const std::vector<Token> tokens = read_kernel_text(kernel_text, module.files, spellings);
  ModuleBuilder(module, {dialect}, find_stanford_names(tokens)).build(split(tokens));
  arrange(module.diagnostics, module);
  return module;
}

SourceFile read_source(const std::filesystem::path& path) {
  return {path.string(), read_file(path, max_source_bytes)};
}

} // namespace brooksim
