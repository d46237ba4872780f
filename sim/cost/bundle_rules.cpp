#include "sim/cost/bundle_rules.h"

#include <algorithm>

namespace brooksim::cost {
namespace {

constexpr std::size_t max_literals = 4, max_constant_halves = 2, max_constants_in_t = 2;
constexpr std::size_t words_per_clause = 128, windows_per_clause = 2, constants_per_window = 32;
constexpr unsigned cycle_count = 3;

bool is_constant(const Operand& operand) {
  return operand.is(Operand::Kind::Literal) || operand.is(Operand::Kind::Constant);
}

/// The instruction word itself can name these. A float's sign comes from a modifier.
bool is_built_in(Word bits, Reads reads) {
  const Operand magnitude = integer(reads == Reads::Words ? bits : bits & ~sign_bit);
  return bits == 1 || bits == all_ones || magnitude == real(0) || magnitude == real(0.5F) ||
         magnitude == real(1);
}

/// Counts the different values that `key_of` gives for the operands of one kind.
template <class KeyOf>
std::size_t count_different(Bundle bundle, Operand::Kind kind, const KeyOf& key_of) {
  std::vector<std::uint64_t> keys;
  for (const Instruction& instruction : bundle)
    for (const Operand& operand : instruction.operands)
      if (operand.is(kind))
        if (const std::optional<std::uint64_t> key = key_of(instruction, operand);
            key && std::ranges::count(keys, *key) == 0)
          keys.push_back(*key);
  return keys.size();
}

std::size_t literals_in(Bundle bundle) {
  return count_different(bundle, Operand::Kind::Literal,
                         [](const Instruction& user, Operand literal) {
                           return is_built_in(literal.number, describe(user.opcode).reads)
                                      ? std::nullopt
                                      : std::optional(literal.number);
                         });
}

std::size_t constant_halves_in(Bundle bundle) {
  return count_different(bundle, Operand::Kind::Constant, [](const Instruction&, Operand constant) {
    return std::uint64_t{constant.buffer} << 32 | constant.number << 1 | constant.channel / 2;
  });
}

/// Registers are read over three cycles, one register for each channel in each cycle. Each slot
/// chooses the cycles of its operands from a few orders, which the manual calls bank swizzles.
class ReadPorts {
public:
  explicit ReadPorts(Bundle bundle) {
    for (const Instruction& instruction : bundle)
      for (unsigned part = 0; part < width_of(describe(instruction.opcode).slots); ++part)
        readers_.push_back({operands_of_part(instruction, part), instruction.slot == slot_t});
  }

  bool suffice() const { return can_serve(0, {}); }

private:
  using Order = std::array<unsigned, cycle_count>;
  using Ports = std::array<std::array<std::optional<Word>, channel_count>, cycle_count>;

  struct Reader {
    std::vector<Operand> operands;
    bool is_t;
  };

  static constexpr std::array<Order, 6> vector_orders{
      {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
  static constexpr std::array<Order, 4> t_orders{{{2, 1, 0}, {1, 2, 2}, {2, 1, 2}, {2, 2, 1}}};

  bool can_serve(std::size_t first, const Ports& taken) const {
    if (first == readers_.size())
      return true;
    const Reader& reader = readers_[first];
    std::optional<Ports> failed;
    for (const Order& order : reader.is_t ? std::span<const Order>(t_orders) : vector_orders)
      if (Ports ports = taken; reserve(reader, order, ports) && ports != failed) {
        if (can_serve(first + 1, ports))
          return true;
        failed = ports;
      }
    return false;
  }

  /// Slot t spends its first cycles on constants.
  static bool reserve(const Reader& reader, const Order& order, Ports& ports) {
    const std::vector<Operand>& operands = reader.operands;
    const std::size_t constants = reader.is_t ? std::ranges::count_if(operands, is_constant) : 0;
    if (constants > max_constants_in_t)
      return false;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Operand& operand = operands[i];
      const bool shares_read = i == 1 && !reader.is_t && operands[0].kind == operand.kind &&
                               operands[0].number == operand.number;
      if (!operand.is(Operand::Kind::Virtual) || shares_read)
        continue;
      std::optional<Word>& port = ports[order[i]][operand.channel];
      if (order[i] < constants || (port && port != operand.number))
        return false;
      port = operand.number;
    }
    return true;
  }

  std::vector<Reader> readers_;
};

/// The channel that the first result which is not free must go to.
std::uint8_t required_channel(const Instruction& instruction) {
  for (const Operand& result : instruction.results)
    if (result.is(Operand::Kind::Virtual) && result.channel != any_channel)
      return result.channel;
  return any_channel;
}

/// Places all but `in_t`, those with the least choice first.
bool fill_vector_slots(std::span<Instruction> bundle, const Instruction* in_t, const Chip& chip) {
  unsigned taken = 0;
  for (const auto& [is_free, width] :
       {std::pair{false, 4U}, {false, 2U}, {false, 1U}, {true, 4U}, {true, 2U}, {true, 1U}})
    for (Instruction& instruction : bundle) {
      const Slots slots = slots_on(chip, instruction.opcode);
      const std::uint8_t channel = required_channel(instruction);
      if (&instruction == in_t || width_of(slots) != width || (channel == any_channel) != is_free)
        continue;
      const unsigned mask = (1U << width) - 1;
      unsigned slot = is_free ? 0 : channel / width * width;
      while (is_free && (taken & mask << slot) != 0)
        slot += width;
      if (slots == Slots::T || slot >= slot_t || (taken & mask << slot) != 0)
        return false;
      taken |= mask << slot;
      instruction.slot = slot;
    }
  return true;
}

} // namespace

Slots slots_on(const Chip& chip, Opcode opcode) {
  const Slots slots = describe(opcode).slots;
  return slots != Slots::Shift ? slots : chip.shifts_in_any_slot ? Slots::Any : Slots::T;
}

bool arrange(std::span<Instruction> bundle, const Chip& chip) {
  // Two double adds would fit, but AMD's compiler was seen to issue only one.
  if (literals_in(bundle) > max_literals || constant_halves_in(bundle) > max_constant_halves ||
      std::ranges::count(bundle, Opcode::Add64, &Instruction::opcode) > 1)
    return false;
  if (fill_vector_slots(bundle, nullptr, chip) && ReadPorts(bundle).suffice())
    return true;
  return std::ranges::any_of(bundle, [&](Instruction& in_t) {
    if (width_of(describe(in_t.opcode).slots) != 1 || !fill_vector_slots(bundle, &in_t, chip))
      return false;
    in_t.slot = slot_t;
    return ReadPorts(bundle).suffice();
  });
}

bool ClauseBudget::has_words_left() const {
  return words_ + slot_count + max_literals / 2 <= words_per_clause;
}

bool ClauseBudget::can_see(Bundle bundle) const {
  return windows_with(bundle).size() <= windows_per_clause;
}

void ClauseBudget::add(Bundle bundle) {
  for (const Instruction& instruction : bundle)
    words_ += width_of(describe(instruction.opcode).slots);
  words_ += (literals_in(bundle) + 1) / 2;
  windows_ = windows_with(bundle);
}

ClauseBudget::Windows ClauseBudget::windows_with(Bundle bundle) const {
  Windows windows = windows_;
  for (const Instruction& instruction : bundle)
    for (const Operand& operand : instruction.operands)
      if (operand.is(Operand::Kind::Constant))
        windows.emplace(operand.buffer, operand.number / constants_per_window);
  return windows;
}

} // namespace brooksim::cost
