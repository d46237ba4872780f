// Branches, loops, functions and macros, against the same written in C++.
#include "tests/sim/lower/il/machine.h"

#include <fmt/format.h>

namespace brooksim::il_test {
namespace {

using Catch::Contains;

constexpr std::uint32_t pixels = 24, untouched = 999;

/// The shader finds its pixel's number in r1.x, and leaves a word in o0.x.
void check(const std::string& lines, const auto& expected, const std::string& macros = {},
           std::initializer_list<const char*> engines = {"interp", "sim", "bundles"}) {
  const std::string shader = macros + pixel_shader("ftoi r1, v0.x\n" + lines);
  const Words wanted = tabulate(pixels, expected);
  for (const char* engine : engines) {
    CAPTURE(engine, lines);
    CHECK(run(engine, shader, {{"o0", {Words(pixels, untouched), uint1}}},
              {.domain = {.extent = {pixels, 1, 1}}})
              .at("o0")
              .words == wanted);
  }
}

} // namespace

TEST_CASE("if and else") {
  check(R"(
    and r2, r1, l1
    mov r0, l7
    if_logicalz r2.x
      iadd r0, r1, l5
    else
      and r2, r1, l2
      if_logicalnz r2.x
        mov r0, l9
      endif
    endif
    mov o0, r0)",
        [](unsigned i) { return i % 2 == 0     ? i + 5
                                : (i & 2) != 0 ? 9
                                               : 7; });
}

TEST_CASE("a logical test sees bits, and a relation floats") {
  check(R"(
    dcl_literal l10, -0.0, 10.5, 0, 0
    mov r0, l0
    ishl r2, r1, l1_neg(xyzw) ; -0.0 in the odd pixels
    if_logicalnz r2.x
      ior r0, r0, l1
    endif
    ifc_relop(ne) r2.x, l10.x
      ior r0, r0, l2
    endif
    ifnz r2.x
      ior r0, r0, l2
    endif
    ifc_relop(le) v0.x, l10.y
      ior r0, r0, l4
    endif
    ifnz v0.x
      ior r0, r0, l8
    endif
    mov o0, r0)",
        [](unsigned i) { return i % 2 + (i <= 10 ? 4 : 0) + 8; });
}

TEST_CASE("each way to leave or repeat a loop") {
  const auto [test, jump_if] = GENERATE(table<std::string, std::string>({
      {"ult r3, {0}, {1}", "{0}_logicalnz r3.x"},
      {"uge r3, {0}, {1}", "{0}_logicalz r3.x"},
      {"itof r3, {0}\nitof r4, {1}", "{0}c_relop(lt) r3.x, r4.x"},
      {"ilt r3, {0}, {1}", "if_logicalnz r3.x\n{0}\nendif"},
      {"ige r3, {0}, {1}", "if_logicalnz r3.x\nelse\n{0}\nendif"},
  }));
  const auto if_less = [&, test = test, jump_if = jump_if](const char* a, const char* b,
                                                           const char* jump) {
    return fmt::format(fmt::runtime(test), a, b) + "\n" + fmt::format(fmt::runtime(jump_if), jump) +
           "\n";
  };
  check("mov r0, l0\nmov r2, l0\nwhileloop\niadd r2, r2, l1\n" + if_less("r1", "r2", "break") +
            if_less("r2", "l4", "continue") + "iadd r0, r0, r2\nendloop\nimad o0, r2, l9, r0",
        [](unsigned i) {
          unsigned sum = 0, k = 1;
          for (; k <= i; ++k)
            sum += k < 4 ? 0 : k;
          return 9 * k + sum;
        });
}

TEST_CASE("what a loop's first trip knows does not hold in the next") {
  check(R"(
    mov r0, l1
    mov r2, l0
    mov r5, l0
    whileloop
      if_logicalnz r5.x
        iadd r0, r0, r0
      endif
      ige r3, r2, r1
      break_logicalnz r3.x
      call 1
    endloop
    mov o0, r0
    endmain
    func 1
      iadd r2, r2, l1
      mov r5, l1
    ret)",
        [](unsigned i) { return 1U << i; });
}

TEST_CASE("a word may hold an integer on one path and a float on another, and keeps its bits") {
  check(
      R"(
    dcl_literal l10, 0x7F801234, 0, 0, 0
    iadd r0.x, r1, l10
    itof r0.y, r1
    mov r2, l0
    whileloop
      ige r3, r2, r1
      break_logicalnz r3.x
      mov r0.xy, r0.yx
      iadd r2, r2, l1
    endloop
    mov o0, r0.x)",
      [](unsigned i) { return i % 2 == 0 ? Word(0x7F80'1234 + i) : Word(static_cast<float>(i)); });
}

TEST_CASE("a double goes round a loop, whole or by halves") {
  const std::string extra = GENERATE("", "mov r0.x, l0", "mov r4.xy, r0\nmov r0.xy, r4");
  check(fmt::format(R"(
    f2d r0.xy, r0.1
    f2d r0.zw, v0.x
    mov r2, l3
    whileloop
      break_logicalz r2.x
      dadd r0.xy, r0, r0.zw
      {}
      iadd r2, r2, l1_neg(xyzw)
    endloop
    d2f o0, r0)",
                    extra),
        [](unsigned i) { return 1 + 3 * (i + 0.5F); });
}

TEST_CASE("switch falls through, and break and continue find their constructs") {
  check(R"(
    mov r0, l0
    mov r2, l0
    whileloop
      ige r3, r2, l2
      break_logicalnz r3.x
      iadd r4, r1, r2_neg(xyzw)
      iadd r2, r2, l1
      switch r4.x
        case 1
          iadd r0, r0, l1
        case -1
          iadd r0, r0, l2
          break
        default
          iadd r0, r0, l4
        case 0x10
          continue
        case 5
        case 6
          imul r0, r0, l3
      endswitch
      iadd r0, r0, l9
    endloop
    mov o0, r0)",
        [](int i) {
          int sum = 0;
          for (int k = 0; k < 2; ++k) {
            switch (i - k) {
            case 1: sum += 1; [[fallthrough]];
            case -1: sum += 2; break;
            default: sum += 4; [[fallthrough]];
            case 16: continue;
            case 5:
            case 6: sum *= 3;
            }
            sum += 9;
          }
          return sum;
        });
  check(
      "switch l2.x\ncase 1\nmov o0, l1\ncase 2\nmov o0, r1\nbreak\ndefault\nmov o0, l3\nendswitch",
      [](unsigned i) { return i; });
}

TEST_CASE("functions share registers, and return from anywhere") {
  check(R"(
    mov r0, l0
    and r2, r1, l1
    call_logicalnz r2.x, 0
    call_logicalz r2.x, 7
    mov o0, r0
    ult r2, r1, l9
    if_logicalnz r2.x
      ret_dyn
    endif
    iadd o0, r0, l5
    endmain
    func 0
      whileloop
        iadd r0, r0, l4
        ult r3, r0, r1
        ret_logicalz r3.x
      endloop
    ret
    endfunc
    func 7
      mov r0, l1
      and r3, r1, l2
      ret_logicalnz r3.x
      call 0
      ret_dyn
      mov r0, l9
    ret)",
        [](unsigned i) {
          unsigned result = i % 2 == 0 ? 1 : 0;
          if (i % 4 != 2)
            do
              result += 4;
            while (result < i);
          return result + (i < 9 ? 0 : 5);
        });
}

TEST_CASE("a call deeper than 32 is skipped") {
  check("mov r0, r1\ncall 1\nmov o0, r0\nendmain\nfunc 1\niadd r0, r0, l1\ncall 1\nret",
        [](unsigned i) { return i + 32; });
}

TEST_CASE("macros copy their arguments, and keep their registers to themselves") {
  check(
      R"(
    mov r0, l7
    mcall(1)(r1.x, r2.y), (r1.x, l3)
    imad r1, r1.x, r0, r2.y
    iadd o0, r1, l1)",
      [](unsigned i) { return (2 * i + 100) * 7 + (2 * 3 + 100) + 1; }, R"(
    mdef(0)_out(1)_in(1)
      dcl_literal l1, 100, 100, 100, 100
      iadd r0, in0, in0
      iadd out0, r0, l1
    mend
    mdef(1)_out(2)_in(2)
      mov r0, in1
      mcall(0)(out0), (in0)
      mcall(0)(out1), (r0)
    mend
  )");
}

TEST_CASE("of two declarations of a literal, the nearest earlier one counts") {
  check("mov r0, l4\ndcl_literal l4, 40, 0, 0, 0\niadd o0, r0, l4", [](unsigned) { return 44; });
}

TEST_CASE("indexed arrays") {
  check(R"(
    dcl_indexed_temp_array x2[6]
    mov r2, l0
    whileloop
      imad x2[r2.x], r2, r2, l1
      iadd r2, r2, l1
      ieq r3, r2, l8 ; the last two stores are dropped
      break_logicalnz r3.x
    endloop
    mov x2[r1.x + 2].y, l0
    mov x2[4].x, l9
    iadd o0, x2[r1.x - 1].x, x2[3].y)",
        [](unsigned i) {
          const unsigned slot = i - 1 < 6 ? i - 1 : 0;
          return (slot == 4 ? 9 : slot * slot + 1) + (i == 1 ? 0 : 10);
        });
}

TEST_CASE("a long indexed array") {
  check(R"(
    dcl_indexed_temp_array x0[70]
    mov r2, l0
    whileloop
      imul x0[r2.x].xy, r2, r2
      iadd r2, r2, l1
      ushr r3, r2, l7
      break_logicalnz r3.x
    endloop
    mov x0[60].x, l1
    iadd o0, x0[r1.x + 50].x, x0[69].y)",
        [](unsigned i) {
          return (i == 10 ? 1 : i < 20 ? (i + 50) * (i + 50) : 0) + 69 * 69;
        });
}

TEST_CASE("a pixel that is discarded, or writes nothing, keeps its contents") {
  const auto only_even = [](unsigned i) { return i % 2 == 0 ? i : untouched; };
  check("mov o0, r1\nand r2, r1, l1\ndiscard_logicalnz r2.x", only_even);
  check("and r2, r1, l1\nieq r2, r2, l0\ncall 1\nmov o0, r1\nendmain\n"
        "func 1\ndiscard_logicalz r2.x\nret",
        only_even);
  check("mov o0._yzw, r1", [](unsigned) { return untouched; });
  // These two are the engines' choice. Machine code exports the register on every path.
  check("and r2, r1, l1\nif_logicalz r2.x\nmov o0, r1\nendif", only_even, {}, {"interp", "sim"});
  check("and r2, r1, l1\nieq r2, r2, l0\nitof r2, r2\ncmov o0, r2, r1", only_even, {},
        {"interp", "sim"});
}

TEST_CASE("inlining stops at its limits, with the place") {
  const auto lowered = [](const std::string& lines) {
    return run("interp", pixel_shader("ftoi r1, v0.x\n" + lines), {{"o0", {Words(4)}}});
  };
  CHECK_THROWS_WITH(lowered("call 1\nendmain\nfunc 1\niadd r1, r1, r1\ncall 1\ncall 1\nret"),
                    Contains("test.il:") && Contains("more than 3000000 operations"));
  std::string opening, closing;
  for (int level = 0; level < 200; ++level) {
    opening += "if_logicalnz r1.x\n";
    closing += "endif\n";
  }
  CHECK_THROWS_WITH(lowered("call 1\nendmain\nfunc 1\n" + opening + "call 1\n" + closing + "ret"),
                    Contains("test.il:") && Contains("nested more than 1000 deep"));
}

} // namespace brooksim::il_test
