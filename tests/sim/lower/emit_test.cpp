// The IL that we write. tests/random checks what it computes; this checks how it says so.

#include "sim/lower/emit/emit.h"
#include "sim/lower/il/lower.h"
#include "tests/support/project.h"

#include <fmt/format.h>

#include <sstream>

namespace brooksim {
namespace {

using Catch::Contains;

struct Emitted {
  Module module;
  EmittedShader shader;

  /// Of the last kernel. Our front end for IL must accept it.
  explicit Emitted(const std::string& source, bool translated = false, const Profile& profile = {})
      : module(compile_module({"k.br", source}, {profile.dialect()})) {
    REQUIRE_FALSE(has_errors(module.diagnostics));
    const typed::Kernel& kernel = *module.kernels.back();
    shader = emit_il(kernel, profile, brcc_technique(kernel, profile, translated), 0);
    CHECK(il::compile_shader({"k.il", shader.text}, il::features_of(profile.chip))
              .diagnostics.empty());
  }

  /// Each with the line of source that it came from. Declarations and comments are left out.
  std::vector<std::pair<std::string, unsigned>> instructions() const {
    std::vector<std::pair<std::string, unsigned>> found;
    std::istringstream lines(shader.text);
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line); ++number) {
      std::string opcode;
      std::istringstream(line) >> opcode;
      if (number > 0 && opcode != ";" && opcode != "end" && !opcode.starts_with("dcl_"))
        found.emplace_back(opcode.substr(0, opcode.find('(')), shader.origins.at(number).line);
    }
    CHECK(number == shader.origins.size());
    return found;
  }

  /// Without moves and fetches.
  std::string opcodes() const {
    std::string list;
    for (const auto& [opcode, line] : instructions())
      if (opcode != "mov" && opcode != "sample_resource")
        list += (list.empty() ? "" : " ") + opcode;
    return list;
  }
};

TEST_CASE("an operation on vectors becomes the vector instructions that brcc chose") {
  const auto [type, expression, opcodes] = GENERATE(table<std::string, std::string, std::string>({
      {"float4", "a * b + a", "mul_ieee add"},
      {"float4", "b - -a / b", "div_zeroop sub"},
      {"float4", "exp(a)", "div_zeroop exp_vec"},
      {"float3", "log(a)", "log_vec mul_ieee"},
      {"float2", "pow(a, b)", "log_vec mul_ieee exp_vec"},
      {"float4", "sin(cos(sqrt(rsqrt(a))))", "rsq_vec sqrt_vec cos_vec sin_vec"},
      {"float4", "sign(round(frac(floor(a))))", "round_neginf frc rnd sgn"},
      {"float4", "fmod(a, b)", "mod"},
      {"float4", "lerp(a, b, b)", "sub mul_ieee add"},
      {"float4", "dot(a, b)", "dp4_ieee"},
      {"float3", "normalize(a)", "dp3_ieee sqrt_vec div_zeroop"},
      {"float2", "asin(a)", "asin asin"},
      {"float4", "a.x < b.x ? a : b", "lt cmov_logical"},
      {"int4", "max(abs(a), b)", "imax imax"},
      {"uint4", "min(a % b, a / b)", "umod udiv umin"},
      {"int2", "(int2)(float2)a", "itof ftoi"},
      {"int2", "instance().xy", "sub ftoi"},
      {"double2", "a * b - a", "dmul dmul dadd dadd"},
  }));
  const Emitted emitted(
      fmt::format("kernel void k({0} a<>, {0} b<>, out {0} o<>) {{ o = {1}; }}", type, expression));
  INFO(emitted.shader.text);
  CHECK(emitted.opcodes() == opcodes);
}

TEST_CASE("a float index goes to the sampler as it is, and only translation divides") {
  const std::string source = "kernel void k(float a[], float i<>, out float o<>) { o = a[i]; }";
  CHECK(Emitted(source).opcodes().empty());
  CHECK_THAT(Emitted(source, true).opcodes(), Contains("udiv"));
}

TEST_CASE("each line of IL knows its line of source") {
  const Emitted emitted("kernel float root(float x) {\n"
                        "  return sqrt(x);\n"
                        "}\n"
                        "kernel void k(float a<>,\n"
                        "              out float o<>) {\n"
                        "  o = a +\n"
                        "      root(a) * a;\n"
                        "}\n");
  CHECK(emitted.instructions() ==
        std::vector<std::pair<std::string, unsigned>>{
            {"sample_resource", 4}, {"sqrt_vec", 2}, {"mul_ieee", 7}, {"add", 6}});
  CHECK_THAT(emitted.shader.text, Contains("; 2: return sqrt(x);\nsqrt_vec "));
}

TEST_CASE("whatever a line of source holds stays in its comment") {
  const Emitted emitted(fmt::format("kernel void k(float a<>, out float o<>) {{\r\n"
                                    "o = a * a; /* \f \xE9 \r end */ o += a; /* {} */\r\n}}",
                                    std::string(5000, 'x')));
  CHECK(emitted.opcodes() == "mul_ieee add");
  CHECK(emitted.shader.text.size() < 1000);
}

TEST_CASE("what IL cannot say is refused at its place") {
  const auto in_group = [](const std::string& index) {
    return fmt::format("Attribute[GroupSize(4, 1, 1)] kernel void k(int n, out int4 o[]) {{\n"
                       "shared int4 s[8]; int me = instanceInGroup().x;\n"
                       "s[{}] = int4(n, n, n, n); o[me] = s[n]; }}",
                       index);
  };
  CHECK_THAT(Emitted(in_group("(me << 1) + 1")).shader.text, Contains("lds_write_vec_lOffset(4)"));
  for (const char* index : {"me", "2 * me + 2", "2 * me + n", "0"})
    CHECK_THROWS_WITH(Emitted(in_group(index)),
                      Contains("k.br:3:") && Contains("2 * instanceInGroup().x + k"));
  CHECK_THROWS_WITH(Emitted("typedef struct { int a; int b; } P;\n"
                            "kernel void k(P p<>, out P o[]) { o[0] = p; }"),
                    Contains("k.br:2:") && Contains("one global buffer"));
  CHECK_THROWS_WITH(Emitted("typedef struct { int a; int b; } P;\n"
                            "kernel void k(P t[4096], out int o<>) { o = t[1].b; }"),
                    Contains("cb0 would have 8192 slots"));

  // The card would skip a call that is more than 32 deep.
  const auto calls = [](int depth) {
    std::string source = "kernel int f0(int x) { return x; }\n";
    for (int i = 1; i <= depth; ++i)
      source += fmt::format(
          "kernel int f{0}(int x) {{ if (x == {0}) return 0; return f{1}(x); }}\n", i, i - 1);
    return source + fmt::format("kernel void k(int a<>, out int o<>) {{ o = f{}(a); }}", depth);
  };
  CHECK_THAT(Emitted(calls(32)).shader.text, Contains("func 32"));
  CHECK_THROWS_WITH(Emitted(calls(33)), Contains("nests functions more than 32 deep"));
}

TEST_CASE_METHOD(Project, "brcc -k keeps each shader under AMD's name for it") {
  std::string outputs, stores;
  for (int i = 0; i < 9; ++i) {
    outputs += fmt::format(", out float o{}<>", i);
    stores += fmt::format("o{0} = a * {0}.5f;", i);
  }
  write("x.br", fmt::format("kernel float helper(float x) {{ return x; }}\n"
                            "kernel void nine(float a<>{}) {{ {} }}\n",
                            outputs, stores));
  CHECK(run({"brcc", "-k", "-o", "p", "x.br"}).status == 0);
  CHECK(run({"brcc", "-k", "-r", "-o", "q", "x.br"}).status == 0);
  std::set<std::string> shaders = files();
  std::erase_if(shaders, [](const std::string& name) { return !name.ends_with(".il"); });
  CHECK(shaders == std::set<std::string>{"p_nine.il", "p_nine_addr.il", "p_nine_pass1.il",
                                         "p_nine_pass1_addr.il", "q_nine.il", "q_nine_pass1.il"});
  CHECK(run({"brooksim", "show", "x.br", "nine", "--as", "il"}).out ==
        read("p_nine.il") + '\n' + read("p_nine_pass1.il"));
  CHECK(run({"brooksim", "show", "x.br", "nine", "--as", "il", "--translated"}).out ==
        read("p_nine_addr.il") + '\n' + read("p_nine_pass1_addr.il"));
  CHECK_THAT(run({"brooksim", "call", "p_nine_pass1.il", "main", "i0:float=2", "o0:float=1"}).out,
             Contains("\n17\n"));

  // A kernel that has no IL does not stop the build, and leaves none from before.
  write("x.br", "typedef struct { int a; int b; } P;\n"
                "kernel void nine(P p<>, out P o[]) { o[0] = p; }");
  const Outcome outcome = run({"brcc", "-k", "-o", "p", "x.br"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err, Contains("warning: IL cannot scatter") && Contains("no IL for 'nine'"));
  CHECK_FALSE(files().contains("p_nine.il"));
}

} // namespace
} // namespace brooksim
