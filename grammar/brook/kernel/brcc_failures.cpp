#include "grammar/brook/kernel/brcc_failures.h"

#include "base/match.h"
#include "grammar/brook/kernel/intrinsics.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace brooksim::check {
namespace {

// clang-format off
/// We take these for keywords only where a name could not stand.
constexpr auto brook_keywords = std::to_array<std::string_view>({
    "Attribute", "indexof", "instance", "instanceInGroup", "iter", "kernel", "out", "reduce",
    "shared", "syncGroup", "vout"});

/// brcc hands names on to its HLSL compiler as they are. Those that no one would choose are left out.
constexpr auto hlsl_keywords = std::to_array<std::string_view>({
    "Buffer", "NumThreads", "bool", "cbuffer", "column_major", "discard", "false", "global", "half",
    "in", "inout", "line", "linear", "matrix", "persistent", "point", "row_major", "sampler",
    "target", "tbuffer", "triangle", "true", "uniform", "vector"});

constexpr auto hlsl_functions = std::to_array<std::string_view>({
    "atan", "atan2", "ceil", "distance", "exp2", "ldexp", "length", "log10", "log2", "main", "mul",
    "saturate", "step", "tan", "transpose"});
// clang-format on

bool holds_doubles(const typed::Expr& expr) {
  const auto* numeric = std::get_if<Numeric>(&expr.type);
  return numeric && numeric->scalar == Scalar::Double;
}

bool is_narrow(Numeric type) { return size_of(type.scalar) < 4; }

} // namespace

void refuse_failing_name(const Context& context, const syntax::Identifier& name) {
  const bool is_brooks = std::ranges::count(brook_keywords, name.text) > 0;
  if (is_brooks || std::ranges::count(hlsl_keywords, name.text) > 0)
    context.refuse_under_1_4(name.location,
                             fmt::format("fails on the name '{}', a keyword of {}", name.text,
                                         is_brooks ? "Brook+" : "HLSL"),
                             "rename it");
}

void refuse_failing_kernel_name(const Context& context, const syntax::Identifier& name) {
  refuse_failing_name(context, name);
  if (is_intrinsic(name.text) || std::ranges::count(hlsl_functions, name.text) > 0)
    context.refuse_under_1_4(name.location,
                             fmt::format("has a function '{}' of its own", name.text),
                             "rename the kernel");
}

void refuse_failing_type(const Context& context, const syntax::Specifiers& specifiers,
                         const Type& type) {
  const auto& base = specifiers.base;
  if (std::holds_alternative<syntax::Basic>(base) || std::holds_alternative<Numeric>(base))
    return;
  const auto* name = std::get_if<syntax::TypedefName>(&base);
  const auto* record = std::get_if<const Struct*>(&type);
  if (!record)
    context.refuse_under_1_4(specifiers.location, "takes no typedef in a kernel but a struct's",
                             fmt::format("write '{}' or use a #define", to_string(type)));
  else if (!name || name->name.text != (*record)->name ||
           !context.tagged_typedefs.contains(*record))
    context.refuse_under_1_4(specifiers.location, "crashes on a struct that is declared this way",
                             "declare it as 'typedef struct Tag { ... } Name;' and use the name");
}

void refuse_failing_operation(const Context& context, const typed::Expr& expr) {
  const auto refuse_if = [&](bool fails, std::string_view message, std::string_view remedy) {
    if (fails)
      context.refuse_under_1_4(expr.location, message, remedy);
  };
  const auto* numeric = std::get_if<Numeric>(&expr.type);
  match(
      expr.node,
      [&](const typed::Unary& unary) {
        refuse_if(unary.op == typed::UnaryOp::LogicalNot && holds_doubles(expr),
                  "fails on '!' of a double, which is also what comparing doubles gives",
                  "write '(x ? 0 : 1)' for a comparison x, or compare with 0.0");
      },
      [&](const typed::Binary& binary) {
        refuse_if(binary.op >= typed::BinaryOp::LogicalAnd && holds_doubles(expr),
                  "fails on '&&' and '||' of doubles, which is also what comparing doubles gives",
                  "write each operand as '(a < b ? 1 : 0)', or nest two 'if's");
      },
      [&](const typed::Conditional& choice) {
        refuse_if(!numeric, "crashes on '?:' between structs", "use 'if'");
        refuse_if(numeric && size_of(*numeric) > 4 && holds_doubles(*choice.condition),
                  "fails on '?:' between doubles or vectors when the condition is about doubles",
                  "use 'if'");
      },
      [&](const typed::Swizzle& swizzle) {
        refuse_if(holds_doubles(expr) && swizzle.components.size() > 2,
                  "has no vector of more than two doubles", "take at most two components");
      },
      [&](const typed::Convert& conversion) {
        const auto from = std::get<Numeric>(conversion.operand->type);
        if (is_narrow(from) && is_narrow(*numeric) && from.scalar != numeric->scalar)
          refuse_if(
              true,
              fmt::format("fails to convert '{}' to '{}'", to_string(from), to_string(*numeric)),
              fmt::format("cast to {} first", to_string(Numeric{Scalar::Int, from.width})));
      },
      [](const auto&) {});
}

} // namespace brooksim::check
