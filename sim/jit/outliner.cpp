#include "sim/jit/outliner.h"

#include "base/geometry.h"
#include "sim/jit/calling.h"

#include <llvm-c/Target.h>

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_set>

namespace brooksim::jit {
namespace {

/// Null for a constant.
Ref function_of(Ref value) {
  return LLVMIsAInstruction(value) ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(value))
         : LLVMIsAArgument(value)  ? LLVMGetParamParent(value)
                                   : nullptr;
}

/// Whether LLVM would leave the local in memory: see Slot.
bool stays_in_memory(Ref local) {
  for (LLVMUseRef use = LLVMGetFirstUse(local); use; use = LLVMGetNextUse(use))
    if (Ref user = LLVMGetUser(use); LLVMIsALoadInst(user) && LLVMGetVolatile(user))
      return true;
  return LLVMGetTypeKind(LLVMGetAllocatedType(local)) == LLVMArrayTypeKind;
}

/// The first instruction after a function's locals.
Ref start_of(Ref function) { return LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)); }

Ref place_to_store(Ref value) {
  if (LLVMIsAArgument(value))
    return start_of(function_of(value));
  Ref next = LLVMGetNextInstruction(value);
  while (LLVMIsAPHINode(next))
    next = LLVMGetNextInstruction(next);
  return next;
}

void copy_attributes(Ref from, Ref to) {
  std::vector<LLVMAttributeRef> all(LLVMGetAttributeCountAtIndex(from, LLVMAttributeFunctionIndex));
  LLVMGetAttributesAtIndex(from, LLVMAttributeFunctionIndex, all.data());
  for (LLVMAttributeRef attribute : all)
    LLVMAddAttributeAtIndex(to, LLVMAttributeFunctionIndex, attribute);
}

/// Ends the present function, and turns its jumps into other functions into returns of 1, 2 and so
/// on. Returns their targets in that order.
std::vector<IrBlock> return_from(const Ir& ir, Ref function) {
  IrBlock end = LLVMGetInsertBlock(ir.builder()), exit = ir.new_block();
  ir.continue_in(exit);
  Ref way = LLVMBuildPhi(ir.builder(), ir.i32, ""), to_the_end = ir.int32(0);
  LLVMAddIncoming(way, &to_the_end, &end, 1);
  LLVMBuildRet(ir.builder(), way);

  std::vector<IrBlock> targets;
  std::unordered_map<IrBlock, IrBlock> stubs; // By target.
  for (IrBlock block = LLVMGetFirstBasicBlock(function); block != exit;
       block = LLVMGetNextBasicBlock(block)) {
    Ref jump = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); ++i) {
      IrBlock target = LLVMGetSuccessor(jump, i);
      if (LLVMGetBasicBlockParent(target) == function)
        continue;
      IrBlock& stub = stubs[target];
      if (!stub) {
        targets.push_back(target);
        Ref number = ir.int32(std::ssize(targets));
        ir.enter(stub = ir.new_block());
        ir.jump(exit);
        LLVMAddIncoming(way, &number, &stub, 1);
      }
      LLVMSetSuccessor(jump, i, stub);
    }
  }
  ir.enter(exit);
  return targets;
}

/// The place of each shared value and local.
class Storage {
public:
  Storage(const Ir& ir, Ref root, Ref address, const Refs& shared)
      : ir_(ir), root_(root), address_(address) {
    for (Ref value : shared) {
      IrType type = LLVMIsAAllocaInst(value) ? LLVMGetAllocatedType(value) : type_of(value);
      const std::size_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(ir.module()), type);
      offsets_[value] = round_up(size_, std::min(std::bit_ceil(bytes), cache_line));
      size_ = offsets_[value] + bytes;
    }
  }

  std::size_t size() const { return size_; }
  Ref address_in(Ref function) const {
    return function == root_ ? address_ : LLVMGetParam(function, 0);
  }

  /// Works out where the value is kept, just before an instruction, and goes on writing there.
  Ref address_before(Ref instruction, Ref value) const {
    LLVMPositionBuilderBefore(ir_.builder(), instruction);
    return ir_.advance(address_in(function_of(instruction)), offsets_.at(value));
  }

  /// A local that stands for a shared one from a function's start to its `exit`. LLVM can keep it
  /// in a register.
  Ref private_copy(Ref local, Ref exit) const {
    IrType type = LLVMGetAllocatedType(local);
    Ref function = function_of(exit);
    LLVMPositionBuilderBefore(ir_.builder(),
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    Ref copy = LLVMBuildAlloca(ir_.builder(), type, "");
    ir_.store(ir_.load(type, address_before(start_of(function), local)), copy);
    Ref address = address_before(exit, local);
    ir_.store(ir_.get(copy), address);
    return copy;
  }

private:
  const Ir& ir_;
  Ref root_, address_;
  std::size_t size_ = 0;
  std::unordered_map<Ref, std::size_t> offsets_;
};

} // namespace

void Outliner::outline(const Ir::Body& body) {
  IrBlock here = LLVMGetInsertBlock(ir_.builder());
  Ref callee = functions_.emplace_back(ir_.begin_function("chunk", ir_.i32, {ir_.pointer}));
  LLVMSetLinkage(callee, LLVMInternalLinkage);
  copy_attributes(functions_[0], callee);
  body();
  const std::vector<IrBlock> targets = return_from(ir_, callee);
  Ref exit = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(ir_.builder()));

  ir_.resume_function(here);
  Ref call =
      ir_.call(ir_.i32, callee, {LLVMGetPoison(ir_.pointer)}); // connect() sets the argument.
  for (std::size_t i = 0; i < targets.size(); ++i)
    ir_.proceed_if(ir_.compare(LLVMIntNE, call, ir_.int32(i + 1)), targets[i]);
  callees_[callee] = {call, exit, functions_.back() == callee};
}

std::size_t Outliner::connect(const std::function<Ref()>& find_storage) {
  if (callees_.empty())
    return 0;
  const std::vector<Use> uses = shared_uses();
  Refs shared; // In the same order in every run, as the cache of objects needs.
  std::unordered_set<Ref> seen, in_memory;
  for (const auto [instruction, operand] : uses) {
    Ref value = LLVMGetOperand(instruction, operand);
    if (!seen.insert(value).second)
      continue;
    shared.push_back(value);
    if (LLVMIsAAllocaInst(value) && stays_in_memory(value))
      in_memory.insert(value);
  }

  LLVMPositionBuilderBefore(ir_.builder(), start_of(functions_[0]));
  const Storage storage(ir_, functions_[0], find_storage(), shared);
  for (const auto& [function, callee] : callees_)
    LLVMSetOperand(callee.call, 0, storage.address_in(function_of(callee.call)));

  // A function loads a value once. It copies a local too, unless a callee might change the
  // original.
  std::map<std::pair<Ref, Ref>, Ref> copies; // By function and value.
  const auto stand_in = [&](Ref value, Ref user) {
    Ref function = function_of(user);
    const bool is_local = LLVMIsAAllocaInst(value) != nullptr;
    const bool is_leaf = function != functions_[0] && callees_.at(function).is_leaf;
    if (is_local && (!is_leaf || in_memory.contains(value)))
      return storage.address_before(user, value);
    Ref& copy = copies[{function, value}];
    if (!copy)
      copy = is_local ? storage.private_copy(value, callees_.at(function).exit)
                      : ir_.load(type_of(value),
                                 storage.address_before(place_to_load(value, function), value));
    return copy;
  };
  for (const auto [instruction, operand] : uses)
    LLVMSetOperand(instruction, operand,
                   stand_in(LLVMGetOperand(instruction, operand), instruction));
  for (Ref value : shared)
    if (!LLVMIsAAllocaInst(value))
      ir_.store(value, storage.address_before(place_to_store(value), value));
  return storage.size();
}

std::vector<Outliner::Use> Outliner::shared_uses() const {
  std::vector<Use> uses;
  std::unordered_set<Ref> shared_locals;
  for (Ref function : functions_)
    for (IrBlock block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
      for (Ref user = LLVMGetFirstInstruction(block); user; user = LLVMGetNextInstruction(user))
        for (unsigned i = 0, count = LLVMGetNumOperands(user); i < count; ++i) {
          Ref value = LLVMGetOperand(user, i), home = function_of(value);
          const bool is_foreign = home && home != function;
          if (is_foreign || LLVMIsAAllocaInst(value))
            uses.push_back({user, i});
          if (is_foreign && LLVMIsAAllocaInst(value))
            shared_locals.insert(value);
        }
  std::erase_if(uses, [&](Use use) {
    Ref value = LLVMGetOperand(use.instruction, use.operand);
    return LLVMIsAAllocaInst(value) && !shared_locals.contains(value);
  });
  return uses;
}

Ref Outliner::place_to_load(Ref value, Ref function) const {
  for (Ref home = function_of(value); home != functions_[0];) {
    Ref call = callees_.at(home).call;
    home = function_of(call);
    if (home == function)
      return LLVMGetNextInstruction(call);
  }
  return start_of(function);
}

} // namespace brooksim::jit
