// Each quirk alone: on without the others, and off among them.

#include "sim/lower/quirk.h"
#include "tests/support/project.h"

#include <fmt/format.h>

#include <sstream>

namespace brooksim {
namespace {

using Catch::Contains;

/// Programs of the corpus that print a line for each quirk. `NAME.out` has the right lines, and
/// `NAME` + `ending` + `.out` those of the SDK.
struct Probe {
  std::string name, ending, sdk = "1.4";
};

const std::array<Probe, 6> probes{{{"corpus/language/quirks/early", "_sdk_1_2", "1.2"},
                                   {"corpus/language/quirks/compiler", "_sdk_1_4"},
                                   {"corpus/language/quirks/back_end", "_sdk_1_4"},
                                   {"corpus/language/runtime/quirks", "_1_4"},
                                   {"corpus/language/reductions/element_types", "_1_4"},
                                   {"corpus/language/reductions/structs", "_1_4"}}};

/// A line is labelled with its quirk's name, but for these two.
bool is_line_of(std::string_view quirk, const std::string& line) {
  std::string label = line.substr(0, line.find(':'));
  std::ranges::replace(label, '_', '-');
  return quirk == (label == "struct"           ? "reduction-first-field"
                   : label == "constant first" ? "reduction-constant-order"
                                               : label);
}

/// The lines of `others`, but the quirk's own from `own`.
std::string mixed(std::string_view quirk, const std::string& own, const std::string& others) {
  std::istringstream own_lines(own), other_lines(others);
  std::string text;
  for (std::string a, b; std::getline(own_lines, a) && std::getline(other_lines, b);)
    text += (is_line_of(quirk, a) ? a : b) + '\n';
  return text;
}

TEST_CASE_METHOD(Project, "a quirk spoils its own result and no other, and is blamed for it") {
  const std::string quirk(GENERATE(from_range(all_quirks().begin(), all_quirks().end())).name);
  const std::string blame = fmt::format("AMD's bug '{}'", quirk);
  int cases = 0;
  for (const auto& [name, ending, sdk] : probes) {
    CAPTURE(quirk, name);
    const std::string program = std::filesystem::absolute(name + ".br");
    const std::string right = read_file(name + ".out"), wrong = read_file(name + ending + ".out");
    const bool has_case = mixed(quirk, wrong, right) != right;
    cases += has_case;

    const Outcome alone = run({"brooksim", "run", program, "--sanitize", "--quirk", quirk});
    CHECK(alone.out == mixed(quirk, wrong, right));
    for (const QuirkInfo& blamed : all_quirks())
      if (blamed.name != quirk)
        CHECK_THAT(alone.err, !Contains(fmt::format("AMD's bug '{}'", blamed.name)));
    if (has_case)
      CHECK_THAT(alone.err, Contains(blame));

    const Outcome without =
        run({"brooksim", "run", program, "--sanitize", "--no-quirk", quirk, "--sdk", sdk, "-a"});
    CHECK(without.out == mixed(quirk, right, wrong));
    CHECK_THAT(without.err, !Contains(blame));
  }
  INFO(quirk << " needs a line in one of the probes");
  CHECK(cases == 1);
}

struct OneKernel : Project {
  /// Calls the kernel `k` of `source`. White space parts the arguments.
  Outcome call(const std::string& source, const std::string& arguments) const {
    write("k.br", source);
    std::vector<std::string> words{"brooksim", "call", "k.br", "k", "--engine", "interp"};
    std::istringstream text(arguments);
    words.insert(words.end(), std::istream_iterator<std::string>(text), {});
    return run(words);
  }

  /// What it prints of its one output, without the heading.
  std::string values(const std::string& source, const std::string& arguments) const {
    const Outcome outcome = call(source, arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    const std::size_t begin = outcome.out.find('\n') + 1;
    return outcome.out.substr(begin, outcome.out.size() - begin - 1);
  }
};

TEST_CASE_METHOD(OneKernel, "each quirk of signedness takes only its own construct for an int") {
  const std::array<std::pair<std::string, std::string>, 3> constructs{
      {{"mixed-signedness", "(big + int_zero)"},
       {"decimal-unsigned-literal", "(big + 0u)"},
       {"signed-difference", "(big - zero)"}}};
  const std::string arguments = "big=4294967280 int_zero=0 zero=0 o=1 "; // -16 as an int
  const std::string as_int = "(-8, -16, 1, 1)", as_uint = "(2147483640, 1, 0, 0)";
  for (const auto& [owner, construct] : constructs) {
    const std::string source = fmt::format(
        "kernel void k(uint big, int int_zero, uint zero, out int4 o<>) {{\n"
        "  o = int4((int)({0} >> 0x1u), (int)min({0}, 0x1u), (int)((float){0} < 0.0f),\n"
        "           (int)((big > zero ? {0} : {0}) < 0x1u));\n"
        "}}",
        construct);
    for (const auto& [quirk, unused] : constructs) {
      CAPTURE(construct, quirk);
      CHECK(values(source, fmt::format("{}--quirk {}", arguments, quirk)) ==
            (quirk == owner ? as_int : as_uint));
      CHECK(values(source, fmt::format("{}--sdk 1.4 -a --no-quirk {}", arguments, quirk)) ==
            (quirk == owner ? as_uint : as_int));
    }
  }
}

TEST_CASE_METHOD(OneKernel, "the type of a large literal follows saturated-literal alone") {
  // The initialiser is one that the strict types of SDK 1.4 accept, with or without the quirk.
  const std::string source = R"(kernel void k(out int3 o<>) {
    int stored = 3000000000;
    o = int3(stored, (int)((float)3000000000 / 65536.0f), (int)((float)-3000000000 / 65536.0f));
  })";
  // As a uint, -3000000000 is 1294967296. As a float, 2147483647 is 2^31.
  const std::string as_in_c = "(-1294967296, 45776, 19759)";
  const std::string saturated = "(2147483647, 32768, -32768)";
  CHECK(values(source, "o=1") == as_in_c);
  CHECK(values(source, "o=1 --quirk decimal-unsigned-literal") == as_in_c);
  CHECK(values(source, "o=1 --sdk 1.4 --no-quirk saturated-literal") == as_in_c);
  CHECK(values(source, "o=1 --quirk saturated-literal") == saturated);
  CHECK(values(source, "o=1 --sdk 1.4") == saturated);
}

TEST_CASE_METHOD(OneKernel, "an integer operator converts a float that a quirk hands it") {
  const std::string source =
      R"(Attribute[GroupSize(1, 1, 1)] kernel void k(int4 a<>, out int4 o[]) {
    shared int4 slots[1];
    slots[1 * instanceInGroup().x + 0] = a;
    syncGroup();
    o[0] = int4(~slots[0].x, slots[0].x & 6, slots[0].x % 3, slots[0].x << 1);
  })";
  const std::string bits_of_five = "a=0x40A00000,0,0,0 o=1 ";
  CHECK(values(source, bits_of_five + "--quirk shared-as-float") == "(-6, 4, 2, 10)");
  CHECK(values(source, bits_of_five + "--sdk 1.4") == "(-6, 4, 2, 10)");
}

// Both were seen by running the IL of AMD's compiler.
TEST_CASE_METHOD(OneKernel, "a retyped operand takes its signedness from the one before it") {
  const std::string source = R"(kernel void k(uint u, int i, out float2 o<>) {
    o = float2((float)(u >> sign(i)), (float)(i < 0 ? -u : (u != u)));
  })";
  // As a uint, a count of -1.0f is 0.
  CHECK(values(source, "u=8 i=-3 o=1 --sdk 1.4 -a") == "(8, -8)");
}

TEST_CASE_METHOD(OneKernel, "a reduction that folds nothing still keeps each field") {
  const std::string source = R"(typedef struct Tag { int a; int b; } Pair;
    reduce void k(int unused, Pair x<>, reduce Pair sum<>) { sum.a += x.a; sum.b += x.b; })";
  const std::string arguments = "unused=2 x=1,2,10,20 ";
  CHECK(values(source, arguments) == "(11, 22)");
  CHECK(values(source, arguments + "--quirk reduction-constant-order") == "(1, 2)");
  CHECK_THAT(call(source, arguments + "--sdk 1.4").err, Contains("binds only the first field"));
}

TEST_CASE_METHOD(OneKernel, "a quirk holds for what only another SDK accepts") {
  const std::string source = "kernel void k(float2 c<>, out float2 o<>) { o = -c ? 1.0f : 2.0f; }";
  CHECK(values(source, "c=0,5 --sdk 1.2") == "(2, 1)");
  CHECK(values(source, "c=0,5 --sdk 1.2 --quirk negative-zero-condition") == "(1, 1)");
}

TEST_CASE_METHOD(Project, "a quirk's refusal names the option that lifts it") {
  const auto [quirk, source] = GENERATE(table<std::string, std::string>({
      {"nested-subscript", "kernel void k(int a[], int b[], out int o<>) { o = a[b[0]]; }"},
      {"shared-write-slot", R"(Attribute[GroupSize(2, 1, 1)] kernel void k(out int4 o[]) {
         shared int4 slots[2];
         slots[1 - instanceInGroup().x] = int4(1, 1, 1, 1);
         o[0] = slots[0];
       })"},
  }));
  write("k.br", source);
  CHECK_THAT(run({"brooksim", "check", "k.br", "--quirk", quirk}).err,
             Contains(", or drop --quirk " + quirk));
  CHECK_THAT(run({"brooksim", "check", "k.br", "--sdk", "1.4"}).err,
             Contains(", or pass --no-quirk " + quirk));
  CHECK_THAT(run({"brooksim", "check", "k.br", "--sdk", "1.4", "--quirk", quirk}).err,
             Contains(fmt::format(", or change --quirk {0} to --no-quirk {0}", quirk)));
  CHECK(run({"brooksim", "check", "k.br", "--sdk", "1.4", "--no-quirk", quirk}).status == 0);
}

TEST_CASE("every quirk has its row in the manual") {
  const std::string manual = read_file("docs/fidelity.md");
  for (const QuirkInfo& quirk : all_quirks())
    CHECK_THAT(manual, Contains(fmt::format("\n| `{}` |", quirk.name)));
}

} // namespace
} // namespace brooksim
