#include "sim/cost/dependences.h"

#include <map>

namespace brooksim::cost {
namespace {

/// The last write to a register or to a kind of memory, and the reads since.
struct History {
  std::optional<std::size_t> write;
  std::vector<std::size_t> reads;
};

class DependenceFinder {
public:
  explicit DependenceFinder(const Block& block) : result_(block.instructions.size()) {
    for (const Instruction& instruction : block.instructions) {
      for_each_virtual(instruction.operands,
                       [&](const Operand& operand) { read(registers_[operand.number]); });
      const OpcodeInfo info = describe(instruction.opcode);
      for (const Space space : {Space::Linear, Space::Scratch, Space::Shared})
        if (info.space == space && info.unit == Unit::Fetch)
          read(memories_[space]);
        else if (info.space == space || instruction.opcode == Opcode::Barrier)
          write(memories_[space]);
      for_each_virtual(instruction.results,
                       [&](const Operand& result) { write(registers_[result.number]); });
      ++index_;
    }
  }

  std::vector<Dependences> take() && { return std::move(result_); }

private:
  void depend(std::vector<std::size_t>& successors) {
    successors.push_back(index_);
    ++result_[index_].predecessors;
  }

  void read(History& history) {
    if (history.write)
      depend(result_[*history.write].after);
    history.reads.push_back(index_);
  }

  void write(History& history) {
    if (history.write)
      depend(result_[*history.write].after);
    for (const std::size_t reader : history.reads)
      if (reader != index_)
        depend(result_[reader].overwriters);
    history = {index_};
  }

  std::vector<Dependences> result_;
  std::map<Word, History> registers_;
  std::map<Space, History> memories_;
  std::size_t index_ = 0;
};

} // namespace

std::vector<Dependences> dependences_of(const Block& block) {
  std::vector<Dependences> all = DependenceFinder(block).take();
  for (std::size_t index = all.size(); index-- > 0;) {
    Dependences& one = all[index];
    const bool is_alu = block.instructions[index].unit() == Unit::Alu;
    for (const std::size_t next : one.after) {
      one.height = std::max(one.height, all[next].height);
      one.makes_address |=
          is_alu && (all[next].makes_address || block.instructions[next].unit() == Unit::Fetch);
    }
    one.height += is_alu ? 1 : 0;
    for (const std::size_t next : one.overwriters)
      one.height = std::max(one.height, all[next].height);
  }
  return all;
}

} // namespace brooksim::cost
