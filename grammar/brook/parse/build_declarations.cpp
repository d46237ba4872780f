// The syntax builder's declarations: specifiers, declarators and initialisers.
#include "grammar/brook/input_limits.h"
#include "grammar/brook/parse/keywords.h"
#include "grammar/brook/parse/syntax_builder.h"

#include <fmt/format.h>

namespace brooksim {

using namespace syntax;

namespace {

/// The keywords of one type, which may come in any order: `long unsigned long int`.
class TypeKeywords {
public:
  void add(const Token& word) { words_.push_back(word.text); }
  bool empty() const { return words_.empty(); }

  std::optional<Basic> type() {
    using enum Basic;
    const std::size_t signs = take("signed"), unsigns = take("unsigned"), longs = take("long");
    const std::size_t ints = take("int");
    if (signs + unsigns > 1 || ints > 1 || longs > 2 || words_.size() > 1)
      return std::nullopt;
    if (words_.empty())
      return unsigns ? std::array{UInt, ULong, ULongLong}[longs]
                     : std::array{Int, Long, LongLong}[longs];
    const std::string_view word = words_.front();
    if (word == "short" && longs == 0)
      return unsigns ? UShort : Short;
    if (word == "char" && longs + ints == 0)
      return unsigns ? UChar : signs ? SignedChar : Char;
    if (word == "double" && longs < 2 && signs + unsigns + ints == 0)
      return longs ? LongDouble : Double;
    if (signs + unsigns + longs + ints > 0)
      return std::nullopt;
    return word == "float" ? Float : word == "void" ? Void : Bool;
  }

private:
  std::size_t take(std::string_view word) { return std::erase(words_, word); }

  std::vector<std::string_view> words_;
};

/// Sets the qualifier or storage class that `word` is.
void qualify(Specifiers& specifiers, const Token& word) {
  static constexpr std::pair<std::string_view, bool Specifiers::*> flags[] = {
      {"const", &Specifiers::is_const},   {"volatile", &Specifiers::is_volatile},
      {"inline", &Specifiers::is_inline}, {"kernel", &Specifiers::is_kernel},
      {"reduce", &Specifiers::is_reduce}, {"out", &Specifiers::is_out},
      {"vout", &Specifiers::is_vout},     {"iter", &Specifiers::is_iter},
      {"shared", &Specifiers::is_shared}};
  for (const auto& [name, flag] : flags) {
    if (word == name) {
      specifiers.*flag = true;
      return;
    }
  }
  if (specifiers.storage != StorageClass::None)
    reject(word.location, fmt::format("'{}' follows another storage class", word.text));
  specifiers.storage = word == "typedef"  ? StorageClass::Typedef
                       : word == "extern" ? StorageClass::Extern
                       : word == "static" ? StorageClass::Static
                       : word == "auto"   ? StorageClass::Auto
                                          : StorageClass::Register;
}

decltype(Specifiers::base) numeric_base(Numeric type) {
  if (type.width > 1 || type.is_fixed)
    return type;
  return type.scalar == Scalar::UChar    ? Basic::UChar
         : type.scalar == Scalar::UShort ? Basic::UShort
                                         : Basic::UInt;
}

bool is_only_void(const std::vector<Parameter>& parameters) {
  if (parameters.size() != 1)
    return false;
  const auto& [specifiers, declarator] = parameters.front();
  const Basic* basic = std::get_if<Basic>(&specifiers.base);
  return basic && *basic == Basic::Void && declarator.name.text.empty() &&
         declarator.derivations.empty();
}

} // namespace

void reject_too_deep(Location location) {
  reject(location,
         fmt::format("statements and operators are nested more than {} deep", max_tree_depth),
         "each operator of a chain and each 'else if' counts as a level: split it into statements");
}

SyntaxBuilder::Descent::Descent(SyntaxBuilder& builder, const antlr4::ParserRuleContext& rule,
                                std::size_t levels)
    : depth_(builder.depth_), levels_(levels) {
  if (depth_ + levels > max_tree_depth)
    reject_too_deep(location_of(rule));
  depth_ += levels;
}

void SyntaxBuilder::refuse_under_1_4(Location location, std::string_view message,
                                     std::string_view remedy) {
  if (dialect_.refuses_brcc_failures)
    diagnostics_.push_back(refusal_under_1_4(location, message, remedy));
}

TopLevel SyntaxBuilder::top_level(const P::TopLevelContext& rule) {
  if (rule.body)
    return function_definition(rule);
  Declaration result{specifiers(rule.specifiers, location_of(rule))};
  if (rule.first)
    result.declarators.push_back(declarator(*rule.first));
  if (rule.value)
    result.declarators.back().initializer = boxed(initializer(*rule.value));
  for (const auto* other : rule.others)
    result.declarators.push_back(init_declarator(*other));
  return result;
}

FunctionDefinition SyntaxBuilder::function_definition(const P::TopLevelContext& rule) {
  FunctionDefinition result{.specifiers = specifiers(rule.specifiers, location_of(rule)),
                            .declarator = declarator(*rule.first),
                            .end = token_of(rule.body->stop).location};
  for (const auto* list : rule.attributes)
    for (const auto* entry : list->entries)
      result.attributes.push_back({identifier(entry->name), arguments(*entry->values)});

  auto& derivations = result.declarator.derivations;
  auto* function = derivations.empty() ? nullptr : std::get_if<Function>(&derivations.back().node);
  if (!function)
    reject(location_of(*rule.body), "expected '=', ';' or a list of parameters before this body");

  const bool is_kernel = result.specifiers.is_kernel || result.specifiers.is_reduce;
  if (is_kernel && function->parameters.empty() && !function->unspecified)
    refuse_under_1_4(derivations.back().location, "takes no '(void)' after a kernel's name",
                     "write '()'");

  for (const auto* old_style : rule.oldStyleParameters) {
    for (const auto* typed : old_style->declarators) {
      Parameter declared{specifiers(old_style->specifiers, location_of(*old_style)),
                         init_declarator(*typed)};
      const auto listed = std::ranges::find_if(function->parameters, [&](const Parameter& other) {
        return other.specifiers.implicit_int &&
               other.declarator.name.text == declared.declarator.name.text;
      });
      if (listed == function->parameters.end())
        reject(location_of(*typed), "this is not in the function's list of parameters");
      *listed = std::move(declared);
    }
  }
  result.body = block(*rule.body);
  return result;
}

Declaration SyntaxBuilder::declaration(const P::DeclarationContext& rule) {
  Declaration result{specifiers(rule.specifiers, location_of(rule))};
  for (const auto* declared : rule.declarators)
    result.declarators.push_back(init_declarator(*declared));
  return result;
}

Declarator SyntaxBuilder::init_declarator(const P::InitDeclaratorContext& rule) {
  Declarator result =
      rule.declared ? declarator(*rule.declared) : Declarator{{"", location_of(rule)}};
  if (rule.value)
    result.initializer = boxed(initializer(*rule.value));
  result.bit_width = optional_assignment(rule.bitWidth);
  return result;
}

Specifiers SyntaxBuilder::specifiers(const std::vector<P::SpecifierContext*>& rules,
                                     Location location) {
  Specifiers result{.location = location};
  TypeKeywords keywords;
  std::size_t types = 0;
  for (const auto* rule : rules) {
    const Terminal& first = terminal_of(rule->start);
    if (rule->asRecord) {
      result.base = record(*rule->asRecord);
    } else if (rule->asEnum) {
      result.base = enumeration(*rule->asEnum);
    } else if (first.category == Terminal::Category::TypedefName) {
      result.base = TypedefName{identifier(rule->start)};
    } else if (first.category == Terminal::Category::NumericType) {
      result.base = numeric_base(first.numeric);
    } else if (is_type_keyword(first.token->text)) {
      types -= !keywords.empty(); // Together they are one type.
      keywords.add(*first.token);
    } else {
      qualify(result, *first.token);
      if (rule->pushLimit)
        result.push_limit = optional_assignment(rule->pushLimit);
      if (types > 0 && is_one_of(*first.token, "kernel", "reduce", "out"))
        refuse_under_1_4(first.token->location,
                         fmt::format("takes '{}' only before the type", first.token->text),
                         "move it there");
      continue;
    }
    if (++types > 1)
      reject(first.token->location, "this declaration has a type already",
             "a ';' may be missing before this");
  }
  result.implicit_int = types == 0;
  if (!keywords.empty()) {
    const std::optional<Basic> basic = keywords.type();
    if (!basic)
      reject(location, "these keywords do not make a type");
    result.base = *basic;
  }
  return result;
}

Record SyntaxBuilder::record(const P::RecordContext& rule) {
  const Descent descent(*this, rule);
  Record result{token_of(rule.start) == "union",
                rule.tag ? identifier(rule.tag) : Identifier{"", location_of(rule)},
                rule.body != nullptr};
  if (rule.body)
    for (const auto* member : rule.body->members)
      result.members.push_back(declaration(*member));
  return result;
}

Enum SyntaxBuilder::enumeration(const P::EnumerationContext& rule) {
  const Descent descent(*this, rule);
  Enum result{rule.tag ? identifier(rule.tag) : Identifier{"", location_of(rule)}};
  if (rule.body)
    for (const auto* entry : rule.body->entries)
      result.enumerators.push_back({identifier(entry->name), optional_assignment(entry->value)});
  return result;
}

/// A declarator is read from the outside in: pointers, suffixes from the right, then what the
/// parentheses hold.
template <class Rule>
Declarator SyntaxBuilder::declarator(const Rule& rule) {
  const Descent descent(*this, rule, 1 + rule.pointers.size() + rule.suffixes.size());
  Declarator result{rule.name ? identifier(rule.name) : Identifier{"", location_of(rule)}};
  for (const auto* pointer : rule.pointers)
    result.derivations.push_back({Pointer{pointer->constant != nullptr}, location_of(*pointer)});
  for (auto last = rule.suffixes.rbegin(); last != rule.suffixes.rend(); ++last)
    result.derivations.push_back(suffix(**last));
  if (rule.inner && token_of(rule.inner->start) == ")") { // As in `int f(int ())`.
    result.derivations.push_back({Function{.unspecified = true}, location_of(*rule.inner)});
  } else if (rule.inner) {
    Declarator inner = declarator(*rule.inner);
    result.name = std::move(inner.name);
    std::ranges::move(inner.derivations, std::back_inserter(result.derivations));
  }
  return result;
}

Derivation SyntaxBuilder::suffix(const P::SuffixContext& rule) {
  const Token& opening = token_of(rule.start);
  if (opening == "[")
    return {Array{optional_assignment(rule.size)}, opening.location};
  if (opening == "<") {
    Stream stream;
    for (const auto* size : rule.extents)
      stream.extents.push_back(extent(*size));
    return {std::move(stream), opening.location};
  }

  if (rule.parameters.size() + rule.names.size() > max_parameters)
    reject(opening.location, fmt::format("this list has more than {} parameters", max_parameters));
  Function function{.variadic = rule.ellipsis != nullptr,
                    .unspecified = rule.parameters.empty() && rule.names.empty()};
  for (const auto* declared : rule.parameters)
    function.parameters.push_back(parameter(*declared));
  for (const auto* name : rule.names)
    function.parameters.push_back(
        {{.location = token_of(name).location, .implicit_int = true}, {identifier(name)}});
  if (is_only_void(function.parameters))
    function.parameters.clear();
  return {std::move(function), opening.location};
}

Parameter SyntaxBuilder::parameter(const P::ParameterContext& rule) {
  return {specifiers(rule.specifiers, location_of(rule)), declarator(*rule.declared)};
}

Initializer SyntaxBuilder::initializer(const P::InitializerContext& rule) {
  if (rule.list)
    return initializer_list(*rule.list);
  return {{}, assignment(*rule.value), location_of(rule)};
}

Initializer SyntaxBuilder::initializer_list(const P::InitializerListContext& rule) {
  const Descent descent(*this, rule);
  std::vector<Initializer> elements;
  elements.reserve(rule.elements.size());
  for (const auto* element : rule.elements) {
    auto& designators = elements.emplace_back(initializer(*element->value)).designators;
    for (const auto* designator : element->designators)
      designators.push_back(designator->field ? Designator(identifier(designator->field))
                                              : Designator(assignment(*designator->index)));
  }
  return {{}, std::move(elements), location_of(rule)};
}

} // namespace brooksim
