#include "sim/cost/passes/group_operands.h"

#include <algorithm>
#include <map>
#include <set>

namespace brooksim::cost {
namespace {

/// A swizzle can give these without a register.
bool is_in_swizzle(const Operand& operand) {
  return operand.is(Operand::Kind::None) || operand == real(0) || operand == real(1);
}

class Grouper {
public:
  Grouper(Code& code, std::vector<Instruction>& before) : code_(code), before_(before) {}

  void group(std::span<Operand> operands, const Location& location) {
    std::set<Operand> distinct(operands.begin(), operands.end());
    std::erase_if(distinct, is_in_swizzle);
    if (distinct.empty() || (distinct.size() == 1 && distinct.begin()->is(Operand::Kind::Virtual)))
      return;
    const std::size_t group = group_for(distinct);
    std::map<Operand, Operand> copies;
    for (const Operand& operand : distinct) {
      if (group_of(operand) == group)
        continue;
      if (operand.is(Operand::Kind::Virtual) && !group_of(operand) &&
          !code_.has_channel(group, code_.virtuals[operand.number].channel)) {
        code_.join(group, operand.number);
        continue;
      }
      const Operand copy = copies[operand] = code_.add_virtual();
      code_.join(group, copy.number);
      before_.push_back({Opcode::Mov, {operand}, {}, {copy}, location});
    }
    for (Operand& operand : operands)
      if (const auto copy = copies.find(operand); copy != copies.end())
        operand = copy->second;
  }

private:
  std::optional<std::size_t> group_of(const Operand& operand) const {
    return operand.is(Operand::Kind::Virtual) ? code_.virtuals[operand.number].group : std::nullopt;
  }

  /// One that some operand is in, if it has room for the others; or else a new one.
  std::size_t group_for(const std::set<Operand>& operands) {
    for (const Operand& operand : operands)
      if (const std::optional<std::size_t> group = group_of(operand)) {
        const auto strangers = std::ranges::count_if(
            operands, [&](const Operand& other) { return group_of(other) != group; });
        if (code_.groups[*group].size() + strangers <= channel_count)
          return *group;
      }
    code_.groups.emplace_back();
    return code_.groups.size() - 1;
  }

  Code& code_;
  std::vector<Instruction>& before_;
};

/// By turns, so that small groups spread over the channels and can share registers.
void choose_channels(Code& code) {
  std::uint8_t next = 0;
  for (std::size_t group = 0; group < code.groups.size(); ++group)
    for (const Word member : code.groups[group])
      for (std::uint8_t& channel = code.virtuals[member].channel; channel == any_channel;
           next = (next + 1) % channel_count)
        if (!code.has_channel(group, next))
          channel = next;
}

} // namespace

void group_operands(Code& code) {
  for (Block& block : code.blocks) {
    std::vector<Instruction> instructions;
    Grouper grouper(code, instructions);
    for (Instruction& instruction : block.instructions) {
      if (instruction.unit() == Unit::Export)
        grouper.group(std::span(instruction.operands).first(channel_count), instruction.location);
      if (instruction.unit() != Unit::Alu)
        grouper.group(address_of(instruction), instruction.location);
      instructions.push_back(std::move(instruction));
    }
    block.instructions = std::move(instructions);
  }
  choose_channels(code);
}

} // namespace brooksim::cost
