#include "grammar/brook/kernel/types.h"

#include "base/match.h"
#include "grammar/brook/input_limits.h"
#include "grammar/brook/kernel/brcc_failures.h"
#include "grammar/brook/kernel/constants.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::check {
namespace {

using syntax::Basic;

constexpr Numeric int_type{Scalar::Int};

Type basic_type(Basic basic, Location location) {
  switch (basic) {
  case Basic::Void: return Void{};
  case Basic::Char:
  case Basic::SignedChar: return Numeric{Scalar::Char};
  case Basic::UChar: return Numeric{Scalar::UChar};
  case Basic::Short: return Numeric{Scalar::Short};
  case Basic::UShort: return Numeric{Scalar::UShort};
  case Basic::Int: return int_type;
  case Basic::UInt: return Numeric{Scalar::UInt};
  case Basic::Float: return Numeric{Scalar::Float};
  case Basic::Double: return Numeric{Scalar::Double};
  case Basic::Bool:
    reject(location, "kernels have no 'bool'", "use int, or the type of the values compared");
  case Basic::LongDouble: reject(location, "kernels have no 'long double'", "use double");
  default:
    reject(location, "kernels have no 'long': the card's integers have 32 bits", "use int or uint");
  }
}

std::string tag_name(const syntax::Record& record) {
  return (record.is_union ? "union " : "struct ") + record.tag.text;
}

[[noreturn]] void reject_unknown_type(const Context& context, const std::string& name,
                                      Location location) {
  const std::string_view stem = std::string_view(name).substr(0, name.find_first_of("1234"));
  if (name.size() <= stem.size() + 1 && stem == "half")
    reject(location, fmt::format("'{}' is a type of Cg that brooksim does not have", name),
           fmt::format("use float{}", name.substr(stem.size())));
  if (name == "double3" || name == "double4")
    reject(location, fmt::format("Brook+ has no '{}': an element has at most 128 bits", name),
           "use two variables");
  const std::optional<std::string> nearest = context.names.nearest(name);
  context.reject_unknown(location, fmt::format("unknown type '{}'", name),
                         nearest ? fmt::format("did you mean '{}'?", *nearest) : "");
}

Type named_type(const Context& context, const std::string& name, Location location) {
  const Meaning* meaning = context.names.find(name);
  if (!meaning)
    meaning = context.names.find("struct " + name); // As in C++.
  if (!meaning)
    reject_unknown_type(context, name, location);
  if (name == "bool" && std::holds_alternative<HostType>(meaning->what))
    return basic_type(Basic::Bool, location);
  return match(
      meaning->what, [](const Type& type) { return type; },
      [&](const LaterStruct& later) { return named_type(context, later.tag, location); },
      [&](const HostType& type) -> Type {
        throw Rejection{{.location = location,
                         .message = fmt::format("kernels cannot use the type '{}'", name),
                         .hint = type.hint,
                         .notes = {type.reason},
                         .offer = type.offer}};
      },
      [](const Broken&) -> Type { reject_quietly(); },
      [&](const auto&) -> Type { reject(location, fmt::format("'{}' is not a type", name)); });
}

/// The fields' own structs are within the limits already, which keeps this walk short.
void require_bounded(const Struct& record, std::size_t depth, std::size_t& leaves,
                     Location location) {
  for (const Field& field : record.fields) {
    const auto* inner = std::get_if<const Struct*>(&field.type);
    if (inner ? depth == max_nesting : ++leaves > max_struct_leaves)
      reject(location, fmt::format("a struct may hold {} scalars and vectors, nested {} deep",
                                   max_struct_leaves, max_nesting));
    if (inner)
      require_bounded(**inner, depth + 1, leaves, location);
  }
}

void add_fields(Context& context, const syntax::Declaration& member, Struct& record) {
  for (const syntax::Declarator& declarator : member.declarators)
    require_plain(declarator,
                  "a struct's field"); // First, since a pointer's type may be this struct.
  const Type type = declared_type(context, member.specifiers);
  if (type == Type(Void{}) || member.declarators.empty())
    reject(member.specifiers.location, "a struct's field needs a type and a name");
  if (std::holds_alternative<const Struct*>(type))
    context.refuse_under_1_4(member.specifiers.location, "hangs on a struct within a struct",
                             "move its fields into this one");
  refuse_failing_type(context, member.specifiers, type);
  if (member.declarators.size() > 1)
    context.refuse_under_1_4(member.declarators[1].name.location,
                             "fails on two fields in one declaration", "declare each by itself");
  for (const syntax::Declarator& declarator : member.declarators) {
    refuse_failing_name(context, declarator.name);
    const auto& [name, location] = declarator.name;
    if (std::ranges::count(record.fields, name, &Field::name) > 0)
      reject(location, fmt::format("this struct has a field '{}' already", name));
    record.fields.push_back({name, type});
    if (record.fields.size() > max_struct_leaves)
      return;
  }
}

/// Null if that is the struct itself.
std::shared_ptr<const Struct> with_floats_for_fixed(const Struct& record) {
  Struct computed{record.name};
  for (const Field& field : record.fields)
    computed.fields.push_back({field.name, computed_type(field.type)});
  if (std::ranges::equal(record.fields, computed.fields, {}, &Field::type, &Field::type))
    return nullptr;
  return std::make_shared<Struct>(std::move(computed));
}

Type record_type(Context& context, const syntax::Record& record, const std::string& typedef_name) {
  const Location location = record.tag.location;
  if (record.is_union)
    reject(location, "kernels have no unions", "use a struct");
  if (!record.has_body)
    return named_type(context, tag_name(record), location);
  if (record.members.empty())
    reject(location, "a struct needs a field");

  Struct result{typedef_name.empty() ? record.tag.text : typedef_name};
  for (const syntax::Declaration& member : record.members)
    add_fields(context, member, result);
  std::size_t leaves = 0;
  require_bounded(result, 1, leaves, location);
  result.computed = with_floats_for_fixed(result);

  const Struct* type =
      context.module.structs.emplace_back(std::make_unique<Struct>(std::move(result))).get();
  if (record.tag.text.empty())
    return type;
  context.names.declare(tag_name(record), {type, location});
  if (!typedef_name.empty())
    context.tagged_typedefs.insert(type);
  return type;
}

Type enum_type(Context& context, const syntax::Enum& type) {
  std::int64_t next = 0;
  for (const auto& [name, value] : type.enumerators) {
    if (value)
      next = constant_value(context, *value);
    context.names.declare(name.text,
                          {Enumerator{static_cast<std::int32_t>(next++)}, name.location});
  }
  return int_type;
}

const syntax::Record* record_of(const syntax::Declaration& declaration) {
  return std::get_if<syntax::Record>(&declaration.specifiers.base);
}

/// The first name that stands for the declaration's type itself.
std::string plain_typedef_name(const syntax::Declaration& declaration) {
  if (declaration.specifiers.storage == syntax::StorageClass::Typedef)
    for (const syntax::Declarator& declarator : declaration.declarators)
      if (declarator.derivations.empty())
        return declarator.name.text;
  return {};
}

using What = decltype(Meaning::what);

/// What `step` returns, or the reason why kernels cannot have it.
template <class Step>
What type_or_reason(Step step) {
  try {
    return step();
  } catch (const Rejection& rejection) {
    const Diagnostic& cause = rejection.diagnostic;
    return HostType{{cause.location, cause.message}, cause.hint, cause.offer};
  }
}

} // namespace

Type resolve_type(Context& context, const syntax::Specifiers& specifiers) {
  return computed_type(declared_type(context, specifiers));
}

Type declared_type(Context& context, const syntax::Specifiers& specifiers,
                   const std::string& name_if_untagged) {
  return match(
      specifiers.base, [&](Basic basic) { return basic_type(basic, specifiers.location); },
      [](Numeric vector) { return Type(vector); },
      [&](const syntax::TypedefName& type) {
        return named_type(context, type.name.text, type.name.location);
      },
      [&](const syntax::Record& record) { return record_type(context, record, name_if_untagged); },
      [&](const syntax::Enum& type) { return enum_type(context, type); });
}

void reject_pointer(Location location) {
  reject(location, "kernels have no pointers",
         "read from a gather array such as 'float a[]', and give results back through 'out' "
         "parameters");
}

void require_plain(const syntax::Declarator& declarator, std::string_view what) {
  if (declarator.bit_width)
    reject(declarator.bit_width->location, "kernels have no bit-fields");
  if (declarator.derivations.empty())
    return;
  const auto& [derivation, location] = declarator.derivations.front();
  match(
      derivation, [at = location](const syntax::Pointer&) { reject_pointer(at); },
      [&, at = location](const syntax::Array&) {
        reject(at, fmt::format("{} cannot be an array: the card has only registers for it", what),
               "use a vector such as float4 or separate names, or pass a table as a gather array");
      },
      [&, at = location](const syntax::Stream&) {
        reject(at, fmt::format("{} cannot be a stream", what),
               "declare the stream in host code and pass it to the kernel");
      },
      [&, at = location](const syntax::Function&) {
        reject(at, fmt::format("{} cannot be a function", what),
               "define a kernel at file scope instead");
      });
}

void declare_types(Context& context, const syntax::Declaration& declaration) {
  const Type type = declared_type(context, declaration.specifiers, plain_typedef_name(declaration));
  for (const syntax::Declarator& declarator : declaration.declarators) {
    require_plain(declarator, "a kernel's type");
    context.names.declare(declarator.name.text, {type, declarator.name.location});
  }
}

bool declare_from_host(Context& context, const syntax::Declaration& declaration) {
  const syntax::Specifiers& specifiers = declaration.specifiers;
  const syntax::Record* record = record_of(declaration);
  const bool is_typedef = specifiers.storage == syntax::StorageClass::Typedef;
  const auto* enumeration = std::get_if<syntax::Enum>(&specifiers.base);
  const bool has_body =
      record ? record->has_body : enumeration && !enumeration->enumerators.empty();

  What base = HostVariable{};
  if (record && !has_body && !context.names.find(tag_name(*record)))
    base = LaterStruct{tag_name(*record)};
  else if (is_typedef || has_body)
    base = type_or_reason(
        [&] { return declared_type(context, specifiers, plain_typedef_name(declaration)); });
  if (record && has_body && std::holds_alternative<HostType>(base))
    context.names.declare(tag_name(*record), {base, record->tag.location});

  for (const syntax::Declarator& declarator : declaration.declarators) {
    const auto& derivations = declarator.derivations;
    What what = HostVariable{};
    if (is_typedef)
      what = type_or_reason([&] {
        require_plain(declarator, "a kernel's type");
        return base;
      });
    else if (specifiers.is_kernel || specifiers.is_reduce)
      what = KernelPrototype{};
    else if (!derivations.empty() &&
             std::holds_alternative<syntax::Function>(derivations.back().node))
      what = HostFunction{};
    context.names.declare(declarator.name.text, {std::move(what), declarator.name.location});
  }

  if (std::holds_alternative<HostType>(base) || std::holds_alternative<HostVariable>(base))
    return false;
  return has_body || !plain_typedef_name(declaration).empty();
}

} // namespace brooksim::check
