// Marks from the instructions that have an effect back to the writes that can reach them, and
// sweeps.
#include "sim/cost/passes/remove_dead_code.h"

#include <algorithm>
#include <set>

namespace brooksim::cost {
namespace {

/// A virtual register at an instruction: one that it writes, or one that is needed just before it.
struct Site {
  Word number;
  std::size_t block, index;

  auto operator<=>(const Site&) const = default;
};

class Marker {
public:
  explicit Marker(const Code& code) : code_(code), predecessors_(predecessors_of(code)) {
    for (std::size_t block = 0; block < code.blocks.size(); ++block)
      for (std::size_t index = 0; index < code.blocks[block].instructions.size(); ++index) {
        const Instruction& instruction = code.blocks[block].instructions[index];
        for_each_virtual(instruction.results, [&](const Operand& result) {
          writes_.push_back({result.number, block, index});
        });
        if (instruction.results.empty())
          need_operands(block, index);
      }
    std::ranges::sort(writes_);
    is_needed_.resize(writes_.size());
    while (!pending_.empty()) {
      const Site use = pending_.back();
      pending_.pop_back();
      follow(use);
    }
  }

  bool is_needed(const Site& write) const { return is_needed_[writes_before(write)]; }

private:
  std::size_t writes_before(const Site& site) const {
    return std::ranges::lower_bound(writes_, site) - writes_.begin();
  }

  void need_operands(std::size_t block, std::size_t index) {
    for_each_virtual(code_.blocks[block].instructions[index].operands, [&](const Operand& operand) {
      pending_.push_back({operand.number, block, index});
    });
  }

  void follow(const Site& use) {
    const std::size_t count = writes_before(use);
    const Site* latest = count > 0 ? &writes_[count - 1] : nullptr;
    if (latest && latest->number == use.number && latest->block == use.block) {
      if (!is_needed_[count - 1])
        need_operands(latest->block, latest->index);
      is_needed_[count - 1] = true;
    } else if (live_in_.insert({use.number, use.block, 0}).second) {
      for (const std::size_t block : predecessors_[use.block])
        pending_.push_back({use.number, block, code_.blocks[block].instructions.size()});
    }
  }

  const Code& code_;
  std::vector<std::vector<std::size_t>> predecessors_;
  std::vector<Site> writes_;    ///< Sorted.
  std::vector<bool> is_needed_; ///< For each of those.
  std::set<Site> live_in_;
  std::vector<Site> pending_;
};

} // namespace

void remove_dead_code(Code& code) {
  const Marker marker(code);
  for (std::size_t block = 0; block < code.blocks.size(); ++block) {
    std::vector<Instruction>& instructions = code.blocks[block].instructions;
    for (std::size_t index = 0; index < instructions.size(); ++index)
      for_each_virtual(instructions[index].results, [&](Operand& result) {
        if (!marker.is_needed({result.number, block, index}))
          result = {};
      });
    std::erase_if(instructions, [](const Instruction& instruction) {
      return !instruction.results.empty() &&
             std::ranges::count(instruction.results, Operand{}) == std::ssize(instruction.results);
    });
  }
}

} // namespace brooksim::cost
