#include "sim/cost/passes/allocate_registers.h"

#include "sim/cost/liveness.h"

#include <algorithm>

namespace brooksim::cost {
namespace {

/// For each time, as liveness.h counts it, the time at which its clause ends; or 0 outside an ALU
/// clause.
std::vector<std::size_t> ends_of_alu_clauses(const Code& code) {
  std::vector<std::size_t> ends;
  std::size_t time = 0;
  for (const Block& block : code.blocks)
    for (const Bundle bundle : bundles_of(block)) {
      time += 2;
      if (bundle.back().ends_clause)
        ends.resize(time, bundle.back().unit() == Unit::Alu ? time : 0);
    }
  return ends;
}

void drop_unread_results(Code& code) {
  std::vector<bool> is_read(code.virtuals.size());
  for_each_instruction(code, [&](const Instruction& instruction) {
    for_each_virtual(instruction.operands, [&](const Operand& one) { is_read[one.number] = true; });
  });
  for_each_instruction(code, [&](Instruction& instruction) {
    for_each_virtual(instruction.results, [&](Operand& result) {
      if (!is_read[result.number])
        result = {Operand::Kind::None, 0, result.channel};
    });
  });
}

class RegisterFile {
public:
  RegisterFile(const Code& code, const std::vector<LiveRange>& ranges)
      : code_(code), ranges_(ranges) {}

  /// The lowest register below `limit` that has room for all the members.
  std::optional<Word> take(std::span<const Word> members, std::size_t limit) {
    for (Word number = 0; number < limit; ++number) {
      if (number == busy_.size())
        busy_.emplace_back();
      const auto busy = [&](Word member) -> LiveRange& {
        return busy_[number][code_.virtuals[member].channel];
      };
      if (std::ranges::any_of(members,
                              [&](Word member) { return busy(member).overlaps(ranges_[member]); }))
        continue;
      for (const Word member : members)
        busy(member).add(ranges_[member]);
      return number;
    }
    return std::nullopt;
  }

  std::size_t size() const { return busy_.size(); }

private:
  const Code& code_;
  const std::vector<LiveRange>& ranges_;
  std::vector<std::array<LiveRange, channel_count>> busy_;
};

} // namespace

void allocate_registers(Code& code) {
  drop_unread_results(code);
  const std::vector<LiveRange> ranges = live_ranges(code);
  const std::vector<std::size_t> clause_ends = ends_of_alu_clauses(code);
  std::vector<Word> by_start;
  for (Word number = 0; number < ranges.size(); ++number)
    if (!ranges[number].empty())
      by_start.push_back(number);
  std::ranges::stable_sort(by_start, {}, [&](Word number) { return ranges[number].start(); });

  RegisterFile registers(code, ranges), temporaries(code, ranges);
  std::vector<Operand> homes(ranges.size());
  for (const Word number : by_start) {
    if (!homes[number].is(Operand::Kind::None))
      continue;
    const std::optional<std::size_t> group = code.virtuals[number].group;
    const std::span<const Word> members =
        group ? std::span<const Word>(code.groups[*group]) : std::span(&number, 1);
    const LiveRange& range = ranges[number];
    const bool is_local =
        !group && range.start() % 2 == 1 && range.end() < clause_ends[range.start()];
    const std::optional<Word> temporary =
        temporaries.take(members, is_local ? clause_temporaries : 0);
    const Operand home = temporary
                             ? Operand{Operand::Kind::Temporary, *temporary}
                             : Operand{Operand::Kind::Register, *registers.take(members, SIZE_MAX)};
    for (const Word member : members)
      homes[member] = home;
  }
  code.registers = std::max<std::size_t>(registers.size(), 1);

  const auto rename = [&](Operand& operand) {
    operand.kind = homes[operand.number].kind;
    operand.number = homes[operand.number].number;
  };
  for_each_instruction(code, [&](Instruction& instruction) {
    for_each_virtual(instruction.operands, rename);
    for_each_virtual(instruction.results, rename);
  });
}

} // namespace brooksim::cost
