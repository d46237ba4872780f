// Marks from the instructions that have an effect back to the writes that can reach them, and
// sweeps.
#include "sim/cost/passes/remove_dead_code.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace brooksim::cost {
namespace {

class Marker {
public:
  explicit Marker(Code& code) : code_(code), predecessors_(predecessors_of(code)) {
    for (std::size_t block = 0; block < code.blocks.size(); ++block)
      for (std::size_t index = 0; index < code.blocks[block].instructions.size(); ++index) {
        const Instruction& instruction = code.blocks[block].instructions[index];
        for_each_virtual(instruction.results, [&](const Operand& result) {
          writes_[key(block, result.number)].push_back(index);
        });
        if (instruction.results.empty())
          need_operands(block, index);
      }
    while (!pending_.empty()) {
      const Use use = pending_.back();
      pending_.pop_back();
      follow(use);
    }
  }

  bool is_needed(const Operand& result) const { return needed_.contains(&result); }

private:
  /// A virtual register is needed just before this instruction.
  struct Use {
    Word number;
    std::size_t block, index;
  };

  static std::uint64_t key(std::uint64_t block, Word number) { return block << 32 | number; }

  void need_operands(std::size_t block, std::size_t index) {
    for_each_virtual(code_.blocks[block].instructions[index].operands, [&](const Operand& operand) {
      pending_.push_back({operand.number, block, index});
    });
  }

  void follow(const Use& use) {
    if (const auto writes = writes_.find(key(use.block, use.number));
        writes != writes_.end() && writes->second.front() < use.index) {
      const std::size_t index = *std::prev(std::ranges::lower_bound(writes->second, use.index));
      const std::vector<Operand>& results = code_.blocks[use.block].instructions[index].results;
      const Operand wanted{Operand::Kind::Virtual, use.number};
      if (needed_.insert(&*std::ranges::find(results, wanted)).second)
        need_operands(use.block, index);
    } else if (live_in_.insert(key(use.block, use.number)).second) {
      for (const std::size_t block : predecessors_[use.block])
        pending_.push_back({use.number, block, code_.blocks[block].instructions.size()});
    }
  }

  const Code& code_;
  std::vector<std::vector<std::size_t>> predecessors_;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> writes_;
  std::unordered_set<std::uint64_t> live_in_;
  std::unordered_set<const Operand*> needed_;
  std::vector<Use> pending_;
};

} // namespace

void remove_dead_code(Code& code) {
  const Marker marker(code);
  for (Block& block : code.blocks) {
    for (Instruction& instruction : block.instructions)
      for (Operand& result : instruction.results)
        if (!marker.is_needed(result))
          result = {};
    std::erase_if(block.instructions, [](const Instruction& instruction) {
      return !instruction.results.empty() &&
             std::ranges::count(instruction.results, Operand{}) == std::ssize(instruction.results);
    });
  }
}

} // namespace brooksim::cost
