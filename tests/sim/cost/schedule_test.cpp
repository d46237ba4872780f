// The scheduler: small cases that can be counted by hand, and random shaders that strain the rules.
// The tests of sim/lower/il also run each of their shaders as bundles.
#include "sim/cost/compile.h"
#include "sim/cost/estimate.h"
#include "tests/sim/cost/rules.h"
#include "tests/sim/lower/il/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace brooksim::il_test {
namespace {

/// r1, r2 and r3 are fetched, and r0 is the output.
std::string on_three_inputs(const std::string& lines) {
  std::string text = "dcl_cb cb0[70]\ndcl_cb cb1[2]\ndcl_cb cb2[2]\n";
  for (unsigned i = 1; i <= 3; ++i)
    text += resource(i) + fmt::format("sample_resource({0})_sampler(0) r{0}, v0\n", i);
  return pixel_shader(text + lines + "\nmov o0, r0");
}

cost::Work work_for(const std::string& lines, std::string_view chip = "rv770") {
  const cost::Code code = cost::compile(compile(on_three_inputs(lines), chip), chip_named(chip));
  CHECK(cost_test::broken_rule(code, chip_named(chip)).empty());
  return work_of(code, chip_named(chip), each_block_once(code), {});
}

/// Long runs of every opcode, on few registers and many constants, with some loops and branches.
std::string random_arithmetic(unsigned seed, const Chip& chip) {
  std::mt19937 dice(seed);
  const auto any = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[dice() % choices.size()];
  };
  std::vector<il::OpcodeInfo> opcodes;
  std::ranges::copy_if(il::all_opcodes(), std::back_inserter(opcodes),
                       [&](const il::OpcodeInfo& one) {
                         return one.opcode < il::Opcode::Sample && one.required.empty() &&
                                (chip.has_doubles || !one.uses_doubles());
                       });
  std::string text = "dcl_literal l10, 2.0, -0.5, 3.25, 1.0\ndcl_literal l11, 7.5, 0.0, -9.0, 4.0\n"
                     "mov r0, r1.wzyx\nmov r4, r2\nmov r5, r3\nmov r9, l3\n";
  std::vector<const char*> open;
  for (int line = 0; line < 60; ++line) {
    if (const unsigned roll = dice() % 24; roll == 0) {
      text += "whileloop\nbreak_logicalz r9.x\niadd r9, r9, l1_neg(xyzw)\n";
      open.push_back("endloop\n");
    } else if (roll == 1) {
      text += "ifc_relop(gt) r1.x, r2.y\n";
      open.push_back("endif\n");
    } else if (roll < 6 && !open.empty()) {
      text += open.back();
      open.pop_back();
    }
    const il::OpcodeInfo& info = opcodes[dice() % opcodes.size()];
    const bool is_ieee =
        info.controls.starts_with("ieee") && (dice() % 4 != 0 || info.name == "mul");
    text += fmt::format("{}{}{} r{}", info.name, is_ieee ? "_ieee" : "",
                        info.result() == il::Type::Float ? any({"", "", "", "_x2", "_sat"}) : "",
                        dice() % 6);
    text += info.uses_doubles() ? any({".xy", ".zw"}) : any({"", "", ".x", ".yz", ".xyw"});
    for (std::size_t i = 0; i < info.source_count(); ++i) {
      text += ", ";
      text +=
          dice() % 3 != 0
              ? any({"r0", "r1", "r2", "r3", "r4", "r5"})
              : any({"l10", "l11", "cb0[0]", "cb0[1]", "cb0[33]", "cb0[69]", "cb1[1]", "cb2[0]"});
      text += any({"", "", ".x", ".zwxy", ".yyww", ".wzyx"});
      text += info.source(i) == il::Type::Int ? "" : any({"", "", "", "_neg(yw)", "_abs"});
    }
    text += fmt::format("\nixor r6, r6, r{}\n", dice() % 6);
  }
  for (; !open.empty(); open.pop_back())
    text += open.back();
  return on_three_inputs(text + "iadd r0, r0, r6");
}

} // namespace

TEST_CASE("bundles are counted as the chip's slots and operands allow") {
  const auto [lines, bundles] = GENERATE(table<std::string, int>({
      {"mov r0, r1.wzyx", 0},
      {"add r0, r1, r2", 1},
      {"mul_ieee r0, r1, r2\nadd r0, r0, r3", 1},                  // merged
      {"abs r4, r1\nadd_x2_sat r0, r4_neg(xyzw), r2", 1},          // modifiers are free
      {"add r0.x, r1, r2\nadd r0.x, r0, r3\nadd r0.x, r0, r1", 3}, // a chain
      {"rsq_vec r0, r1", 4},                                       // slot t
      {"div_zeroop(infinity) r0.x, r1, r2", 2},
      {"div_zeroop(infinity) r0, r1, r2.x", 2},
      {"dcl_literal l10, 3.0, 0, 0, 0\ndiv r0, r1, l10.x", 1},
      {"sin_vec r0.x, r1", 5},
      {"dp4_ieee r0.x, r1, r2\nsqrt_vec r0.y, r3", 1}, // t stays free
      {"dmul r0.xy, r1, r2\ndmul r0.zw, r1.zw, r2.zw", 2},
      {"dadd r0.xy, r1, r2\ndadd r0.zw, r1.zw, r2.zw", 2}, // as AMD's compiler had it
      {"add r0.x, r1, cb0[0]\nadd r0.y, r1, cb0[1]\nadd r0.z, r1, cb0[2]", 2}, // two halves
      {"add r0.x, r1, r2\nadd r4.x, r1, r2\nadd r0.x, r0, r4", 2},             // shared
  }));
  CAPTURE(lines);
  CHECK(work_for(lines).bundles == bundles);
}

TEST_CASE("only the rv670 needs slot t for a shift") {
  CHECK(work_for("ishl r0, r1, r2").bundles == 1);
  CHECK(work_for("ishl r0, r1, r2", "rv670").bundles == 4);
}

TEST_CASE("an unsigned division has 20 operations, 6 of them in slot t") {
  const cost::Work work = work_for("udiv r0.x, r1, r2");
  CHECK(work.operations == 20);
  CHECK(work.t_operations == 6);
}

TEST_CASE("repeated and unused fetches cost nothing") {
  CHECK(work_for("sample_resource(1)_sampler(0) r4, v0\nadd r0, r1, r4").fetches == 1);
}

TEST_CASE("a loop's iteration has neither its invariants nor copies") {
  const il::Shader shader =
      compile(on_three_inputs("mov r0, l0\nwhileloop\nrsq_vec r4, r1\nadd r0.xy, r0, "
                              "r4\nbreakc_relop(gt) r0.x, r2.x\nendloop"));
  const cost::Code code = cost::compile(shader, all_chips()[0]);
  const cost::Work work =
      work_of(code, all_chips()[0], each_block_once(code, code.loops.at(0)), {});
  CHECK(work.operations == 3);
  CHECK(work.bundles == 2);
}

TEST_CASE("a function that returns at its end costs nothing") {
  const cost::Code code = cost::compile(
      compile(pixel_shader("mov r1, l0\ncall 1\nif_logicalz r1.x\nmov o0, r0\nendif\nendmain\n"
                           "func 1\nadd r0.x, v0, v0\nret_dyn\nret")),
      all_chips()[0]);
  CHECK(work_of(code, all_chips()[0], each_block_once(code), {}).operations == 1);
}

TEST_CASE("the check of the rules notices each that is broken") {
  const cost::Code good = cost::compile(
      compile(on_three_inputs("mad_ieee r0, r1, r2, r3\nrsq_vec r0.x, r0")), all_chips()[0]);
  const auto broken_by = [&](cost::Opcode opcode, const auto& change) {
    cost::Code code = good;
    code.registers = 100;
    for_each_instruction(code, [&](cost::Instruction& one) {
      if (one.opcode == opcode)
        change(one);
    });
    return cost_test::broken_rule(code, all_chips()[0]);
  };
  using Catch::Contains;
  using cost::Instruction;
  using enum cost::Opcode;
  CHECK(broken_by(Mov, [](Instruction&) {}).empty());
  CHECK_THAT(broken_by(RecipSqrt, [](Instruction& one) { one.slot = 0; }), Contains("slot t"));
  CHECK_THAT(broken_by(MulAddIeee, [](Instruction& one) { one.slot = 4; }), Contains("holds one"));
  CHECK_THAT(broken_by(MulAddIeee,
                       [](Instruction& one) {
                         one.operands[0] = {cost::Operand::Kind::Register, 50U + one.slot, 0};
                       }),
             Contains("three registers"));
  CHECK_THAT(broken_by(MulAddIeee,
                       [](Instruction& one) {
                         one.operands[0] = cost::integer(10 + one.slot);
                         one.operands[1] = cost::integer(20 + one.slot);
                       }),
             Contains("literals"));
  CHECK_THAT(broken_by(MulAddIeee, [](Instruction& one) { one.ends_clause = one.ends_bundle; }),
             Contains("PV and PS"));
  CHECK_THAT(broken_by(Sample, [](Instruction& one) { ++one.results[0].number; }),
             Contains("one register"));
}

TEST_CASE("random arithmetic keeps the rules, and its bundles give the IL's results") {
  constexpr std::uint32_t pixels = 6;
  for (unsigned seed = 0; seed < 160; ++seed) {
    const Chip& chip = all_chips()[seed % all_chips().size()];
    const std::string text = random_arithmetic(seed, chip);
    std::mt19937 dice(seed);
    const auto numbers = [&](std::uint32_t count) {
      return Data{tabulate(4 * count,
                           [&](unsigned) { return static_cast<float>(dice() % 2001) / 128 - 6; }),
                  float4};
    };
    const Resources before{{"i1", numbers(pixels)},    {"i2", numbers(pixels)},
                           {"i3", numbers(pixels)},    {"cb0", numbers(70)},
                           {"cb1", numbers(2)},        {"cb2", numbers(2)},
                           {"o0", {Words(4 * pixels)}}};
    const Run how{.domain = {.extent = {pixels, 1, 1}}, .chip = chip.name};
    INFO("with seed " << seed << ":\n" << text);
    REQUIRE(run("bundles", text, before, how).at("o0").words ==
            run("interp", text, before, how).at("o0").words);
  }
}

} // namespace brooksim::il_test
