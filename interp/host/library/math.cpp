// math.h. The results are those of the system's library, as they were for AMD's host code.
#include "interp/host/library/library.h"

#include <cmath>

namespace brooksim::host {
namespace {

template <class Result, class A, Result (*function)(A)>
constexpr LibraryEntry of_one(std::string_view prototype) {
  return {prototype, [](Arguments& a) { return to_word(function(a.get<A>(0))); },
          [](Word a, Word) { return to_word(function(from_word<A>(a))); }};
}

template <class A, class B, A (*function)(A, B)>
constexpr LibraryEntry of_two(std::string_view prototype) {
  return {prototype, [](Arguments& a) { return to_word(function(a.get<A>(0), a.get<B>(1))); },
          [](Word a, Word b) { return to_word(function(from_word<A>(a), from_word<B>(b))); }};
}

template <class T>
Word fused(Arguments& a) {
  return to_word(std::fma(a.get<T>(0), a.get<T>(1), a.get<T>(2)));
}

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
  return a.values[0].type->is(Kind::Float) ? std::fpclassify(a.get<float>(0))
                                           : std::fpclassify(any_number(a));
}

Word is_nan(Arguments& a) { return classify(a) == FP_NAN; }
Word is_finite(Arguments& a) { return std::isfinite(any_number(a)); }

// Each function comes for double, for float with an `f`, and for long double with an `l`.
// clang-format off
#define UNARY(name) \
  of_one<double, double, ::name>("double " #name "(double)"), \
  of_one<double, double, ::name>("double " #name "l(double)"), \
  of_one<float, float, ::name##f>("float " #name "f(float)")
#define BINARY(name) \
  of_two<double, double, ::name>("double " #name "(double, double)"), \
  of_two<double, double, ::name>("double " #name "l(double, double)"), \
  of_two<float, float, ::name##f>("float " #name "f(float, float)")

const LibraryEntry math_entries[] = {
    UNARY(sqrt), UNARY(cbrt), UNARY(fabs), BINARY(pow), BINARY(hypot),
    UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan), BINARY(atan2),
    UNARY(sinh), UNARY(cosh), UNARY(tanh), UNARY(asinh), UNARY(acosh), UNARY(atanh),
    UNARY(exp), UNARY(exp2), UNARY(expm1),
    UNARY(log), UNARY(log2), UNARY(log10), UNARY(log1p), UNARY(logb),
    UNARY(erf), UNARY(erfc), UNARY(tgamma), UNARY(lgamma),
    UNARY(floor), UNARY(ceil), UNARY(trunc), UNARY(round), UNARY(rint), UNARY(nearbyint),
    BINARY(fmod), BINARY(remainder), BINARY(fmin), BINARY(fmax), BINARY(fdim),
    BINARY(copysign), BINARY(nextafter),
    // clang-format on
    of_two<double, int, ::ldexp>("double ldexp(double, int)"),
    of_two<float, int, ::ldexpf>("float ldexpf(float, int)"),
    of_two<double, int, ::scalbn>("double scalbn(double, int)"),
    of_two<float, int, ::scalbnf>("float scalbnf(float, int)"),
    of_one<int, double, ::ilogb>("int ilogb(double)"),
    of_one<int, float, ::ilogbf>("int ilogbf(float)"),
    of_one<long, double, ::lround>("long lround(double)"),
    of_one<long, double, ::lround>("long llround(double)"),
    of_one<long, float, ::lroundf>("long lroundf(float)"),
    of_one<long, double, ::lrint>("long lrint(double)"),
    of_one<long, double, ::lrint>("long llrint(double)"),
    of_one<long, float, ::lrintf>("long lrintf(float)"),
    {"double fma(double, double, double)", fused<double>},
    {"float fmaf(float, float, float)", fused<float>},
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

HeaderFunctions math_library() { return math_entries; }

} // namespace brooksim::host
