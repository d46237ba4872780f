#include "sim/jit/split_blocks.h"

#include "sim/jit/ir.h"

namespace brooksim::jit {
namespace {

/// In instructions. An estimate: long enough that the jumps between pieces cost nothing.
constexpr std::size_t piece_length = 400;

void redirect_jumps(IrBlock from, IrBlock to) {
  while (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(from))) {
    Ref jump = LLVMGetUser(use);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); ++i)
      if (LLVMGetSuccessor(jump, i) == from)
        LLVMSetSuccessor(jump, i, to);
  }
}

/// The block keeps its last instructions, so the phis of its successors stay right.
void split_block(LLVMContextRef context, IrBlock block) {
  Refs instructions;
  for (Ref one = LLVMGetFirstInstruction(block); one; one = LLVMGetNextInstruction(one))
    instructions.push_back(one);
  if (instructions.size() < 2 * piece_length)
    return;

  const Owned<LLVMBuilderRef, LLVMDisposeBuilder> builder(LLVMCreateBuilderInContext(context));
  const auto go_on_in = [&](IrBlock next) {
    LLVMBuildBr(builder.get(), next);
    LLVMPositionBuilderAtEnd(builder.get(), next);
    LLVMBlockAddress(LLVMGetBasicBlockParent(next), next); // LLVM merges no block that has one.
  };
  IrBlock first = LLVMInsertBasicBlockInContext(context, block, "");
  redirect_jumps(block, first);
  LLVMPositionBuilderAtEnd(builder.get(), first);
  for (std::size_t i = 0; i + 1 < instructions.size(); ++i) {
    // Past the entry block, a local would have no fixed place, and its address a register
    // throughout.
    const bool must_come_first =
        LLVMIsAPHINode(instructions[i]) || LLVMIsAAllocaInst(instructions[i]);
    if (i % piece_length == piece_length - 1 && !must_come_first)
      go_on_in(LLVMInsertBasicBlockInContext(context, block, ""));
    LLVMInstructionRemoveFromParent(instructions[i]);
    LLVMInsertIntoBuilder(builder.get(), instructions[i]);
  }
  LLVMBuildBr(builder.get(), block);
}

} // namespace

void split_blocks(LLVMModuleRef module) {
  for (Ref function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    for (IrBlock block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
      split_block(LLVMGetModuleContext(module), block);
}

} // namespace brooksim::jit
