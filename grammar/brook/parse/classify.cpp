#include "grammar/brook/parse/classify.h"

#include "grammar/brook/input_limits.h"
#include "grammar/brook/parse/keywords.h"
#include "grammar/rejection.h"

#include <fmt/format.h>

#include <utility>

namespace brooksim {

std::optional<bool> TypeNames::is_type(std::string_view name) const {
  const auto found = meanings_.find(name);
  if (found == meanings_.end() || found->second.empty())
    return std::nullopt;
  return found->second.back();
}

void TypeNames::declare(std::string_view name, bool is_type) {
  meanings_[name].push_back(is_type);
  order_.push_back(name);
}

void TypeNames::close_scope(std::size_t opened) {
  for (; order_.size() > opened; order_.pop_back())
    meanings_[order_.back()].pop_back();
}

namespace {

using Category = Terminal::Category;

/// What a pair of brackets holds.
enum class Bracket {
  File,
  Block,
  Members,
  Parameters,
  Grouping, ///< Part of a declarator: `int (*f)(void)`.
  ForClauses,
  Values, ///< Any other: arguments, a cast, a subscript, an initialiser, enumerators.
};

/// How far the declaration within a pair of brackets has got.
enum class Progress { NoType, HasType, HasName, InValue };

struct Frame {
  Bracket bracket;
  std::size_t scope;
  Progress progress = Progress::NoType;
  bool is_typedef = false;
};

class Classifier {
public:
  Classifier(Tokens tokens, TypeNames& names, const StanfordNames& stanford)
      : tokens_(tokens), names_(names), stanford_(stanford) {}
  Classifier(const Classifier&) = delete;

  /// A piece with errors may leave scopes open.
  ~Classifier() {
    if (frames_.size() > 1)
      names_.close_scope(frames_[1].scope);
  }

  std::vector<Terminal> run() {
    terminals_.reserve(tokens_.size());
    for (; at_ < tokens_.size(); ++at_) {
      switch (current().kind) {
      case TokenKind::Word: word(); break;
      case TokenKind::Punctuator: punctuator(); break;
      case TokenKind::Number: add(Category::Number); break;
      case TokenKind::Character: add(Category::Character); break;
      case TokenKind::String: add(Category::String); break;
      default: add(Category::Stray);
      }
    }
    return std::move(terminals_);
  }

private:
  const Token& current() const { return tokens_[at_]; }
  const Token& ahead(std::size_t count = 1) const { return token_at(tokens_, at_ + count); }
  const Token& behind(std::size_t count = 1) const { return token_at(tokens_, at_ - count); }
  Frame& frame() { return frames_.back(); }

  void add(Category category, Numeric numeric = {}) {
    terminals_.push_back({&current(), category, numeric});
  }

  void add_type(Category category, Numeric numeric = {}) {
    add(category, numeric);
    if (frame().progress == Progress::NoType)
      frame().progress = Progress::HasType;
  }

  // ---- Words ----

  std::optional<Numeric> built_in_type(std::string_view word) const {
    return stanford_.contains(word) ? fixed_named(word) : numeric_named(word);
  }

  void word() {
    const Token& token = current();
    if (is_one_of(token, "__restrict", "__restrict__", "__inline", "__inline__", "__cdecl",
                  "__stdcall", "__extension__", "BRTALIGNED") ||
        (token == "restrict" && is_one_of(behind(), "*", "[")))
      return;
    if (is_keyword(token.text))
      return keyword();
    if (token == "write_query" && ahead() == "::" && ahead(2) == "create") {
      add(Category::Identifier); // The library has a function of that name, since C has no `::`.
      at_ += 2;
      return;
    }
    if (is_one_of(behind(), ".", "->", "goto"))
      return add(Category::Identifier);
    if (is_one_of(behind(), "struct", "union", "enum"))
      return add_type(Category::Identifier);
    if (is_brook_keyword())
      return add(Category::AsSpelt);
    if (frame().progress == Progress::HasType)
      return declared_name();

    const std::optional<bool> is_type = names_.is_type(token.text);
    const std::optional<Numeric> numeric = built_in_type(token.text);
    if (numeric && is_type.value_or(true))
      return numeric_type(*numeric);
    if (is_type ? *is_type && !is_label() : stands_for_type())
      return add_type(Category::TypedefName);
    add(Category::Identifier);
  }

  void keyword() {
    const Token& token = current();
    const std::optional<Numeric> next = numeric_named(ahead().text);
    if (is_one_of(token, "unsigned", "signed") && next && next->width > 1 &&
        is_integer(next->scalar) && !is_unsigned(next->scalar)) {
      // In `Scalar`, each unsigned type follows its signed one.
      const auto scalar = static_cast<int>(next->scalar) + (token == "unsigned");
      ++at_;
      return numeric_type({static_cast<Scalar>(scalar), next->width});
    }
    const std::optional<Numeric> scalar = numeric_named(token.text);
    if (scalar && !starts_declaration() && is_constructor())
      return add(Category::Constructor, *scalar);
    if (is_type_keyword(token.text))
      return add_type(Category::AsSpelt);
    if (token == "sizeof" && ahead() == "(" && starts_type(at_ + 2))
      return add(Category::SizeofType);
    frame().is_typedef = frame().is_typedef || token == "typedef";
    add(Category::AsSpelt);
  }

  /// Host code is free to call a variable `out`: a name is never followed by another word.
  bool is_brook_keyword() const {
    if (is_one_of(current(), "kernel", "reduce", "out", "vout", "iter", "shared", "indexof") &&
        ahead().is_word())
      return true;
    if (current() == "vout" && ahead() == "[")
      return frames_.back().bracket == Bracket::Parameters && is_one_of(behind(), "(", ",");
    return current() == "Attribute" && ahead() == "[" && (at_ == 0 || behind() == "]");
  }

  void declared_name() {
    add(Category::Identifier);
    frame().progress = Progress::HasName;
    const bool in_grouping = frame().bracket == Bracket::Grouping;
    if (frames_[frames_.size() - 1 - in_grouping].bracket != Bracket::Members)
      names_.declare(current().text, frame().is_typedef);
  }

  void numeric_type(Numeric type) {
    if (is_constructor())
      add(Category::Constructor, type);
    else
      add_type(Category::NumericType, type);
  }

  /// `float4(x, y, z, w)`, as against `float4 (*rows)[8]`.
  bool is_constructor() {
    return ahead() == "(" && !frame().is_typedef && frame().progress != Progress::HasType &&
           (ahead(2) != "*" || is_one_of(behind(), "=", "return"));
  }

  bool is_label() { return ahead() == ":" && frame().bracket == Bracket::Block; }

  bool starts_declaration() {
    if (frame().progress != Progress::NoType)
      return false;
    return at_ == 0 ||
           is_one_of(behind(), ";", "{", "}", "kernel", "out", "reduce", "shared", "BRTALIGNED") ||
           is_specifier(behind().text) ||
           (is_one_of(behind(), "(", ",") && frame().bracket == Bracket::Parameters);
  }

  bool starts_type(std::size_t index) const {
    const std::string_view word = token_at(tokens_, index).text;
    const bool is_called = built_in_type(word) && token_at(tokens_, index + 1) == "(" &&
                           token_at(tokens_, index + 2) != "*";
    return !is_called && names_.is_type(word).value_or(is_specifier(word) || built_in_type(word));
  }

  /// An unknown name where only a type fits. Parsing it as one lets a checker say what is wrong.
  bool stands_for_type() {
    if (behind() == "(" && ahead() == "*" && ahead(2) == ")")
      return true;
    const bool before_name = ahead().is_word() && (!is_keyword(ahead().text) || ahead() == "const");
    if (behind() == "(" && frame().bracket == Bracket::ForClauses)
      return before_name;
    const bool only_declarations = frame().bracket == Bracket::File ||
                                   frame().bracket == Bracket::Members ||
                                   frame().bracket == Bracket::Parameters;
    return starts_declaration() && (before_name || (only_declarations && ahead() == "*"));
  }

  // ---- Punctuators ----

  void punctuator() {
    add(Category::AsSpelt);
    if (current().text.size() > 1)
      return;
    switch (current().text.front()) {
    case '(': return open_parenthesis();
    case '[': return open(Bracket::Values);
    case '{': return open_brace();
    case ')':
    case ']':
    case '}': return close();
    case ';': return restart();
    case ',':
      if (frame().bracket == Bracket::Parameters || frame().bracket == Bracket::Values)
        restart();
      else if (frame().progress != Progress::NoType)
        frame().progress = Progress::HasType;
      return;
    case '=':
    case '<': // The extents of a stream.
      if (frame().progress != Progress::NoType)
        frame().progress = Progress::InValue;
      return;
    default: return;
    }
  }

  void restart() { frame() = {frame().bracket, frame().scope}; }

  void open(Bracket bracket) {
    if (frames_.size() > max_nesting)
      reject(current().location, fmt::format("brackets are nested more than {} deep", max_nesting));
    frames_.push_back({bracket, names_.open_scope()});
  }

  void open_parenthesis() {
    const Frame outer = frame();
    if (behind() == "for")
      return open(Bracket::ForClauses);
    if (outer.progress == Progress::HasType && ahead() != ")" && !starts_type(at_ + 1)) {
      open(Bracket::Grouping);
      frame().progress = Progress::HasType;
      frame().is_typedef = outer.is_typedef;
      return;
    }
    const bool declares = outer.progress == Progress::NoType ? outer.bracket == Bracket::File
                                                             : outer.progress != Progress::InValue;
    open(declares ? Bracket::Parameters : Bracket::Values);
  }

  void open_brace() {
    const Token& introducer = is_keyword(behind().text) ? behind() : behind(2);
    if (behind().is_word() && is_one_of(introducer, "struct", "union", "enum")) {
      frame().progress = Progress::HasType;
      return open(introducer == "enum" ? Bracket::Values : Bracket::Members);
    }
    if (frame().progress == Progress::InValue || frame().bracket == Bracket::Values)
      return open(Bracket::Values);
    restart();
    open(Bracket::Block);
    frame().scope = std::exchange(scope_for_block_, std::nullopt).value_or(frame().scope);
  }

  void close() {
    if (frames_.size() == 1)
      return;
    const Frame closed = frame();
    frames_.pop_back();
    if (closed.bracket == Bracket::Grouping) {
      frame().progress = Progress::HasName;
    } else if (ahead() == "{" && frame().progress != Progress::InValue &&
               frame().bracket != Bracket::Values &&
               (closed.bracket == Bracket::Parameters || closed.bracket == Bracket::ForClauses)) {
      scope_for_block_ = closed.scope; // Their names last to the end of the block.
    } else {
      names_.close_scope(closed.scope);
    }
  }

  Tokens tokens_;
  TypeNames& names_;
  const StanfordNames& stanford_;
  std::size_t at_ = 0;
  std::vector<Terminal> terminals_;
  std::vector<Frame> frames_{{Bracket::File, 0}};
  std::optional<std::size_t> scope_for_block_;
};

} // namespace

std::vector<Terminal> classify(Tokens tokens, TypeNames& names, const StanfordNames& stanford) {
  return Classifier(tokens, names, stanford).run();
}

} // namespace brooksim
