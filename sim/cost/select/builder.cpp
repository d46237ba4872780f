#include "sim/cost/select/builder.h"

#include "sim/cost/evaluate.h"
#include "sim/cost/select/peephole.h"

#include <algorithm>

namespace brooksim::cost {
namespace {

std::optional<std::vector<Operand>> folded(const Instruction& instruction, std::size_t results) {
  std::vector<Row> rows;
  for (const Operand& operand : instruction.operands)
    if (operand.is(Operand::Kind::Literal))
      rows.push_back({operand.number});
  if (instruction.unit() != Unit::Alu || rows.size() != instruction.operands.size())
    return std::nullopt;
  const Row words = evaluate(instruction.opcode, instruction.controls, rows);
  std::vector<Operand> literals(results);
  std::ranges::transform(std::span(words).first(results), literals.begin(), integer);
  return literals;
}

/// An instruction with three operands has no room for the bit that takes an absolute value.
bool can_take(const Instruction& instruction, const Operand& operand) {
  const OpcodeInfo info = describe(instruction.opcode);
  if (info.reads == Reads::Words)
    return operand.is_plain();
  return !operand.abs || operands_of_part(instruction, 0).size() < 3;
}

} // namespace

/// Block 0 is only for what is preloaded.
Builder::Builder(Code& code) : code_(code), dominators_{0, 1} { code_.blocks.resize(2); }

Operand Builder::apply(Opcode opcode, std::vector<Operand> operands, const Controls& controls) {
  Instruction instruction{opcode, std::move(operands), controls};
  if (const std::optional<Operand> result = improve(*this, instruction))
    return *result;
  return compute(std::move(instruction), std::span(any_channels).first(1))[0];
}

std::vector<Operand> Builder::compute(Instruction instruction,
                                      std::span<const std::uint8_t> channels) {
  if (std::optional<std::vector<Operand>> literals = folded(instruction, channels.size()))
    return std::move(*literals);
  Computation computation{instruction.opcode, instruction.controls, {}};
  for (Operand& operand : instruction.operands) {
    if (!can_take(instruction, operand))
      operand = apply(Opcode::Mov, {operand});
    std::get<2>(computation).emplace_back(operand, version_of(operand));
  }
  std::vector<Operand>& results = computed_[std::move(computation)];
  if (results.empty() ||
      !std::ranges::binary_search(dominators_, origins_[results[0].number].block)) {
    const std::size_t block =
        instruction.unit() == Unit::Alu ? outermost_block_for(instruction) : present_block();
    results = append(std::move(instruction), channels, block);
  }
  return results;
}

std::vector<Operand> Builder::perform(Instruction instruction, unsigned result_count) {
  for (Operand& operand : instruction.operands)
    if (!can_take(instruction, operand))
      operand = apply(Opcode::Mov, {operand});
  return append(std::move(instruction), std::span(any_channels).first(result_count),
                present_block());
}

std::vector<Operand> Builder::preloaded(il::File file) {
  std::vector<Operand>& words = preloaded_[file];
  if (words.empty())
    words = append({Opcode::Preload, {}, {.resource = static_cast<Word>(file)}},
                   std::array<std::uint8_t, channel_count>{0, 1, 2, 3}, 0);
  return words;
}

std::vector<Operand> Builder::append(Instruction instruction,
                                     std::span<const std::uint8_t> channels, std::size_t block) {
  std::vector<Instruction>& instructions = code_.blocks[block].instructions;
  for (const std::uint8_t channel : channels) {
    instruction.results.push_back(add_virtual(channel));
    origins_.back() = {block, instructions.size()};
  }
  instruction.location = location;
  return instructions.emplace_back(std::move(instruction)).results;
}

/// The block before the outermost loop that changes none of the operands.
std::size_t Builder::outermost_block_for(const Instruction& instruction) const {
  std::size_t latest = 0;
  for_each_virtual(instruction.operands, [&](const Operand& operand) {
    latest = std::max(latest, origins_[operand.number].block);
  });
  for (const std::size_t loop : open_loops_)
    if (latest < code_.loops[loop].first)
      return code_.loops[loop].first - 1;
  return present_block();
}

const Instruction* Builder::definition_of(const Operand& operand) const {
  if (!operand.is(Operand::Kind::Virtual))
    return nullptr;
  const Origin& origin = origins_[operand.number];
  return origin.index && origin.block == present_block()
             ? &code_.blocks.back().instructions[*origin.index]
             : nullptr;
}

Operand Builder::add_virtual(std::uint8_t channel) {
  origins_.push_back({present_block()});
  return code_.add_virtual(channel);
}

void Builder::write(const Operand& variable, const Operand& value) {
  const Instruction* definition = definition_of(value);
  code_.blocks.back().instructions.push_back(
      {Opcode::Mov, {value}, {}, {variable}, definition ? definition->location : location});
  invalidate(variable);
}

void Builder::invalidate(const Operand& variable) {
  Origin& origin = origins_[variable.number];
  origin = {present_block(), std::nullopt, origin.version + 1};
}

std::size_t Builder::version_of(const Operand& operand) const {
  return operand.is(Operand::Kind::Virtual) ? origins_[operand.number].version : 0;
}

std::size_t Builder::end_block(Block::Exit exit) {
  code_.blocks.back().exit = exit;
  code_.blocks.push_back({.loop_depth = static_cast<unsigned>(open_loops_.size())});
  dominators_.push_back(present_block());
  return present_block() - 1;
}

void Builder::close_scope(std::size_t block) {
  dominators_.erase(std::ranges::upper_bound(dominators_, block), dominators_.end() - 1);
}

void Builder::enter_loop() {
  open_loops_.push_back(code_.loops.size());
  code_.loops.push_back({present_block(), present_block(), location});
  ++code_.blocks.back().loop_depth;
}

void Builder::leave_loop() {
  code_.loops[open_loops_.back()].last = present_block() - 1;
  open_loops_.pop_back();
  --code_.blocks.back().loop_depth;
}

} // namespace brooksim::cost
