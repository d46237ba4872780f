#include "sim/cost/passes/schedule.h"

#include "sim/cost/bundle_rules.h"
#include "sim/cost/dependences.h"

#include <algorithm>
#include <map>
#include <utility>

namespace brooksim::cost {
namespace {

// Both are our choice. They keep the time linear, and the first also bounds how far an instruction
// moves up, and so the registers that it costs.
constexpr std::size_t lookahead = 192;
constexpr unsigned refusals_per_bundle = 16;

class BlockScheduler {
public:
  BlockScheduler(Code& code, Block& block, const Chip& chip)
      : code_(code), chip_(chip), dependences_(dependences_of(block)),
        waiting_(std::exchange(block.instructions, {})), out_(block.instructions) {}

  void run() {
    while (issued_ < waiting_.size()) {
      for (; admitted_ < std::min(waiting_.size(), issued_ + lookahead); ++admitted_)
        if (dependences_[admitted_].predecessors == 0)
          ready_.push_back(admitted_);
      std::ranges::sort(ready_, [&](std::size_t a, std::size_t b) {
        return std::pair(dependences_[b].height, a) < std::pair(dependences_[a].height, b);
      });
      if (const Unit unit = next_unit(); unit == Unit::Alu)
        issue_bundle();
      else
        issue_clause(unit);
    }
    end_clause();
  }

private:
  Unit unit_of(std::size_t index) const { return waiting_[index].unit(); }

  /// The test for the block's jump belongs in its last bundle.
  bool may_go(std::size_t index) const {
    return !waiting_[index].sets_predicate || issued_ + 1 == waiting_.size();
  }

  /// That of the most urgent instruction. But a fetch waits for others whose addresses are on the
  /// way.
  Unit next_unit() const {
    const auto is_fetch = [&](std::size_t index) { return unit_of(index) == Unit::Fetch; };
    const Unit unit =
        unit_of(*std::ranges::find_if(ready_, [&](std::size_t index) { return may_go(index); }));
    const bool can_fill =
        std::ranges::count_if(ready_, is_fetch) < fetches_per_clause &&
        std::ranges::any_of(
            ready_, [&](std::size_t index) { return dependences_[index].makes_address; });
    return unit == Unit::Fetch && can_fill ? Unit::Alu : unit;
  }

  void issue_clause(Unit unit) {
    end_clause();
    std::vector<std::size_t> chosen;
    for (const std::size_t index : ready_)
      if (unit_of(index) == unit && chosen.size() < (unit == Unit::Fetch ? fetches_per_clause : 1))
        chosen.push_back(index);
    for (const std::size_t index : chosen) {
      take(index);
      out_.push_back(with_channels(waiting_[index]));
      out_.back().ends_clause = index == chosen.back();
    }
    for (const std::size_t index : chosen)
      release(dependences_[index].after);
  }

  void issue_bundle() {
    if (!budget_.has_words_left())
      end_clause();
    const auto is_alu = [&](std::size_t index) {
      return unit_of(index) == Unit::Alu && may_go(index);
    };
    const std::size_t first = *std::ranges::find_if(ready_, is_alu);
    if (!try_to_add(first))
      return make_way_for(waiting_[first]);

    // Slot t goes to one that can have no other, before those that can take any.
    unsigned refusals = 0;
    for (const bool only_t : {true, false})
      for (std::size_t i = 0; i < ready_.size() && refusals < refusals_per_bundle;) {
        const std::size_t index = ready_[i];
        const Slots slots = slots_on(chip_, waiting_[index].opcode);
        const bool is_tried = is_alu(index) && (slots == Slots::T) == only_t && has_room_for(slots);
        if (!is_tried || !try_to_add(index)) {
          refusals += is_tried ? 1 : 0;
          ++i;
        }
      }
    if (ready_.size() == 1 && is_alu(ready_[0]))
      try_to_add(ready_[0]);
    end_bundle();
  }

  /// A quick look, which spares arrange() the plain cases.
  bool has_room_for(Slots slots) const {
    unsigned taken = width_of(slots);
    for (const Instruction& other : bundle_) {
      const Slots theirs = slots_on(chip_, other.opcode);
      taken += width_of(theirs);
      if (slots == Slots::T && theirs == Slots::T)
        return false;
    }
    return taken <= slot_count;
  }

  bool try_to_add(std::size_t index) {
    if (!try_to_add(waiting_[index]))
      return false;
    take(index);
    members_.push_back(index);
    return true;
  }

  bool try_to_add(const Instruction& instruction) {
    bundle_.push_back(with_channels(instruction));
    if (budget_.can_see(bundle_) && arrange(bundle_, chip_))
      return true;
    bundle_.pop_back();
    return false;
  }

  /// For an instruction that does not fit even alone. A new clause sees other constants. Failing
  /// that, one more operand is copied to a register, in a channel that the others do not crowd.
  void make_way_for(Instruction& instruction) {
    if (!budget_.can_see({&instruction, 1}) && ClauseBudget().can_see({&instruction, 1}))
      return end_clause();
    std::vector<Operand>& operands = instruction.operands;
    const std::size_t i = operands.size() - ++copies_made_[&instruction];
    Operand source = operands.at(i);
    source.abs = source.negate = false;
    const Operand copy = code_.add_virtual(i % channel_count);
    const Instruction move{Opcode::Mov, {source}, {}, {copy}, instruction.location};
    if (!budget_.can_see({&move, 1}))
      end_clause();
    try_to_add(move);
    operands[i] = {copy.kind, copy.number, any_channel, 0, operands[i].abs, operands[i].negate};
    end_bundle();
  }

  void end_bundle() {
    arrange(bundle_, chip_); // Again, since a refused instruction may have moved the others.
    budget_.add(bundle_);
    forwarded_.clear();
    std::ranges::sort(bundle_, {}, &Instruction::slot);
    for (Instruction& instruction : bundle_) {
      for_each_virtual(instruction.results, [&](Operand& result) {
        const bool is_t = instruction.slot == slot_t;
        if (result.channel == any_channel)
          result.channel = is_t ? channel_of(result) : instruction.slot;
        code_.virtuals[result.number].channel = result.channel;
        forwarded_[result.number] = is_t ? slot_t : result.channel;
      });
      instruction.ends_bundle = &instruction == &bundle_.back();
      instruction.ends_clause = false;
      out_.push_back(std::move(instruction));
    }
    bundle_.clear();
    for (const std::size_t index : std::exchange(members_, {}))
      release(dependences_[index].after);
  }

  void end_clause() {
    if (!out_.empty())
      out_.back().ends_clause = true;
    budget_ = {};
    forwarded_.clear();
  }

  /// Chosen by turns, where no slot has decided it.
  std::uint8_t channel_of(const Operand& operand) {
    std::uint8_t& channel = code_.virtuals[operand.number].channel;
    if (channel == any_channel)
      channel = next_channel_++ % channel_count;
    return channel;
  }

  /// The instruction as it would stand in the present bundle.
  Instruction with_channels(Instruction instruction) {
    for_each_virtual(instruction.operands, [&](Operand& operand) {
      if (const auto slot = forwarded_.find(operand.number); slot != forwarded_.end())
        operand = {Operand::Kind::Forwarded, 0, slot->second, 0, operand.abs, operand.negate};
      else
        operand.channel = channel_of(operand);
    });
    for_each_virtual(instruction.results, [&](Operand& result) {
      result.channel = code_.virtuals[result.number].channel;
    });
    return instruction;
  }

  void take(std::size_t index) {
    std::erase(ready_, index);
    ++issued_;
    release(dependences_[index].overwriters);
  }

  void release(const std::vector<std::size_t>& successors) {
    for (const std::size_t index : successors)
      if (--dependences_[index].predecessors == 0 && index < admitted_)
        ready_.push_back(index);
  }

  Code& code_;
  const Chip& chip_;
  std::vector<Dependences> dependences_;
  std::vector<Instruction> waiting_; ///< The block as it was.
  std::vector<Instruction>& out_;
  std::vector<std::size_t> ready_;
  std::size_t admitted_ = 0, issued_ = 0;

  ClauseBudget budget_;
  std::vector<Instruction> bundle_;
  std::vector<std::size_t> members_;       ///< Those of `waiting_` that are in `bundle_`.
  std::map<Word, std::uint8_t> forwarded_; ///< The slot of each result of the previous bundle.
  std::map<const Instruction*, std::size_t> copies_made_;
  unsigned next_channel_ = 0;
};

} // namespace

void schedule(Code& code, const Chip& chip) {
  for (Block& block : code.blocks)
    BlockScheduler(code, block, chip).run();
}

} // namespace brooksim::cost
