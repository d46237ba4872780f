// The walk over an expression, and its primary and postfix forms.
#include "base/match.h"
#include "grammar/brook/host/arithmetic.h"
#include "grammar/brook/host/checker.h"

namespace brooksim::host {
namespace {

/// The first type that holds the value, among those that its spelling allows.
Kind literal_kind(const syntax::IntegerLiteral& literal) {
  if (literal.character)
    return Kind::Int;
  if (literal.longs == 0 && !literal.is_unsigned && literal.value <= INT32_MAX)
    return Kind::Int;
  if (literal.longs == 0 && (literal.is_unsigned || !literal.decimal) &&
      literal.value <= UINT32_MAX)
    return Kind::UInt;
  return !literal.is_unsigned && literal.value <= INT64_MAX ? Kind::Long : Kind::ULong;
}

} // namespace

Expr Checker::expression(const syntax::Expr& syntax) {
  const Location at = syntax.location;
  const std::size_t earlier_sizes = sizes_.size();
  return match(
      syntax.node,
      [&](const syntax::IntegerLiteral& literal) {
        const Kind kind = literal_kind(literal);
        return constant(convert_word(literal.value, Kind::ULong, kind), kind, at);
      },
      [&](const syntax::FloatLiteral& literal) {
        return convert(constant(to_word(literal.value), Kind::Double, at),
                       basic(literal.type == syntax::Basic::Float ? Kind::Float : Kind::Double));
      },
      [&](const syntax::StringLiteral& literal) { return string(literal.bytes, at); },
      [&](const syntax::Name& node) { return name(node.text, at); },
      [&](const syntax::Unary& node) { return unary(node, at); },
      [&](const syntax::Binary& node) {
        Expr left = value(*node.left);
        return binary(node.op, std::move(left), value(*node.right), at);
      },
      [&](const syntax::Assign& node) {
        Expr target = expression(*node.target);
        needs_run_time_ = true;
        return node.op ? compound_assign(*node.op, std::move(target), *node.value, at)
                       : assign(std::move(target), value(*node.value), at);
      },
      [&](const syntax::Conditional& node) { return conditional(node, at); },
      [&](const syntax::Comma& node) {
        Expr first = value(*node.first);
        return comma(std::move(first), value(*node.second), at);
      },
      [&](const syntax::Call& node) { return call(node, at); },
      [&](const syntax::Subscript& node) { return subscript(node, at); },
      [&](const syntax::Member& node) { return select(expression(*node.object), node, at); },
      [&](const syntax::Cast& node) {
        const Type* type = type_name(*node.type);
        return after_sizes(earlier_sizes, explicit_cast(value(*node.operand), type, at));
      },
      [&](const syntax::Construct& node) {
        return construct(types_.from_kernel(node.type), values(node.arguments), at);
      },
      [&](const syntax::CompoundLiteral& node) {
        const Type* type = type_name(*node.type);
        Initializer values = initializer(type, *node.initializer);
        return temporary(type, std::move(values), at);
      },
      [&](const syntax::SizeOf& node) {
        const auto* operand = std::get_if<syntax::ExprPtr>(&node.operand);
        const std::size_t uses = linkage_.uses.size();
        const bool needed_run_time = needs_run_time_;
        const Type* type = operand ? expression(**operand).type
                                   : type_name(*std::get<syntax::TypeNamePtr>(node.operand));
        // The operand is not evaluated.
        linkage_.uses.resize(uses);
        needs_run_time_ = needed_run_time || type->bytes;
        if (!is_complete(type))
          fail(at, fmt::format("{} has no size", quoted(type)));
        return after_sizes(earlier_sizes, size_in_bytes(type, at));
      });
}

Expr Checker::after_sizes(std::size_t first, Expr expr) {
  for (; sizes_.size() > first; sizes_.pop_back()) {
    const Location location = expr.location;
    expr = comma(std::move(sizes_.back()), std::move(expr), location);
  }
  return expr;
}

Expr Checker::integer_value(const syntax::Expr& syntax, std::string_view what) {
  Expr result = value(syntax);
  if (!result.type->is_integer())
    fail(syntax.location, fmt::format("{} must be an integer, not {}", what, quoted(result.type)));
  return result;
}

Word Checker::integer_constant(const syntax::Expr& syntax, std::string_view what) {
  const Expr result = integer_value(syntax, what);
  if (!result.as<Constant>())
    fail(syntax.location, fmt::format("{} must be a constant", what));
  return result.as<Constant>()->bits;
}

Expr Checker::string(const std::string& text, Location location) {
  return {String{text + '\0'}, types_.array_of(basic(Kind::Char), text.size() + 1), location};
}

Expr Checker::name(const std::string& text, Location location) {
  const auto function_name = [&](Function* function) -> Expr {
    if (!function->in_library)
      linkage_.uses.push_back({function, location});
    return {FunctionName{function}, function->type, location};
  };
  if (const Symbol* symbol = find(text))
    return match(
        symbol->meaning, function_name, [](Spoilt) -> Expr { throw Mistake{}; },
        [&](Variable* variable) {
          if (variable->is_static)
            linkage_.uses.push_back({variable, location});
          needs_run_time_ |= !variable->is_static && !variable->constant;
          return name_of(*variable, location);
        },
        [&](const Enumerator& enumerator) {
          return constant(enumerator.value, enumerator.type->kind, location);
        },
        [&](const Typedef&) -> Expr {
          fail(location, fmt::format("'{}' is a type, not a value", text));
        });

  if (body_.function && (text == "__func__" || text == "__FUNCTION__"))
    return string(body_.function->name, location);
  if (find_kernel(text))
    fail(location, fmt::format("'{}' is a kernel, so it can only be called", text));
  if (Function* function = library_function(text))
    return function_name(function);
  // Later uses are not reported.
  scopes_[std::min<std::size_t>(2, scopes_.size() - 1)].names.emplace(text, Symbol{});
  fail_as_unknown(location, fmt::format("'{}' is not declared", text));
}

Expr Checker::select(Expr object, const syntax::Member& syntax, Location location) {
  if (syntax.arrow && object.type->is(Kind::Record))
    fail(location, fmt::format("{} is not a pointer", quoted(object.type)),
         "use '.' instead of '->'");
  if (syntax.arrow)
    object = dereference(decay(std::move(object)), location);

  const Type* type = object.type;
  if (!type->is(Kind::Record))
    fail(location, fmt::format("{} has no members", quoted(type)),
         type->is(Kind::Pointer) && !syntax.arrow ? "use '->' instead of '.'" : "");
  if (!is_complete(type))
    fail(location, fmt::format("{} is declared but not defined", quoted(type)));
  const std::optional<Field> field = type->record->find(syntax.name.text);
  if (!field)
    fail(location, fmt::format("{} has no member '{}'", quoted(type), syntax.name.text),
         type->record->vector && syntax.name.text.size() > 1 ? "only kernels can swizzle" : "");
  return {Member{box(std::move(object)), field->offset, field->bits},
          type->is_const ? types_.const_of(field->type) : field->type, location};
}

Expr Checker::subscript(const syntax::Subscript& syntax, Location location) {
  Expr array = value(*syntax.array);
  Expr index = value(*syntax.index);
  const Type* type = array.type;
  if (type->is(Kind::Record) && type->record->vector)
    array = address_of(std::move(array), type->record->fields.front().type);
  if (!array.type->is(Kind::Pointer) && !index.type->is(Kind::Pointer))
    fail(location, fmt::format("{} is not an array or a pointer", quoted(type)),
         type->is(Kind::Stream)
             ? "host code cannot see a stream's elements; copy them out with streamWrite"
             : "");
  if (!array.type->is_integer() && !index.type->is_integer())
    fail(index.location, fmt::format("a subscript must be an integer, not {}", quoted(index.type)));
  return dereference(binary(BinaryOp::Add, std::move(array), std::move(index), location), location);
}

Expr Checker::explicit_cast(Expr operand, const Type* type, Location location) {
  if (type->is(Kind::Void))
    return discard(std::move(operand));
  const auto is_exact = [](const Type* side) { return side->is_scalar() && !side->is_floating(); };
  operand = is_exact(type) && is_exact(operand.type)
                ? convert(std::move(operand), type)
                : coerce(std::move(operand), type, "by a cast");
  // The result of a cast cannot be assigned to.
  if (type->is_scalar() && is_lvalue(operand))
    return {Convert{box(std::move(operand))}, type, location};
  return operand;
}

} // namespace brooksim::host
