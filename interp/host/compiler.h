// Turns one function of the checked tree into a Routine, when it is first called.
//
// A method for an expression emits the steps that compute it, and returns the Operand that then
// holds its value. Each section below is one file. The steps point into the tree, which outlives
// them.
#pragma once

#include "interp/host/machine.h"

#include <array>

namespace brooksim::host {

/// Of an object in memory: `base + offset`, plus each index times its stride. It has this form so
/// that `p[i][j + 1].x` is one step, with one check.
struct Address {
  struct Index {
    Slot slot;
    Word stride;
  };

  Operand base;
  Word offset = 0;
  std::array<Index, 2> indices{};
  std::size_t rank = 0; ///< How many indices are in use.
};

/// Fills in the steps of the routine.
void compile(Machine& machine, Routine& routine);

class RoutineCompiler {
public:
  RoutineCompiler(Machine& machine, Routine& routine) : machine_(machine), routine_(routine) {}

  void compile();

private:
  // ---- compiler.cpp: steps, labels and slots ----

  /// `body(frame, step)` is the whole of Step::run.
  template <class Body>
  Step& emit(Body body) {
    struct Closure final : Step {
      explicit Closure(Body body) : body(std::move(body)) {}
      const Step* run(Frame frame) const override { return body(frame, *this); }
      Body body;
    };
    return append(new Closure(std::move(body)));
  }

  /// A step that runs `body(frame)`.
  template <class Body>
  void perform(Body body) {
    emit([body = std::move(body)](Frame frame, const Step& step) {
      body(frame);
      return step.next->run(frame);
    });
  }

  /// Likewise, and keeps the Word that it gives.
  template <class Body>
  Operand compute(Body body) {
    return keep_result(emit([body = std::move(body)](Frame frame, const Step& step) {
      frame[step.result] = body(frame);
      return step.next->run(frame);
    }));
  }

  /// Goes to `label` if `test(frame)` is as `wanted`.
  template <class Test>
  void jump_when(Test test, bool wanted, LabelId label) {
    emit([test, wanted, &target = routine_.labels[label]](Frame frame, const Step& step) {
      return (test(frame) != 0) == wanted ? target : step.next->run(frame);
    });
  }

  /// Takes ownership.
  Step& append(Step* step);
  void link(std::unique_ptr<Step> step);
  Operand keep_result(Step& step);
  void set(Slot slot, Operand value);
  void jump(LabelId label);
  LabelId new_label();
  void place(LabelId label);
  Slot new_variable_slot();
  Slot slot_of(const Variable& variable);
  /// For an intermediate result. It is free again when the statement ends.
  Slot spare_slot();

  // ---- compile_statements.cpp: control flow, and the lives of locals ----
  void receive(const Variable& parameter, Slot slot);
  void statement(const Stmt& stmt);
  void scope(const Block& block);
  void evaluate(const Expr& expr);
  void declare(const Declare& node);
  void branch(const If& node);
  void loop(const Loop& node, const Location& at);
  void dispatch(const Switch& node);
  void arrive(const Label& label);
  void leave(const Expr* result);

  /// Makes a block of zeros that lasts to the end of the scope. Gives a pointer to it.
  Operand new_block(const char* name, const Location& at, const Type* type, Slot slot);
  /// Ends the locals from `first` on, whichever of them exist.
  void end_locals(std::size_t first);

  // ---- compile_expressions.cpp ----
  Operand value(const Expr& expr);
  Operand conversion(const Expr& operand, const Type* type);
  Operand binary(const Expr& expr, const Binary& node);
  Operand choice(const Conditional& node);
  /// Goes to `label` if the condition is as `wanted`.
  void test(const Expr& condition, bool wanted, LabelId label);

  // ---- compile_places.cpp: loads and stores ----

  /// The slot, if the expression names a scalar that lives in one.
  std::optional<Slot> slot_named(const Expr& expr);
  /// A pointer to a variable that lives in memory.
  Operand block_of(const Variable& variable);
  Address address(const Expr& object);
  Address target_of(const Expr& pointer);
  Operand materialize(const Address& address, const Location& at);
  /// The value of an AddressOf or an Offset.
  Operand pointer(const Expr& expr);
  Operand load(const Expr& object);
  Operand load(const Address& address, const Expr& object);
  /// Gives what the target then holds, unless that is a stream.
  Operand store(const Address& address, BitRange bits, const Type* type, Operand source,
                const Location& at);
  Operand assign(const Assign& node);
  Operand update(const Update& node, bool yields_previous);
  /// Stores the values, once the variable exists and holds zeros.
  void initialize(const Variable& variable, const Initializer& initializer);

  // ---- compile_calls.cpp ----
  Operand call(const Call& node, const Expr& expr);
  std::vector<Operand> values(const std::vector<Expr>& list);

  // ---- compile_streams.cpp ----
  /// `variable` points to the block of a stream variable.
  Operand load_stream(Operand variable, const Location& at);
  void store_stream(Operand variable, Operand ticket, const Location& at);
  Operand new_stream(const NewStream& node, const Location& at);
  void stream_statement(const StreamSwap& node, const Location& at);
  void stream_statement(const KernelCall& node, const Location& at);
  void stream_statement(const KernelDomain& node, const Location& at);
  void stream_statement(const IndexedOp& node, const Location& at);

  /// What surrounds the statement being compiled.
  struct Surroundings {
    LabelId on_break = 0, on_continue = 0;
    std::size_t first_in_switch = 0; ///< The first local that a `case` may have jumped over.
    const Location* loop = nullptr;
  };

  Machine& machine_;
  Routine& routine_;
  Surroundings around_;
  const Location* statement_ = nullptr;
  std::uint32_t scope_ = 0, last_scope_ = 0;
  Operand previous_; ///< What Previous reads.

  std::unordered_map<const Variable*, Slot> slots_;
  std::vector<Slot> spare_slots_;
  std::size_t spares_in_use_ = 0;
  std::vector<LabelId> placed_;  ///< These stand before the next step.
  Step* redirectable_ = nullptr; ///< The last step, while nothing has used its result.
};

} // namespace brooksim::host
