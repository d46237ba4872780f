// Names, members, swizzles and subscripts: the expressions that stand for a place, and which of
// those places a kernel may write to.
#include "base/match.h"
#include "grammar/brook/kernel/body.h"
#include "grammar/brook/kernel/conversions.h"
#include "grammar/brook/kernel/intrinsics.h"
#include "grammar/brook/kernel/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace brooksim::check {
namespace {

using typed::Expr;
using typed::Role;

constexpr std::string_view component_names = "xyzw";

std::string plural(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Expr check_field(Expr record, const Struct& type, const syntax::Identifier& name) {
  const auto field = std::ranges::find(type.fields, name.text, &Field::name);
  if (field == type.fields.end())
    reject(name.location, fmt::format("'{}' has no field '{}'", type.name, name.text));
  return {typed::Member{boxed(std::move(record)),
                        static_cast<std::size_t>(field - type.fields.begin())},
          field->type, name.location};
}

Expr check_swizzle(Context& context, Expr vector, const syntax::Identifier& name) {
  const Numeric type = numeric_type(vector, "what has components");
  std::vector<unsigned> components;
  for (const char letter : name.text) {
    const std::size_t component = component_names.find(letter);
    if (component == std::string_view::npos || name.text.size() > 4)
      reject(name.location,
             fmt::format("'{}' is not a swizzle of '{}'", name.text, to_string(type)),
             "a swizzle is one to four of x, y, z and w");
    if (component >= type.width)
      reject(name.location, fmt::format("'{}' has no component '{}'", to_string(type), letter));
    components.push_back(component);
  }
  const Numeric result{type.scalar, static_cast<unsigned>(components.size())};
  if (type.width > 1)
    return {typed::Swizzle{boxed(std::move(vector)), std::move(components)}, result, name.location};
  context.refuse_under_1_4(name.location, "takes no swizzle on a scalar", "use a constructor");
  return converted(context, std::move(vector), result);
}

void require_index_count(Context& context, const typed::Variable& array, std::vector<Expr>& indices,
                         Location location) {
  const std::size_t rank = array.dimensions.size();
  const Numeric first = std::get<Numeric>(indices.front().type);
  if (indices.size() == 1 && first.width > rank) { // Such as all four components of an indexof.
    context.refuse_under_1_4(location,
                             fmt::format("wants an index of {} for '{}', not a {}",
                                         plural(rank, "component"), array.name, to_string(first)),
                             fmt::format("add .{}", component_names.substr(0, rank)));
    indices.front() =
        converted(context, std::move(indices.front()), {first.scalar, static_cast<unsigned>(rank)});
  }
  const bool all_scalar = std::ranges::all_of(
      indices, [](const Expr& index) { return std::get<Numeric>(index.type).width == 1; });
  if (indices.size() == 1 ? first.width >= rank : indices.size() == rank && all_scalar)
    return;
  constexpr std::array forms{"{0}[x]", "{0}[y][x] or {0}[float2(x, y)]",
                             "{0}[z][y][x] or {0}[float3(x, y, z)]",
                             "{0}[w][z][y][x] or {0}[float4(x, y, z, w)]"};
  reject(location,
         fmt::format("'{}' has {}, which these subscripts do not match", array.name,
                     plural(rank, "dimension")),
         "write " + fmt::format(fmt::runtime(forms.at(rank - 1)), array.name));
}

/// Takes the array's own subscripts from the front of `written`. One more may pick a component.
Expr check_element(Body& body, const typed::Variable& array,
                   std::span<const syntax::Expr* const>& written, Location location) {
  const auto* element = std::get_if<Numeric>(&array.type);
  const bool has_components = element && element->width > 1;
  std::vector<Expr> indices;
  for (std::size_t axes = 0;
       !written.empty() && (!has_components || axes < array.dimensions.size());
       written = written.subspan(1)) {
    const Numeric type =
        numeric_type(indices.emplace_back(check_expression(body, *written.front())), "an index");
    if (type.scalar == Scalar::Double && array.role == Role::Gather && array.dimensions.size() == 1)
      body.context.refuse_under_1_4(written.front()->location, "crashes on an index of type double",
                                    "cast it to int");
    axes += type.width;
  }
  require_index_count(body.context, array, indices, location);
  return {typed::Subscript{&array, std::move(indices)}, array.type, location};
}

/// It picks a component, but is more often written in the hope of another element.
void doubt_subscript_of_stream(Context& context, const typed::Variable& stream,
                               const syntax::Expr& index, Location location) {
  const auto* element = std::get_if<Numeric>(&stream.type);
  Diagnostic doubt{
      .location = location,
      .message = fmt::format("'{}' is a stream, of which an instance sees only its own element",
                             stream.name),
      .hint = "to reach the others, declare it with [] instead of <>"};
  if (!element || element->width == 1)
    throw Rejection{std::move(doubt)};
  doubt.severity = Severity::Warning;
  doubt.message += ", so this picks a component";
  if (!std::holds_alternative<syntax::IntegerLiteral>(index.node))
    context.report(std::move(doubt));
}

bool is_in_array(const Expr& place) {
  return match(
      place.node, [](const typed::Subscript&) { return true; },
      [](const typed::Member& member) { return is_in_array(*member.record); },
      [](const typed::Swizzle& swizzle) { return is_in_array(*swizzle.vector); },
      [](const auto&) { return false; });
}

void require_writable(const Body& body, const typed::Variable& variable, Location location) {
  const auto refuse = [&](std::string_view what, std::string hint) {
    reject_with_note(location, fmt::format("cannot write to '{}': it is {}", variable.name, what),
                     std::move(hint), {variable.location, "it is declared here"});
  };
  const Meaning* meaning = body.context.names.find(variable.name);
  if (std::get<VariableName>(meaning->what).is_const)
    refuse("const", "");
  if (variable.role == Role::Input)
    refuse("an input stream", "copy it to a local variable, or declare it 'out'");
  if (variable.role == Role::Gather)
    refuse("a gather array",
           "write to an 'out' stream, or to a scatter array such as 'out float b[]'");
  if (variable.role != Role::Value)
    return;
  if (body.kernel.result == Type(Void{}))
    refuse("a constant of the launch", "copy it to a local variable");
  body.context.refuse_under_1_4(
      location, fmt::format("lets no kernel write to its parameter '{}'", variable.name),
      "copy it to a local variable");
}

} // namespace

const typed::Variable& find_variable(const Body& body, const std::string& name, Location location) {
  const Context& context = body.context;
  const Meaning* meaning = context.names.find(name);
  if (name == "discard" && !(meaning && std::holds_alternative<VariableName>(meaning->what)))
    reject(location, "'discard' must be a statement by itself");
  if (!meaning && (context.kernels.contains(name) || is_intrinsic(name) || name == "instance"))
    reject(location, fmt::format("'{}' is a function, not a value", name), "call it");
  if (!meaning) {
    const std::optional<std::string> nearest = context.names.nearest(name);
    context.reject_unknown(location, fmt::format("'{}' is not declared", name),
                           nearest ? fmt::format("did you mean '{}'?", *nearest) : "");
  }
  if (const auto* found = std::get_if<VariableName>(&meaning->what))
    return *found->variable;
  if (std::holds_alternative<Broken>(meaning->what))
    reject_quietly();
  const Note declared{meaning->location, "it is declared here"};
  if (std::holds_alternative<HostVariable>(meaning->what))
    reject_with_note(location,
                     fmt::format("a kernel cannot use the global variable '{}': it lives in the "
                                 "host's memory, and AMD's compiler reports an unknown symbol",
                                 name),
                     "pass it as a parameter, declare it inside the kernel, or make it a #define",
                     declared);
  reject_with_note(location, fmt::format("'{}' is not a variable", name), "", declared);
}

Expr check_name(Body& body, const syntax::Name& name, Location location) {
  const Meaning* meaning = body.context.names.find(name.text);
  if (const auto* enumerator = meaning ? std::get_if<Enumerator>(&meaning->what) : nullptr) {
    body.context.refuse_under_1_4(location, "does not know enumerators in a kernel",
                                  "use a #define");
    return {typed::Literal{static_cast<double>(enumerator->value), true}, Numeric{Scalar::Int},
            location};
  }
  const typed::Variable& variable = find_variable(body, name.text, location);
  if (!variable.dimensions.empty())
    reject(location, fmt::format("'{}' is an array, and needs a subscript here", name.text));
  if (body.declared_just_now.contains(&variable))
    body.context.refuse_under_1_4(
        location, fmt::format("does not know '{}' until its declaration has ended", name.text),
        "split the declaration in two");
  return {typed::Name{&variable}, variable.type, location};
}

Expr check_member(Body& body, const syntax::Member& member) {
  if (member.arrow)
    reject_pointer(member.name.location);
  Expr object = check_expression(body, *member.object);
  if (const auto* record = std::get_if<const Struct*>(&object.type)) {
    const Struct& type = **record;
    return check_field(std::move(object), type, member.name);
  }
  return check_swizzle(body.context, std::move(object), member.name);
}

Expr check_subscript(Body& body, const syntax::Expr& expr) {
  std::vector<const syntax::Expr*> written;
  const syntax::Expr* base = &expr;
  while (const auto* subscript = std::get_if<syntax::Subscript>(&base->node)) {
    written.push_back(subscript->index.get());
    base = subscript->array.get();
  }
  std::ranges::reverse(written);

  const auto* name = std::get_if<syntax::Name>(&base->node);
  const typed::Variable* array = name ? &find_variable(body, name->text, base->location) : nullptr;
  if (array && array->stream_brackets)
    doubt_subscript_of_stream(body.context, *array, *written.front(), base->location);

  std::span<const syntax::Expr* const> rest = written;
  Expr result = array && !array->dimensions.empty()
                    ? check_element(body, *array, rest, base->location)
                    : check_expression(body, *base);
  for (const syntax::Expr* index : rest)
    result = check_component(body.context, std::move(result), check_expression(body, *index));
  return result;
}

void require_updatable(const Body& body, const Expr& target) {
  const Expr* vector = indexed_vector(target);
  require_assignable(body, vector ? *vector : target);
  if (vector && is_in_array(*vector))
    reject(target.location, "a component of an array's element is written only at a literal index",
           "build the element in a local variable, and store that");
}

void require_assignable(const Body& body, const Expr& target) {
  match(
      target.node,
      [&](const typed::Name& name) { require_writable(body, *name.variable, target.location); },
      [&](const typed::Subscript& element) {
        require_writable(body, *element.array, target.location);
      },
      [&](const typed::Member& member) { require_assignable(body, *member.record); },
      [&](const typed::Swizzle& swizzle) {
        for (const unsigned component : swizzle.components)
          if (std::ranges::count(swizzle.components, component) > 1)
            reject(target.location, fmt::format("this swizzle writes component '{}' twice",
                                                component_names[component]));
        require_assignable(body, *swizzle.vector);
      },
      [&](const auto&) {
        if (indexed_vector(target))
          reject(target.location, "a component at a computed index cannot be an 'out' argument",
                 "pass a local variable, and assign that to the component");
        reject(target.location, "cannot write to this: it is a value, not a variable");
      });
}

} // namespace brooksim::check
