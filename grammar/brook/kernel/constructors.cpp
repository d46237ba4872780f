// What makes a value of a stated type: casts, constructors and initialisers.
#include "grammar/brook/kernel/body.h"
#include "grammar/brook/kernel/brcc_failures.h"
#include "grammar/brook/kernel/conversions.h"
#include "grammar/brook/kernel/types.h"

#include <fmt/format.h>

namespace brooksim::check {
namespace {

using typed::Expr;

Type check_type_name(Body& body, const syntax::Parameter& name) {
  require_plain(name.declarator, "the type of a cast");
  const Type type = resolve_type(body.context, name.specifiers);
  refuse_failing_type(body.context, name.specifiers, type);
  return type;
}

Expr cast_to(Context& context, Expr operand, Numeric type, Location location) {
  const Numeric from = numeric_type(operand, "what is cast");
  if (context.dialect.strict_types && from.width != type.width)
    reject_as_strict(location,
                     fmt::format("a cast from '{}' to '{}' changes the number of components",
                                 to_string(from), to_string(type)),
                     how_to_convert(operand, type));
  return conversion(context, std::move(operand), type, false, location);
}

/// A vector of the parts' components end to end.
Expr assemble(Context& context, std::vector<Expr> parts, Numeric type, Location location) {
  std::size_t components = 0;
  for (Expr& part : parts) {
    const unsigned width = numeric_type(part, "a vector's component").width;
    if (width > 1 && context.dialect.strict_types)
      reject_as_strict(
          part.location,
          fmt::format("a vector is made of scalars, but this is '{}'", to_string(part.type)),
          "give the components one by one");
    part = assigned(context, std::move(part), Numeric{type.scalar, width});
    components += width;
  }
  if (components > type.width || (components < type.width && context.dialect.strict_types)) {
    std::string message = fmt::format("'{}' has {} component{}, not {}", to_string(type),
                                      type.width, type.width == 1 ? "" : "s", components);
    if (components > type.width)
      reject(location, std::move(message));
    reject_as_strict(location, std::move(message), "give them all");
  }
  return {typed::Construct{std::move(parts)}, type, location};
}

Expr check_list(Body& body, const std::vector<syntax::Initializer>& list, const Type& type,
                Location location) {
  const auto* record = std::get_if<const Struct*>(&type);
  if (record)
    body.context.refuse_under_1_4(location, "crashes on a struct's initialiser",
                                  "assign the fields one by one");
  std::vector<Expr> parts;
  for (const syntax::Initializer& element : list) {
    if (!element.designators.empty())
      reject(element.location, "kernels have no designated initialisers",
             "give the values in order");
    if (record && parts.size() == (*record)->fields.size())
      reject(element.location, fmt::format("'{}' has no more fields", (*record)->name));
    if (record)
      parts.push_back(check_initializer(body, element, (*record)->fields[parts.size()].type));
    else if (const auto* value = std::get_if<syntax::Expr>(&element.value))
      parts.push_back(check_expression(body, *value));
    else
      reject(element.location, "a vector's component takes no braces");
  }
  if (record)
    return {typed::Construct{std::move(parts)}, type, location};
  if (type == Type(Void{}))
    reject(location, "'void' has no values");
  return assemble(body.context, std::move(parts), std::get<Numeric>(type), location);
}

} // namespace

Expr check_cast(Body& body, const syntax::Cast& cast, Location location) {
  const Type type = check_type_name(body, *cast.type);
  Expr operand = check_expression(body, *cast.operand);
  if (const auto* numeric = std::get_if<Numeric>(&type))
    return cast_to(body.context, std::move(operand), *numeric, location);
  if (operand.type != type)
    reject(location, fmt::format("a kernel cannot cast to '{}'", to_string(type)));
  return operand;
}

Expr check_construct(Body& body, const syntax::Construct& construct, Location location) {
  std::vector<Expr> parts;
  parts.reserve(construct.arguments.size());
  for (const syntax::Expr& argument : construct.arguments)
    parts.push_back(check_expression(body, argument));
  if (parts.size() < 2)
    body.context.refuse_under_1_4(location, "takes no constructor with fewer than two arguments",
                                  "use a cast or give every component");
  const auto type = std::get<Numeric>(computed_type(construct.type));
  if (parts.size() == 1)
    return cast_to(body.context, std::move(parts.front()), type, location);
  return assemble(body.context, std::move(parts), type, location);
}

Expr check_compound_literal(Body& body, const syntax::CompoundLiteral& literal, Location location) {
  body.context.refuse_under_1_4(location, "has no compound literals", "use a constructor");
  return check_initializer(body, *literal.initializer, check_type_name(body, *literal.type));
}

Expr check_initializer(Body& body, const syntax::Initializer& initializer, const Type& type) {
  if (const auto* value = std::get_if<syntax::Expr>(&initializer.value))
    return assigned(body.context, check_expression(body, *value), type);
  return check_list(body, std::get<std::vector<syntax::Initializer>>(initializer.value), type,
                    initializer.location);
}

} // namespace brooksim::check
