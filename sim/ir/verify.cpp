// One walk, which knows the values, variables and labels that are in scope. An index is checked
// before anything is looked up by it, so any tree can be verified.

#include "sim/ir/verify.h"

#include "base/match.h"
#include "sim/ir/print.h"
#include "sim/ir/walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

namespace brooksim::core {
namespace {

std::string_view wording(Rule rule) {
  switch (rule) {
  case Rule::IndexInRange: return "each number names something that the kernel has";
  case Rule::SingleDefinition: return "a value, a variable or a label is defined once";
  case Rule::DefinitionBeforeUse:
    return "a value is used after its definition, and within the same block";
  case Rule::DeclarationBeforeUse:
    return "a variable is used after its declaration, and within the same block";
  case Rule::OperandKinds: return "each operand has the kind that its place requires";
  case Rule::ResultKind: return "a value has the kind that its definition gives";
  case Rule::LiteralFits: return "a literal has no more bits than its kind";
  case Rule::LeaveInside: return "a leave lies inside the region that it names";
  case Rule::LeaveLast: return "a leave is the last statement of its block";
  case Rule::Coordinates:
    return "an input or output takes no coordinates, and any other memory one to three";
  case Rule::Components:
    return "a load or store has a value for each component, but for gaps in a scatter or shared "
           "store";
  case Rule::Access: return "an input or gather is never stored to, and an output never loaded";
  case Rule::InputsFirst:
    return "an input is loaded at most once, before any control flow, store or barrier";
  case Rule::OutputsLast:
    return "an output is stored exactly once, after all else that has an effect";
  case Rule::MemoryFormat:
    return "an element has a component, and unless it is an input's, at most four and 16 bytes; "
           "a memory has a length if and only if it is shared";
  case Rule::SharedLast: return "shared memories come after all others";
  case Rule::ConstantKind: return "no constant is a bool";
  case Rule::WavefrontSize: return "a wavefront has 32 or 64 instances";
  case Rule::NeedsGroups: return "barriers, positions in a group and shared memories need groups";
  case Rule::ReductionStep:
    return "a reduction has n inputs, n more and n outputs of the same n formats, and then only "
           "gathers; it has no groups, and asks for the size of none but those";
  case Rule::NoIntrinsics: return "no intrinsic is left once they are expanded";
  case Rule::SplitVariables:
    return "a split variable is declared just before an if or a region, and read at most once";
  }
  return {};
}

template <class... Nodes>
bool is_one_of(const Stmt& stmt) {
  return (std::holds_alternative<Nodes>(stmt.node) || ...);
}

/// The ids of one sort, and whether each may be used at this point of the walk.
class Scopes {
public:
  explicit Scopes(std::size_t count) : states_(count) {}

  std::size_t size() const { return states_.size(); }
  bool is_visible(std::size_t id) const { return states_[id] == State::Visible; }

  /// Returns false if it has been defined before.
  bool define(std::size_t id) {
    visible_.push_back(id);
    return std::exchange(states_[id], State::Visible) == State::Undefined;
  }

  /// close() ends the scope of all that was defined since open().
  std::size_t open() const { return visible_.size(); }
  void close(std::size_t opened) {
    for (; visible_.size() > opened; visible_.pop_back())
      states_[visible_.back()] = State::Ended;
  }

private:
  enum class State : std::uint8_t { Undefined, Visible, Ended };

  std::vector<State> states_;
  std::vector<std::size_t> visible_;
};

class Verifier {
public:
  Verifier(const Kernel& kernel, std::string_view author, Form form)
      : kernel_(kernel), author_(author), form_(form), values_(kernel.values.size()),
        variables_(kernel.variables.size()), labels_(kernel.label_count),
        reads_(kernel.variables.size()), accesses_(kernel.memories.size()) {}

  void run() && {
    interface();
    if (kernel_.is_reduction)
      reduction();
    statements(kernel_.body);
    current_ = nullptr;
    for (std::size_t i = 0; i < kernel_.memories.size(); ++i)
      require(kernel_.memories[i].access != Access::Output || accesses_[i] == 1, Rule::OutputsLast);
  }

private:
  /// How far the outermost block has got.
  enum class Phase { Inputs, Body, Outputs };

  void require(bool holds, Rule rule) const {
    if (holds)
      return;
    Diagnostic diagnostic{
        .location = current_ ? current_->location : kernel_.location,
        .message = fmt::format("internal error: after {}, kernel '{}' breaks the rule that {}",
                               author_, kernel_.name, wording(rule))};
    if (current_)
      diagnostic.notes.push_back({{}, "the statement is: " + to_string(*current_, kernel_)});
    throw BrokenRule(rule, diagnostic);
  }

  void interface() const {
    constexpr std::size_t max_width = 4, max_bytes = 16;
    const auto is_shared = [](const MemoryInfo& memory) { return memory.access == Access::Shared; };
    for (const MemoryInfo& memory : kernel_.memories) {
      const bool is_small = memory.format.width <= max_width && size_of(memory.format) <= max_bytes;
      require(memory.format.width > 0 && (is_small || memory.access == Access::Input) &&
                  is_shared(memory) == (memory.shared_length > 0),
              Rule::MemoryFormat);
      require(!is_shared(memory) || kernel_.group_size > 0, Rule::NeedsGroups);
    }
    require(std::ranges::is_sorted(kernel_.memories, {}, is_shared), Rule::SharedLast);
    require(std::ranges::count(kernel_.constants, Kind::Bool) == 0, Rule::ConstantKind);
    require(kernel_.wavefront_size == min_wavefront_size ||
                kernel_.wavefront_size == max_wavefront_size,
            Rule::WavefrontSize);
  }

  void reduction() const {
    const std::vector<MemoryInfo>& memories = kernel_.memories;
    const std::size_t leaves = kernel_.reduced_leaves();
    require(leaves > 0 && memories.size() >= 3 * leaves && kernel_.group_size == 0,
            Rule::ReductionStep);
    for (const MemoryInfo& memory : std::span(memories).subspan(3 * leaves))
      require(memory.access == Access::Gather, Rule::ReductionStep);
    for (std::size_t i = 0; i < 3 * leaves; ++i)
      require(memories[i].access == (i < 2 * leaves ? Access::Input : Access::Output) &&
                  memories[i].format == memories[i % leaves].format,
              Rule::ReductionStep);
  }

  void statements(const Block& block) {
    const std::size_t values = values_.open(), variables = variables_.open();
    bool awaits_construct = false; // A variable has been declared for the next If or Region.
    for (const Stmt& stmt : block) {
      current_ = &stmt;
      require(!is_one_of<Leave>(stmt) || &stmt == &block.back(), Rule::LeaveLast);
      if (form_.has_split_variables) {
        const auto* declare = std::get_if<Declare>(&stmt.node);
        awaits_construct = (declare && index(declare->variable) < kernel_.variables.size() &&
                            !kernel_.stays_in_memory(declare->variable)) ||
                           (awaits_construct && !is_one_of<If, Region>(stmt));
        require(!awaits_construct || (is_one_of<Declare, Write>(stmt) && &stmt != &block.back()),
                Rule::SplitVariables);
      }
      statement(stmt, &block == &kernel_.body);
    }
    values_.close(values);
    variables_.close(variables);
  }

  void statement(const Stmt& stmt, bool is_outermost) {
    for_each_operand(stmt,
                     [&](Value operand) { use(values_, operand, Rule::DefinitionBeforeUse); });
    for_each_result(stmt, [&](Value result) { define(values_, result); });
    const std::size_t labels = labels_.open();
    std::visit([&](const auto& node) { check(node); }, stmt.node);
    order(stmt, is_outermost);
    for_each_block(stmt, [&](const Block& inner) { statements(inner); });
    labels_.close(labels);
  }

  /// Inputs come first and Outputs last, so that one buffer may be both.
  void order(const Stmt& stmt, bool is_outermost) {
    const auto* load = std::get_if<Load>(&stmt.node);
    const auto* store = std::get_if<Store>(&stmt.node);
    if (load && info(load->memory).access == Access::Input) {
      require(phase_ == Phase::Inputs && ++accesses_[index(load->memory)] == 1, Rule::InputsFirst);
    } else if (store && info(store->memory).access == Access::Output) {
      require(is_outermost && ++accesses_[index(store->memory)] == 1, Rule::OutputsLast);
      phase_ = Phase::Outputs;
    } else if (phase_ == Phase::Outputs) {
      require(is_one_of<Let>(stmt), Rule::OutputsLast);
    } else if (is_one_of<If, Region, Store, Barrier>(stmt)) {
      phase_ = Phase::Body;
    }
  }

  void check(const Let& let) {
    const Kind kind = kernel_.kind(let.result);
    const Kind given = match(
        let.definition,
        [&](const Literal& literal) {
          require(kind == Kind::Double || literal.bits <= (kind == Kind::Bool ? 1 : UINT32_MAX),
                  Rule::LiteralFits);
          return kind;
        },
        [&](const Apply& apply) { return operation(apply); },
        [&](const Read& read) {
          use(variables_, read.variable, Rule::DeclarationBeforeUse);
          require(!form_.has_split_variables || kernel_.stays_in_memory(read.variable) ||
                      ++reads_[index(read.variable)] == 1,
                  Rule::SplitVariables);
          return kernel_.kind(read.variable);
        },
        [&](const Constant& constant) {
          require(constant.slot < kernel_.constants.size(), Rule::IndexInRange);
          return kernel_.constants[constant.slot];
        },
        [&](const Position& position) {
          require(position.axis < 3, Rule::IndexInRange);
          return Kind::Int;
        },
        [&](const PositionInGroup&) {
          require(kernel_.group_size > 0, Rule::NeedsGroups);
          return Kind::Int;
        },
        [&](const Size& size) {
          require(index(size.memory) < kernel_.memories.size() && size.axis < 3,
                  Rule::IndexInRange);
          require(!kernel_.is_reduction || info(size.memory).access == Access::Gather,
                  Rule::ReductionStep);
          return Kind::Int;
        });
    require(kind == given, Rule::ResultKind);
  }

  /// Returns the kind of the result.
  Kind operation(const Apply& apply) const {
    require(!form_.has_no_intrinsics || !is_intrinsic(apply.op), Rule::NoIntrinsics);
    const auto operands = std::span(apply.operands).first(arity(apply.op));
    const Kind kind = kernel_.kind(operands.back());
    require(accepts(apply.op, kind), Rule::OperandKinds);
    for (std::size_t i = 0; i < operands.size(); ++i)
      expect(operands[i], apply.op == Op::Select && i == 0 ? Kind::Bool : kind);
    return result_kind(apply.op, kind);
  }

  void check(const Declare& declare) { define(variables_, declare.variable); }

  void check(const Write& write) const {
    use(variables_, write.variable, Rule::DeclarationBeforeUse);
    expect(write.value, kernel_.kind(write.variable));
  }

  void check(const Load& load) const {
    const MemoryInfo& memory = element(load.memory, load.coordinates);
    require(memory.access != Access::Output, Rule::Access);
    require(load.results.size() == memory.format.width, Rule::Components);
    for (const Value result : load.results)
      require(kernel_.kind(result) == kind_of(memory.format.scalar), Rule::ResultKind);
  }

  void check(const Store& store) const {
    const MemoryInfo& memory = element(store.memory, store.coordinates);
    require(memory.access != Access::Input && memory.access != Access::Gather, Rule::Access);
    require(store.values.size() == memory.format.width, Rule::Components);
    for (const std::optional<Value> value : store.values)
      if (value)
        expect(*value, kind_of(memory.format.scalar));
      else
        require(memory.access != Access::Output, Rule::Components);
  }

  void check(const If& branch) const { expect(branch.condition, Kind::Bool); }
  void check(const Region& region) { define(labels_, region.label); }
  void check(const Leave& leave) const { use(labels_, leave.label, Rule::LeaveInside); }
  void check(const Barrier& /*barrier*/) const {
    require(kernel_.group_size > 0, Rule::NeedsGroups);
  }

  void check(const Hazard& hazard) const {
    require(hazard.number < kernel_.hazards.size(), Rule::IndexInRange);
    expect(hazard.condition, Kind::Bool);
  }

  void check(const BoundsCheck& bounds) const {
    const Access access = element(bounds.memory, bounds.coordinates).access;
    require(access == Access::Scatter || access == Access::Shared, Rule::Access);
  }

  const MemoryInfo& element(Memory memory, const std::vector<Value>& coordinates) const {
    const Access access = info(memory).access;
    const bool is_stream = access == Access::Input || access == Access::Output;
    require(is_stream == coordinates.empty() && coordinates.size() <= 3, Rule::Coordinates);
    for (const Value coordinate : coordinates)
      expect(coordinate, Kind::Int);
    return info(memory);
  }

  const MemoryInfo& info(Memory memory) const {
    require(index(memory) < kernel_.memories.size(), Rule::IndexInRange);
    return kernel_.memories[index(memory)];
  }

  void expect(Value operand, Kind kind) const {
    require(kernel_.kind(operand) == kind, Rule::OperandKinds);
  }

  void define(Scopes& scopes, auto id) const {
    require(index(id) < scopes.size(), Rule::IndexInRange);
    require(scopes.define(index(id)), Rule::SingleDefinition);
  }

  void use(const Scopes& scopes, auto id, Rule rule) const {
    require(index(id) < scopes.size(), Rule::IndexInRange);
    require(scopes.is_visible(index(id)), rule);
  }

  const Kernel& kernel_;
  const std::string_view author_;
  const Form form_;
  Scopes values_, variables_, labels_;
  std::vector<unsigned> reads_;    ///< By variable.
  std::vector<unsigned> accesses_; ///< By memory, for Inputs and Outputs.
  Phase phase_ = Phase::Inputs;
  const Stmt* current_ = nullptr;
};

} // namespace

void verify(const Kernel& kernel, std::string_view author, Form form) {
  Verifier(kernel, author, form).run();
}

} // namespace brooksim::core
