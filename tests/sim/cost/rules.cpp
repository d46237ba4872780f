#include "tests/sim/cost/rules.h"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

namespace brooksim::cost_test {
namespace {

using namespace cost;
using Kind = Operand::Kind;

void require(bool holds, const char* rule) {
  if (!holds)
    throw std::domain_error(rule);
}

bool is_named(const Instruction& instruction, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) {
    return describe(instruction.opcode).name.starts_with(start);
  });
}

bool is_register(const Operand& operand) {
  return operand.is(Kind::Register) || operand.is(Kind::Temporary);
}

/// One slot of a bundle.
struct Operation {
  unsigned slot;
  std::vector<Operand> operands;
};

std::vector<Operation> operations_of(Bundle bundle, const Chip& chip) {
  std::vector<Operation> operations;
  for (const Instruction& one : bundle) {
    const bool needs_t = is_named(one, {"RECIP", "SQRT", "EXP", "LOG", "SIN", "COS", "FLT_TO",
                                        "INT_TO", "UINT_TO", "MULLO", "MULHI"}) ||
                         (chip.name == "rv670" && is_named(one, {"LSHL", "LSHR", "ASHR"}));
    const std::string_view name = describe(one.opcode).name;
    const unsigned width = is_named(one, {"DOT4", "MUL_64", "MULADD_64", "FREXP", "ddiv"}) ? 4
                           : name.find("64") != std::string_view::npos                     ? 2
                                                                                           : 1;
    require(!needs_t || one.slot == 4, "the instruction needs slot t");
    require(width == 1 || (one.slot % width == 0 && one.slot < 4), "wide ones take xy, zw or xyzw");
    for (const Operand& result : one.results)
      require(!is_register(result) || one.slot == 4 ||
                  (result.channel >= one.slot && result.channel < one.slot + width),
              "a slot writes only its own channel");
    for (unsigned part = 0; part < width; ++part) {
      const std::vector<Operand> operands = operands_of_part(one, part);
      require(operands.size() < 3 ||
                  (one.controls.scale == 1 && std::ranges::none_of(operands, &Operand::abs)),
              "three operands leave no room for abs or a scale");
      require(!name.ends_with("INT") || name.starts_with("FLT") ||
                  std::ranges::all_of(operands, &Operand::is_plain),
              "integers have no modifiers");
      require(std::ranges::count(operations, one.slot + part, &Operation::slot) == 0,
              "a slot holds one operation");
      operations.push_back({one.slot + part, operands});
    }
  }
  return operations;
}

using Reads =
    std::map<std::pair<unsigned, unsigned>, std::pair<Kind, Word>>; ///< By cycle, channel.

/// Tries every cycle for every operand.
bool can_read(std::span<const Operation> operations, const Reads& earlier) {
  if (operations.empty())
    return true;
  const auto& [slot, operands] = operations.front();
  const unsigned constants = std::ranges::count_if(
      operands, [](const Operand& one) { return one.is(Kind::Literal) || one.is(Kind::Constant); });
  const std::vector<std::string_view> orders =
      slot == 4 ? std::vector<std::string_view>{"210", "122", "212", "221"}
                : std::vector<std::string_view>{"012", "021", "120", "102", "201", "210"};
  return std::ranges::any_of(orders, [&](std::string_view order) {
    Reads reads = earlier;
    bool fits = slot < 4 || constants < 3;
    for (std::size_t i = 0; i < operations.front().operands.size(); ++i) {
      const Operand &one = operations.front().operands[i], &first = operations.front().operands[0];
      const std::pair from(one.kind, one.number);
      if (!is_register(one) ||
          (i == 1 && operations.front().slot < 4 && one.channel == first.channel &&
           from == std::pair(first.kind, first.number)))
        continue;
      const unsigned cycle = order[i] - '0';
      fits &= reads.try_emplace({cycle, one.channel}, from).first->second == from;
      fits &= operations.front().slot < 4 || cycle >= constants;
    }
    return fits && can_read(operations.subspan(1), reads);
  });
}

class ClauseChecker {
public:
  explicit ClauseChecker(const Chip& chip) : chip_(chip) {}

  void check(Bundle bundle) {
    require(unit_.value_or(bundle[0].unit()) == bundle[0].unit(), "a clause has one kind");
    unit_ = bundle[0].unit();
    if (unit_ == Unit::Alu)
      check_alu(bundle);
    else
      check_memory(bundle);
    if (bundle.back().ends_clause)
      *this = ClauseChecker(chip_.get());
  }

private:
  void check_alu(Bundle bundle) {
    const std::vector<Operation> operations = operations_of(bundle, chip_);
    require(can_read(operations, {}), "three registers for each channel, over three cycles");
    std::set<Word> literals;
    std::set<std::array<Word, 3>> halves;
    for (const Instruction& instruction : bundle)
      for (const Operand& one : instruction.operands) {
        const bool takes_sign = describe(instruction.opcode).reads != cost::Reads::Words;
        const Word magnitude = takes_sign ? one.number & 0x7FFF'FFFF : one.number;
        if (one.is(Kind::Literal) && one.number != 1 && one.number != ~0U && magnitude != 0 &&
            magnitude != 0x3F00'0000 && magnitude != 0x3F80'0000)
          literals.insert(one.number);
        if (one.is(Kind::Constant)) {
          halves.insert({one.buffer, one.number, one.channel / 2U});
          windows_.insert({one.buffer, one.number / 32});
        }
        require(!one.is(Kind::Forwarded) || previous_slots_.contains(one.channel),
                "PV and PS come from the previous bundle of the clause");
        require(!one.is(Kind::Temporary) || temporaries_.contains({one.number, one.channel}),
                "a temporary is written in its clause");
      }
    require(literals.size() <= 4, "four literals");
    require(halves.size() <= 2, "two halves of constants");
    require(windows_.size() <= 2, "two windows of constants");
    words_ += operations.size() + (literals.size() + 1) / 2;
    require(words_ <= 128, "128 words");
    previous_slots_.clear();
    for (const Operation& operation : operations)
      previous_slots_.insert(operation.slot);
    for (const Instruction& instruction : bundle)
      for (const Operand& result : instruction.results)
        if (result.is(Kind::Temporary)) {
          require(result.number < 4, "four temporaries");
          temporaries_.insert({result.number, result.channel});
        }
  }

  static void require_one_register(std::span<const Operand> operands) {
    std::set<Word> numbers;
    for (const Operand& one : operands) {
      require(one.is_plain() && (one.is(Kind::None) || one.is(Kind::Register) || one == real(0) ||
                                 one == real(1)),
              "memory takes plain registers, 0 and 1");
      if (one.is(Kind::Register))
        numbers.insert(one.number);
    }
    require(numbers.size() <= 1, "an address, and the data, each lie in one register");
  }

  void check_memory(Bundle bundle) {
    const Instruction& one = bundle[0];
    require(bundle.size() == 1 && ++words_ <= 8, "eight fetches");
    require_one_register(one.results);
    require_one_register(address_of(one));
    if (one.unit() == Unit::Export)
      require_one_register(std::span(one.operands).first(4));
    for (const Operand& operand : one.operands)
      require(!operand.is(Kind::Register) || !fetched_.contains({operand.number, operand.channel}),
              "an address does not come from its own clause");
    for (const Operand& result : one.results)
      if (result.is(Kind::Register))
        fetched_.insert({result.number, result.channel});
  }

  std::reference_wrapper<const Chip> chip_;
  std::optional<Unit> unit_;
  std::size_t words_ = 0;
  std::set<unsigned> previous_slots_;
  std::set<std::pair<Word, Word>> windows_, temporaries_, fetched_;
};

void check_block(const Block& block, const Code& code, const Chip& chip) {
  ClauseChecker clause(chip);
  const std::vector<Bundle> bundles = bundles_of(block);
  for (const Bundle bundle : bundles)
    clause.check(bundle);
  const auto tests = [](Bundle some) {
    return std::ranges::count(some, true, &Instruction::sets_predicate);
  };
  const int wanted =
      block.exit == Block::Exit::JumpIf || block.exit == Block::Exit::JumpUnless ? 1 : 0;
  require(tests(block.instructions) == wanted && (wanted == 0 || tests(bundles.back()) == 1),
          "a branch has one test, in the last bundle");
  require(bundles.empty() || block.instructions.back().ends_clause, "a clause ends with its block");
  for (const Instruction& instruction : block.instructions)
    for (const std::vector<Operand>* operands : {&instruction.operands, &instruction.results})
      for (const Operand& one : *operands)
        require(!one.is(Kind::Virtual) && (!one.is(Kind::Register) || one.number < code.registers),
                "every register is allocated and counted");
}

} // namespace

std::string broken_rule(const Code& code, const Chip& chip) {
  try {
    for (const Block& block : code.blocks)
      check_block(block, code, chip);
  } catch (const std::domain_error& rule) {
    return rule.what();
  }
  return {};
}

} // namespace brooksim::cost_test
