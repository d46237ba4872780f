#include "sim/cost/passes/coalesce.h"

#include "sim/cost/liveness.h"

#include <algorithm>
#include <numeric>

namespace brooksim::cost {
namespace {

bool is_copy(const Instruction& instruction) {
  return instruction.opcode == Opcode::Mov && instruction.operands[0].is_plain() &&
         instruction.operands[0].is(Operand::Kind::Virtual);
}

void group_results(Code& code) {
  for_each_instruction(code, [&](const Instruction& instruction) {
    if (instruction.unit() == Unit::Alu || instruction.results.empty())
      return;
    code.groups.emplace_back();
    for_each_virtual(instruction.results, [&](const Operand& result) {
      code.join(code.groups.size() - 1, result.number);
    });
  });
}

class Coalescer {
public:
  explicit Coalescer(Code& code)
      : code_(code), ranges_(live_ranges(code)), leaders_(ranges_.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  Word leader_of(Word number) {
    while (leaders_[number] != number)
      number = leaders_[number] = leaders_[leaders_[number]];
    return number;
  }

  void try_to_merge(Word first, Word second) {
    Word kept = leader_of(first), merged = leader_of(second);
    if (code_.virtuals[merged].group)
      std::swap(kept, merged);
    Virtual& ours = code_.virtuals[kept];
    const Virtual& theirs = code_.virtuals[merged];
    if (kept == merged || theirs.group || !can_take(ours, theirs.channel) ||
        ranges_[kept].overlaps(ranges_[merged]))
      return;
    if (ours.channel == any_channel)
      ours.channel = theirs.channel;
    if (ranges_[kept].interval_count() < ranges_[merged].interval_count())
      std::swap(ranges_[kept], ranges_[merged]);
    ranges_[kept].add(ranges_[merged]);
    leaders_[merged] = kept;
  }

private:
  bool can_take(const Virtual& one, std::uint8_t channel) const {
    if (channel == any_channel || channel == one.channel)
      return true;
    return one.channel == any_channel && (!one.group || !code_.has_channel(*one.group, channel));
  }

  Code& code_;
  std::vector<LiveRange> ranges_;
  std::vector<Word> leaders_; ///< A union-find forest.
};

} // namespace

void coalesce(Code& code) {
  group_results(code);
  std::vector<const Block*> hottest_first;
  hottest_first.reserve(code.blocks.size());
  for (const Block& block : code.blocks)
    hottest_first.push_back(&block);
  std::ranges::stable_sort(hottest_first, std::greater{}, &Block::loop_depth);

  Coalescer coalescer(code);
  for (const Block* block : hottest_first)
    for (const Instruction& instruction : block->instructions)
      if (is_copy(instruction))
        coalescer.try_to_merge(instruction.results[0].number, instruction.operands[0].number);

  const auto rename = [&](Operand& operand) {
    operand.number = coalescer.leader_of(operand.number);
  };
  for (Block& block : code.blocks) {
    for (Instruction& instruction : block.instructions) {
      for_each_virtual(instruction.operands, rename);
      for_each_virtual(instruction.results, rename);
    }
    std::erase_if(block.instructions, [](const Instruction& instruction) {
      return is_copy(instruction) && instruction.results[0] == instruction.operands[0];
    });
  }
}

} // namespace brooksim::cost
