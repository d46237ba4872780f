// The functions of Cg that Stanford's kernels could call, and Brook+ dropped.
#include "grammar/brook/kernel/body.h"
#include "grammar/brook/kernel/conversions.h"
#include "grammar/brook/kernel/intrinsics.h"
#include "grammar/brook/kernel/library.h"

#include <algorithm>
#include <array>

namespace brooksim::check {
namespace {

struct CgFunction {
  std::string_view name;
  std::size_t vectors; ///< So many leading arguments decide T, which is `float` to `float4`.
  std::string_view text;
};

// Near zero, sinh and tanh take a series, since the difference of exponentials would cancel.
constexpr auto cg_functions = std::to_array<CgFunction>({
    {"atan2", 2, R"(kernel T atan2(T y, T x) {
       T angle = x == 0.0f ? sign(y) * 1.57079633f : atan(y / x);
       return x < 0.0f ? angle + (y < 0.0f ? -3.14159265f : 3.14159265f) : angle;
     })"},
    {"ceil", 1, "kernel T ceil(T x) { return -floor(-x); }"},
    {"cosh", 1, "kernel T cosh(T x) { return 0.5f * (exp(x) + exp(-x)); }"},
    {"degrees", 1, "kernel T degrees(T x) { return x * 57.2957795f; }"},
    {"distance", 2, "kernel float distance(T a, T b) { return length(a - b); }"},
    {"frc", 1, "kernel T frc(T x) { return frac(x); }"},
    {"ldexp", 2, "kernel T ldexp(T x, T n) { return x * exp2(n); }"},
    {"length", 1, "kernel float length(T v) { return sqrt(dot(v, v)); }"},
    {"lit", 0, R"(kernel float4 lit(float diffuse, float specular, float shininess) {
       float highlight = diffuse > 0.0f && specular > 0.0f ? pow(specular, shininess) : 0.0f;
       return float4(1.0f, max(diffuse, 0.0f), highlight, 1.0f);
     })"},
    {"log10", 1, "kernel T log10(T x) { return log2(x) * 0.301029996f; }"},
    {"radians", 1, "kernel T radians(T x) { return x * 0.0174532925f; }"},
    {"reflect", 2, "kernel T reflect(T ray, T n) { return ray - 2.0f * dot(n, ray) * n; }"},
    {"refract", 2, R"(kernel T refract(T ray, T n, float ratio) {
       float cosine = -dot(n, ray), square = 1.0f - ratio * ratio * (1.0f - cosine * cosine);
       return square > 0.0f ? ratio * ray + (ratio * cosine - sqrt(abs(square))) * n : 0.0f;
     })"},
    {"saturate", 1, "kernel T saturate(T x) { return clamp(x, 0.0f, 1.0f); }"},
    {"sincos", 3, "kernel void sincos(T x, out T s, out T c) { s = sin(x); c = cos(x); }"},
    {"sinh", 1, R"(kernel T sinh(T x) {
       T series = x + x * x * x * (0.166666667f + x * x * 0.00833333333f);
       return abs(x) < 0.25f ? series : 0.5f * (exp(x) - exp(-x));
     })"},
    {"smoothstep", 3, R"(kernel T smoothstep(T low, T high, T x) {
       T t = saturate((x - low) / (high - low));
       return t * t * (3.0f - 2.0f * t);
     })"},
    {"step", 2, "kernel T step(T edge, T x) { return edge <= x; }"},
    {"tan", 1, "kernel T tan(T x) { return sin(x) / cos(x); }"},
    {"tanh", 1, R"(kernel T tanh(T x) {
       T s = x * x, series = x - x * s * (0.333333333f - s * (0.133333333f - s * 0.053968254f));
       return abs(x) < 0.25f ? series : 1.0f - 2.0f / (exp(2.0f * x) + 1.0f);
     })"},
});

} // namespace

bool is_cg_function(std::string_view name) {
  return std::ranges::count(cg_functions, name, &CgFunction::name) > 0;
}

typed::Expr check_cg_call(Body& body, std::string_view name, std::vector<typed::Expr> arguments,
                          Location location) {
  const CgFunction& function = *std::ranges::find(cg_functions, name, &CgFunction::name);
  Numeric type{Scalar::Float};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Numeric own = numeric_type(arguments[i], "an intrinsic's argument");
    if (i < function.vectors)
      type.width = common_type(type, own).width;
  }
  const typed::Kernel& callee =
      library_kernel(body.context.module, function.text, {{"T", to_string(type)}});
  require_argument_count(name, callee.parameters.size(), arguments.size(), location);
  if (std::ranges::any_of(arguments, is_computed_double))
    warn_of_doubles(body.context, name, location);

  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const typed::Variable& parameter = *callee.parameters[i];
    if (parameter.role == typed::Role::Output) {
      require_assignable(body, arguments[i]);
      if (arguments[i].type != parameter.type)
        reject(arguments[i].location, "this result needs a variable of type " + to_string(type));
    }
    arguments[i] =
        converted(body.context, std::move(arguments[i]), std::get<Numeric>(parameter.type));
  }
  return {typed::Call{&callee, std::move(arguments)}, callee.result, location};
}

} // namespace brooksim::check
