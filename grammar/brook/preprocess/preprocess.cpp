// Boost.Wave does the preprocessing, and calls the hooks below as it goes. They find included
// files, note which macro call is being expanded, and stop an expansion that runs away.
#include "grammar/brook/preprocess/preprocess.h"

#include "grammar/brook/preprocess/expansion_budget.h"
#include "grammar/brook/preprocess/scanner.h"
#include "grammar/brook/preprocess/wave_input.h"

namespace brooksim {
namespace {

class Hooks : public wave::context_policies::default_preprocessing_hooks {
public:
  Hooks(Module& module, Sources& sources, Preprocessed& output)
      : module_(module), sources_(sources), output_(output) {}

  // ---- Directives ----

  template <class WaveContext>
  bool found_directive(const WaveContext& context, const WaveToken& directive) {
    directive_ = index_of(directive.get_position()).value();
    const Tokens line = directive_line();
    in_condition_ = 0;
    if (directive == wave::T_PP_PRAGMA) {
      if (line.size() > 1)
        other_directive(line);
      return true;
    }
    if (is_one_of(line[1], "if", "elif"))
      grow_condition(line.size());
    // Wave would refuse a second definition, where C compilers take it.
    if (line[1] == "define")
      const_cast<WaveContext&>(context).remove_macro_definition(std::string(line[2].text));
    return false;
  }

  template <class WaveContext>
  bool found_include_directive(const WaveContext& context, const std::string& header, bool) {
    if (context.get_iteration_depth() == max_include_depth)
      reject(directive_line().back().location,
             fmt::format("#include is nested more than {} deep", max_include_depth),
             "if a file includes itself, give it an include guard");
    const std::optional<Reading> reading = sources_.include(directive_, header);
    to_include_ = {&sources_, reading.value_or(Reading{})};
    return to_include_.reading.first == to_include_.reading.last;
  }

  template <class WaveContext>
  bool locate_include_file(WaveContext&, std::string&, bool, const char*, std::string&,
                           std::string& name) {
    name = "included";
    return true;
  }

  const WaveInput& to_include() const { return to_include_; }

  // ---- Macros ----

  template <class WaveContext, class List, class Iterator>
  bool expanding_function_like_macro(const WaveContext&, const WaveToken& macro,
                                     const std::vector<WaveToken>&, const List& definition,
                                     const WaveToken& call, const std::vector<List>& arguments,
                                     const Iterator&, const Iterator& closing) {
    if (text_of(macro) == "__VA_OPT__") {
      budget_.enter_va_opt();
      return false;
    }
    begin_call(macro, call, *closing);
    if (text_of(macro) == "__attribute__" && !arguments.empty()) {
      module_.outline.attributes.push_back({call_.location.file, call_.begin, call_.end});
      if (std::ranges::any_of(arguments.front(), [](const WaveToken& token) {
            return text_of(token) == "packed" || text_of(token) == "__packed__";
          }))
        note_packing(call_.location);
    }
    std::size_t size = 0;
    for (const List& argument : arguments)
      size += ExpansionBudget::size_of(argument);
    const auto uses = std::ranges::count_if(definition, [](const WaveToken& token) {
      return is_in_category(token, wave::ParameterTokenType);
    });
    budget_.enter(size, uses, call_.location);
    return false;
  }

  template <class WaveContext, class List>
  bool expanding_object_like_macro(const WaveContext&, const WaveToken& macro, const List&,
                                   const WaveToken& call) {
    begin_call(macro, call, call);
    budget_.enter(0, 0, call_.location);
    return false;
  }

  template <class WaveContext, class List>
  void expanded_macro(const WaveContext&, const List& result) {
    budget_.arguments_substituted(ExpansionBudget::size_of(result), call_.location);
  }

  template <class WaveContext, class List>
  void rescanned_macro(const WaveContext&, const List& result) {
    budget_.leave(ExpansionBudget::size_of(result), call_.location);
    if (in_condition_ > 0 && !budget_.within_call())
      grow_condition(result.size());
  }

  template <class WaveContext, class List>
  bool evaluated_conditional_expression(const WaveContext&, const WaveToken&, const List&, bool) {
    in_condition_ = 0;
    return false;
  }

  // ---- Results ----

  template <class WaveContext>
  bool may_skip_whitespace(const WaveContext&, WaveToken& token, bool&) {
    if (!token.is_valid() || token == wave::T_EOI)
      return false;
    in_condition_ = 0;
    if (!is_in_category(token, wave::WhiteSpaceTokenType) &&
        !is_in_category(token, wave::EOLTokenType) && !is_in_category(token, wave::EOFTokenType))
      emit(token);
    return true; // It is taken care of, so Wave need not pass it on.
  }

  template <class WaveContext, class Exception>
  void throw_exception(const WaveContext&, const Exception& error) {
    // Wave's description starts with a severity of its own.
    std::string_view message = error.description();
    message.remove_prefix(std::min(message.find(": ") + 2, message.size()));
    message = message.substr(0, std::min(message.find_last_not_of(" :\n") + 1, std::size_t{200}));
    Diagnostic diagnostic{Severity::Error, locate(error.column_no()), std::string(message)};
    if constexpr (std::is_same_v<Exception, wave::preprocess_exception>) {
      if (error.get_errorcode() == Exception::ill_formed_expression) {
        in_condition_ = 0;
        return note_unless_in_header(std::move(diagnostic)); // The condition counts as false.
      }
      if (error.get_errorcode() == Exception::integer_overflow)
        return;
      if (error.get_errorcode() == Exception::improperly_terminated_macro)
        diagnostic.message = "this call of a macro has no closing ')'";
    }
    throw Rejection{std::move(diagnostic)};
  }

private:
  std::optional<std::size_t> index_of(const WavePosition& position) const {
    const std::size_t index = position.get_column() - first_index_column;
    return index < sources_.tokens().size() ? std::optional(index) : std::nullopt;
  }

  /// Where no token is to blame, it is the end of a file, and the last directive is the best guess.
  Location locate(std::size_t column) const {
    return sources_.tokens()[index_of(WavePosition("", 0, column)).value_or(directive_)].location;
  }

  Tokens directive_line() const {
    return sources_.tokens().subspan(directive_, sources_.line_end(directive_) - directive_);
  }

  /// Any directive but those of conditions, macros and includes.
  void other_directive(Tokens line) {
    const Token& name = line[1];
    if (name == "pragma" && token_at(line, 2) == "once") {
      sources_.read_only_once(*name.location.file);
    } else if (name == "pragma" && token_at(line, 2) == "pack") {
      note_packing(line[2].location);
    } else if (is_one_of(name, "error", "warning")) {
      const std::string_view text = name.location.file->text;
      note({name == "error" ? Severity::Error : Severity::Warning, name.location,
            std::string(text.substr(line.front().begin, line.back().end - line.front().begin))});
    } else if (is_one_of(name, "if", "elif", "ifdef", "ifndef", "undef", "define", "include")) {
      reject(name.location, fmt::format("#{} lacks what should follow it", name.text));
    } else if (!is_one_of(name, "pragma", "line", "ident") && name.kind != TokenKind::Number) {
      note_unless_in_header(
          {Severity::Error, name.location, fmt::format("unknown directive #{}", name.text)});
    }
  }

  /// Wave evaluates an #if by recursion.
  void grow_condition(std::size_t tokens) {
    in_condition_ += tokens;
    if (in_condition_ > max_condition_tokens)
      reject(directive_line()[1].location,
             fmt::format("this condition has more than {} tokens", max_condition_tokens));
  }

  void note(Diagnostic diagnostic) { module_.diagnostics.push_back(std::move(diagnostic)); }

  /// To ignore it, as we do other pragmas and attributes, would give the host's structs other
  /// sizes.
  void note_packing(Location location) {
    module_.host.diagnostics.push_back(
        {Severity::Error, location, "the interpreter cannot pack structs"});
  }

  /// A header may be meant for another compiler, and that should not stop the kernels.
  void note_unless_in_header(Diagnostic diagnostic) {
    const bool in_header = diagnostic.location.file != module_.files.front().get();
    (in_header ? module_.host.diagnostics : module_.diagnostics).push_back(std::move(diagnostic));
  }

  void begin_call(const WaveToken& macro, const WaveToken& name, const WaveToken& last) {
    if (budget_.within_call())
      return;
    const Tokens written = sources_.tokens();
    const std::optional<std::size_t> first = index_of(name.get_position());
    // Otherwise the call is the tail of the one before, whose expansion ended in a macro's name.
    if (first && (in_condition_ > 0 || !written[*first].in_directive) &&
        !in_call(written[*first])) {
      call_ = written[*first];
      const Location definition = locate(macro.get_position().get_column());
      if (!is_builtin(*definition.file) && output_.macro_calls.size() < max_noted_calls)
        output_.macro_calls[call_.location] = {
            definition, fmt::format("expanded from macro '{:.80}'", text_of(macro))};
    }
    const std::optional<std::size_t> end = index_of(last.get_position());
    if (end && written[*end].location.file == call_.location.file && !written[*end].in_directive)
      call_.end = std::max(call_.end, written[*end].end);
  }

  bool in_call(const Token& token) const {
    return token.location.file == call_.location.file && token.begin > call_.begin &&
           token.begin < call_.end;
  }

  void emit(const WaveToken& made) {
    const std::optional<std::size_t> index = index_of(made.get_position());
    const Token& origin = token_at(sources_.tokens(), index.value_or(-1));
    Token token = origin;
    if (token.text != text_of(made)) {
      token.text = output_.spellings.emplace_back(text_of(made));
      token.kind = kind_of(token.text);
    }
    const bool from_definition = !index || origin.in_directive;
    if (from_definition)
      token.location = call_.location;
    if (from_definition || in_call(origin)) {
      token.begin = call_.begin;
      token.end = call_.end;
    }
    if (is_in_category(made, wave::PPTokenType))
      reject(origin.location, "a directive cannot stand among the arguments of a macro",
             "put the whole call under it");
    if (token.is_word() && token.text.size() > max_name_bytes)
      reject(token.location, fmt::format("this name is longer than {} bytes", max_name_bytes));
    bytes_emitted_ += token.text.size();
    if (output_.tokens.size() == max_tokens || bytes_emitted_ > max_source_bytes)
      reject(token.location, fmt::format("the source expands to more than {} tokens or {} MiB",
                                         max_tokens, max_source_bytes >> 20));
    output_.tokens.push_back(token);
  }

  static constexpr std::size_t max_noted_calls = 100'000;

  Module& module_;
  Sources& sources_;
  Preprocessed& output_;
  WaveInput to_include_;
  ExpansionBudget budget_;
  Token call_{.location{module_.files.front().get(), 1, 1}}; ///< The last outermost macro call.
  std::size_t directive_ = 0;    ///< The index of the last directive's `#`.
  std::size_t in_condition_ = 0; ///< Tokens of the #if being expanded; 0 outside one.
  std::size_t bytes_emitted_ = 0;
};

/// Wave's input policy: an included file is whatever the hooks found for it.
struct IncludedInput {
  template <class Iteration>
  struct inner { // NOLINT(bugprone-crtp-constructor-accessibility): Wave's interface
    static void init_iterators(Iteration& iteration, const WavePosition& position,
                               wave::language_support language) {
      const WaveInput& input = iteration.ctx.get_hooks().to_include();
      iteration.first = typename Iteration::iterator_type(input, input, position, language);
    }
  };
};

using WavePreprocessor =
    wave::context<WaveInput, wave::cpplexer::lex_iterator<WaveToken>, IncludedInput, Hooks>;

} // namespace

Preprocessed preprocess(Module& module, const FrontEndOptions& options) {
  Preprocessed output;
  Sources sources(module, options, output.spellings);
  const WaveInput input{&sources, sources.start()};
  output.tokens.reserve(sources.tokens().size());

  WavePreprocessor context(input, input, "<Unknown>", Hooks(module, sources, output));
  // The macros are C99's. But only as C++20 does Wave let a call leave out all the `...` arguments,
  // as gcc and MSVC do.
  context.set_language(wave::support_c99);
  context.set_language(
      wave::language_support(wave::support_cpp2a | wave::support_option_no_character_validation),
      /*reset_macros=*/false);
  try {
    for (auto token = context.begin(); token != context.end();)
      ++token;
  } catch (const wave::cpp_exception& error) { // Some are thrown past the hook.
    context.get_hooks().throw_exception(context, error);
  } catch (const wave::cpplexer::cpplexer_exception& error) {
    context.get_hooks().throw_exception(context, error);
  }
  return output;
}

} // namespace brooksim
