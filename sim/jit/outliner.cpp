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

/// Where each shared value is kept.
struct Layout {
  void add(const Ir& ir, Ref value) {
    if (offsets.contains(value))
      return;
    IrType type = LLVMIsAAllocaInst(value) ? LLVMGetAllocatedType(value) : type_of(value);
    const std::size_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(ir.module()), type);
    values.push_back(value);
    offsets[value] = round_up(size, std::min(std::bit_ceil(bytes), cache_line));
    size = offsets[value] + bytes;
  }

  Refs values; ///< In an order that is the same in every run, as the cache needs.
  std::unordered_map<Ref, std::size_t> offsets;
  std::size_t size = 0;
};

} // namespace

void Outliner::outline(const Ir::Body& body) {
  IrBlock here = LLVMGetInsertBlock(ir_.builder());
  IrType nothing = LLVMVoidTypeInContext(ir_.context());
  Ref part = functions_.emplace_back(ir_.begin_function("part", nothing, {ir_.pointer}));
  LLVMSetLinkage(part, LLVMInternalLinkage);
  copy_attributes(functions_[0], part);
  body();
  LLVMBuildRetVoid(ir_.builder());
  ir_.resume_function(here);
  calls_[part] = ir_.call(nothing, part, {LLVMGetPoison(ir_.pointer)});
}

void Outliner::connect() {
  if (calls_.empty())
    return;
  const std::vector<Use> uses = shared_uses();
  Layout layout;
  for (const auto [instruction, operand] : uses)
    layout.add(ir_, LLVMGetOperand(instruction, operand));

  Ref storage = ir_.local_bytes(layout.size);
  const auto storage_in = [&](Ref function) {
    return function == functions_[0] ? storage : LLVMGetParam(function, 0);
  };
  for (const auto& [part, call] : calls_)
    LLVMSetOperand(call, 0, storage_in(function_of(call)));
  const auto address_before = [&](Ref place, Ref value) {
    LLVMPositionBuilderBefore(ir_.builder(), place);
    return ir_.advance(storage_in(function_of(place)), layout.offsets.at(value));
  };

  std::map<std::pair<Ref, Ref>, Ref> copies; // By function and value.
  for (const auto [instruction, operand] : uses) {
    Ref value = LLVMGetOperand(instruction, operand), function = function_of(instruction);
    Ref& copy = copies[{function, value}];
    if (LLVMIsAAllocaInst(value))
      copy = address_before(instruction, value);
    else if (!copy)
      copy = ir_.load(type_of(value), address_before(place_to_load(value, function), value));
    LLVMSetOperand(instruction, operand, copy);
  }
  for (Ref value : layout.values)
    if (!LLVMIsAAllocaInst(value))
      ir_.store(value, address_before(place_to_store(value), value));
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
    Ref call = calls_.at(home);
    home = function_of(call);
    if (home == function)
      return LLVMGetNextInstruction(call);
  }
  return start_of(function);
}

} // namespace brooksim::jit
