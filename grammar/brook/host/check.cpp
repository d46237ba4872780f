// The host checker's top level: scopes, the linking of names between files, and the verdict on
// whether the interpreter can run the program.
#include "grammar/brook/host/checker.h"
#include "grammar/brook/input_limits.h"

#include <algorithm>
#include <ranges>

namespace brooksim::host {
namespace {

[[noreturn]] void fail_redeclaration(const syntax::Identifier& name, std::string message,
                                     const Location& earlier) {
  throw Mistake{{Severity::Error,
                 name.location,
                 std::move(message),
                 {},
                 {{earlier, fmt::format("'{}' was first declared here", name.text)}}}};
}

[[noreturn]] void fail_conflict(const syntax::Identifier& name, const Type* type,
                                const Symbol& earlier) {
  fail_redeclaration(
      name, fmt::format("'{}' is declared again with another type, {}", name.text, quoted(type)),
      earlier.location);
}

/// Whether `header` is the one that brcc would have written for one of the `.br` files.
bool is_generated(std::string header, std::span<const Module> modules) {
  std::ranges::replace(header, '\\', '/');
  return std::ranges::any_of(modules, [&](const Module& module) {
    return std::filesystem::path(module.files.front()->path).stem() ==
           std::filesystem::path(header).stem();
  });
}

void note_unknown(HostCode& result, const Diagnostic& error) {
  if (!result.first_unknown)
    result.first_unknown = error;
}

/// Gathers what keeps a module's host code from being checked at all.
void survey(const Module& module, Linkage& linkage) {
  HostCode& result = linkage.result;
  for (const MissingHeader& header : module.host.missing_headers) {
    if (is_generated(header.name, linkage.modules))
      continue;
    result.lacks_header = true;
    result.diagnostics.push_back(
        {Severity::Error, header.location, fmt::format("cannot find the header '{}'", header.name),
         "name its folder with -I; if it is a system header, use --host native"});
    note_unknown(result, result.diagnostics.back());
  }
  for (const Diagnostic& diagnostic : module.host.diagnostics) {
    result.diagnostics.push_back(diagnostic);
    if (diagnostic.severity == Severity::Error) {
      result.parses = false;
      note_unknown(result, diagnostic);
    }
  }
  for (const syntax::TopLevel& item : module.host.declarations)
    if (const auto* definition = std::get_if<syntax::FunctionDefinition>(&item))
      linkage.function_names.insert(definition->declarator.name.text);
  result.has_main |= linkage.function_names.contains("main") || module.host.left_out_main;
}

/// Reports each thing that is used but that no file defines, at its first use.
void report_undefined(Linkage& linkage) {
  HostCode& result = linkage.result;
  std::set<std::string> reported;
  for (const Symbol& use : linkage.uses) {
    const auto* function = std::get_if<Function*>(&use.meaning);
    const auto* variable = std::get_if<Variable*>(&use.meaning);
    if (function ? (*function)->body.has_value() : linkage.defined.contains(*variable))
      continue;
    const std::string& name = function ? (*function)->name : (*variable)->name;
    if (!reported.insert(name).second)
      continue;
    result.needs_other_files = true;
    result.diagnostics.push_back(
        {Severity::Error, use.location, fmt::format("'{}' is declared but never defined", name),
         "add the .br, .c or .cpp file that defines it to the command line"});
    note_unknown(result, result.diagnostics.back());
  }
}

} // namespace

void fail(Location location, std::string message, std::string hint) {
  throw Mistake{{Severity::Error, location, std::move(message), std::move(hint)}};
}

Checker::Checker(Linkage& linkage, const Module& module)
    : linkage_(linkage), program_(*linkage.result.program), types_(program_.types), module_(module),
      scopes_(2) {}

void Checker::check_module() {
  for (const syntax::TopLevel& item : module_.host.declarations) {
    if (const auto* definition = std::get_if<syntax::FunctionDefinition>(&item))
      attempt([&] { function_definition(*definition); });
    else
      attempt([&] { declaration(std::get<syntax::Declaration>(item), *program_.startup.body); });
  }
}

void Checker::add(Diagnostic diagnostic) {
  Diagnostics& all = linkage_.result.diagnostics;
  const auto like_it = std::ranges::count(all, diagnostic.severity, &Diagnostic::severity);
  if (!diagnostic.message.empty() && static_cast<std::size_t>(like_it) < max_errors)
    all.push_back(std::move(diagnostic));
}

void Checker::warn(Location location, std::string message, std::string hint) {
  add({Severity::Warning, location, std::move(message), std::move(hint)});
}

void Checker::fail_as_unknown(Location location, std::string message) {
  Diagnostic error{Severity::Error, location, std::move(message)};
  note_unknown(linkage_.result, error);
  throw Mistake{std::move(error)};
}

void Checker::fail_as_cplusplus(Location location, const std::string& what) {
  fail_as_unknown(location, what + " is C++");
}

Scope& Checker::scope_for(const Location& location) {
  const bool built_in = location.file && location.file->path.starts_with('<');
  return at_file_scope() && built_in ? scopes_.front() : scopes_.back();
}

const Symbol* Checker::find(std::string_view name) const {
  for (const Scope& scope : std::views::reverse(scopes_))
    if (const auto found = scope.names.find(name); found != scope.names.end())
      return &found->second;
  return nullptr;
}

const Tag* Checker::find_tag(std::string_view name) const {
  for (const Scope& scope : std::views::reverse(scopes_))
    if (const auto found = scope.tags.find(name); found != scope.tags.end())
      return &found->second;
  return nullptr;
}

void Checker::declare(const syntax::Identifier& name, decltype(Symbol::meaning) meaning) {
  const auto [entry, is_new] =
      scope_for(name.location).names.emplace(name.text, Symbol{meaning, name.location});
  if (is_new || std::holds_alternative<Spoilt>(entry->second.meaning))
    return;
  const auto same = [&]<class T>(const T* earlier) {
    const T* now = std::get_if<T>(&meaning);
    if constexpr (std::is_same_v<T, Typedef>)
      return earlier && now && compatible(earlier->type, now->type);
    else
      return earlier && now && *earlier == *now;
  };
  const auto* earlier = &entry->second.meaning;
  if (!same(std::get_if<Typedef>(earlier)) && !same(std::get_if<Variable*>(earlier)) &&
      !same(std::get_if<Function*>(earlier)))
    fail_redeclaration(name, fmt::format("'{}' is declared twice", name.text),
                       entry->second.location);
}

Variable& Checker::new_variable(std::string name, Location location, const Type* type) {
  return program_.variables.emplace_back(Variable{std::move(name), location, type});
}

const Symbol* Checker::find_linked(const syntax::Identifier& name, bool is_private) const {
  const auto& in_file = scopes_[1].names;
  if (const auto found = in_file.find(name.text); found != in_file.end())
    return &found->second;
  const auto found = linkage_.externals.find(name.text);
  return is_private || found == linkage_.externals.end() ? nullptr : &found->second;
}

Function& Checker::link_function(const syntax::Identifier& name, const Type* type,
                                 bool is_private) {
  const Symbol* earlier = find_linked(name, is_private);
  if (!earlier) {
    Function& function = program_.functions.emplace_back(Function{name.text, name.location, type});
    if (!is_private)
      linkage_.externals[name.text] = {&function, name.location};
    return function;
  }
  if (!std::holds_alternative<Function*>(earlier->meaning))
    fail_conflict(name, type, *earlier);

  Function& function = *std::get<Function*>(earlier->meaning);
  const bool was_implicit = linkage_.implicit.erase(&function) > 0;
  if (!compatible(function.type, type) && !(was_implicit && type->base->is(Kind::Void))) {
    // If the earlier one is called but not defined, then this was meant to be its definition.
    const auto is_use = [&](const Symbol& use) {
      return use.meaning.index() == earlier->meaning.index() &&
             std::get<Function*>(use.meaning) == &function;
    };
    if (!std::ranges::equal(function.type->parameters, type->parameters, compatible) &&
        scopes_[1].names.contains(name.text) &&
        (function.body || std::ranges::none_of(linkage_.uses, is_use)))
      fail_as_cplusplus(name.location, fmt::format("overloading '{}'", name.text));
    fail_conflict(name, type, *earlier);
  }
  if (function.type->unspecified && !function.body)
    function.type = type;
  return function;
}

Variable& Checker::link_variable(const syntax::Identifier& name, const Type* type,
                                 bool is_private) {
  const Symbol* earlier = find_linked(name, is_private);
  if (!earlier) {
    Variable& variable = new_variable(name.text, name.location, type);
    variable.is_static = true;
    if (!is_private)
      linkage_.externals[name.text] = {&variable, name.location};
    return variable;
  }
  const auto* variable = std::get_if<Variable*>(&earlier->meaning);
  if (!variable || !compatible((*variable)->type, type))
    fail_conflict(name, type, *earlier);
  if (!is_complete((*variable)->type))
    (*variable)->type = type;
  return **variable;
}

} // namespace brooksim::host

namespace brooksim {

HostCode check_host(std::span<const Module> modules, FindPrototype library) {
  host::Linkage linkage{modules, library, {std::make_unique<host::Program>()}};
  host::Program& program = *linkage.result.program;
  program.startup.type = program.types.add({host::Kind::Function, basic(host::Kind::Void)});
  program.startup.body.emplace();

  for (const Module& module : modules)
    host::survey(module, linkage);
  if (!has_errors(linkage.result.diagnostics)) {
    for (const Module& module : modules)
      host::Checker(linkage, module).check_module();
  }
  if (!has_errors(linkage.result.diagnostics))
    host::report_undefined(linkage);
  return std::move(linkage.result);
}

} // namespace brooksim
