#include "grammar/brook/kernel/library.h"

#include "grammar/brook/kernel/body.h"
#include "grammar/brook/kernel/signature.h"
#include "grammar/brook/parse/parse.h"
#include "grammar/brook/preprocess/scanner.h"

namespace brooksim::check {

const typed::Kernel& library_kernel(Module& module, std::string_view text,
                                    std::initializer_list<Substitution> substitutions) {
  std::string key(text);
  for (const auto& [word, replacement] : substitutions)
    key += ' ' + replacement;
  const auto [entry, is_new] = module.library.try_emplace(std::move(key));
  typed::Kernel& kernel = entry->second;
  if (!is_new)
    return kernel;

  std::vector<Token> tokens = written_tokens(text);
  tokens.pop_back(); // The end of the line.
  for (Token& token : tokens)
    for (const auto& [word, replacement] : substitutions)
      if (token == word) {
        token.text = replacement;
        token.kind = kind_of(replacement);
        break;
      }

  const auto definition = std::get<syntax::FunctionDefinition>(
      PieceParser({}).parse(tokens, module.diagnostics).value());
  Context context{module};
  check_signature(context, definition, kernel);
  check_body(context, kernel, definition);
  for (const auto* variables : {&kernel.parameters, &kernel.locals})
    for (const auto& variable : *variables)
      variable->name.clear(); // So a trace leaves it out.
  return kernel;
}

} // namespace brooksim::check
