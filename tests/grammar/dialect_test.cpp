// What each dialect accepts. Every verdict of SDK 1.4 here is one that brcc 1.4.1 was seen to give.
#include "sim/lower/profile.h"
#include "tests/grammar/compile.h"
#include "tests/support/catch.h"

namespace brooksim::test {
namespace {

using Catch::Contains;

Dialect dialect_of_1_4(bool weak_types) {
  return Profile{.sdk = *std::ranges::find(all_sdks(), "1.4", &Sdk::name), .weak_types = weak_types}
      .dialect();
}

Dialect strict_1_4() { return dialect_of_1_4(false); }
Dialect weak_1_4() { return dialect_of_1_4(true); }

struct Failure {
  std::string source;
  const char* cause;
};

void check_failure(const std::string& source, const char* cause) {
  CAPTURE(source);
  CHECK(errors_in(source).empty());
  CHECK_THAT(errors_in(source, weak_1_4()), Contains(cause) && Contains("leave out --sdk"));
}

} // namespace

TEST_CASE("statements that brcc 1.4 failed on, even with -a, are refused only under its dialect") {
  const std::vector<Failure> failures{
      {"o = a; float x;", "start of a block"},
      {"float x = a, y = x;", "until its declaration has ended"},
      {"float point = a;", "keyword of HLSL"},
      {"float out = a;", "keyword of Brook+"},
      {"float max = a; o = max(max, a);", "where a variable has that name"},
      {"volatile float x;", "'volatile'"},
      {"typedef float real;", "define a type"},
      {"o = (a, 1.0f);", "comma operator"},
      {"for (;;) break;", "without a condition"},
      {"int j; for (j = 0; j < i; j++) if (a) continue;", "skip the loop's step"},
      {"int j; for (j = 0; j < i;) { continue; }", "without a step"},
      {"int j, m; for (j = 0; j < i; j++, m++) { continue; }", "step has a comma"},
      {"if (d > 1.0 && d < 2.0) o = a;", "'&&' and '||' of doubles"},
      {"if (!(d > 1.0)) o = a;", "'!' of a double"},
      {"o = (float)(d > 1.0 ? d : 2.0);", "condition is about doubles"},
      {"o = (float)double2(d, d).xxy.x;", "more than two doubles"},
      {"o = (float)(short)(char)i;", "convert 'char' to 'short'"},
      {"o = (float)1.0L;", "'L'"},
      {"o = a.x;", "swizzle on a scalar"},
      {"o = float(i);", "fewer than two arguments"},
      {"o = g[d];", "index of type double"},
      {"o = g[v];", "index of 1 component"},
      {"o = pow(a, 2);", "has no pow(float, int)"},
      {"o = any(a);", "only a vector"},
  };
  for (const auto& [body, cause] : failures)
    check_failure(kernel_with(body), cause);
}

TEST_CASE("so are the declarations that it failed on") {
  const std::string pair = "typedef struct Pair { float x; int y; } Pair;\n";
  const std::string identity = "kernel float f(float x) { return x; }\n";
  const std::vector<Failure> failures{
      {"kernel k(out float o<>) {}", "type of a kernel's result"},
      {"void kernel k(out float o<>) {}", "'kernel' only before the type"},
      {"kernel void k(float out o<>) {}", "'out' only before the type"},
      {"kernel void k(out float o) {}", "only a stream or an array as an output"},
      {"kernel void k(const float c, out float o<>) {}", "'const'"},
      {"kernel void k(float t[2 + 2], out float o<>) {}", "only a literal"},
      {"kernel void k(float t[][4], out float o<>) {}", "sizes or none"},
      {"kernel void k(float a<>, reduce float r) {}", "needs 'reduce'"},
      {"reduce void k(float a, reduce float r) {}", "needs <>"},
      {"kernel void transpose(out float o<>) {}", "of its own"},
      {"kernel float f(void) { return 1.0f; }", "'(void)'"},
      {"kernel float f(float x) { x = 1.0f; return x; }", "write to its parameter"},
      {"kernel int f(float x) { return instance().x; }", "without an output"},
      {"kernel float f(float x<>) { return indexof(x).x; }\n" + kernel_with("o = f(a);"),
       "asks for its position"},
      {kernel_with("o = f(a);") + identity, "defined before it is called"},
      {identity + kernel_with("o = f(1);"), "takes no 'int' for the parameter"},
      {"enum { one = 1 };\n" + kernel_with("o = one;"), "enumerators"},
      {"typedef float real;\n" + kernel_with("real x;"), "no typedef"},
      {"typedef struct { float x; } S;\n" + kernel_with("S s;"), "declared this way"},
      {"typedef struct S { float x, y; } S;\n" + kernel_with("S s;"), "two fields"},
      {pair + "typedef struct S { Pair p; } S;\n" + kernel_with("S s;"), "struct within a struct"},
      {pair + kernel_with("struct Pair p;"), "declared this way"},
      {pair + kernel_with("Pair p = {1.0f, 2};"), "struct's initialiser"},
      {pair + kernel_with("Pair p; p = i ? p : p;"), "between structs"},
      {pair + "kernel Pair f(Pair p) { return p; }", "returns a struct"},
      {pair + "kernel void k(Pair c, out float o<>) {}", "struct as a constant"},
      {pair + "kernel void k(out Pair o[]) {}", "scatter a struct"},
  };
  for (const auto& [source, cause] : failures)
    check_failure(source, cause);
}

TEST_CASE("and what only Stanford's Brook had") {
  const std::vector<Failure> failures{
      {kernel_with("o = (v > v ? v : v).x;"), "only a scalar before '?'"},
      {kernel_with("o = tanh(a);"), "no intrinsic 'tanh'"},
      {kernel_with("o = log2(a);"), "write log(x) * 1.44"},
      {kernel_with("o = v[1];"), "no subscript on a vector"},
      {kernel_with("discard;"), "no 'discard'"},
      {kernel_with("shortfixed2 f;"), "does not know 'shortfixed2'"},
      {"kernel void k(float a<>, vout[1] float o<>) { push(o); }", "no 'vout'"},
      {"kernel void k(float t[][][][], out float o<>) {}", "at most 3 dimensions"},
      {"reduce void k(float a<>, float t[], reduce float r<>) {}", "no array in a reduction"},
      {"int main() { brfree(brmalloc(4)); }", "does not know 'brmalloc'"},
      {"BRTALIGNED float x;", "does not know 'BRTALIGNED'"},
  };
  for (const auto& [source, cause] : failures)
    check_failure(source, cause);
}

TEST_CASE("a name of Stanford's is left to a program that means something else by it") {
  for (const char* source :
       {"int fixed = 1; int f() { return (fixed) * 2; }", "enum { a, fixed }; int b = (fixed);",
        "typedef struct { int x; } fixed4; fixed4 v;", "struct fixed2 { int x; }; fixed2 v;",
        "void* brmalloc(int n); void* p = brmalloc(1);", "void f() { cout << fixed << 1; }",
        "void f() { s.fixed = 1; std::fixed(cout); }",
        "kernel float tanh(float x) { return x; } kernel void k(out float o<>) {o=tanh(1.0f);}"}) {
    CAPTURE(source);
    CHECK(errors_in(source, strict_1_4()).empty());
  }
}

TEST_CASE("brcc 1.4 took a struct as an out argument only if it was local") {
  const std::string head = "typedef struct T { float x; } S;\n"
                           "kernel void f(S p<>, out S q<>) { q = p; }\n"
                           "kernel void k(S p<>, out S o<>) ";
  CHECK(errors_in(head + "{ S l; f(p, l); o = l; }", strict_1_4()).empty());
  check_failure(head + "{ f(p, o); }", "only a local struct");
}

TEST_CASE("what brcc 1.4 took only with -a") {
  for (const char* body :
       {"o = i;", "o = a * 2.0;", "float4 w = v * a;", "uint u = 1;", "uint2 u = uint2(1, 2);",
        "float2 w = {2, 3};", "float4 w = {1.0f, 2.0f};", "float4 w = float4(v.xy, v.zw);",
        "float2 w = (float2)v;", "char c = 'a'; c <<= 1;", "o = i ? a : 1;",
        "if (i < 3 && a < 1.0f) o = a;"}) {
    CAPTURE(body);
    CHECK(errors_in(kernel_with(body), weak_1_4()).empty());
    CHECK_THAT(errors_in(kernel_with(body), strict_1_4()), Contains("-a also accepts this"));
  }
}

TEST_CASE("what brcc 1.4 took without -a") {
  for (const char* body :
       {"uint u; u = i; u += 1; u <<= i;", "uint u = 1u; u = u + (u << 2); u = u & ~(1 << u);",
        "int j = 'a' << 1;", "o = a < 1.0f;", "o = d > 1.0 ? a : 2.0f;", "o = (indexof o).x;",
        "float sin = a; o = cos(sin);", "{ float a = 1.0f; o = a; }",
        "int j, m; for (j = 0, m = 1; j < i; j++, m++) o = a;",
        "int j; for (j = 0; j < i; j++) { if (a) continue; }", "o = (float)(char)(int)(short)i;"}) {
    CAPTURE(body);
    CHECK(errors_in(kernel_with(body), strict_1_4()).empty());
  }
}

TEST_CASE("each spelling of a reduction is one") {
  for (const std::string head :
       {"reduce void sum(float a<>, reduce float r<>)",
        "void reduce sum(float a<>, reduce float r)",
        "kernel reduce void sum(float a<>, reduce float r)",
        "kernel void sum(reduce float r, float a<>)", "reduce sum(float a, reduce float r)"}) {
    CAPTURE(head);
    const Module module = compile_module({"test.br", head + "{ r += a; }"}, {});
    REQUIRE(errors_of(module).empty());
    REQUIRE(module.kernels.size() == 1);
    CHECK(module.kernels[0]->is_reduction);
  }
}

TEST_CASE("host code that cannot be read does not stop the kernels") {
  const Module module = compile_module({"test.br", R"(
    #include "framework.h"
    using namespace std;
    template <class T> class Timer : public Base<T> { public: Timer() : t_(0) {} T t_; };
    namespace physics { typedef struct Body { float mass; } Body; }
    extern "C" { HANDLE open_device(LPCSTR name); }
    kernel void weigh(Body body<>, out float weight<>) { weight = body.mass; }
    int Framework::run(vector<string>& names) const { return static_cast<int>(names.size()); }
    kernel void wrong(out float b<>) { b = missing; }
  )"},
                                       {});
  CHECK(module.kernels.size() == 2);
  REQUIRE(module.diagnostics.size() == 1);
  CHECK(module.diagnostics[0].location.line == 9);
  CHECK(has_errors(module.host.diagnostics));
}

TEST_CASE("the outline's text gives the same messages, with no file at hand") {
  const Module module = compile_module({"a \"b\".br", "#define W \\\n  v.xy\r\ntypedef int T;\n" +
                                                          kernel_with("\tT t = '\"'; o = W;")},
                                       {.outline = true});
  REQUIRE(errors_of(module).empty());
  CHECK_THAT(errors_of(compile_kernel_text(module.outline.kernel_text, {.strict_types = true})),
             Contains("a \"b\".br:5:17: error: mismatched types") &&
                 Contains("T t = '\"'; o = W;"));
  CHECK_THROWS_WITH(compile_kernel_text("brooksim-kernels 2\n", {}), Contains("another version"));
}

} // namespace brooksim::test
