#include "grammar/brook/parse/split.h"

#include "grammar/brook/parse/keywords.h"

#include <map>
#include <optional>
#include <set>

namespace brooksim {
namespace {

/// More words than any kernel has before its name.
constexpr std::size_t max_specifiers = 8;

/// If a kernel is announced at `at`, the index of its name. `kernel` and `reduce` are ordinary
/// names elsewhere, as in `float kernel[9]`.
std::optional<std::size_t> kernel_name(Tokens tokens, std::size_t at) {
  if (!is_one_of(tokens[at], "kernel", "reduce") || !token_at(tokens, at + 1).is_word())
    return std::nullopt;
  std::size_t last = at + 1;
  while (last < at + max_specifiers &&
         (token_at(tokens, last + 1).is_word() || token_at(tokens, last + 1) == "*"))
    ++last;
  const bool surely =
      tokens[at] == "kernel" ? is_type_keyword(tokens[at + 1].text) : tokens[at + 1] == "void";
  return surely || token_at(tokens, last + 1) == "(" ? std::optional(last) : std::nullopt;
}

/// Goes back from `kernel` over the words and attributes that belong to it, but not before `floor`.
std::size_t kernel_begin(Tokens tokens, std::size_t at, std::size_t floor) {
  const std::uint32_t line = tokens[at].location.line;
  while (at > floor && tokens[at - 1].is_word() &&
         (is_specifier(tokens[at - 1].text) || tokens[at - 1].location.line == line))
    --at;
  while (at > floor && tokens[at - 1] == "]") {
    std::size_t open = at - 1;
    while (open > floor && tokens[open] != "[")
      --open;
    if (open == floor || tokens[open - 1] != "Attribute")
      break;
    at = open - 1;
  }
  return at;
}

/// Just after the kernel's `}` or `;`, or where the next kernel starts if it has lost a brace.
std::size_t kernel_end(Tokens tokens, std::size_t name) {
  std::size_t depth = 0;
  for (std::size_t at = name + 1; at < tokens.size(); ++at) {
    if (tokens[at] == "{")
      ++depth;
    else if (depth == 0 ? tokens[at] == ";" && tokens[at - 1] == ")"
                        : tokens[at] == "}" && --depth == 0)
      return at + 1;
    else if (kernel_name(tokens, at))
      return kernel_begin(tokens, at, name + 1);
  }
  return tokens.size();
}

/// Whether the `)` at `close` ends the list of names in `int f(a, b) int a, b; {`.
bool ends_old_style_names(Tokens tokens, std::size_t close) {
  const Token& next = token_at(tokens, close + 1);
  if (!next.is_word() || is_one_of(next, "typedef", "throw"))
    return false;
  for (std::size_t at = close - 1; token_at(tokens, at).is_word(); at -= 2) {
    if (is_keyword(tokens[at].text) || !is_one_of(token_at(tokens, at - 1), "(", ","))
      return false;
    if (tokens[at - 1] == "(")
      return true;
  }
  return false;
}

/// Cuts the host code between two kernels after each declaration and function body.
class HostSplitter {
public:
  explicit HostSplitter(std::vector<Piece>& pieces) : pieces_(pieces) {}

  void split(Tokens rest) {
    while (!rest.empty()) {
      if (const std::size_t skipped = wrapper_length(rest)) {
        rest = rest.subspan(skipped);
        continue;
      }
      const std::size_t length = piece_length(rest);
      pieces_.push_back({rest.first(length)});
      rest = rest.subspan(length);
    }
  }

private:
  /// `extern "C" {` and its closing brace mean nothing to us.
  std::size_t wrapper_length(Tokens rest) {
    if (rest[0] == "extern" && token_at(rest, 1).kind == TokenKind::String) {
      const bool opens = token_at(rest, 2) == "{";
      open_braces_ += opens;
      return 2 + opens;
    }
    if (rest[0] != "}")
      return 0;
    if (open_braces_ > 0)
      --open_braces_;
    else
      pieces_.push_back({.tokens = rest.first(1), .closes_nothing = true});
    return 1;
  }

  std::size_t piece_length(Tokens rest) {
    std::size_t depth = 0;
    int parentheses = 0;
    bool is_function = false, old_style = false, has_value = false;
    for (std::size_t at = 0; at < rest.size(); ++at) {
      const Token& token = rest[at];
      parentheses += (token == "(") - (token == ")");
      has_value = has_value || (token == "=" && depth == 0 && parentheses == 0);
      if (token == "{" && depth++ == 0) {
        if (rest[0] == "namespace") { // What is in it may still be of use to kernels.
          ++open_braces_;
          return at + 1;
        }
        is_function = !has_value && is_one_of(token_at(rest, at - 1), ")", ";", "const");
      } else if (token == "}") {
        if (depth == 0)
          return at;
        if (--depth == 0 && is_function && !is_one_of(token_at(rest, at + 1), ";", ","))
          return at + 1;
      } else if (depth == 0 && token == ")") {
        old_style = old_style || ends_old_style_names(rest, at);
      } else if (depth == 0 && (token == ";" ? !old_style : token_at(rest, at + 1) == "typedef")) {
        if (token == ";" || !token.is_word())
          return at + 1;
      }
    }
    open_braces_ += depth;
    return rest.size();
  }

  std::vector<Piece>& pieces_;
  std::size_t open_braces_ = 0; ///< That earlier pieces have left open.
};

} // namespace

std::vector<Piece> split(Tokens tokens) {
  std::vector<Piece> pieces;
  HostSplitter host(pieces);
  std::size_t done = 0;
  for (std::size_t at = 0; at < tokens.size(); at = std::max(at + 1, done)) {
    const std::optional<std::size_t> name = kernel_name(tokens, at);
    if (!name)
      continue;
    const std::size_t begin = kernel_begin(tokens, at, done);
    host.split(tokens.subspan(done, begin - done));
    done = kernel_end(tokens, *name);
    pieces.push_back({tokens.subspan(begin, done - begin), &tokens[*name]});
  }
  host.split(tokens.subspan(done));
  return pieces;
}

void keep_only_kernel(std::vector<Piece>& pieces, std::string_view name) {
  std::map<std::string_view, std::vector<Tokens>> kernels; // A name may have prototypes too.
  for (const Piece& piece : pieces)
    if (piece.kernel)
      kernels[piece.kernel->text].push_back(piece.tokens);
  if (!kernels.contains(name))
    return;

  std::set<std::string_view> needed{name};
  for (std::vector<std::string_view> pending{name}; !pending.empty();) {
    const std::vector<Tokens>& texts = kernels[pending.back()];
    pending.pop_back();
    for (const Tokens tokens : texts)
      for (std::size_t at = 0; at + 1 < tokens.size(); ++at)
        if (const std::string_view callee = tokens[at].text;
            tokens[at + 1] == "(" && kernels.contains(callee) && needed.insert(callee).second)
          pending.push_back(callee);
  }

  std::vector<Piece> kept;
  bool is_needed = false; // Of the last kernel.
  for (const Piece& piece : pieces) {
    if (piece.kernel)
      is_needed = needed.contains(piece.kernel->text);
    if (is_needed || !(piece.kernel || piece.closes_nothing))
      kept.push_back(piece);
  }
  pieces = std::move(kept);
}

} // namespace brooksim
