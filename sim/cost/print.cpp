#include "sim/cost/print.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace brooksim::cost {
namespace {

constexpr std::string_view slot_letters = "xyzwt";

std::string literal_text(Word bits, Reads reads) {
  const float number = std::bit_cast<float>(bits);
  if (reads == Reads::Floats || (reads == Reads::Signs && std::isnormal(number))) {
    const std::string text = fmt::format("{}", number);
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
  }
  const auto whole = std::bit_cast<std::int32_t>(bits);
  return whole > -0x10000 && whole < 0x10000 ? fmt::format("{}", whole)
                                             : fmt::format("{:#010x}", bits);
}

/// Without a channel.
std::string register_text(const Operand& operand) {
  const bool is_virtual = operand.is(Operand::Kind::Virtual);
  return fmt::format("{}{}",
                     is_virtual                             ? '%'
                     : operand.is(Operand::Kind::Temporary) ? 'T'
                                                            : 'R',
                     operand.number);
}

std::string operand_text(const Operand& operand, Reads reads) {
  const std::string channel =
      operand.channel < channel_count ? fmt::format(".{}", slot_letters[operand.channel]) : "";
  std::string text;
  switch (operand.kind) {
  case Operand::Kind::None: return "____";
  case Operand::Kind::Literal: return literal_text(operand.number, reads);
  case Operand::Kind::Constant:
    text = fmt::format("cb{}[{}]{}", operand.buffer, operand.number, channel);
    break;
  case Operand::Kind::Forwarded: text = channel.empty() ? "PS" : "PV" + channel; break;
  case Operand::Kind::Virtual:
  case Operand::Kind::Register:
  case Operand::Kind::Temporary: text = register_text(operand) + channel; break;
  }
  return fmt::format(fmt::runtime(operand.abs ? "{}|{}|" : "{}{}"), operand.negate ? "-" : "",
                     text);
}

/// Operands that lie in one register: "R1.xy0_".
std::string swizzle_text(std::span<const Operand> operands) {
  std::string name = "R0", swizzle;
  for (const Operand& operand : operands)
    if (operand.is(Operand::Kind::None) || operand.is(Operand::Kind::Literal)) {
      swizzle += operand.is(Operand::Kind::None) ? '_' : operand == real(0) ? '0' : '1';
    } else {
      name = register_text(operand);
      swizzle += slot_letters[operand.channel % slot_count];
    }
  return swizzle.empty() ? name : name + "." + swizzle;
}

std::string alu_name(const Instruction& instruction) {
  const Controls& controls = instruction.controls;
  std::string name = fmt::format("{}{}", instruction.sets_predicate ? "PRED_" : "",
                                 describe(instruction.opcode).name);
  if (instruction.sets_predicate && name.ends_with("_DX10"))
    name.resize(name.size() - std::string_view("_DX10").size());
  if (instruction.opcode == Opcode::Recip || instruction.opcode == Opcode::RecipSqrt ||
      instruction.opcode == Opcode::Log)
    name += controls.zero_op == il::ZeroOp::Infinity ? "_IEEE"
            : controls.zero_op == il::ZeroOp::Zero   ? "_FF"
                                                     : "_CLAMPED";
  if (controls.scale != 1)
    name += controls.scale < 1 ? "/2" : fmt::format("*{}", controls.scale);
  return name;
}

std::string part_text(const Instruction& instruction, unsigned part) {
  const Reads reads = describe(instruction.opcode).reads;
  const unsigned slot = instruction.slot + part;
  const auto result = std::ranges::find_if(instruction.results, [&](const Operand& one) {
    return slot == slot_t || one.channel == slot ||
           width_of(describe(instruction.opcode).slots) == 1;
  });
  std::vector texts{operand_text(result == instruction.results.end() ? Operand{} : *result, reads)};
  for (const Operand& operand : operands_of_part(instruction, part))
    texts.push_back(operand_text(operand, reads));
  return fmt::format("{}: {:<15} {}{}", slot_letters[slot], alu_name(instruction),
                     fmt::join(texts, ", "), instruction.controls.clamp ? " CLAMP" : "");
}

std::string_view name_of(il::File file) {
  constexpr std::array names{"vWinCoord",    "vObjIndex",   "vAbsTid",       "vTidInGrp",
                             "vThreadGrpId", "vAbsTidFlat", "vTidInGrpFlat", "vThreadGrpIdFlat"};
  return names.at(static_cast<std::size_t>(file) - static_cast<std::size_t>(il::File::Position));
}

/// What a fetch or an export reaches: "i0[R0.xy]".
std::string memory_text(const Instruction& instruction) {
  const Word number = instruction.controls.resource;
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::Preload)
    return std::string(name_of(static_cast<il::File>(number)));
  std::string name;
  switch (describe(opcode).space) {
  case Space::None:
    name = fmt::format("{}{}",
                       opcode == Opcode::WriteOutput    ? "o"
                       : opcode == Opcode::ReadConstant ? "cb"
                                                        : "i",
                       number);
    break;
  case Space::Linear:
    name = opcode == Opcode::ReadUav || opcode == Opcode::WriteUav ? "uav" : "g";
    break;
  case Space::Scratch: name = fmt::format("x{}", number); break;
  case Space::Shared:
    name = opcode == Opcode::WriteShared ? fmt::format("lds+{}", number) : "lds";
    break;
  }
  if (const std::span address = address_of(instruction); !address.empty())
    name += fmt::format("[{}]", swizzle_text(address));
  if (const auto [x, y] = instruction.controls.texel_offset; x != 0 || y != 0)
    name += fmt::format(" OFFSET({}, {})", x, y);
  return name;
}

std::string other_text(const Instruction& instruction) {
  const std::string_view name = describe(instruction.opcode).name;
  if (instruction.opcode == Opcode::Barrier)
    return std::string(name);
  if (instruction.unit() == Unit::Export)
    return fmt::format("{:<18} {}, {}", name, memory_text(instruction),
                       swizzle_text(std::span(instruction.operands).first(channel_count)));
  // The destination's swizzle names, for each channel, the component that goes there.
  std::string destination = "R0", swizzle = "____";
  for (std::size_t component = 0; component < instruction.results.size(); ++component)
    if (const Operand& result = instruction.results[component]; !result.is(Operand::Kind::None)) {
      destination = register_text(result);
      swizzle[result.channel % channel_count] = slot_letters[component];
    }
  return fmt::format("{:<18} {}.{}, {}", name, destination, swizzle, memory_text(instruction));
}

class Printer {
public:
  explicit Printer(const std::function<std::uint32_t(const Location&)>& line_of)
      : line_of_(line_of) {}

  void print(const Block& block, std::size_t number, bool is_target) {
    if (is_target)
      text += fmt::format("L{}:\n", number);
    bool starts_clause = true;
    for (const Bundle bundle : bundles_of(block)) {
      const Unit unit = bundle[0].unit();
      if (starts_clause && unit != Unit::Sequencer)
        text += unit == Unit::Alu ? "  ALU\n" : unit == Unit::Fetch ? "  FETCH\n" : "  EXPORT\n";
      starts_clause = bundle.back().ends_clause;
      if (unit == Unit::Alu)
        print_alu(bundle);
      else
        line("", other_text(bundle[0]), bundle[0]);
    }
    if (block.exit != Block::Exit::Next)
      text += fmt::format("  {} L{}\n",
                          block.exit == Block::Exit::JumpIf       ? "JUMP_IF"
                          : block.exit == Block::Exit::JumpUnless ? "JUMP_UNLESS"
                          : block.target <= number                ? "LOOP_END"
                                                                  : "JUMP",
                          block.target);
  }

  std::string text;

private:
  void print_alu(Bundle bundle) {
    std::string number = fmt::format("{}", bundles_++);
    for (const Instruction& instruction : bundle)
      for (unsigned part = 0; part < width_of(describe(instruction.opcode).slots); ++part)
        line(std::exchange(number, ""), part_text(instruction, part), instruction);
  }

  void line(std::string_view number, std::string_view words, const Instruction& instruction) {
    text += fmt::format("{:>8}  {:<56} ; {}\n", number, words, line_of_(instruction.location));
  }

  const std::function<std::uint32_t(const Location&)>& line_of_;
  std::size_t bundles_ = 0;
};

} // namespace

std::string to_string(const Code& code,
                      const std::function<std::uint32_t(const Location&)>& line_of) {
  std::set<std::size_t> targets;
  for (const Block& block : code.blocks)
    if (block.exit != Block::Exit::Next)
      targets.insert(block.target);
  Printer printer(line_of);
  for (std::size_t number = 0; number < code.blocks.size(); ++number)
    printer.print(code.blocks[number], number, targets.contains(number));
  return printer.text + "  END\n";
}

} // namespace brooksim::cost
