// Emits the statements that hold no blocks: definitions, variables, loads and stores.
#pragma once

#include "sim/jit/body.h"

#include <unordered_map>

namespace brooksim::jit {

/// A variable of the generated code that holds Lanes.
class Slot {
public:
  /// LLVM leaves one that is `in_memory` there, rather than find its values and registers for them.
  Slot(const Gang& gang, core::Kind kind, bool is_uniform, bool in_memory = false);

  Lanes get() const;
  void set(const Lanes& value) const;
  /// Changes only the lanes in `mask`.
  void blend(const Lanes& mask, const Lanes& value) const;
  void clear() const;

  const Refs& locals() const { return locals_; }

private:
  const Gang* gang_;
  IrType scalar_;
  bool in_memory_;
  Refs locals_;
};

class Statements {
public:
  Statements(const Gang& gang, const core::Kernel& kernel, const core::Variations& variations,
             const Specialization& specialization, const Surroundings& surroundings);

  void emit(const core::Let& let);
  void emit(const core::Declare& declare);
  void emit(const core::Write& write);
  void emit(const core::Load& load);
  void emit(const core::Store& store);
  void emit(const core::Barrier& barrier) const {
    if (!barrier.is_fence)
      surroundings_.barrier();
  }
  void emit(const core::Hazard& /*hazard*/) const {}
  void emit(const core::BoundsCheck& /*check*/) const {}

  const Lanes& lanes(core::Value value) const { return values_[index(value)].lanes; }
  /// All that holds a variable which has been declared.
  Refs locals_of(core::Variable variable) const;
  /// To all the instances of the gang.
  void reset_mask() const { mask.set(gang_.first_lanes(surroundings_.count)); }

  const Slot mask;    ///< The lanes that are running.
  unsigned loops = 0; ///< Around the statement.

private:
  struct Locals {
    Slot lanes;
    Ref first = nullptr, holds = nullptr; ///< Locals for the progression, if it has one.
  };

  Operand apply(core::Value result, const core::Apply& apply) const;
  Lanes rotate(const core::Apply& left_shift) const;
  /// Those whose values may matter. The mask does not tell which if elements stay packed.
  Lanes live_lanes() const;
  Operand read(core::Variable variable) const;
  /// Whether uniform floats have progressions too. See Operand.
  bool counts_in_integers() const { return surroundings_.bailout || surroundings_.is_interior; }
  Activity activity_of(const core::Load& load) const;
  Coordinates coordinates(const std::vector<core::Value>& values) const;
  /// Of the gang's first element in a contained Input or Output.
  Ref stream_address(core::Memory memory) const;

  const Gang& gang_;
  const Ir& ir_;
  const core::Kernel& kernel_;
  const core::Variations& variations_;
  const Specialization& specialization_;
  const Surroundings& surroundings_;
  const Staging staging_;
  const std::unordered_map<const core::Load*, const core::Load*> neighbours_;
  std::unordered_map<const core::Load*, WordPair> pairs_; ///< By the first of two neighbours.
  std::vector<Operand> values_;
  std::vector<std::optional<Locals>> variables_;
};

} // namespace brooksim::jit
