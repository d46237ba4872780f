// `call`, `check` and `show` on IL.

#include "tests/support/project.h"

namespace brooksim {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(Project, "call takes a shader's names, with or without types") {
  write("scale.IL", read_file("corpus/examples/scale.il"));
  const auto call = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"brooksim", "call", "scale.IL", "main"});
    return run(words);
  };
  CHECK(call({"i0=1,2,3,4", "cb0=2,1,0,0"}).out == "o0: float4 1\n(3, 5, 7, 9)\n");
  CHECK(call({"i0:float=1,2/3,4", "cb0:float=2,1", "o0:float=-"}).out ==
        "o0: float 2x2\n3 5\n7 9\n");
  CHECK_THAT(call({"i0=ones:4"}).err, Contains("no value is given for cb0"));
  CHECK_THAT(call({"i0:float3=1", "cb0=1"}).err, Contains("'float3' is not a type"));
  CHECK_THAT(call({"i0=ones:2x2x2", "cb0=1"}).err, Contains("at most two dimensions"));
  CHECK_THAT(call({"i0=1", "cb0=1", "groups=2"}).err, Contains("no groups"));
  CHECK_THAT(run({"brooksim", "call", "scale.IL", "scale"}).err, Contains("called main"));
  CHECK_THAT(run({"brooksim", "run", "scale.IL"}).err, Contains("brooksim call scale.IL main"));
}

TEST_CASE_METHOD(Project, "a compute shader gets a thread for each element of g") {
  write("k.il", "il_cs_2_0\ndcl_num_thread_per_group 2\n"
                "iadd g[vAbsTidFlat.x], g[vAbsTidFlat.x], vThreadGrpIdFlat.x\nend\n");
  CHECK(run({"brooksim", "call", "k.il", "main", "g:int4=3"}).out ==
        "g: int4 3\n(0, 0, 0, 0) (0, 0, 0, 0) (1, 1, 1, 1)\n");
  CHECK(run({"brooksim", "call", "k.il", "main", "g:int4=fill:5:5", "groups=2"}).out ==
        "g: int4 5\n(5, 5, 5, 5) (5, 5, 5, 5) (6, 6, 6, 6) (6, 6, 6, 6) (5, 5, 5, 5)\n");

  CHECK(run({"brooksim", "check", "k.il"}).status == 0);
  const Outcome old_chip = run({"brooksim", "check", "k.il", "--chip", "rv670"});
  CHECK(old_chip.status == 1);
  CHECK_THAT(old_chip.err, Contains("k.il:1:") && Contains("rv670"));
  CHECK_THAT(run({"brooksim", "show", "k.il", "main", "--as", "ir"}).out, Contains("groups of 2"));
}

} // namespace
} // namespace brooksim
