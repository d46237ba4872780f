// Files as people save them, and input at and past the limits.
#include "grammar/brook/input_limits.h"
#include "tests/grammar/compile.h"
#include "tests/support/project.h"

#include <fmt/format.h>

namespace brooksim::test {
namespace {

using Catch::Contains;

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (; times > 0; --times)
    result += text;
  return result;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

/// `format` for each `{0}` from 1 to `count`, with `{1}` one less.
std::string numbered(std::string_view format, std::size_t count) {
  std::string result;
  for (std::size_t n = 1; n <= count; ++n)
    result += fmt::format(fmt::runtime(format), n, n - 1);
  return result;
}

std::string nested(std::string_view open, std::string_view core, std::string_view close,
                   std::size_t depth) {
  return repeated(open, depth).append(core) + repeated(close, depth);
}

/// Each is the text as some editor, or a web page, would have it.
std::vector<std::pair<const char*, std::string>> savings(const std::string& text) {
  return {{"clean", text},
          {"CRLF", replaced(text, "\n", "\r\n")},
          {"CR", replaced(text, "\n", "\r")},
          {"BOM", std::string(byte_order_mark) + text},
          {"Latin-1", replaced(text, "comment", "caf\xE9 \xA9")},
          {"tabs", replaced(text, " ", "\t")},
          {"no final newline", text.substr(0, text.size() - 1)},
          {"DOS end mark", text + "\x1A"},
          {"trailing spaces", replaced(text, "\n", " \n")},
          {"non-breaking spaces", replaced(text, " ", "\u00A0")},
          {"Latin-1 non-breaking spaces", replaced(text, " ", "\xA0")}};
}

} // namespace

TEST_CASE("a program runs the same however it was saved") {
  const Project project;
  const std::string program = R"(#include <stdio.h>
#define TRIPLE(x) \
  (3 * (x)) // comment
/* comment */
kernel void triple(int a<>, out int b<>) { b = TRIPLE(a); }
int main() {
  int a<1>, b<1>, n = 14;
  streamRead(a, &n);
  triple(a, b);
  streamWrite(b, &n);
  printf("%d,%d", n, __LINE__);
  return 0;
} // comment
)";
  for (const auto& [how, text] : savings(program)) {
    CAPTURE(how);
    project.write("my program.br", text);
    const Outcome outcome = project.run({"brooksim", "run", "--engine", "interp", "my program.br"});
    CHECK(outcome.err.empty());
    CHECK(outcome.out == "42,11");
  }
}

TEST_CASE("a comment that swallows a line of code is warned of") {
  const auto warnings = [](std::string text) {
    const Module module = compile_module({"test.br", std::move(text)}, {});
    std::string shown;
    for (const Diagnostic& diagnostic : module.diagnostics)
      shown += render(diagnostic);
    return shown;
  };
  for (const auto& [how, text] : savings("int a;\n//C:\\dir\\\nint b;\n")) {
    CAPTURE(how);
    CHECK_THAT(warnings(text),
               Contains("test.br:2:9: warning: this comment ends with a backslash"));
  }
  CHECK_THAT(warnings("// \x95\\\nint b;\n"), Contains("Shift-JIS")); // The bytes of U+8868.
  CHECK_THAT(warnings("// one \\\n// two \\\nint b;\n"), Contains("test.br:2:8: warning"));
  CHECK(warnings("// one \\\n  // two \\\n\nint b; /* three \\\nfour */ // five \\\n").empty());
}

TEST_CASE("a #pragma pack is seen however the file was saved") {
  const Project project;
  for (const auto& [how, text] :
       savings("struct A { int a; };\n#pragma pack(1)\nint main() { return 0; }\n")) {
    CAPTURE(how);
    project.write("packed.br", text);
    CHECK_THAT(project.run({"brooksim", "run", "--host", "interp", "packed.br"}).err,
               Contains("packed.br:2:"));
  }
}

TEST_CASE("an error is on the same line however the file was saved") {
  for (const auto& [how, text] :
       savings("// comment\n#define A \\\n 1\n" + kernel_with("oops=A;"))) {
    CAPTURE(how);
    CHECK_THAT(errors_in(text), Contains("test.br:5:1: error") && Contains("5 | oops=A;"));
  }
}

TEST_CASE("what is not C is named") {
  CHECK_THAT(errors_in(kernel_with("o = \u2018a\u2019;")),
             Contains("curly quote") && Contains("plain '"));
  CHECK_THAT(errors_in(kernel_with("o = a \x96 1;")), Contains("en dash"));
  CHECK_THAT(errors_in(std::string("\xFF\xFEk\0e\0", 6)), Contains("UTF-16"));
  CHECK_THAT(errors_in("\n/* kernel"), Contains(":2:1: error: this comment is never closed"));
  CHECK_THAT(errors_in("#if 1\n#if 0\n#endif\n"), Contains(":1:2: error: this #if has no #endif"));
  CHECK_THAT(errors_in("\n#else\n"), Contains(":2:2: error: this #else has no #if"));
  CHECK_THAT(errors_in("#define F(x) x\nF(1;"),
             Contains(":2:1: error: this call of a macro has no"));
  CHECK_THAT(errors_in("#define F(x) x\nF(\n#if 1\n1\n#endif\n)"), Contains("among the arguments"));
}

TEST_CASE("includes are found as Windows finds them") {
  const Project project;
  project.write("Common Files/Gain.h",
                "#pragma once\n#include \"..\\INC\\base.H\"\n#define GAIN BASE\n");
  project.write("inc/Base.h", "#define BASE 7\n");
  project.write("a.br",
                "#include <STDIO.H>\n#include \"common files\\gain.h\"\n"
                "#include \".\\\\Common Files\\\\Gain.h\"\nmain() { printf(\"%d\", GAIN); }\n");
  CHECK(project.run({"brooksim", "run", "a.br"}).out == "7");
}

TEST_CASE("C++ headers do not stop a check") {
  const Project project;
  project.write("sdk/brook/VectorDataType.h", "#error AMD's own headers are never read\n");
  project.write("point.h", "struct Point {\n  Point(float x);\n};\n");
  project.write("a.br", "#include \"brook/VectorDataType.h\"\n#include \"point.h\"\n" +
                            kernel_with("o = a;"));
  const Outcome outcome = project.run({"brooksim", "check", "-I", "sdk", "a.br"});
  CHECK(outcome.err.empty());
  CHECK(outcome.status == 0);
}

TEST_CASE("nor do C++ in a macro, and assert without its header") {
  const Project project;
  project.write("a.br", "#define REAL(x) static_cast<float>(x)\nint main() { return REAL(1); }\n");
  project.write("b.br", "int main() { assert(1); return 0; }\n");
  CHECK(project.run({"brooksim", "check", "a.br", "b.br"}).err.empty());
}

TEST_CASE("the corners of C's declarators parse") {
  const Module module = compile_module({"test.br", R"(
    struct S { int a; };
    struct S s = ((struct S){1});
    void arrays(int a[volatile 5], int b[*], int c[restrict], int d[static 2]);
    int takes_function(int (), int);
  )"},
                                       {});
  REQUIRE(module.host.diagnostics.empty());
  const auto& last = std::get<syntax::Declaration>(module.host.declarations.back());
  const auto& function = std::get<syntax::Function>(last.declarators.at(0).derivations.at(0).node);
  CHECK(std::holds_alternative<syntax::Function>(
      function.parameters.at(0).declarator.derivations.at(0).node));
}

TEST_CASE("macros follow C99, and gcc on arguments that are left out") {
  const Project project;
  project.write("a.br", R"(
#define TEXT(...) #__VA_ARGS__
#define SHOW(...) puts(TEXT(__VA_ARGS__));
#define f(a) f(2*(a))
#define g f
#define t(a) a
#define JOIN(x, y) x ## y
#define LOG(format, ...) log(format, ##__VA_ARGS__)
int main() {
  SHOW(t(t(g)(0)+t)(1))
  SHOW(JOIN(2, 3)JOIN(, +)JOIN(1.0, f))
  SHOW(LOG(a)LOG(a,b))
#if defined __cplusplus || true || SIZE != 4
  SHOW(wrong)
#endif
})");
  CHECK(replaced(project.run({"brooksim", "run", "-DSIZE=4", "a.br"}).out, " ", "") ==
        "f(2*(0))+t(1)\n23+1.0f\nlog(a)log(a,b)\n");
}

TEST_CASE("input past a limit is refused, and the limit is named") {
  constexpr std::size_t many = 20'000;
  const std::vector<std::pair<std::string, const char*>> cases{
      {std::string(max_source_bytes + 1, ' '), "longer than 16 MiB"},
      {std::string(max_tokens + 1, ';'), "more than 2000000 tokens"},
      {kernel_with("o = " + nested("(", "a", ")", many) + ";"), "nested more than 256"},
      {kernel_with(nested("{", "", "}", many)), "nested more than 256"},
      {kernel_with("o = " + repeated("- ", many) + "a;"), "nested more than 1000"},
      {kernel_with("o = a" + repeated(" + a", many) + ";"), "nested more than 1000"},
      {kernel_with(repeated("if (a) o = a; else ", many) + ";"), "nested more than 1000"},
      {kernel_with(std::string(max_name_bytes + 1, 'x')), "longer than 1024 bytes"},
      {"kernel void k(" + numbered("int p{}, ", max_parameters) + "int q) {}",
       "more than 1024 parameters"},
      {"#define A0\n" + numbered("#define A{0} A{1} A{1}\n", 60) + "A60", "copies more than"},
      {"#define D(x) x x\n" + nested("D(", "a", ")", 60), "copies more than"},
      {"#define S(x) T(x)\n#define T(x) #x\n" + nested("S(", "a", ")", 60), "copies more than"},
      {numbered("#define A{0} A{1}\n", 300) + "A300", "macros are nested more than 256"},
      {"#if " + nested("(", "1", ")", many) + "\n#endif\n", "more than 1000 tokens"},
      {repeated("#include <stdio.h>\n", max_includes + 1), "more than 10000 #includes"},
      {"typedef float S0;" + numbered("typedef struct {{ S{1} a, b; }} S{0};", 11) +
           kernel_with("S11 s;"),
       "may hold 1024"},
      {"kernel void f0() {}" + numbered("kernel void f{0}() {{ f{1}(); }}", 300),
       "nested more than 256"},
  };
  for (const auto& [source, limit] : cases) {
    CAPTURE(source.substr(0, 120));
    CHECK_THAT(errors_in(source), Contains(limit));
  }

  const Project project;
  project.write("a.br", "#include \"a.br\"\n");
  CHECK_THAT(project.run({"brooksim", "check", "a.br"}).err, Contains("nested more than 64"));
}

TEST_CASE("a flood of diagnostics is cut short") {
  for (const auto& [line, most] :
       {std::pair("o = oops;\n", max_errors), {"o = sin(d);\n", max_warnings}}) {
    const Module module = compile_module({"test.br", kernel_with(repeated(line, 500))}, {});
    REQUIRE(module.diagnostics.size() == most + 1);
    CHECK_THAT(module.diagnostics.back().message, Contains("only the first"));
  }
}

TEST_CASE("the deepest trees that are allowed run on both engines") {
  constexpr std::size_t deep = max_tree_depth - 10;
  const std::string statements = "b = a" + repeated(" + a", deep) + ";\n" + // 990 more
                                 "b = " + repeated("- ", deep) + "b;\n" +   // an even number
                                 "b = " + nested("(", "b", ")", max_nesting - 2) + ";\n" +
                                 repeated("if (a == 0) b = 0; else ", deep) + "b++;\n";
  const Project project;
  project.write("a.br", "kernel int f0(int x) { return x; }\n" +
                            numbered("kernel int f{0}(int x) {{ return f{1}(x) + 1; }}\n", 250) +
                            "kernel void k(int a<>, out int b<>) {\n" + statements +
                            "b = f250(b); }\n"
                            "int main() { int s<1>, t<1>, a = 1, b;\n" +
                            statements +
                            "printf(\"%d \", b); streamRead(s, &a); k(s, t); streamWrite(t, &b);\n"
                            "printf(\"%d\", b); }\n");
  for (const char* engine : {"interp", "sim"}) {
    const Outcome outcome = project.run({"brooksim", "run", "--engine", engine, "a.br"});
    CHECK(outcome.err.empty());
    CHECK(outcome.out == "992 1242");
  }
}

} // namespace brooksim::test
