#include "sim/cost/code.h"

#include <algorithm>

namespace brooksim::cost {

Operand negated(Operand operand) {
  if (operand.is(Operand::Kind::Literal))
    return integer(operand.number ^ sign_bit);
  operand.negate = !operand.negate;
  return operand;
}

Operand absolute(Operand operand) {
  if (operand.is(Operand::Kind::Literal))
    return integer(operand.number & ~sign_bit);
  operand.abs = true;
  operand.negate = false;
  return operand;
}

/// A dot product has a term in each slot, and zeros for those it lacks. An instruction on doubles
/// reads the low words in its last slot, and the high words in the others.
std::vector<Operand> operands_of_part(const Instruction& instruction, unsigned part) {
  const std::vector<Operand>& all = instruction.operands;
  const OpcodeInfo info = describe(instruction.opcode);
  if (width_of(info.slots) == 1)
    return all;
  if (info.reads != Reads::Doubles)
    return 2 * part < all.size() ? std::vector{all[2 * part], all[2 * part + 1]}
                                 : std::vector{integer(0), integer(0)};
  std::vector<Operand> words;
  for (std::size_t i = part + 1 == width_of(info.slots) ? 0 : 1; i < all.size(); i += 2)
    words.push_back(all[i]);
  return words;
}

std::vector<Bundle> bundles_of(const Block& block) {
  std::vector<Bundle> bundles;
  auto first = block.instructions.begin();
  for (auto next = first; next != block.instructions.end();)
    if (next++->ends_bundle) {
      bundles.emplace_back(first, next);
      first = next;
    }
  return bundles;
}

Operand Code::add_virtual(std::uint8_t channel) {
  virtuals.push_back({channel});
  return {Operand::Kind::Virtual, static_cast<Word>(virtuals.size() - 1)};
}

bool Code::has_channel(std::size_t group, std::uint8_t channel) const {
  return channel != any_channel && std::ranges::any_of(groups[group], [&](Word member) {
           return virtuals[member].channel == channel;
         });
}

void Code::join(std::size_t group, Word member) {
  groups[group].push_back(member);
  virtuals[member].group = group;
}

std::vector<std::vector<std::size_t>> predecessors_of(const Code& code) {
  std::vector<std::vector<std::size_t>> predecessors(code.blocks.size());
  for (std::size_t number = 0; number < code.blocks.size(); ++number) {
    const Block& block = code.blocks[number];
    if (block.exit != Block::Exit::Next)
      predecessors[block.target].push_back(number);
    if (block.exit != Block::Exit::Jump && number + 1 < code.blocks.size())
      predecessors[number + 1].push_back(number);
  }
  return predecessors;
}

} // namespace brooksim::cost
