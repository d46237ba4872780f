#include "grammar/brook/host/type.h"

#include <algorithm>
#include <array>

namespace brooksim::host {
namespace {

/// In the order of `Scalar`.
constexpr std::array kernel_kinds{Kind::Char, Kind::UChar, Kind::Short, Kind::UShort,
                                  Kind::Int,  Kind::UInt,  Kind::Float, Kind::Double};

std::uint64_t align(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

std::uint64_t alignment_of(const Type* type) {
  type = innermost(type);
  return type->is(Kind::Record) ? type->record->alignment : size_of(type);
}

std::string base_name(const Type* type) {
  static constexpr std::array names{"void",  "bool",           "char",  "unsigned char",
                                    "short", "unsigned short", "int",   "unsigned int",
                                    "long",  "unsigned long",  "float", "double"};
  if (!type->is(Kind::Record))
    return names.at(static_cast<std::size_t>(type->kind));
  const Record& record = *type->record;
  if (!record.name.empty())
    return record.name;
  return record.is_union ? "union {...}" : "struct {...}";
}

/// C spells a type inside out: `inner` is the declarator so far.
std::string spell(const Type* type, const std::string& inner) {
  const std::string grouped = inner.starts_with('*') ? "(" + inner + ")" : inner;
  switch (type->kind) {
  case Kind::Pointer: return spell(type->base, (type->is_const ? "* const" : "*") + inner);
  case Kind::Stream:
    return type->base->is(Kind::Void) ? "stream" + inner : spell(type->base, grouped + "<>");
  case Kind::Array:
    return spell(type->base,
                 grouped + "[" + (type->length ? std::to_string(*type->length) : "") + "]");
  case Kind::Function: {
    std::string list;
    for (const Type* parameter : type->parameters)
      list += (list.empty() ? "" : ", ") + spell(parameter, "");
    return spell(type->base, grouped + "(" + list + (type->variadic ? ", ...)" : ")"));
  }
  default: return (type->is_const ? "const " : "") + base_name(type) + inner;
  }
}

} // namespace

void Record::add(std::string field_name, const Type* type, std::optional<unsigned> bit_width) {
  const std::uint64_t unit = alignment_of(type) * 8;
  std::uint64_t start = is_union ? 0 : bits;
  const bool fits_in_unit = bit_width.value_or(0) > 0 && start % unit + *bit_width <= unit;
  if (!fits_in_unit)
    start = align(start, unit);
  bits = std::max(bits, start + (bit_width ? *bit_width : size_of(type) * 8));
  if (bit_width && field_name.empty())
    return;
  alignment = std::max(alignment, unit / 8);
  if (const Record* inner = innermost(type)->record)
    depth = std::max(depth, inner->depth + 1);
  const auto shift = static_cast<unsigned>(start % unit);
  fields.push_back(
      {std::move(field_name), type, (start - shift) / 8, {shift, bit_width.value_or(0)}});
}

std::optional<Field> Record::find(std::string_view field_name) const {
  for (const Field& field : fields) {
    if (field.name == field_name)
      return field;
    if (!field.name.empty())
      continue;
    if (std::optional<Field> inner = field.type->record->find(field_name)) {
      inner->offset += field.offset;
      return inner;
    }
  }
  return std::nullopt;
}

const Type* basic(Kind kind) {
  static const auto types = [] {
    std::array<Type, static_cast<std::size_t>(Kind::Double) + 1> all;
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i].kind = static_cast<Kind>(i);
    return all;
  }();
  return &types.at(static_cast<std::size_t>(kind));
}

const Type* Types::add(Type type) {
  type.parts = 1 + (type.base ? type.base->parts : 0);
  for (const Type* parameter : type.parameters)
    type.parts += parameter->parts;
  return &types_.emplace_back(std::move(type));
}

const Type* Types::array_of(const Type* element, std::optional<std::uint64_t> length) {
  return add({.kind = Kind::Array, .base = element, .length = length});
}

const Type* Types::const_of(const Type* type) {
  Type qualified = *type;
  if (type->is(Kind::Array))
    qualified.base = const_of(type->base);
  else
    qualified.is_const = true;
  return add(std::move(qualified));
}

Record& Types::add_record(std::string name, Location location, bool is_union) {
  return records_.emplace_back(Record{std::move(name), location, is_union});
}

const Type* Types::from_kernel(const brooksim::Type& type) {
  if (std::holds_alternative<Void>(type))
    return basic(Kind::Void);
  const auto* numeric = std::get_if<Numeric>(&type);
  if (numeric && numeric->width == 1 && !numeric->is_fixed)
    return basic(kernel_kinds.at(static_cast<std::size_t>(numeric->scalar)));

  Record& record = add_record(to_string(type), {}, false);
  if (numeric) {
    record.vector = *numeric;
    for (unsigned i = 0; i < numeric->width; ++i)
      record.add({"xyzw"[i]}, from_kernel(Numeric{numeric->scalar}));
  } else {
    for (const brooksim::Field& field : std::get<const Struct*>(type)->fields)
      record.add(field.name, from_kernel(field.type));
  }
  record.complete = true;
  return type_of(record);
}

const Type* Types::write_query() {
  if (!write_query_) {
    Record& record = add_record("write_query", {}, false);
    record.add("__number", basic(Kind::ULong));
    record.complete = true;
    write_query_ = type_of(record);
  }
  return write_query_;
}

std::optional<brooksim::Type> Types::to_kernel(const Type* type) {
  if (const auto* found = std::ranges::find(kernel_kinds, type->kind); found != kernel_kinds.end())
    return Numeric{static_cast<Scalar>(found - kernel_kinds.begin())};
  if (!type->is(Kind::Record) || type->record->is_union || type->record->fields.empty() ||
      size_of(type) > max_type_parts)
    return std::nullopt;
  if (type->record->vector)
    return *type->record->vector;

  Struct result{type->record->name, {}};
  for (const Field& field : type->record->fields) {
    const std::optional<brooksim::Type> field_type = to_kernel(field.type);
    if (!field_type || field.bits.width > 0)
      return std::nullopt;
    result.fields.push_back({field.name, *field_type});
  }
  return &kernel_structs_.emplace_back(std::move(result));
}

const Type* innermost(const Type* type) {
  return type->is(Kind::Array) ? innermost(type->base) : type;
}

bool is_complete(const Type* type) {
  switch (type->kind) {
  case Kind::Array: return type->length || type->bytes;
  case Kind::Record: return type->record->complete;
  default: return type->is_scalar();
  }
}

std::uint64_t size_of(const Type* type) {
  switch (type->kind) {
  case Kind::Void:
  case Kind::Bool:
  case Kind::Char:
  case Kind::UChar: return 1;
  case Kind::Short:
  case Kind::UShort: return 2;
  case Kind::Int:
  case Kind::UInt:
  case Kind::Float: return 4;
  case Kind::Array: return type->length.value_or(0) * size_of(type->base);
  case Kind::Record: return align(align(type->record->bits, 8) / 8, type->record->alignment);
  default: return 8;
  }
}

bool compatible(const Type* a, const Type* b) {
  if (a->kind != b->kind || (a->base && !compatible(a->base, b->base)))
    return false;
  switch (a->kind) {
  case Kind::Array: return !a->length || !b->length || a->length == b->length;
  case Kind::Record: {
    const Record& first = *a->record;
    const Record& second = *b->record;
    const auto same_place = [](const Field& x, const Field& y) {
      return x.name == y.name && x.offset == y.offset && x.type->kind == y.type->kind;
    };
    if (first.is_fixed() != second.is_fixed())
      return false;
    if (first.complete && second.complete)
      return std::ranges::equal(first.fields, second.fields, same_place) &&
             size_of(a) == size_of(b);
    return first.name == second.name;
  }
  case Kind::Function:
    return a->unspecified || b->unspecified ||
           (a->variadic == b->variadic &&
            std::ranges::equal(a->parameters, b->parameters, compatible));
  default: return true;
  }
}

bool streams_mix(const Type* a, const Type* b) {
  return a->is(Kind::Stream) && b->is(Kind::Stream) &&
         (a->is_untyped_stream() || b->is_untyped_stream() || compatible(a, b));
}

std::string quoted(const Type* type) { return "'" + spell(type, "") + "'"; }

} // namespace brooksim::host
