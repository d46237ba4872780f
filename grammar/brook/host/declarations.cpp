// Declarations of types, variables and functions, at file scope and in blocks.
#include "grammar/brook/host/checker.h"

namespace brooksim::host {
namespace {

using syntax::StorageClass;

bool is_valid_main(const Type* type) {
  const std::vector<const Type*>& parameters = type->parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (i == 0 ? !parameters[i]->is_integer() : !parameters[i]->is(Kind::Pointer))
      return false;
  return parameters.size() <= 3 && (type->base->is_integer() || type->base->is(Kind::Void));
}

} // namespace

void Checker::flush_sizes(Block& block) {
  for (Expr& size : sizes_) {
    const Location location = size.location;
    block.emplace_back(discard(std::move(size)), location);
  }
  sizes_.clear();
}

void Checker::declaration(const syntax::Declaration& declaration, Block& block) {
  const syntax::Specifiers& specifiers = declaration.specifiers;
  if (specifiers.is_kernel || specifiers.is_reduce)
    return; // A kernel is found by its name alone, in whichever file defines it.

  const Type* base = nullptr;
  attempt([&] { base = base_type(specifiers); });
  for (const syntax::Declarator& each : declaration.declarators)
    if (!base || !attempt([&] { declarator(specifiers, base, each, block); }))
      scopes_.back().names.emplace(each.name.text, Symbol{});
}

void Checker::declarator(const syntax::Specifiers& specifiers, const Type* base,
                         const syntax::Declarator& declarator, Block& block) {
  const syntax::Identifier& name = declarator.name;
  const Type* type = derive(base, declarator.derivations);
  flush_sizes(block);
  if (specifiers.storage != StorageClass::Typedef && !type->is(Kind::Function))
    return variable(specifiers, type, declarator, block);
  if (declarator.initializer)
    fail(name.location,
         fmt::format("'{}' is not a variable, so it cannot be initialised", name.text));

  if (specifiers.storage == StorageClass::Typedef) {
    if (type->is(Kind::Stream))
      fail(name.location, "a stream can only be a variable or a parameter");
    if (type->is(Kind::Record) && type->record->name.empty())
      const_cast<Record*>(type->record)->name = name.text; // It was made just now, for this.
    declare(name, Typedef{type});
  } else if (Function* provided = library_function(name.text)) {
    declare(name, provided); // Old programs declare `char *malloc();` for themselves.
  } else if (!find_kernel(name.text) || linkage_.function_names.contains(name.text)) {
    declare(name,
            &link_function(name, type,
                           specifiers.storage == StorageClass::Static || specifiers.is_inline));
  }
}

void Checker::variable(const syntax::Specifiers& specifiers, const Type* type,
                       const syntax::Declarator& declarator, Block& block) {
  const syntax::Identifier& name = declarator.name;
  const bool is_extern = specifiers.storage == StorageClass::Extern;
  const bool is_static = specifiers.storage == StorageClass::Static;
  if (specifiers.is_out || specifiers.is_shared)
    fail(specifiers.location,
         fmt::format("'{}' has a meaning only in a kernel", specifiers.is_out ? "out" : "shared"));
  if (type->bytes && (is_extern || is_static))
    fail(name.location, "the length of a static array must be a constant");
  if (is_extern && declarator.initializer && !at_file_scope())
    fail(name.location, "an extern variable cannot be initialised inside a function");

  // As in C++, each file that includes a header has its own copy of a constant defined there.
  const Symbol* earlier = find_linked(name, false);
  const auto* earlier_variable = earlier ? std::get_if<Variable*>(&earlier->meaning) : nullptr;
  const bool own_copy = innermost(type)->is_const && declarator.initializer && earlier_variable &&
                        linkage_.initialized.contains(*earlier_variable);
  Variable& variable = at_file_scope() || is_extern
                           ? link_variable(name, type, is_static || own_copy)
                           : new_variable(name.text, name.location, type);
  variable.is_static |= is_static;
  declare(name, &variable);
  if (is_extern && !declarator.initializer)
    return;

  needs_run_time_ = false;
  in_static_initializer_ = variable.is_static;
  std::optional<Initializer> values;
  if (type->is(Kind::Stream))
    values = stream_initializer(variable, declarator, specifiers.is_iter);
  else if (declarator.initializer)
    values = initializer(variable.type, *declarator.initializer);
  in_static_initializer_ = false;
  if (!is_complete(variable.type) && !type->is(Kind::Stream))
    fail(name.location,
         fmt::format("'{}' cannot have the type {}, which has no size", name.text, quoted(type)));
  if (type->is_const && type->is_arithmetic() && values && values->size() == 1)
    if (const auto* known = values->front().value->as<Constant>())
      variable.constant = known->bits;

  if (!variable.is_static) {
    block.emplace_back(Declare{&variable, std::move(values)}, name.location);
    return;
  }
  linkage_.defined.insert(&variable);
  if (values && !linkage_.initialized.insert(&variable).second)
    fail(name.location, fmt::format("'{}' is defined twice", name.text));
  if (values)
    initialize_static(variable, std::move(*values), block);
}

/// A static variable is set before `main` starts. A local one whose value is not known by then is
/// set the first time its declaration is reached, as in C++.
void Checker::initialize_static(Variable& variable, Initializer initializer, Block& block) {
  const Location at = variable.location;
  Stmt set{Declare{&variable, std::move(initializer)}, at};
  if (at_file_scope() || (!needs_run_time_ && !variable.type->is(Kind::Stream))) {
    program_.startup.body->push_back(std::move(set));
    return;
  }
  Variable& done = new_variable("", at, basic(Kind::Bool));
  done.is_static = true;
  If once{name_of(done, at)};
  once.else_block.emplace_back(discard(assign(name_of(done, at), constant(1, Kind::Int, at), at)),
                               at);
  once.else_block.push_back(std::move(set));
  block.emplace_back(std::move(once), at);
}

void Checker::function_definition(const syntax::FunctionDefinition& definition) {
  const syntax::Specifiers& specifiers = definition.specifiers;
  const syntax::Identifier& name = definition.declarator.name;
  const Type* type = nullptr;
  if (!attempt([&] { type = derive(base_type(specifiers), definition.declarator.derivations); })) {
    scopes_.back().names.emplace(name.text, Symbol{});
    return;
  }
  for (const auto& kernel : module_.kernels)
    if (kernel->name == name.text)
      fail(name.location, fmt::format("'{}' is already the name of a kernel", name.text));

  Function& function =
      link_function(name, type, specifiers.storage == StorageClass::Static || specifiers.is_inline);
  declare(name, &function);
  if (function.body)
    throw Mistake{{Severity::Error,
                   name.location,
                   fmt::format("'{}' is defined twice", name.text),
                   {},
                   {{function.location, "the first definition is here"}}}};
  if (type->unspecified && !function.type->parameters.empty())
    fail(name.location,
         fmt::format("'{}' was declared with parameters, but is defined without", name.text));
  if (name.text == "main") {
    if (!is_valid_main(type))
      fail(name.location, "'main' must be 'int main(void)' or 'int main(int argc, char** argv)'");
    program_.main = &function;
  }
  function.type = type;
  function.location = name.location;
  function.end = definition.end;

  body_ = {&function};
  attempt([&] { function_body(function, definition); });
  for (const auto& [text, label] : body_.labels)
    if (!label.defined)
      add({Severity::Error, label.first_use,
           fmt::format("there is no label '{}' in this function", text)});
  body_ = {};
}

void Checker::function_body(Function& function, const syntax::FunctionDefinition& definition) {
  Block& block = function.body.emplace();
  if (!is_complete(function.type->base) && !function.type->base->is(Kind::Void))
    fail(function.location,
         fmt::format("{} is declared but not defined", quoted(function.type->base)));

  scopes_.emplace_back();
  const auto& prototype = std::get<syntax::Function>(definition.declarator.derivations.back().node);
  for (const syntax::Parameter& parameter : prototype.parameters) {
    const syntax::Identifier& name = parameter.declarator.name;
    Variable& variable = new_variable(name.text, name.location, parameter_type(parameter));
    if (variable.type->is(Kind::Record) && !is_complete(variable.type))
      fail(name.location, fmt::format("{} is declared but not defined", quoted(variable.type)));
    function.parameters.push_back(&variable);
    if (!name.text.empty())
      declare(name, &variable);
  }
  flush_sizes(block);
  statements(definition.body, block);
  scopes_.pop_back();
}

} // namespace brooksim::host
