// Each case makes one change to a kernel that keeps every rule.

#include "sim/ir/builder.h"
#include "sim/ir/verify.h"
#include "tests/support/catch.h"

#include <set>

namespace brooksim::core {
namespace {

/// It loads its input, does what a case adds, and stores its output.
struct Sample {
  Kernel kernel{.name = "sample"};
  Builder builder{kernel};
  Form form;
  const Memory input = builder.add_memory({"in", Access::Input, {Scalar::Float}});
  const Memory output = builder.add_memory({"out", Access::Output, {Scalar::Float}});
  const Memory gather = builder.add_memory({"table", Access::Gather, {Scalar::Float}});
  const Memory scatter = builder.add_memory({"cells", Access::Scatter, {Scalar::Float, 2}});
  const Term real = builder.load(input)[0];
  const Term integer = builder.position(0);
  const Term condition = integer < 3;
  bool stores_output = true;

  void add(auto node) { builder.append({std::move(node), {}}); }
  Value fresh(Kind kind) { return builder.add_value(kind); }
  void store_output() {
    builder.store(output, {}, {real});
    stores_output = false;
  }
  void add_shared() {
    builder.add_memory({.name = "lds", .access = Access::Shared, .shared_length = 64});
  }

  /// Starts again, as the step `result = element`.
  void become_reduction() {
    kernel.is_reduction = true;
    kernel.memories = {kernel.memories[0], kernel.memories[0], kernel.memories[1]};
    builder.store(Memory{2}, {}, {real});
    stores_output = false;
  }

  void finish_and_verify() {
    if (stores_output)
      store_output();
    verify(kernel, "a test", form);
  }
};

struct Case {
  const char* name;
  std::optional<Rule> broken;
  void (*change)(Sample& s);
};

const std::vector<Case> cases{
    {"nothing", {}, [](Sample&) {}},
    {"a reduction", {}, [](Sample& s) { s.become_reduction(); }},
    {"a partial scatter",
     {},
     [](Sample& s) { s.builder.store(s.scatter, {s.integer}, {s.real, {}}); }},
    {"a group's statements",
     {},
     [](Sample& s) {
       s.kernel.group_size = 64;
       s.add_shared();
       s.builder.define(Kind::Int, PositionInGroup{});
       s.add(Barrier{});
     }},

    {"an unknown value", Rule::IndexInRange, [](Sample& s) { s.add(If{Value{99}}); }},
    {"an unknown result", Rule::IndexInRange, [](Sample& s) { s.add(Let{Value{99}, Literal{0}}); }},
    {"an unknown variable", Rule::IndexInRange, [](Sample& s) { s.add(Declare{Variable{7}}); }},
    {"an unknown memory", Rule::IndexInRange, [](Sample& s) { s.add(Load{Memory{9}}); }},
    {"an unknown label", Rule::IndexInRange, [](Sample& s) { s.add(Region{Label{4}, false}); }},
    {"an unknown hazard", Rule::IndexInRange, [](Sample& s) { s.add(Hazard{0, s.condition}); }},
    {"an unknown constant", Rule::IndexInRange,
     [](Sample& s) { s.builder.define(Kind::Int, Constant{0}); }},
    {"a fourth axis", Rule::IndexInRange, [](Sample& s) { s.builder.position(3); }},
    {"a fourth size", Rule::IndexInRange, [](Sample& s) { s.builder.size(s.gather, 3); }},

    {"a value twice", Rule::SingleDefinition, [](Sample& s) { s.add(Let{s.integer, Literal{0}}); }},
    {"a variable twice", Rule::SingleDefinition,
     [](Sample& s) { s.add(Declare{s.builder.declare(Scalar::Int)}); }},
    {"a label twice", Rule::SingleDefinition,
     [](Sample& s) {
       s.builder.region(false, [](Label) {});
       s.add(Region{Label{0}, false});
     }},

    {"a value that nothing defines", Rule::DefinitionBeforeUse,
     [](Sample& s) { s.add(If{s.fresh(Kind::Bool)}); }},
    {"a value made of itself", Rule::DefinitionBeforeUse,
     [](Sample& s) {
       const Value value = s.fresh(Kind::Int);
       s.add(Let{value, Apply{Op::Negate, {value}}});
     }},
    {"a value of the other arm", Rule::DefinitionBeforeUse,
     [](Sample& s) {
       Term inner{};
       s.builder.branch(s.condition, [&] { inner = -s.real; }, [&] { apply(Op::Abs, inner); });
     }},
    {"a variable past its block", Rule::DeclarationBeforeUse,
     [](Sample& s) {
       Variable inner{};
       s.builder.branch(s.condition, [&] { inner = s.builder.declare(Scalar::Int); });
       s.builder.read(inner);
     }},
    {"a write with no declaration", Rule::DeclarationBeforeUse,
     [](Sample& s) {
       s.kernel.variables.push_back({"v", Scalar::Int});
       s.builder.write(Variable{0}, s.integer);
     }},

    {"mixed operands", Rule::OperandKinds, [](Sample& s) { apply(Op::Add, s.real, s.integer); }},
    {"the root of an int", Rule::OperandKinds, [](Sample& s) { apply(Op::Sqrt, s.integer); }},
    {"a select on an int", Rule::OperandKinds,
     [](Sample& s) { select(s.integer, s.real, s.real); }},
    {"a branch on an int", Rule::OperandKinds, [](Sample& s) { s.add(If{s.integer}); }},
    {"a float coordinate", Rule::OperandKinds,
     [](Sample& s) { s.builder.load(s.gather, {s.real}); }},
    {"an int in a float stream", Rule::OperandKinds,
     [](Sample& s) { s.builder.store(s.output, {}, {s.integer}); }},
    {"a float in an int variable", Rule::OperandKinds,
     [](Sample& s) { s.builder.write(s.builder.declare(Scalar::Int), s.real); }},
    {"a float position", Rule::ResultKind,
     [](Sample& s) { s.builder.define(Kind::Float, Position{0}); }},
    {"an int from a float array", Rule::ResultKind,
     [](Sample& s) { s.add(Load{s.gather, {s.integer}, {s.fresh(Kind::Int)}}); }},
    {"a bool of 2", Rule::LiteralFits, [](Sample& s) { s.builder.define(Kind::Bool, Literal{2}); }},
    {"an int of 33 bits", Rule::LiteralFits,
     [](Sample& s) { s.builder.define(Kind::Int, Literal{Bits{1} << 32}); }},

    {"a leave after its region", Rule::LeaveInside,
     [](Sample& s) {
       s.builder.region(false, [](Label) {});
       s.builder.branch(s.condition, [&] { s.builder.leave(Label{0}); });
     }},
    {"a statement after a leave", Rule::LeaveLast,
     [](Sample& s) {
       s.kernel.label_count = 1;
       s.add(Region{Label{0}, true, {{Leave{Label{0}}, {}}, {Leave{Label{0}}, {}}}});
     }},

    {"a gather with no coordinate", Rule::Coordinates, [](Sample& s) { s.builder.load(s.gather); }},
    {"four coordinates", Rule::Coordinates,
     [](Sample& s) { s.builder.load(s.gather, std::vector(4, s.integer.value)); }},
    {"an output with a coordinate", Rule::Coordinates,
     [](Sample& s) { s.builder.store(s.output, {s.integer}, {s.real}); }},
    {"a short load", Rule::Components,
     [](Sample& s) { s.add(Load{s.scatter, {s.integer}, {s.fresh(Kind::Float)}}); }},
    {"a short store", Rule::Components,
     [](Sample& s) { s.builder.store(s.scatter, {s.integer}, {s.real}); }},
    {"a gap in an output", Rule::Components,
     [](Sample& s) { s.builder.store(s.output, {}, {std::optional<Value>()}); }},
    {"a load of an output", Rule::Access, [](Sample& s) { s.builder.load(s.output); }},
    {"a store to an input", Rule::Access,
     [](Sample& s) { s.builder.store(s.input, {}, {s.real}); }},
    {"a store to a gather", Rule::Access,
     [](Sample& s) { s.builder.store(s.gather, {s.integer}, {s.real}); }},
    {"a bounds check of a gather", Rule::Access,
     [](Sample& s) { s.add(BoundsCheck{s.gather, {s.integer}}); }},

    {"an input twice", Rule::InputsFirst, [](Sample& s) { s.builder.load(s.input); }},
    {"an input in a branch", Rule::InputsFirst,
     [](Sample& s) {
       const Memory late = s.builder.add_memory({"late", Access::Input, {}});
       s.builder.branch(s.condition, [&] { s.builder.load(late); });
     }},
    {"no output", Rule::OutputsLast, [](Sample& s) { s.stores_output = false; }},
    {"an output twice", Rule::OutputsLast,
     [](Sample& s) { s.builder.store(s.output, {}, {s.real}); }},
    {"an output in a branch", Rule::OutputsLast,
     [](Sample& s) { s.builder.branch(s.condition, [&] { s.store_output(); }); }},
    {"a gather after an output", Rule::OutputsLast,
     [](Sample& s) {
       s.store_output();
       s.builder.load(s.gather, {s.integer});
     }},

    {"a gather of double3", Rule::MemoryFormat,
     [](Sample& s) { s.builder.add_memory({"m", Access::Gather, {Scalar::Double, 3}}); }},
    {"a gather with a length", Rule::MemoryFormat,
     [](Sample& s) { s.kernel.memories[index(s.gather)].shared_length = 4; }},
    {"a gather after a shared memory", Rule::SharedLast,
     [](Sample& s) {
       s.kernel.group_size = 64;
       s.add_shared();
       s.builder.add_memory({"m", Access::Gather, {}});
     }},
    {"a bool constant", Rule::ConstantKind, [](Sample& s) { s.builder.add_constant(Kind::Bool); }},
    {"wavefronts of 48", Rule::WavefrontSize, [](Sample& s) { s.kernel.wavefront_size = 48; }},
    {"a barrier without groups", Rule::NeedsGroups, [](Sample& s) { s.add(Barrier{}); }},
    {"a position without groups", Rule::NeedsGroups,
     [](Sample& s) { s.builder.define(Kind::Int, PositionInGroup{}); }},
    {"shared memory without groups", Rule::NeedsGroups, [](Sample& s) { s.add_shared(); }},

    {"a reduction of four memories", Rule::ReductionStep,
     [](Sample& s) { s.kernel.is_reduction = true; }},
    {"a reduction of two formats", Rule::ReductionStep,
     [](Sample& s) {
       s.become_reduction();
       s.kernel.memories[1].format.width = 2;
     }},
    {"a size in a reduction", Rule::ReductionStep,
     [](Sample& s) {
       s.builder.size(s.input, 0);
       s.become_reduction();
     }},

    {"a sine after expansion", Rule::NoIntrinsics,
     [](Sample& s) {
       s.form.has_no_intrinsics = true;
       apply(Op::Sin, s.real);
     }},
    {"a split variable before no construct", Rule::SplitVariables,
     [](Sample& s) {
       s.form.has_split_variables = true;
       s.builder.read(s.builder.declare(Scalar::Int));
     }},
    {"a split variable read twice", Rule::SplitVariables,
     [](Sample& s) {
       s.form.has_split_variables = true;
       const Variable variable = s.builder.declare(Scalar::Int);
       s.builder.branch(s.condition, [&] { s.builder.write(variable, s.integer); });
       s.builder.read(variable);
       s.builder.read(variable);
     }},
};

TEST_CASE("the verifier finds the rule that a tree breaks, and each rule can be broken") {
  std::set<Rule> found;
  for (const Case& one : cases) {
    INFO(one.name);
    Sample sample;
    one.change(sample);
    std::optional<Rule> broken;
    try {
      sample.finish_and_verify();
    } catch (const BrokenRule& error) {
      UNSCOPED_INFO(error.what());
      found.insert(*(broken = error.rule));
    }
    CHECK(broken == one.broken);
  }
  CHECK(found.size() == index(Rule::SplitVariables) + 1);
}

TEST_CASE("the verifier's error names the author, the rule and the statement") {
  Sample sample;
  sample.builder.store(sample.gather, {sample.integer}, {sample.real});
  CHECK_THROWS_WITH(sample.finish_and_verify(),
                    Catch::Contains("after a test, kernel 'sample'") &&
                        Catch::Contains("an input or gather is never stored to") &&
                        Catch::Contains("store @table[%1] = %0"));
}

} // namespace
} // namespace brooksim::core
