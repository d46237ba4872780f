// Calls of functions: the program's own, and the library's, whose prototypes are read on first use.
#include "grammar/brook/host/checker.h"

#include <algorithm>

namespace brooksim::host {

std::vector<Expr> Checker::values(const std::vector<syntax::Expr>& list) {
  std::vector<Expr> result;
  result.reserve(list.size());
  for (const syntax::Expr& item : list)
    result.push_back(value(item));
  return result;
}

Expr Checker::call(const syntax::Call& syntax, Location location) {
  needs_run_time_ = true;
  ++calls_;
  if (const typed::Kernel* kernel = find_kernel(*syntax.callee))
    return kernel_call(*kernel, syntax, location);
  if (std::optional<Expr> operation = stream_operation(syntax, location))
    return std::move(*operation);

  const auto* callee = std::get_if<syntax::Name>(&syntax.callee->node);
  const Symbol* symbol = callee ? find(callee->text) : nullptr;
  if (symbol && std::holds_alternative<Typedef>(symbol->meaning))
    return construct(std::get<Typedef>(symbol->meaning).type, values(syntax.arguments), location);
  if (callee && callee->text == "__variadic_arguments") {
    if (!body_.function || !body_.function->type->variadic)
      fail(location, "va_start is used in a function that has no '...'");
    return {VariadicArguments{}, types_.pointer_to(basic(Kind::Void)), location};
  }

  if (callee && !symbol && !linkage_.function_names.contains(callee->text) &&
      syntax.arguments.size() == 2) {
    if (callee->text == "min" || callee->text == "__min")
      return extreme(BinaryOp::Less, syntax, location);
    if (callee->text == "max" || callee->text == "__max")
      return extreme(BinaryOp::Greater, syntax, location);
  }

  // C89 lets a function be called before it is declared, and takes it to return an int.
  if (callee && !symbol && !library_function(callee->text)) {
    const syntax::Identifier name{callee->text, location};
    if (!linkage_.function_names.contains(name.text)) {
      linkage_.result.needs_other_files = true;
      fail_as_unknown(location,
                      fmt::format("there is no function or kernel named '{}'", name.text));
    }
    const Symbol* external = find_linked(name, false);
    if (!external) {
      Function& function = link_function(
          name, types_.add({.kind = Kind::Function, .base = basic(Kind::Int), .unspecified = true}),
          false);
      linkage_.implicit.insert(&function);
      external = find_linked(name, false);
    }
    scopes_[1].names.emplace(name.text, *external);
  }
  Expr function = value(*syntax.callee);
  return call_function(std::move(function), values(syntax.arguments), location);
}

/// Visual C++ has `min` and `max` as macros, but macros of these names would reach the kernels too.
Expr Checker::extreme(BinaryOp op, const syntax::Call& syntax, Location location) {
  std::vector<Expr> operands = values(syntax.arguments);
  if (!operands[0].type->is_arithmetic() || !operands[1].type->is_arithmetic())
    fail(location, "in host code, 'min' and 'max' take only numbers");
  const Type* type = common_type(operands[0], operands[1]);
  const Variable& a = new_variable("", location, type);
  const Variable& b = new_variable("", location, type);
  Expr first_wins =
      operate(op, assign(name_of(a, location), std::move(operands[0]), location),
              assign(name_of(b, location), std::move(operands[1]), location), location);
  return {
      Conditional{box(std::move(first_wins)), box(name_of(a, location)), box(name_of(b, location))},
      type, location};
}

Expr Checker::call_function(Expr callee, std::vector<Expr> arguments, Location location) {
  if (!callee.type->is(Kind::Pointer) || !callee.type->base->is(Kind::Function))
    fail(location, fmt::format("{} is not a function", quoted(callee.type)));
  const Type* type = callee.type->base;
  const Function* function = named_function(callee);
  const std::string name = function ? "'" + function->name + "'" : "the function";

  // A method's stream is not among the arguments that the user wrote.
  const std::size_t hidden = function && function->name.starts_with('.') ? 1 : 0;
  const std::size_t wanted = type->parameters.size();
  if (arguments.size() < wanted ||
      (arguments.size() > wanted && !type->variadic && !type->unspecified)) {
    Diagnostic diagnostic{Severity::Error, location,
                          fmt::format("{} takes {}{} argument{}, but is given {}", name,
                                      type->variadic ? "at least " : "", wanted - hidden,
                                      wanted - hidden == 1 ? "" : "s", arguments.size() - hidden)};
    if (function && !function->in_library)
      diagnostic.notes.push_back({function->location, name + " is declared here"});
    throw Mistake{std::move(diagnostic)};
  }
  if (function && function->in_library && function->name == "abs" &&
      arguments[0].type->is_floating())
    warn(location, "'abs' takes an int in C, so the fraction is lost", "use fabs");

  for (std::size_t i = 0; i < arguments.size(); ++i)
    arguments[i] = argument(std::move(arguments[i]), i < wanted ? type->parameters[i] : nullptr,
                            fmt::format("for argument {} of {}", i + 1 - hidden, name));

  // The only functions that return streams are methods, which give a part of their own.
  const Type* result = type->base->is(Kind::Stream) ? arguments.front().type : type->base;
  if (result->is(Kind::Record) && !is_complete(result))
    fail(location, fmt::format("{} returns {}, which is not defined", name, quoted(result)));
  return {Call{box(std::move(callee)), std::move(arguments)}, result, location};
}

Expr Checker::argument(Expr value, const Type* parameter, std::string_view purpose) {
  const Type* type = value.type;
  if (type->is(Kind::Void))
    fail(value.location, fmt::format("there is no value {}", purpose));
  if (parameter && parameter->is_untyped_stream()) {
    if (!type->is(Kind::Stream))
      fail(value.location, fmt::format("a stream is needed {}, not {}", purpose, quoted(type)),
           "copy the data into a stream with streamRead");
    return value;
  }
  if (parameter && !parameter->is(Kind::Void))
    return coerce(std::move(value), parameter, purpose);

  if (type->is(Kind::Stream))
    fail(value.location, fmt::format("a stream cannot be used {}", purpose),
         "a function must be declared with a '<>' parameter to take a stream");
  if (parameter || !type->is_arithmetic())
    return value;
  type = type->is_floating() ? basic(Kind::Double) : promoted(value);
  return convert(std::move(value), type);
}

Function* Checker::library_function(const std::string& name) {
  if (const auto known = library_functions_.find(name); known != library_functions_.end())
    return known->second;
  const std::optional<std::string_view> prototype = linkage_.library(name);
  if (!prototype || linkage_.function_names.contains(name))
    return nullptr;

  const std::size_t open = prototype->find('(');
  Type type{Kind::Function, library_type(prototype->substr(0, open - name.size() - 1))};
  for (std::size_t at = open + 1; at < prototype->size() - 1;) {
    const std::size_t end = prototype->find_first_of(",)", at);
    const std::string_view parameter = prototype->substr(at, end - at);
    if (parameter == "...")
      type.variadic = true;
    else
      type.parameters.push_back(library_type(parameter));
    at = end + 2;
  }
  Function& function =
      program_.functions.emplace_back(Function{name, {}, types_.add(std::move(type)), true});
  return library_functions_[name] = &function;
}

/// Besides C's types, a prototype may have `any` and `stream` (of anything). Any other name
/// is the tag of a struct.
const Type* Checker::library_type(std::string_view spelling) {
  constexpr std::pair<std::string_view, Kind> basics[] = {
      {"void", Kind::Void},    {"any", Kind::Void},     {"bool", Kind::Bool},
      {"char", Kind::Char},    {"int", Kind::Int},      {"unsigned", Kind::UInt},
      {"long", Kind::Long},    {"size_t", Kind::ULong}, {"float", Kind::Float},
      {"double", Kind::Double}};
  if (spelling.ends_with('*'))
    return types_.pointer_to(library_type(spelling.substr(0, spelling.size() - 1)));
  if (spelling.starts_with("const "))
    return types_.const_of(library_type(spelling.substr(spelling.find(' ') + 1)));
  for (const auto& [name, kind] : basics)
    if (name == spelling)
      return basic(kind);
  if (spelling == "stream")
    return types_.add({Kind::Stream, basic(Kind::Void)});
  if (spelling == "float4")
    return types_.from_kernel(Numeric{Scalar::Float, 4});
  if (spelling == "write_query")
    return types_.write_query();
  const Tag* tag = find_tag(spelling);
  return tag ? tag->type : types_.type_of(types_.add_record(std::string(spelling), {}, false));
}

} // namespace brooksim::host
