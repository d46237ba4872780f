// `v[i]` on a vector, which Stanford's Brook had from Cg. With a literal it is a swizzle. The card
// cannot index a register, so any other index chooses among the components, and clamps.
#include "grammar/brook/kernel/body.h"
#include "grammar/brook/kernel/conversions.h"
#include "grammar/brook/kernel/library.h"
#include "grammar/brook/parse/operators.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::check {
namespace {

using typed::Expr;

// T is the vector's type and S its scalar's. Z and W are z and w, or the last that it has.
constexpr std::string_view component_reader = R"(kernel S component(T v, int i) {
  return i < 1 ? v.x : i < 2 ? v.y : i < 3 ? v.Z : v.W;
})";

constexpr std::string_view component_writer = R"(kernel S update(int i, U operand, out T v) {
  S before = v[i], after = before;
  after OPERATOR operand;
  v.x = i < 1 ? after : v.x;
  v.y = i == 1 ? after : v.y;
  v.Z = i == 2 ? after : v.Z;
  v.W = i > 2 ? after : v.W;
  return RESULT;
})";

std::string nearest_component(Numeric vector, unsigned component) {
  return {"xyzw"[std::min(component, vector.width - 1)]};
}

template <class... Arguments>
Expr call_of(const typed::Kernel& callee, Location location, Arguments... arguments) {
  typed::Call call{&callee};
  (call.arguments.push_back(std::move(arguments)), ...);
  return {std::move(call), callee.result, location};
}

} // namespace

Expr check_component(Context& context, Expr vector, Expr index) {
  const Location location = index.location;
  const auto* found = std::get_if<Numeric>(&vector.type);
  if (!found || found->width == 1)
    reject(location, fmt::format("only an array or a vector takes a subscript, and this is '{}'",
                                 to_string(vector.type)));
  context.refuse_under_1_4(location, "takes no subscript on a vector", "write .x, .y, .z or .w");
  if (numeric_type(index, "an index").width > 1)
    reject(location, "the index of a component must be a scalar", "use a swizzle such as .zx");

  const Numeric type = *found, scalar{type.scalar};
  if (const auto* literal = std::get_if<typed::Literal>(&index.node)) {
    if (literal->value < 0 || literal->value >= type.width)
      reject(location, fmt::format("'{}' has no component {}", to_string(type), literal->value));
    return {typed::Swizzle{boxed(std::move(vector)), {static_cast<unsigned>(literal->value)}},
            scalar, location};
  }
  const typed::Kernel& reader = library_kernel(context.module, component_reader,
                                               {{"T", to_string(type)},
                                                {"S", to_string(scalar)},
                                                {"Z", nearest_component(type, 2)},
                                                {"W", nearest_component(type, 3)}});
  return call_of(reader, location, std::move(vector),
                 converted(context, std::move(index), {Scalar::Int}));
}

const Expr* indexed_vector(const Expr& expr) {
  const auto* call = std::get_if<typed::Call>(&expr.node);
  const bool is_one = call && !call->callee->location.file && call->callee->name == "component";
  return is_one ? &call->arguments.front() : nullptr;
}

Expr update_component(Context& context, Expr component, std::optional<typed::BinaryOp> op,
                      Expr value, bool postfix) {
  std::vector<Expr>& parts = std::get<typed::Call>(component.node).arguments;
  const auto type = std::get<Numeric>(parts[0].type);
  const typed::Kernel& writer =
      library_kernel(context.module, component_writer,
                     {{"T", to_string(type)},
                      {"S", to_string(component.type)},
                      {"U", to_string(value.type)},
                      {"Z", nearest_component(type, 2)},
                      {"W", nearest_component(type, 3)},
                      {"OPERATOR", fmt::format("{}=", op ? spelling_of(*op) : "")},
                      {"RESULT", postfix ? "before" : "after"}});
  return call_of(writer, component.location, std::move(parts[1]), std::move(value),
                 std::move(parts[0]));
}

} // namespace brooksim::check
