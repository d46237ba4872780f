// Loop fission: runs each phase of a kernel (see core::find_phases()) as a loop over the gangs of a
// group. No gang is ever suspended, and one may be as narrow as suits the registers.
//
// A variable that outlives a phase is restored at the top of the loop and saved at its end. Its
// copy for each gang is kept in Tile::frames.
#pragma once

#include "sim/ir/analysis/phases.h"
#include "sim/jit/statements.h"

#include <unordered_map>

namespace brooksim::jit {

class PhaseLoops {
public:
  /// Tells the Surroundings which gang of the group runs, by its number.
  using Locate = std::function<void(Ref)>;

  /// `kernel` is a result of core::separate_phases().
  PhaseLoops(const Gang& gang, const core::Kernel& kernel, Ref frames, Locate locate);

  /// Empty if no phase starts there.
  core::Phase phase_starting_at(const core::Stmt& stmt) const;
  /// `body` emits the phase for one gang. Afterwards its uniform values are those of the last.
  void emit(core::Phase phase, Statements& statements, const Ir::Body& body);

  /// What `frames` must hold for the phases that have been emitted.
  std::size_t frames_size() const { return frames_size_; }

private:
  struct Loop {
    core::Phase phase;
    std::vector<core::Variable> restored, saved;
    bool stores_to_memory = false;
  };

  /// One of a variable's locals, and where a gang keeps it between phases.
  struct Copy {
    Ref local, address;
  };

  std::vector<Copy> copies_of(core::Variable variable, const Statements& statements,
                              Ref gang_number);

  const Gang& gang_;
  const Ref frames_;
  const Locate locate_;
  const std::uint32_t gangs_;                               ///< In a group.
  std::unordered_map<const core::Stmt*, Loop> loops_;       ///< By their first statements.
  std::unordered_map<core::Variable, std::size_t> offsets_; ///< In `frames_`.
  std::size_t frames_size_ = 0;
};

} // namespace brooksim::jit
