// Initialisers, flattened to a list of values at offsets.
//
// A braced list is read with a path: the aggregates from the braced one down to the one being
// filled, each with the index of its next part. Omitted braces lengthen the path, a full aggregate
// shortens it, and a designator starts it afresh.
#include "grammar/brook/host/checker.h"

namespace brooksim::host {

struct Checker::Subobject {
  const Type* type;
  std::uint64_t offset = 0;
  BitRange bits;
  std::uint64_t next = 0;

  std::uint64_t parts() const {
    if (type->is(Kind::Record))
      return type->record->fields.size();
    return type->length.value_or(max_object_bytes /
                                 std::max<std::uint64_t>(size_of(type->base), 1));
  }

  Subobject part() const {
    if (type->is(Kind::Array))
      return {type->base, offset + next * size_of(type->base)};
    const Field& field = type->record->fields[next];
    return {field.type, offset + field.offset, field.bits};
  }

  void advance() { next = type->is(Kind::Record) && type->record->is_union ? parts() : next + 1; }

  /// Whether `value` is for the whole of this, rather than for its first part.
  bool takes(const Expr& value) const {
    if (type->is(Kind::Array))
      return value.as<String>() && type->base->is_integer() && size_of(type->base) == 1;
    return !type->is(Kind::Record) || compatible(type, value.type) || parts() == 0 ||
           (type->record->is_fixed() && parts() == 1);
  }
};

Initializer Checker::initializer(const Type*& type, const syntax::Initializer& syntax) {
  if (type->bytes)
    fail(syntax.location, "an array of variable length cannot have an initialiser");
  if (!is_complete(type) && !type->is(Kind::Array) && !type->is(Kind::Stream))
    fail(syntax.location, fmt::format("{} has no size, so it cannot be initialised", quoted(type)));
  Initializer result;
  const auto* single = std::get_if<syntax::Expr>(&syntax.value);
  const std::uint64_t length =
      single ? initialize({type}, expression(*single), result)
             : initialize({type}, std::get<std::vector<syntax::Initializer>>(syntax.value), result);
  if (type->is(Kind::Array) && !type->length)
    type = types_.array_of(type->base, length);
  return result;
}

std::uint64_t Checker::initialize(const Subobject& object, Expr value, Initializer& out) {
  std::uint64_t length = 0;
  if (object.type->is(Kind::Array)) {
    if (!object.takes(value))
      fail(value.location,
           fmt::format("{} must be initialised with a list in braces", quoted(object.type)));
    length = *value.type->length;
    if (length - 1 > object.parts())
      fail(value.location, fmt::format("this string is too long for {}", quoted(object.type)));
    value.type = types_.array_of(basic(Kind::Char), std::min(length, object.parts()));
  } else {
    value = coerce(decay(std::move(value)), object.type, "in an initialiser");
  }
  out.push_back({object.offset, object.bits, box(std::move(value))});
  return length;
}

std::uint64_t Checker::initialize(const Subobject& object,
                                  const std::vector<syntax::Initializer>& list, Initializer& out) {
  const auto* only = list.size() == 1 && list[0].designators.empty()
                         ? std::get_if<syntax::Expr>(&list[0].value)
                         : nullptr;
  if (only &&
      (!object.type->is_aggregate() || (std::holds_alternative<syntax::StringLiteral>(only->node) &&
                                        object.takes(expression(*only)))))
    return initialize(object, expression(*only), out);
  if (!object.type->is_aggregate() && !list.empty())
    fail(list.back().location, fmt::format("{} takes a single value", quoted(object.type)));

  std::vector<Subobject> path{object};
  std::uint64_t length = 0;
  for (const syntax::Initializer& item : list) {
    for (const syntax::Designator& designator : item.designators) {
      if (&designator == &item.designators.front())
        path.resize(1, object);
      else
        path.push_back(path.back().part());
      designate(path, designator);
    }
    const auto* single = std::get_if<syntax::Expr>(&item.value);
    std::optional<Expr> value = single ? std::optional(expression(*single)) : std::nullopt;
    for (;;) {
      if (path.back().next < path.back().parts()) {
        if (!value || path.back().part().takes(*value))
          break;
        path.push_back(path.back().part());
      } else if (path.size() > 1 && size_of(path.back().type) > 0) {
        path.pop_back();
        path.back().advance();
      } else {
        fail(item.location, fmt::format("there are too many values for {}", quoted(object.type)));
      }
    }

    const Subobject part = path.back().part();
    for (std::size_t i = 1; i <= path.size(); ++i)
      if (!is_complete((i < path.size() ? path[i] : part).type))
        fail(item.location, "an array member of unknown length cannot be initialised");
    if (value)
      initialize(part, std::move(*value), out);
    else
      initialize(part, std::get<std::vector<syntax::Initializer>>(item.value), out);
    length = std::max(length, path.front().next + 1);
    path.back().advance();
  }
  return length;
}

void Checker::designate(std::vector<Subobject>& path, const syntax::Designator& designator) {
  const Type* type = path.back().type;
  if (const auto* index = std::get_if<syntax::Expr>(&designator)) {
    path.back().next = integer_constant(*index, "an index in an initialiser");
    if (!type->is(Kind::Array) || path.back().next >= path.back().parts())
      fail(index->location, fmt::format("{} has no such element", quoted(type)));
    return;
  }
  const auto& name = std::get<syntax::Identifier>(designator);
  if (!type->is(Kind::Record) || !type->record->find(name.text))
    fail(name.location, fmt::format("{} has no member '{}'", quoted(type), name.text));
  path.back().next = 0;
  for (const Field& field : type->record->fields) {
    if (field.name == name.text)
      return;
    if (field.name.empty() && field.type->record->find(name.text)) {
      path.push_back(path.back().part());
      return designate(path, designator);
    }
    ++path.back().next;
  }
}

Expr Checker::temporary(const Type* type, Initializer initializer, Location location) {
  if (!is_complete(type))
    fail(location, fmt::format("there can be no literal of type {}", quoted(type)));
  Variable& variable = new_variable("", location, type);
  variable.is_static = in_static_initializer_;
  return {Temporary{&variable, std::move(initializer)}, type, location};
}

Expr Checker::construct(const Type* type, std::vector<Expr> components, Location location) {
  if (components.size() == 1 && (type->is_scalar() || compatible(type, components[0].type)))
    return explicit_cast(std::move(components[0]), type, location);
  if (!type->is(Kind::Record) || !type->record->vector)
    fail(location, fmt::format("{} has no such constructor", quoted(type)));
  const std::vector<Field>& fields = type->record->fields;
  if (components.size() > fields.size())
    fail(components[fields.size()].location,
         fmt::format("{} has only {} components", quoted(type), fields.size()));

  Initializer values;
  for (std::size_t i = 0; i < components.size(); ++i) {
    if (type->record->is_fixed() && components[i].type->is_floating())
      components[i] = scale_to_fixed(std::move(components[i]), fields[i].type);
    values.push_back({fields[i].offset,
                      {},
                      box(coerce(std::move(components[i]), fields[i].type, "for a component"))});
  }
  return temporary(type, std::move(values), location);
}

Expr Checker::scale_to_fixed(Expr number, const Type* raw) {
  const Location at = number.location;
  Function* scale = library_function("__scale_to_fixed");
  std::vector<Expr> arguments;
  arguments.push_back(std::move(number));
  arguments.push_back(constant(raw->is(Kind::UChar) ? UINT8_MAX : UINT16_MAX, Kind::Int, at));
  ++calls_;
  return call_function(decay({FunctionName{scale}, scale->type, at}), std::move(arguments), at);
}

} // namespace brooksim::host
