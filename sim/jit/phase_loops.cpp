#include "sim/jit/phase_loops.h"

#include "sim/ir/walk.h"
#include "sim/jit/tiling.h"

#include <llvm-c/Target.h>

#include <set>

namespace brooksim::jit {
namespace {

using namespace core;

struct Mentions {
  std::set<Variable> declared, used, written;
  bool stores_to_memory = false;
};

Mentions mentions_in(const Kernel& kernel, Phase phase) {
  Mentions found;
  for_each_statement(phase, [&](const Stmt& stmt) {
    if (const auto* read = definition_in<Read>(stmt)) {
      found.used.insert(read->variable);
    } else if (const auto* write = std::get_if<Write>(&stmt.node)) {
      found.used.insert(write->variable); // Some lanes, or some branches, may leave it as it was.
      found.written.insert(write->variable);
    } else if (const auto* declare = std::get_if<Declare>(&stmt.node)) {
      found.declared.insert(declare->variable);
      if (kernel.stays_in_memory(declare->variable)) // Any other is written before it is read.
        found.written.insert(declare->variable);
    }
    found.stores_to_memory |= std::holds_alternative<Store>(stmt.node);
  });
  return found;
}

} // namespace

PhaseLoops::PhaseLoops(const Gang& gang, const Kernel& kernel, Ref frames, Locate locate)
    : gang_(gang), frames_(frames), locate_(std::move(locate)),
      gangs_(divide_up(kernel.group_size, gang.size())) {
  const std::vector<Phase> phases = find_phases(kernel);
  std::vector<bool> outlives(kernel.variables.size());
  for (const Phase phase : phases) {
    const auto [declared, used, written, has_store] = mentions_in(kernel, phase);
    Loop& loop = loops_[phase.data()] = {phase, {}, {written.begin(), written.end()}, has_store};
    std::ranges::set_difference(used, declared, std::back_inserter(loop.restored));
    for (const Variable variable : loop.restored)
      outlives[index(variable)] = true;
  }
  for (auto& [first, loop] : loops_)
    std::erase_if(loop.saved, [&](Variable variable) { return !outlives[index(variable)]; });
}

Phase PhaseLoops::phase_starting_at(const Stmt& stmt) const {
  const auto loop = loops_.find(&stmt);
  return loop == loops_.end() ? Phase{} : loop->second.phase;
}

void PhaseLoops::emit(Phase phase, Statements& statements, const Ir::Body& body) {
  const Ir& ir = gang_.ir;
  const Loop& loop = loops_.at(phase.data());
  // A phase with no effect only works out a collective branch, and any one gang can do that.
  const bool has_effect = loop.stores_to_memory || !loop.saved.empty();
  ir.count(ir.int32(has_effect ? gangs_ : 1), ir.int32(1), [&](Ref number) {
    gang_.count(Path::PhaseLoop);
    locate_(number);
    statements.reset_mask();
    for (const Variable variable : loop.restored) {
      // Each phase gets new locals. LLVM would be slow to promote those that span many.
      statements.emit(Declare{variable});
      for (const auto [local, copy] : copies_of(variable, statements, number))
        ir.store(ir.load(LLVMGetAllocatedType(local), copy), local);
    }
    body();
    for (const Variable variable : loop.saved)
      for (const auto [local, copy] : copies_of(variable, statements, number))
        ir.store(ir.get(local), copy);
  });
}

std::vector<PhaseLoops::Copy> PhaseLoops::copies_of(Variable variable, const Statements& statements,
                                                    Ref gang_number) {
  const Ir& ir = gang_.ir;
  std::vector<Copy> copies;
  std::size_t offset = offsets_.try_emplace(variable, frames_size_).first->second;
  for (Ref local : statements.locals_of(variable)) {
    const std::size_t size =
        LLVMABISizeOfType(LLVMGetModuleDataLayout(ir.module()), LLVMGetAllocatedType(local));
    // The offset comes last, or LLVM would hoist each address and then have to spill them all.
    copies.push_back({local, ir.advance(ir.advance(frames_, gang_number, size), offset)});
    offset += round_up(gangs_ * size, cache_line);
  }
  frames_size_ = std::max(frames_size_, offset);
  return copies;
}

} // namespace brooksim::jit
