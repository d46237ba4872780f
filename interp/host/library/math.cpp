// math.h. The results are those of the system's library, as they were for AMD's host code.
#include "interp/host/library/library.h"

#include <cmath>

namespace brooksim::host {
namespace {

/// Calls a function whose parameters are all numbers.
template <class Signature, Signature* function>
struct Forward;

template <class Result, class... Parameters, Result (*function)(Parameters...)>
struct Forward<Result(Parameters...), function> {
  static Word call(Arguments& a) { return unpack(a, std::index_sequence_for<Parameters...>{}); }

  template <std::size_t... i>
  static Word unpack(Arguments& a, std::index_sequence<i...>) {
    return to_word(function(a.get<Parameters>(i)...));
  }
};

/// frexp and modf, which return a second result through a pointer.
template <class T, class Second, T (*function)(T, Second*)>
Word split(Arguments& a) {
  Second second{};
  const T first = function(a.get<T>(0), &second);
  a.store(a[1], second);
  return to_word(first);
}

/// The argument of one of C's type-generic macros.
double any_number(const Arguments& a) {
  if (!a.values[0].type->is_arithmetic())
    a.fail("needs a number, but is given " + quoted(a.values[0].type));
  return from_word<double>(convert_word(a[0], a.values[0].type->kind, Kind::Double));
}

/// A float may be subnormal where the same double is not.
int classify(const Arguments& a) {
  return a.values[0].type->is(Kind::Float) ? std::fpclassify(a.get<float>(0)) : std::fpclassify(any_number(a));
}

Word is_nan(Arguments& a) { return classify(a) == FP_NAN; }
Word is_finite(Arguments& a) { return std::isfinite(any_number(a)); }

// Each function comes for double, for float with an `f`, and for long double with an `l`.
// clang-format off
#define ENTRY(spelling, result, name, parameters) \
  {#result " " spelling #parameters, Forward<result parameters, ::name>::call}
#define FAMILY(name, result, parameters, float_result, float_parameters) \
  ENTRY(#name, result, name, parameters), \
  ENTRY(#name "l", result, name, parameters), \
  ENTRY(#name "f", float_result, name##f, float_parameters)
#define UNARY(name) FAMILY(name, double, (double), float, (float))
#define BINARY(name) FAMILY(name, double, (double, double), float, (float, float))

const LibraryEntry entries[] = {
    UNARY(sqrt), UNARY(cbrt), UNARY(fabs), BINARY(pow), BINARY(hypot),
    UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan), BINARY(atan2),
    UNARY(sinh), UNARY(cosh), UNARY(tanh), UNARY(asinh), UNARY(acosh), UNARY(atanh),
    UNARY(exp), UNARY(exp2), UNARY(expm1),
    UNARY(log), UNARY(log2), UNARY(log10), UNARY(log1p), UNARY(logb),
    UNARY(erf), UNARY(erfc), UNARY(tgamma), UNARY(lgamma),
    UNARY(floor), UNARY(ceil), UNARY(trunc), UNARY(round), UNARY(rint), UNARY(nearbyint),
    BINARY(fmod), BINARY(remainder), BINARY(fmin), BINARY(fmax), BINARY(fdim),
    BINARY(copysign), BINARY(nextafter),
    FAMILY(fma, double, (double, double, double), float, (float, float, float)),
    FAMILY(ldexp, double, (double, int), float, (float, int)),
    FAMILY(scalbn, double, (double, int), float, (float, int)),
    FAMILY(ilogb, int, (double), int, (float)),
    FAMILY(lround, long, (double), long, (float)),
    FAMILY(lrint, long, (double), long, (float)),
    ENTRY("llround", long, lround, (double)),
    ENTRY("llrint", long, lrint, (double)),
    // clang-format on
    {"double frexp(double, int*)", split<double, int, ::frexp>},
    {"float frexpf(float, int*)", split<float, int, ::frexpf>},
    {"double modf(double, double*)", split<double, double, ::modf>},
    {"float modff(float, float*)", split<float, float, ::modff>},
    {"double nan(const char*)", [](Arguments& a) { return to_word(std::nan(a.c_str(0))); }},
    {"float nanf(const char*)", [](Arguments& a) { return to_word(std::nanf(a.c_str(0))); }},

    {"int fpclassify(any)", [](Arguments& a) { return to_word(classify(a)); }},
    {"int isnan(any)", is_nan},
    {"int _isnan(any)", is_nan},
    {"int isinf(any)", [](Arguments& a) { return to_word(classify(a) == FP_INFINITE); }},
    {"int isnormal(any)", [](Arguments& a) { return to_word(classify(a) == FP_NORMAL); }},
    {"int isfinite(any)", is_finite},
    {"int finite(any)", is_finite},
    {"int _finite(any)", is_finite},
    {"int signbit(any)", [](Arguments& a) { return to_word(std::signbit(any_number(a))); }},
};

} // namespace

Library math_library() { return entries; }

} // namespace brooksim::host
