// The parts of brcc that work on text alone.
#include "sdk/translation/host_code.h"
#include "tests/support/catch.h"

using namespace brooksim;

namespace {

/// The translation, with the long names cut short and no spaces.
std::string rewritten(const std::string& code) {
  std::string text = apply_edits(code, stream_edits(written_tokens(code)));
  for (const std::string_view noise : {"::brook::", "brooksim_detail::Declaration", " "})
    for (std::size_t at = 0; (at = text.find(noise, at)) != std::string::npos;)
      text.erase(at, noise.size());
  return text;
}

} // namespace

TEST_CASE("stream syntax becomes C++") {
  const auto [code, expected] = GENERATE(table<std::string, std::string>({
      {"float a<h, w>;", R"(Stream<float>a(("a",h,w));)"},
      {"static unsigned int a<1>, b<2>;", R"(staticStream<unsignedint>a(("a",1)),b(("b",2));)"},
      {"int i = f(1, 2), a<i>, *p;", R"(inti=f(1,2);Stream<int>a(("a",i));int*p;)"},
      {"int *p, a<1>;", R"(int*p;Stream<int>a(("a",1));)"},
      {"T a<p->n >> 1, (x > y)>;", R"(Stream<T>a(("a",p->n>>1,(x>y)));)"},
      {"extern struct S a<4>;", "externStream<structS>a;"},
      {"void f(float a<>, out int b<>, int n)", "voidf(Stream<float>a,Stream<int>b,intn)"},
      {"void f(float (*p)<>, out int4 <>)", "voidf(Stream<float>(*p),Stream<int4>)"},
      {"T (*p[2])<> = {&a, &b}, n;", "Stream<T>(*p[2])={&a,&b};Tn;"},
      {"float (*p)<>=&a;", "Stream<float>(*p)=&a;"},
      {"# /* */ define ROW \\ \nfloat r<8>", "#/**/defineROW\\\nStream<float>r((\"r\",8))"},
      {"typedef float (**P)<>;", "typedefStream<float>(**P);"},
      {"p = (float (*)<>)q;", "p=(Stream<float>(*))q;"},
      {"for (float a<2>;;)", R"(for(Stream<float>a(("a",2));;))"},
      {"iter float i<4> = iter(0, g(1));", R"(Stream<float>i(("i",4),0,g(1));)"},
      {"#define ROW float r<8>\n", "#defineROWStream<float>r((\"r\",8))\n"},
      {"float\r\n/* */ a\n<1>\n;", "Stream<float>\r\n/**/a\n((\"a\",1))\n;"},
      {"#if 0\nisn't\n#endif\nint a<1>;", "#if0\nisn't\n#endif\nStream<int>a((\"a\",1));"},
  }));
  CHECK(rewritten(code) == expected);
}

TEST_CASE("C++ that looks like stream syntax is left alone") {
  const std::string code = GENERATE(
      "return a<b, c>;", "p = new vector<int>;", "void f(const vector<int>, int);",
      "typedef vector<int> V;", "template <> struct Row<int>;", "template <> int f<int>(int);",
      "bool operator<(A a, A b), x = y > (z);", "else a<b; c>d;", "#define V vector<int>\n",
      "Map m = make<int, list<int>, less>();", "#include <a b<c>\n", "// \\\r\nfloat a<1>;",
      R"(s = "\"float a<1>;";)", "s = R\"x(\n)\" float a<1>; )x\";",
      "for (int i = 0; i<n; i++) x>y;", "if (f(*p) < n && m > (k)) {}", "void f(less<>, int);",
      "f(x == a * b, make<int>);", "#if A<B>\n", "s = u8R\"(\" float a<1>; )\";", "float (*",
      "float a<", "/* float a<1>;", "#", "");
  CHECK(apply_edits(code, stream_edits(written_tokens(code))) == code);
}

TEST_CASE("an edit keeps the lines' numbers, however they end") {
  CHECK(apply_edits("a\rb\rc\r\nd\ne", {{2, 9, ""}}) == "a\r \n\n\ne");
}

TEST_CASE("unsigned vectors get their names in C++") {
  CHECK(with_cpp_vectors("unsigned\nint4 a; unsigned int b; f(unsigned char2);") ==
        "uint4\n a; unsigned int b; f(uchar2);");
}

TEST_CASE("a call is the kernel's unless the host has its own by that name") {
  CHECK(with_qualified_kernels("{ int k; k(s); else k.domainSize(n); s.k(); }", {"k"}) ==
        "{ int k; brooksim_stubs::k(s); else brooksim_stubs::k.domainSize(n); s.k(); }");
  const std::string own = GENERATE("void k(int);", "void (*k)(int);", "#define k(x)\n");
  CHECK(with_qualified_kernels(own + "{ k(1); }", {"k"}) == own + "{ k(1); }");
}

TEST_CASE("C++ that can pass for C keeps its keywords") {
  const std::string code =
      GENERATE("{ int* p = new (int); delete (p); }",
               "int n;\n#ifdef __cplusplus\nT& f() { return *this; }\n#endif\n");
  CHECK(with_cpp_words(code) == code);
}

TEST_CASE("-e finds the functions that other files can call") {
  CHECK(function_prototypes("#include <x>\nstruct S { int f() {} };\nstatic void g() {}\n"
                            "int h(int (*p)(int)) { if (p) {} }\nint main() {}\nint S::k() {}\n"
                            "char* name(void) {}") ==
        std::vector<std::string>{"int h(int (*p)(int));", "char* name(void);"});
}

TEST_CASE("any bytes make a string literal") {
  CHECK(string_literal("a\"\\\n\xe9"
                       "1?\?/") == R"("a\"\\\n\3511?\?/")");
}
