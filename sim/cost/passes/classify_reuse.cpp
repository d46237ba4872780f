#include "sim/cost/passes/classify_reuse.h"

#include <algorithm>

namespace brooksim::cost {
namespace {

/// What a value depends on, as a set of bits. In a compute shader, the first two stand for the
/// thread's place in its group and for the group.
using Taint = unsigned;
constexpr Taint follows_x = 1, follows_y = 2, follows_both = follows_x | follows_y;
constexpr Taint is_spread = 4; ///< Threads side by side do not have values side by side.

bool keeps_spacing(Opcode opcode) {
  using enum Opcode;
  constexpr std::array all{Mov,     MovFloat,   Add,         Min,        Max,        Floor,
                           Trunc,   AddInt,     SubInt,      MinInt,     MaxInt,     MinUint,
                           MaxUint, FloatToInt, FloatToUint, IntToFloat, UintToFloat};
  return std::ranges::count(all, opcode) > 0;
}

Taint preloaded_taint(il::File file, std::size_t place) {
  if (file == il::File::Position)
    return place == 0 ? follows_x : follows_y;
  if (file == il::File::ThreadInGroup || file == il::File::ThreadInGroupFlat)
    return follows_x;
  return file == il::File::Group || file == il::File::GroupFlat ? follows_y : follows_both;
}

Taint taint_of(std::span<const Operand> operands, const std::vector<Taint>& taints) {
  Taint taint = 0;
  for_each_virtual(operands, [&](const Operand& operand) { taint |= taints[operand.number]; });
  return taint;
}

Taint result_taint(const Instruction& instruction, std::size_t place, Taint operands) {
  if (instruction.opcode == Opcode::Preload)
    return preloaded_taint(static_cast<il::File>(instruction.controls.resource), place);
  if (instruction.unit() == Unit::Fetch)
    return operands != 0 || instruction.opcode == Opcode::ReadScratch ? follows_both | is_spread
                                                                      : 0;
  const bool keeps = keeps_spacing(instruction.opcode) && instruction.controls.scale == 1;
  return operands == 0 || keeps ? operands : operands | is_spread;
}

std::vector<Taint> taints_of(const Code& code) {
  std::vector<std::vector<const Instruction*>> readers(code.virtuals.size());
  std::vector<const Instruction*> pending;
  for_each_instruction(code, [&](const Instruction& instruction) {
    for_each_virtual(instruction.operands, [&](const Operand& operand) {
      readers[operand.number].push_back(&instruction);
    });
    if (instruction.unit() != Unit::Alu)
      pending.push_back(&instruction);
  });
  std::vector<Taint> taints(code.virtuals.size());
  while (!pending.empty()) {
    const Instruction& instruction = *pending.back();
    pending.pop_back();
    for_each_virtual(instruction.results, [&](const Operand& result) {
      const Taint added = result_taint(instruction, &result - instruction.results.data(),
                                       taint_of(instruction.operands, taints));
      if (Taint& taint = taints[result.number]; (added & ~taint) != 0) {
        taint |= added;
        pending.insert(pending.end(), readers[result.number].begin(), readers[result.number].end());
      }
    });
  }
  return taints;
}

} // namespace

void classify_reuse(Code& code) {
  const std::vector<Taint> taints = taints_of(code);
  // Only fetches along each axis show that the domain has two.
  std::array<bool, follows_both + 1> is_followed{};
  for_each_instruction(code, [&](const Instruction& instruction) {
    if (instruction.unit() == Unit::Fetch)
      is_followed[taint_of(instruction.operands, taints) & follows_both] = true;
  });

  for (Block& block : code.blocks)
    for (Instruction& fetch : block.instructions) {
      if (fetch.unit() != Unit::Fetch || fetch.opcode == Opcode::ReadScratch)
        continue;
      const Taint taint = taint_of(fetch.operands, taints), axes = taint & follows_both;
      const bool walks =
          block.loop_depth > 0 && std::ranges::any_of(fetch.operands, [&](Operand one) {
            return one.is(Operand::Kind::Virtual) && taints[one.number] == 0;
          });
      if (axes == 0 || fetch.opcode == Opcode::ReadShared || fetch.opcode == Opcode::ReadConstant ||
          (code.is_compute && axes != follows_both))
        fetch.reuse = Reuse::All;
      else if (axes != follows_both && is_followed[follows_x] && is_followed[follows_y])
        fetch.reuse = Reuse::Line;
      else if ((taint & is_spread) == 0 && !walks)
        fetch.reuse = Reuse::Neighbours;
    }
}

} // namespace brooksim::cost
