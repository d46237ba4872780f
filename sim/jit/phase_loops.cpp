#include "sim/jit/phase_loops.h"

#include "sim/ir/walk.h"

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
    for (const Variable variable : loop.restored)
      for (Ref local : statements.locals_of(variable))
        ir.store(ir.load(LLVMGetAllocatedType(local), address_of(local, number)), local);
    body();
    for (const Variable variable : loop.saved)
      for (Ref local : statements.locals_of(variable))
        ir.store(ir.get(local), address_of(local, number));
  });
}

Ref PhaseLoops::address_of(Ref local, Ref gang_number) {
  const Ir& ir = gang_.ir;
  const std::size_t size =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(ir.module()), LLVMGetAllocatedType(local));
  const auto [offset, is_new] = offsets_.try_emplace(local, frames_size_);
  if (is_new)
    frames_size_ += round_up(gangs_ * size, cache_line);
  return ir.advance(ir.advance(frames_, offset->second), gang_number, size);
}

} // namespace brooksim::jit
