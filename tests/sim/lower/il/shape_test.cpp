// What the lowered tree looks like, to the engines and to the tools.
#include "sim/ir/passes/simplify.h"
#include "sim/ir/print.h"
#include "tests/sim/lower/il/machine.h"

namespace brooksim::il_test {
namespace {

using Catch::Contains;

std::string tree_of(const std::string& lines, bool simplified = true, bool mark_hazards = false) {
  const il::Shader shader = compile(pixel_shader(resource(0) + resource(1) + lines));
  il::RunState state{.mark_hazards = mark_hazards};
  for (const Binding binding : il::declared_bindings(shader))
    state.formats[binding] = float1;
  const core::Kernel kernel = il::lower(shader, all_chips()[0], state).kernel;
  return core::to_string(simplified ? core::simplify(kernel) : kernel);
}

} // namespace

TEST_CASE("a fetch by way of a function that picks its resource is one plain load") {
  const std::string tree = tree_of(R"(
    mov r17, l1
    mov r18, v0
    call 2
    mov o0, r19
    endmain
    func 2
      ieq r0, r17, l0
      if_logicalnz r0.x
        sample_resource(0)_sampler(0) r19, r18
      endif
      ieq r0, r17, l1
      if_logicalnz r0.x
        sample_resource(1)_sampler(0) r19, r18
      endif
      ret_dyn
    ret)");
  CHECK_THAT(tree, Contains("input float @i1") && !Contains("@i0") && !Contains("if ") &&
                       !Contains("leave") && !Contains("bits") && !Contains("position"));
}

TEST_CASE("indices that are whole come out as integers") {
  const std::string tree = tree_of(R"(
    dcl_literal l10, 0.5, 0.5, 0, 0
    sub r0, v0, l10
    ftoi r0, r0
    imul r0.x, r0, l3
    itof r0, r0.yx
    add r0, r0, l10
    sample_resource(0)_sampler(0) o0, r0)");
  CHECK_THAT(tree, Contains("load @i0[") && !Contains("floor") && !Contains("to_float"));
}

TEST_CASE("floats and doubles go round a loop as such, though their register holds integers too") {
  const std::string tree = tree_of(R"(
    dcl_cb cb0[1]
    ftoi r0, v0
    itof r0.x, r0.y
    mov r1, l0
    whileloop
      lt r2, r0.x, cb0[0].x
      break_logicalz r2.x
      add r0.x, r0, r0.1
      f2d r2, r0.x
      dadd r1.zw, r1.zw, r2
    endloop
    d2f o0, r1.zw)");
  CHECK_THAT(tree, Contains("declare float $r0.x") && Contains("declare double $r1.zw") &&
                       Contains("constant float c0") && !Contains("bits") &&
                       !Contains("high_word"));
}

TEST_CASE("each write is kept for a trace, with its name and its type") {
  CHECK_THAT(tree_of("ftoi r5.y, v0\nitof r6.z, r5.y\nmov o0, r6.z", /*simplified=*/false),
             Contains("declare int $r5.y") && Contains("declare float $r6.z") &&
                 Contains("declare float $o0.x"));
}

TEST_CASE("only the sanitizer's tree checks stores to g[]") {
  CHECK_THAT(tree_of("mov g[2], l0", false, /*mark_hazards=*/true), Contains("bounds"));
  CHECK_THAT(tree_of("mov g[2], l0", false), !Contains("bounds"));
  CHECK_THAT(tree_of("mov o0, g[2]"), Contains("gather uint4 @g"));
}

} // namespace brooksim::il_test
