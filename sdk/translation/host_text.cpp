#include "sdk/translation/host_text.h"

#include "sdk/translation/host_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace brooksim {
namespace {

/// Cuts out a span, all but its directives: host code may use a macro that a kernel defines, and an
/// #if that starts inside may end outside.
void cut(const Span& span, Tokens tokens, std::vector<Edit>& edits) {
  std::size_t begin = span.begin;
  bool is_kept = false;
  for (auto token = std::ranges::lower_bound(tokens, span.begin, {}, &Token::begin);
       token->begin < span.end; ++token) {
    if (token->kind == TokenKind::Directive && !token->is_directive("include") &&
        !token->is_directive("pragma")) {
      edits.push_back({begin, token->begin, ""});
      is_kept = true;
    } else if (token->ends_directive() && is_kept) {
      begin = token->begin;
      is_kept = false;
    }
  }
  edits.push_back({begin, span.end, ""});
}

class Renderer {
public:
  Renderer(const HostText& host, const Outline& outline, const Exports& exports,
           const TranslateOptions& how)
      : host_(host), outline_(outline), exports_(exports), how_(how) {}

  std::string text_of(const SourceFile& file, bool is_included) {
    const std::vector<Token> tokens = written_tokens(file.text);
    std::vector<Edit> edits;
    if (file.text.starts_with(byte_order_mark))
      edits.push_back({0, byte_order_mark.size(), ""});
    for (const Span& kernel : outline_.kernels)
      if (kernel.file == &file)
        cut(kernel, tokens, edits);
    for (const TypeDefinition* type : exports_.types)
      if (type->span.file == &file)
        cut(type->span, tokens, edits);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at].kind == TokenKind::HeaderName)
        edit_include(file, tokens[at - 1], tokens[at], is_included, edits);
      else if (tokens[at].is_directive("pragma") && tokens[at + 1].text == "once")
        edits.push_back({tokens[at].begin, tokens[at + 1].end, ""});
    }
    std::ranges::move(stream_edits(tokens), std::back_inserter(edits));
    // Two line breaks, since the last line may end in a backslash.
    return line_directive(file, 1) + apply_edits(file.text, std::move(edits)) + "\n\n";
  }

private:
  std::string line_directive(const SourceFile& file, std::size_t line) const {
    return how_.line_directives ? fmt::format("#line {} {}\n", line, string_literal(file.path))
                                : "";
  }

  void edit_include(const SourceFile& file, const Token& directive, const Token& name,
                    bool is_included, std::vector<Edit>& edits) {
    const auto inclusion = std::ranges::find_if(outline_.includes, [&](const Inclusion& candidate) {
      const Span& span = candidate.directive;
      return span.file == &file && span.begin <= name.begin && name.begin < span.end;
    });
    std::string text;
    if (inclusion == outline_.includes.end()) {
      if (!how_.mends_backslashes)
        return;
      text = fmt::format("#include {}", name.text);
      std::ranges::replace(text, '\\', '/');
    } else if (const SourceFile& header = *inclusion->file; host_.takes_in(header)) {
      // Once is enough, whatever path leads here: the file has a guard, or its kernels would clash.
      if (expanded_.insert(&header).second) {
        text = '\n' + text_of(header, true) + line_directive(file, directive.location.line);
      }
    } else if (!exports_.headers.contains(&header)) {
      if (!is_included && header.path.ends_with(name.text.substr(1, name.text.size() - 2)))
        return;
      text = include_line(header);
    }
    edits.push_back({directive.begin, name.end, std::move(text)});
  }

  const HostText& host_;
  const Outline& outline_;
  const Exports& exports_;
  const TranslateOptions& how_;
  std::set<const SourceFile*> expanded_;
};

} // namespace

HostText::HostText(const Module& module) : module_(module), taken_in_{module.files.front().get()} {
  const Outline& outline = module.outline;
  for (const Span& kernel : outline.kernels)
    taken_in_.insert(kernel.file);
  for (const Inclusion& inclusion : outline.includes)
    if (!stream_edits(written_tokens(inclusion.file->text)).empty())
      taken_in_.insert(inclusion.file);
  for (std::size_t known = 0; std::exchange(known, taken_in_.size()) != taken_in_.size();)
    for (const Inclusion& inclusion : outline.includes)
      if (takes_in(*inclusion.file))
        taken_in_.insert(inclusion.directive.file);
}

std::string HostText::render(const Exports& exports, const TranslateOptions& how) const {
  return Renderer(*this, module_.outline, exports, how).text_of(*module_.files.front(), false);
}

std::string include_line(const SourceFile& file) {
  const std::string path = std::filesystem::absolute(file.path);
  if (path.find_first_of("\"\r\n") != std::string::npos)
    throw Error(fmt::format("C++ cannot #include {}", string_literal(path)),
                "move it to a folder with no quote or line break in its name");
  return fmt::format("#include \"{}\"", path);
}

} // namespace brooksim
