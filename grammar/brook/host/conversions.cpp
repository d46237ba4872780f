// C's conversions, and the functions that build typed nodes. Constants are folded as they are
// built, so an expression is a constant expression exactly when it comes out as a Constant.
#include "grammar/brook/host/arithmetic.h"
#include "grammar/brook/host/checker.h"

namespace brooksim::host {
namespace {

/// For `offsetof`, which takes the address of a member of a null pointer.
std::optional<Word> constant_address(const Expr& object) {
  if (const auto* member = object.as<Member>()) {
    const std::optional<Word> base = constant_address(*member->object);
    return base ? std::optional(*base + member->offset) : std::nullopt;
  }
  const auto* dereference = object.as<Dereference>();
  const auto* pointer = dereference ? dereference->pointer->as<Constant>() : nullptr;
  return pointer ? std::optional(pointer->bits) : std::nullopt;
}

bool is_vector(const Type* type) { return type->is(Kind::Record) && type->record->vector; }

/// Old code mixes `char*` with `unsigned char*` freely, and means no harm.
bool may_alias(const Type* a, const Type* b) {
  return a->is(Kind::Void) || b->is(Kind::Void) || compatible(a, b) ||
         (a->is_integer() && b->is_integer() && size_of(a) == size_of(b));
}

} // namespace

ExprPtr box(Expr expr) { return std::make_unique<Expr>(std::move(expr)); }

Expr constant(Word bits, Kind kind, Location location) {
  return {Constant{bits}, basic(kind), location};
}

Expr name_of(const Variable& variable, Location location) {
  return {Name{&variable}, variable.type, location};
}

Expr discard(Expr expr) {
  const Location location = expr.location;
  if (expr.type->is(Kind::Void))
    return expr;
  return {Convert{box(std::move(expr))}, basic(Kind::Void), location};
}

Expr comma(Expr first, Expr second, Location location) {
  const Type* type = second.type;
  return {Comma{box(discard(std::move(first))), box(std::move(second))}, type, location};
}

Expr convert(Expr expr, const Type* type) {
  const Location location = expr.location;
  if (const auto* known = expr.as<Constant>())
    return {Constant{convert_word(known->bits, expr.type->kind, type->kind)}, type, location};
  if (expr.type == type)
    return expr;
  return {Convert{box(std::move(expr))}, type, location};
}

Expr operate(BinaryOp op, Expr left, Expr right, Location location) {

  const Type* type = is_logical(op) || is_comparison(op) ? basic(Kind::Int) : left.type;
  const auto* a = left.as<Constant>();
  const auto* b = right.as<Constant>();
  if (is_logical(op) && a) {
    const bool decided = (a->bits != 0) == (op == BinaryOp::LogicalOr);
    return convert(convert(std::move(decided ? left : right), basic(Kind::Bool)), type);
  }
  if (a && b && (b->bits != 0 || !is_integer_division(op, type))) {
    const auto fold = [&](auto operation) -> Word { return operation(a->bits, b->bits); };
    return {Constant{with_binary(op, left.type->kind, fold)}, type, location};
  }
  return {Binary{op, box(std::move(left)), box(std::move(right))}, type, location};
}

const Type* promoted(const Expr& expr) {
  const auto* member = expr.as<Member>();
  const bool narrow_field = member && member->bits.width > 0 && member->bits.width < 32;
  return basic(narrow_field ? Kind::Int : std::max(expr.type->kind, Kind::Int));
}

const Type* common_type(const Expr& left, const Expr& right) {
  return basic(std::max(promoted(left)->kind, promoted(right)->kind));
}

Expr size_in_bytes(const Type* type, Location location) {
  return type->bytes ? name_of(*type->bytes, location)
                     : constant(size_of(type), Kind::ULong, location);
}

bool is_null_constant(const Expr& expr) {
  const auto* known = expr.as<Constant>();
  return known && known->bits == 0 && !expr.type->is_floating();
}

bool is_lvalue(const Expr& expr) {
  if (const auto* member = expr.as<Member>())
    return is_lvalue(*member->object);
  return expr.as<Name>() || expr.as<Dereference>() || expr.as<Temporary>() || expr.as<String>();
}

Expr Checker::decay(Expr expr) {
  const Type* type = expr.type;
  if (type->is(Kind::Array))
    return address_of(std::move(expr), type->base);
  if (type->is(Kind::Function))
    return address_of(std::move(expr), type);
  if (type->is(Kind::Record) && !is_complete(type))
    fail(expr.location, fmt::format("{} is declared but not defined", quoted(type)));
  if (const auto* name = expr.as<Name>(); name && name->variable->constant)
    return {Constant{*name->variable->constant}, type, expr.location};
  // A variable may have changed by the time a local static is initialised, as in C++.
  needs_run_time_ |= is_lvalue(expr) && !expr.as<Temporary>();
  return expr;
}

Expr Checker::address_of(Expr object, const Type* pointee) {
  const Location location = object.location;
  const Type* type = types_.pointer_to(pointee);
  if (const auto* member = object.as<Member>(); member && member->bits.width > 0)
    fail(location, "a bit-field has no address");
  if (const std::optional<Word> address = constant_address(object))
    return {Constant{*address}, type, location};

  const Variable* variable = nullptr;
  if (const auto* name = object.as<Name>())
    variable = name->variable;
  if (const auto* temporary = object.as<Temporary>())
    variable = temporary->variable;
  if (variable) // The checker made it, and the tree is not yet handed out.
    const_cast<Variable*>(variable)->address_taken = true;
  return {AddressOf{box(std::move(object))}, type, location};
}

Expr Checker::condition(Expr expr) {
  if (!expr.type->is_scalar())
    fail(expr.location,
         fmt::format("a condition must be a number or a pointer, not {}", quoted(expr.type)));
  if (expr.type->is_floating())
    return convert(std::move(expr), basic(Kind::Bool));
  return expr;
}

Expr Checker::coerce(Expr expr, const Type* type, std::string_view purpose) {
  const Type* from = expr.type;
  const Location location = expr.location;
  if ((type->is_arithmetic() && from->is_arithmetic()) ||
      (type->is(Kind::Bool) && from->is_scalar()) ||
      (type->is(Kind::Pointer) && is_null_constant(expr)))
    return convert(std::move(expr), type);
  if ((type->is(Kind::Record) && compatible(from, type)) || streams_mix(from, type))
    return expr;

  if (type->is(Kind::Pointer) && from->is(Kind::Pointer)) {
    if (!may_alias(from->base, type->base))
      warn(location, fmt::format("{} is taken as {} {}", quoted(from), quoted(type), purpose),
           "add a cast if that is meant");
    return convert(std::move(expr), type);
  }

  // AMD's vector structs convert from a number, which sets only x, and to a pointer to x.
  if (is_vector(type) && from->is_arithmetic()) {
    std::vector<Expr> components;
    components.push_back(std::move(expr));
    return construct(type, std::move(components), location);
  }
  if (is_vector(from) && type->is(Kind::Pointer)) {
    const Type* component = from->record->fields.front().type;
    if (may_alias(component, type->base))
      return address_of(std::move(expr), component);
  }

  std::string hint;
  if (from->is(Kind::Stream) && !type->is(Kind::Stream))
    hint = "host code cannot see a stream's elements; copy them out with streamWrite";
  else if (type->is(Kind::Stream) && !from->is(Kind::Stream))
    hint = "copy the data into a stream with streamRead";
  else if (from->is_scalar() && type->is_scalar() && !from->is_floating() && !type->is_floating())
    hint = "add a cast if that is meant";
  fail(location, fmt::format("cannot convert {} to {} {}", quoted(from), quoted(type), purpose),
       hint);
}

} // namespace brooksim::host
