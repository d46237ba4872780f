#include "sim/lower/brook/parts.h"

#include "sim/lower/brook/place.h"

#include <numeric>

namespace brooksim::lowering {

using typed::Expr;

Part part(const Expr& expr) {
  if (const auto* swizzle = std::get_if<typed::Swizzle>(&expr.node))
    return {swizzle->vector.get(), {swizzle->components.begin(), swizzle->components.end()}};
  const auto* member = std::get_if<typed::Member>(&expr.node);
  if (!member)
    return {};
  std::size_t first = 0;
  for (std::size_t field = 0; field < member->field; ++field)
    first += scalar_count(std::get<const Struct*>(member->record->type)->fields[field].type);
  Part result{member->record.get(), std::vector<std::size_t>(scalar_count(expr.type))};
  std::iota(result.selection.begin(), result.selection.end(), first);
  return result;
}

const Expr& outermost(const Expr& expr) {
  const Expr* result = &expr;
  while (const Expr* whole = part(*result).whole)
    result = whole;
  return *result;
}

bool is_element(const Expr& expr) {
  return std::holds_alternative<typed::Subscript>(outermost(expr).node);
}

bool is_place(const Expr& expr) {
  return is_element(expr) || std::holds_alternative<typed::Name>(outermost(expr).node);
}

const Expr* register_of(const Expr& expr) {
  if (const auto* assign = std::get_if<typed::Assign>(&expr.node))
    return register_of(*assign->target);
  if (const auto* increment = std::get_if<typed::Increment>(&expr.node))
    return increment->postfix ? nullptr : register_of(*increment->target);
  return is_place(expr) && !is_element(expr) ? &expr : nullptr;
}

const typed::Convert* implicit_conversion(const Expr& expr) {
  const auto* conversion = std::get_if<typed::Convert>(&expr.node);
  return conversion && conversion->implicit ? conversion : nullptr;
}

std::vector<const Expr*> addresses_of(const std::vector<Expr>& exprs) {
  std::vector<const Expr*> addresses;
  addresses.reserve(exprs.size());
  for (const Expr& expr : exprs)
    addresses.push_back(&expr);
  return addresses;
}

} // namespace brooksim::lowering
