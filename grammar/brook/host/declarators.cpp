// From the specifiers and declarators that were written to types.
//
// The size of an array of variable length is kept in a hidden variable. The assignment that sets it
// waits in `sizes_` until whoever asked for the type has a place to run it.
#include "base/match.h"
#include "grammar/brook/host/arithmetic.h"
#include "grammar/brook/host/checker.h"
#include "grammar/brook/parse/keywords.h"

#include <array>

namespace brooksim::host {
namespace {

Kind kind_of(syntax::Basic type) {
  using enum Kind;
  // In the order of syntax::Basic.
  constexpr std::array kinds{Int,  Void, Bool,  Char, Char,  UChar, Short,  UShort,
                             UInt, Long, ULong, Long, ULong, Float, Double, Double};
  return kinds.at(static_cast<std::size_t>(type));
}

[[noreturn]] void fail_too_large(Location location) {
  fail(location, fmt::format("this is larger than the limit of {} GiB for one object",
                             max_object_bytes >> 30));
}

[[noreturn]] void fail_too_complex(Location location) {
  fail(location, fmt::format("this type has more than the limit of {} parts", max_type_parts));
}

} // namespace

const Type* Checker::base_type(const syntax::Specifiers& specifiers) {
  const Type* type = match(
      specifiers.base, [](syntax::Basic named) { return basic(kind_of(named)); },
      [&](Numeric vector) { return types_.from_kernel(vector); },
      [&](const syntax::TypedefName& named) { return typedef_name(named.name); },
      [&](const syntax::Record& record) { return record_type(record, specifiers.location); },
      [&](const syntax::Enum& enumeration) { return enum_type(enumeration); });
  return specifiers.is_const ? types_.const_of(type) : type;
}

const Type* Checker::typedef_name(const syntax::Identifier& name) {
  const Symbol* symbol = find(name.text);
  if (symbol && std::holds_alternative<Typedef>(symbol->meaning))
    return std::get<Typedef>(symbol->meaning).type;
  if (symbol && std::holds_alternative<Spoilt>(symbol->meaning))
    throw Mistake{};
  if (const Tag* tag = find_tag(name.text))
    return tag->type;
  // The header that brcc wrote for another `.br` file would have declared its kernels' structs.
  for (const Module& module : linkage_.modules)
    for (const auto& record : module.structs)
      if (&module != &module_ && record->name == name.text)
        return types_.from_kernel(record.get());
  if (name.text == "write_query")
    return types_.write_query();
  fail_as_unknown(name.location, fmt::format("'{}' is not a type", name.text));
}

const Type* Checker::record_type(const syntax::Record& syntax, Location location) {
  const std::string& name = syntax.tag.text;
  if (const Tag* tag = syntax.has_body ? nullptr : find_tag(name))
    return tag->type;
  if (const std::optional<Numeric> vector = syntax.has_body ? std::nullopt : numeric_named(name))
    return types_.from_kernel(*vector); // AMD's headers made `struct float4` a way to say `float4`.

  Record* record = &types_.add_record(name, location, syntax.is_union);
  Tag tag{types_.type_of(*record), record};
  if (!name.empty())
    tag = scope_for(location).tags.emplace(name, tag).first->second;
  if (!syntax.has_body)
    return tag.type;
  record = tag.record;
  if (!record || record->complete)
    fail(syntax.tag.location, fmt::format("'{}' is defined twice", name));

  record->is_union = syntax.is_union;
  for (const syntax::Declaration& declaration : syntax.members)
    attempt([&] {
      if (declaration.specifiers.storage != syntax::StorageClass::None)
        fail_as_cplusplus(declaration.specifiers.location, "a member with a storage class");
      const Type* base = base_type(declaration.specifiers);
      if (declaration.declarators.empty() && base->is(Kind::Record) && base->record->name.empty())
        record->add("", base);
      for (const syntax::Declarator& declarator : declaration.declarators)
        member(*record, base, declarator);
    });
  record->complete = true;
  return tag.type;
}

void Checker::member(Record& record, const Type* base, const syntax::Declarator& declarator) {
  const auto& [name, at] = declarator.name;
  const Type* type = derive(base, declarator.derivations);
  if (type->is(Kind::Function) || declarator.initializer)
    fail_as_cplusplus(at, declarator.initializer ? "a member with an initialiser"
                                                 : "a member function");
  if (type->is(Kind::Stream))
    fail(at, "a struct cannot hold a stream");
  if (type->bytes)
    fail(at, "the length of an array in a struct must be a constant");
  if (!is_complete(type) && !type->is(Kind::Array))
    fail(at, fmt::format("'{}' cannot have the type {}, which has no size", name, quoted(type)));
  if (!name.empty() && record.find(name))
    fail(at, fmt::format("there are two members named '{}'", name));

  std::optional<unsigned> width;
  if (declarator.bit_width) {
    const Word bits = integer_constant(*declarator.bit_width, "the width of a bit-field");
    if (!type->is_integer() || bits > size_of(type) * 8 || (bits == 0 && !name.empty()))
      fail(declarator.bit_width->location,
           fmt::format("a bit-field of {} cannot be {} bits wide", quoted(type),
                       from_word<std::int64_t>(bits)));
    width = static_cast<unsigned>(bits);
    type = type->unsigned_enum ? basic(Kind::UInt) : type;
  }
  record.add(name, type, width);
  if (record.bits / 8 > max_object_bytes)
    fail_too_large(at);
  if (record.fields.size() > max_type_parts || record.depth > max_type_parts)
    fail_too_complex(at);
}

const Type* Checker::enum_type(const syntax::Enum& syntax) {
  if (syntax.enumerators.empty()) {
    const Tag* tag = find_tag(syntax.tag.text);
    return tag && !tag->record ? tag->type : basic(Kind::Int);
  }
  std::int64_t next = 0, lowest = 0, highest = 0;
  for (const syntax::Enumerator& enumerator : syntax.enumerators) {
    if (enumerator.value)
      next = from_word<std::int64_t>(
          integer_constant(*enumerator.value, "the value of an enumerator"));
    if (next < INT32_MIN || next > UINT32_MAX)
      fail(enumerator.name.location,
           fmt::format("the value of '{}' does not fit in 32 bits", enumerator.name.text));
    declare(enumerator.name,
            Enumerator{to_word(next), basic(next > INT32_MAX ? Kind::UInt : Kind::Int)});
    lowest = std::min(lowest, next);
    highest = std::max(highest, next++);
  }
  const Type* type = types_.add(
      {.kind = highest > INT32_MAX ? Kind::UInt : Kind::Int, .unsigned_enum = lowest == 0});
  if (!syntax.tag.text.empty() &&
      !scope_for(syntax.tag.location).tags.emplace(syntax.tag.text, Tag{type, nullptr}).second)
    fail(syntax.tag.location, fmt::format("'{}' is defined twice", syntax.tag.text));
  return type;
}

const Type* Checker::derive(const Type* type, std::span<const syntax::Derivation> derivations) {
  for (const auto& [node, location] : derivations) {
    const Location at = location;
    if (type->is(Kind::Stream) && !std::holds_alternative<syntax::Pointer>(node))
      fail(at, "a stream can only be a variable or a parameter",
           "there are no arrays of streams, and no functions that return them");
    type = match(
        node,
        [&](const syntax::Pointer& pointer) {
          return types_.add({Kind::Pointer, type, pointer.is_const});
        },
        [&](const syntax::Array& array) { return array_type(type, array, at); },
        [&](const syntax::Function& function) { return function_type(type, function, at); },
        [&](const syntax::Stream&) {
          if (!is_complete(type) || !types_.to_kernel(type))
            fail(at, fmt::format("there can be no stream of {}", quoted(type)),
                 "an element is a char, short, int, float or double, a vector, or a struct of "
                 "these");
          return types_.add({Kind::Stream, type});
        });
    if (type->parts > max_type_parts)
      fail_too_complex(at);
  }
  return type;
}

const Type* Checker::array_type(const Type* element, const syntax::Array& array,
                                Location location) {
  if (!is_complete(element))
    fail(location, fmt::format("there can be no array of {}, which has no size", quoted(element)));
  if (!array.size)
    return types_.array_of(element, std::nullopt);

  Expr length = integer_value(*array.size, "the length of an array");
  if (const auto* known = length.as<Constant>(); known && !element->bytes) {
    if (length.type->is_signed() && from_word<std::int64_t>(known->bits) < 0)
      fail(length.location, "the length of an array cannot be negative");
    if (known->bits > max_object_bytes / std::max<std::uint64_t>(size_of(element), 1))
      fail_too_large(length.location);
    return types_.array_of(element, known->bits);
  }
  if (at_file_scope())
    fail(length.location, "outside a function, the length of an array must be a constant");

  const Variable& bytes = new_variable("", location, basic(Kind::ULong));
  sizes_.push_back(assign(
      name_of(bytes, location),
      binary(BinaryOp::Multiply, std::move(length), size_in_bytes(element, location), location),
      location));
  return types_.add({.kind = Kind::Array, .base = element, .bytes = &bytes});
}

const Type* Checker::function_type(const Type* result, const syntax::Function& function,
                                   Location location) {
  if (result->is(Kind::Array) || result->is(Kind::Function))
    fail(location, fmt::format("a function cannot return {}", quoted(result)));
  Type type{.kind = Kind::Function,
            .base = result,
            .variadic = function.variadic,
            .unspecified = function.unspecified};

  // A parameter's size may name an earlier parameter, but only a definition works it out.
  const std::size_t earlier_sizes = sizes_.size();
  Scope& prototype = scopes_.emplace_back();
  for (const syntax::Parameter& parameter : function.parameters) {
    const syntax::Identifier& name = parameter.declarator.name;
    type.parameters.push_back(parameter_type(parameter));
    if (!name.text.empty())
      declare(name, &new_variable(name.text, name.location, type.parameters.back()));
  }
  // As in C++, a struct first named here is the one that the file defines later.
  scopes_[scopes_.size() - 2].tags.merge(prototype.tags);
  scopes_.pop_back();
  sizes_.erase(sizes_.begin() + static_cast<std::ptrdiff_t>(earlier_sizes), sizes_.end());
  return types_.add(std::move(type));
}

const Type* Checker::parameter_type(const syntax::Parameter& parameter) {
  const Type* type = type_name(parameter);
  if (type->is(Kind::Void))
    fail(parameter.specifiers.location, "a parameter cannot be void");
  if (parameter.declarator.initializer)
    fail_as_cplusplus(parameter.declarator.initializer->location, "a default argument");
  if (type->is(Kind::Array))
    return types_.pointer_to(type->base);
  if (type->is(Kind::Stream)) // As in Stanford's Brook, whose streams knew their own types.
    return library_type("stream");
  return type->is(Kind::Function) ? types_.pointer_to(type) : type;
}

const Type* Checker::type_name(const syntax::Parameter& name) {
  return derive(base_type(name.specifiers), name.declarator.derivations);
}

} // namespace brooksim::host
