// What the IL checker accepts and refuses. tests/sim/lower/il runs what it accepts.
#include "grammar/il/shader.h"
#include "tests/support/catch.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

using Catch::Contains;

il::Shader checked_il(const std::string& text, il::Features features = {"rv770"}) {
  return il::compile_shader({"a.il", text}, features);
}

std::string il_errors(const std::string& text, il::Features features = {"rv770"}) {
  const il::Shader shader = checked_il(text, features);
  std::string errors;
  for (const Diagnostic& diagnostic : shader.diagnostics)
    errors += render(diagnostic);
  return errors;
}

std::string il_lines(std::string_view line, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i)
    text += line;
  return text;
}

/// The text makes exactly one error, which is at "line:column".
void check_il_error(const std::string& text, const std::string& error) {
  CAPTURE(text);
  CHECK_THAT(il_errors(text), Contains("a.il:" + error));
  CHECK(checked_il(text).diagnostics.size() == 1);
}

} // namespace

TEST_CASE("IL may come from any editor") {
  const il::Shader shader = checked_il("\xEF\xBB\xBF; \xE3\x81\x82 \xFF\r\nIL_CS\r\n"
                                       "\tDCL_Num_Thread_Per_Group  8 , 2 \r"
                                       "dcl_cb CB3[0x10] /* two\nlines */\n"
                                       "dcl_literal l0, -1, 0XFF, 1.5E+1F, -.5\n"
                                       "MOV R1000.XY__,/**/L0.X_NEG(X);comment\n"
                                       "End\n\x1A anything");
  REQUIRE(shader.diagnostics.empty());
  CHECK(shader.is_compute);
  CHECK(shader.group_size == Extent{8, 2, 1});
  CHECK(shader.constant_buffers.at(3) == 16);
  REQUIRE(shader.main.size() == 1);
  CHECK(shader.main[0].location.line == 7);
  CHECK(std::get<il::Instruction>(shader.main[0].node).sources[0].from.literal ==
        il::Places<std::uint32_t>{0xFFFF'FFFF, 255, 0x4170'0000, 0xBF00'0000});
}

TEST_CASE("a mistake in a line of IL is told once, with its place") {
  const std::pair<const char*, const char*> rows[] = {
      {"mov r0 r1", "2:8: error: expected ',' or the end of the line before 'r1'"},
      {"mov r0,", "2:8: error: expected a register or a number after ','"},
      {"mov r0, g[1", "2:12: error: expected ']' after '1'"},
      {"mov r0, r1 // no", "2:12: error: stray '/'"},
      {"mov r0, \xC2\xA0r1", "2:9: error: stray byte 0xC2"},
      {"1: mov r0, r1", "2:1: error: expected an opcode before '1'"},
      {"isub r0, r1, r2", "2:1: error: unknown opcode 'isub'"},
      {"add r0, r1", "2:1: error: 'add' takes 3 operands, not 2"},
      {"add r0, r1, 1.0", "2:13: error: expected a register, not '1.0'"},
      {"iadd_sat r0, r1, r2", "2:5: error: 'iadd' has no suffix '_sat'"},
      {"mul_ieee_ieee r0, r1, r2", "2:9: error: '_ieee' comes twice"},
      {"mul_x2_d4 r0, r1, r2", "2:7: error: a result can be scaled only once"},
      {"div_zeroop(nan) r0, r1, r2", "2:12: error: 'nan' is not allowed here"},
      {"set r0, r1, r2", "2:1: error: 'set' needs the suffix '_relop(..)'"},
      {"mov r0.yx, r1", "2:7: error: '.yx' is not a write mask"},
      {"mov r0, r1.x_", "2:11: error: '.x_' is not a swizzle"},
      {"mov r0, r1.x.y", "2:13: error: a register takes only one swizzle"},
      {"mov r0_neg(x), r1", "2:7: error: a destination takes no modifier"},
      {"iadd r0, r1_abs, r1", "2:12: error: '_abs' is for floats"},
      {"mov r0, l3", "2:9: error: 'l3' is not declared"},
      {"mov o1, r0", "2:5: error: 'o1' is not declared"},
      {"mov r0, v0", "2:9: error: 'v0' is not declared"},
      {"mov r0, vPos", "2:9: error: unknown register 'vpos'"},
      {"mov r0, in0", "2:9: error: unknown register 'in0'"},
      {"mov r99999999999, r0", "2:5: error: a register's number must be a whole number"},
      {"mov vWinCoord, r0", "2:5: error: 'vwincoord' cannot be written"},
      {"mov mem, r0", "2:5: error: the destination of 'mov' cannot be 'mem'"},
      {"mov r0, g", "2:9: error: 'g' needs an index"},
      {"mov r0, g[r1.x + r2.x]", "2:18: error: an index takes only one register"},
      {"mov r0, vaTid", "2:9: error: 'vatid' is only for compute shaders"},
      {"dcl_output_generic o0\nmov r0, o0", "3:9: error: 'o0' cannot be read"},
      {"dcl_output_generic o8", "2:20: error: there is no 'o8'; the last is 'o7'"},
      {"dcl_cb cb15[1]", "2:8: error: there is no 'cb15'"},
      {"dcl_cb cb0[4097]", "2:12: error: the size must be a whole number from 0 to 4096"},
      {"dcl_cb cb0[2]\nmov r0, cb0[2]", "3:13: error: index 2 is outside 'cb0'"},
      {"dcl_literal l0, 1, 2, 3\nmov r0, l0", "2:1: error: 'dcl_literal' takes 5 operands, not 4"},
      {"dcl_literal l0, 0, 0, 0, 0x100000000", "2:26: error: '0x100000000' is not an integer"},
      {"dcl_literal l0, 0, 0, 0, 1e99", "2:26: error: '1e99' is not a number that a float holds"},
      {"dcl_input_interp(linear) v1", "2:26: error: nothing gives 'v1' a value"},
      {"sample_resource(2)_sampler(0) r0, r1", "2:1: error: resource 2 is not declared"},
      {"load_resource(0)_aoffimmi(8,0,0) r0, r1",
       "2:27: error: an offset must be a multiple of 0.5"},
      {"uav_raw_load_id(0) r0, r1", "2:1: error: no raw UAV 0 is declared"},
      {"dcl_raw_uav_id(0)\ndcl_raw_uav_id(1)", "3:1: error: an R700 has only one UAV"},
      {"dcl_raw_uav_id(0)\nmov g[0], r0", "3:5: error: an R700 cannot use g[] and a UAV"},
      {"fence", "2:1: error: 'fence' needs one or more of"},

      {"else", "2:1: error: 'else' without 'if'"},
      {"if_logicalz l0.x\nendif", "2:13: error: 'l0' is not declared"},
      {"if_logicalz r0.x\nelse\nelse\nendif", "4:1: error: this 'if' has an 'else' already"},
      {"whileloop\nendif\nendloop", "3:1: error: expected 'endloop' before 'endif'"},
      {"whileloop", "2:1: error: this has no 'endloop'"},
      {"break", "2:1: error: 'break' is not inside a loop or a switch"},
      {"switch r0\ncase 1\ncontinue\nendswitch", "4:1: error: 'continue' is not inside a loop"},
      {"switch r0\ncase 1\ncase 1\nendswitch", "4:1: error: the switch has this 'case' already"},
      {"switch r0\nmov r0, r1\nendswitch", "3:1: error: expected 'case' or 'default'"},
      {"call 4", "2:6: error: there is no 'func 4'"},
      {"func 1\nret", "2:1: error: expected 'endmain' before 'func'"},
      {"endmain\nfunc 1\nret\nfunc 1\nret", "5:1: error: there is a 'func 1' already"},
      {"endmain\nfunc 1\nret\nmov r0, r1", "5:1: error: this is outside main and any function"},
      {"mcall(3)(r0),(r1)", "2:1: error: there is no macro 3"},
  };
  for (const auto& [lines, error] : rows)
    check_il_error(fmt::format("il_ps_2_0\n{}\nend\n", lines), error);
}

TEST_CASE("mistakes in compute shaders") {
  const std::pair<const char*, const char*> rows[] = {
      {"dcl_output_generic o0", "3:1: error: 'dcl_output' is only for pixel shaders"},
      {"discard_logicalz r0.x", "3:1: error: 'discard_logicalz' is only for pixel shaders"},
      {"dcl_num_thread_per_group 64, 32", "3:1: error: a group has at most 1024 threads, not 2048"},
      {"dcl_lds_size_per_thread 6", "3:25: error: the size in words must be a multiple of 4"},
      {"dcl_lds_size_per_thread 20", "3:1: error: a group needs 5120 words of shared memory"},
      {"lds_read_vec r0, r1", "3:1: error: no shared memory is declared"},
      {"dcl_lds_size_per_thread 4\nlds_write_vec_lOffset(4) mem, r0",
       "4:1: error: the offset must"},
      {"dcl_lds_size_per_thread 4\nlds_write_vec r1, r0", "4:15: error: the destination of"},
  };
  for (const auto& [lines, error] : rows)
    check_il_error(fmt::format("il_cs_2_0\ndcl_num_thread_per_group 256\n{}\nend\n", lines), error);
  check_il_error("il_cs\nend", "1:1: error: a compute shader must declare the size of its groups");
}

TEST_CASE("mistakes in the whole of a shader, and in macros") {
  check_il_error("; nothing\n", " error: there is no shader here");
  check_il_error("mov r0, r1\nmov r0, r1",
                 "1:1: error: 'mov' comes before the shader's first line");
  check_il_error("il_ps_2_0\nmov r0, r1\n", "2:1: error: the shader has no 'end'");
  check_il_error("il_ps_2_0\n/* \nend", "2:1: error: this comment has no end");
  check_il_error("mdef(0)\nil_ps_2_0\nend", "1:1: error: this macro has no 'mend'");
  check_il_error("mdef(0)_in(2)\nmend\nil_ps\nmcall(0)(),(r0)\nend",
                 "4:1: error: macro 0 takes 0 out and 2 in, not 0 and 1");
  check_il_error("mdef(0)\nmcall(0)(),()\nmend\nil_ps\nmcall(0)(),()\nend",
                 "2:1: error: macro 0 calls itself");
  CHECK_THAT(il_errors("mdef(0)_out(1)\nmov out1, r0\nmend\nil_ps\nmcall(0)(r0),()\nend"),
             Contains("a.il:2:5: error: unknown register 'out1'") &&
                 Contains("a.il:5:1: note: in the macro that is called here"));
}

TEST_CASE("what the chip lacks is refused by name") {
  CHECK_THAT(il_errors("il_ps\ndadd r0, r1, r2\nend", {"rv730", false, true}),
             Contains("a.il:2:1: error: the rv730 has no doubles, which 'dadd' needs"));
  CHECK_THAT(il_errors("il_cs\nend", {"rv670", true, false}),
             Contains("the rv670 has no compute shaders"));
  CHECK_THAT(il_errors("il_ps\ndcl_raw_uav_id(0)\nend", {"rv670", true, false}),
             Contains("the rv670 has no UAV"));
  for (const std::string name :
       {"bitalign", "ubit_extract", "umad24", "fma", "dsqrt", "i64add", "uav_read_add", "lds_store",
        "dcl_lds", "dcl_arena_uav", "gds_add"})
    check_il_error("il_ps\n" + name + "_id(1) r0, r1\nend",
                   "2:1: error: '" + name + "' came with the Radeon HD 5000");
  check_il_error("il_ps\nsample_l_resource(0) r0, r1\nend",
                 "2:1: error: 'sample_l' is for graphics");
  check_il_error("il_ps\ndcl_shared_temp sr4\nend", "2:1: error: 'dcl_shared_temp' is for the");
}

TEST_CASE("IL past a limit is refused") {
  check_il_error(std::string(17 << 20, ' '), " error: the shader is larger than 16 MiB");
  check_il_error("il_ps\n" + il_lines("whileloop\n", 100'000),
                 "258:1: error: branches and loops are nested more than 256 deep");
  check_il_error("il_ps\nmov r0, " + il_lines("g[", 100'000),
                 "2:506: error: the line has more than");
  CHECK(checked_il("il_ps\n" + il_lines("what\n", 100'000)).diagnostics.size() == 20);

  const auto tower = [](int height, int calls) {
    std::string text = "mdef(0)_in(1)\nmend\n";
    for (int k = 1; k <= height; ++k)
      text += fmt::format("mdef({})_in(1)\n{}mend\n", k,
                          il_lines(fmt::format("mcall({})(),(in0)\n", k - 1), calls));
    return text + fmt::format("il_ps\nmcall({})(),(r0)\nend", height);
  };
  CHECK(il_errors(tower(200, 1)).empty());
  CHECK_THAT(il_errors(tower(300, 1)), Contains("macros are nested more than 256 deep"));
  CHECK_THAT(il_errors(tower(40, 2)), Contains("the shader has more than 2000000 tokens"));
}

} // namespace brooksim
