#include "sim/cost/estimate.h"

#include "sim/cost/bundle_rules.h"
#include "sim/cost/passes/allocate_registers.h"

#include <algorithm>

namespace brooksim::cost {
namespace {

/// A pixel shader's wavefront is taken to cover 8 by 8 positions.
constexpr double tile_side = 8;
constexpr double clocks_per_fetch = 500, clocks_per_bundle = 8;

/// Up to the last component that the fetch or export uses.
unsigned bytes_of(const Instruction& instruction, const ElementSizes& sizes) {
  const bool is_texel = instruction.opcode == Opcode::Sample || instruction.opcode == Opcode::Load;
  const auto& known = is_texel ? sizes.inputs : sizes.outputs;
  if (const auto size = known.find(instruction.controls.resource);
      size != known.end() && (is_texel || instruction.opcode == Opcode::WriteOutput))
    return size->second;
  const std::vector<Operand>& words =
      instruction.unit() == Unit::Fetch ? instruction.results : instruction.operands;
  unsigned count = channel_count;
  while (count > 1 && words[count - 1].is(Operand::Kind::None))
    --count;
  return count * sizeof(Word);
}

} // namespace

void Work::add(const Work& other, double times) {
  for (double Work::* count :
       {&Work::bundles, &Work::operations, &Work::t_operations, &Work::double_operations,
        &Work::fetches, &Work::exports, &Work::bytes})
    this->*count += other.*count * times;
}

Work work_of(const Code& code, const Chip& chip, std::span<const double> runs,
             const ElementSizes& sizes) {
  Work work;
  std::map<std::pair<Space, Word>, double> brought_once;
  for (std::size_t block = 0; block < runs.size(); ++block) {
    const double times = runs[block];
    if (times == 0)
      continue;
    for (const Instruction& instruction : code.blocks[block].instructions) {
      const OpcodeInfo info = describe(instruction.opcode);
      if (info.unit == Unit::Alu) {
        work.bundles += instruction.ends_bundle ? times : 0;
        work.operations += times * width_of(info.slots);
        work.double_operations += info.reads == Reads::Doubles ? times * width_of(info.slots) : 0;
        work.t_operations += slots_on(chip, instruction.opcode) == Slots::T ? times : 0;
      }
      if (info.unit != Unit::Fetch && info.unit != Unit::Export)
        continue;
      (info.unit == Unit::Fetch ? work.fetches : work.exports) += times;
      const double bytes = info.space == Space::Shared ? 0 : bytes_of(instruction, sizes);
      switch (instruction.reuse) {
      case Reuse::None: work.bytes += times * bytes; break;
      case Reuse::Line: work.bytes += times * bytes / tile_side; break;
      case Reuse::Neighbours: {
        double& most = brought_once[{info.space, instruction.controls.resource}];
        most = std::max(most, std::min(times, runs[0]) * bytes); // So nothing, for an iteration.
        break;
      }
      case Reuse::All: break;
      }
    }
  }
  for (const auto& [resource, bytes] : brought_once)
    work.bytes += bytes;
  return work;
}

std::vector<double> each_block_once(const Code& code) {
  return each_block_once(code, {0, code.blocks.size() - 1});
}

std::vector<double> each_block_once(const Code& code, const Loop& loop) {
  std::vector<double> runs(code.blocks.size());
  std::fill(runs.begin() + loop.first, runs.begin() + loop.last + 1, 1);
  return runs;
}

std::string_view name(Bottleneck bottleneck) {
  constexpr std::array names{"alu", "fetch", "export", "memory"};
  return names[static_cast<std::size_t>(bottleneck)];
}

Estimate estimate(const Work& work, unsigned registers, const Board& board) {
  const double hertz = board.megahertz * 1e6;
  const unsigned wavefronts = wavefronts_in_flight(registers, board);
  // Two wavefronts take turns on a SIMD, so one alone has half the rate. And even a shader that
  // only copies takes a turn on the ALUs.
  const double bundles = std::max(work.bundles, 1.0) * (wavefronts == 1 ? 2 : 1);
  const std::array clocks{bundles / board.lanes(), work.fetches / board.fetch_units,
                          work.exports / board.export_units,
                          work.bytes * hertz / (board.gigabytes_per_second * 1e9)};
  const auto slowest = std::ranges::max_element(clocks);
  return {clocks, static_cast<Bottleneck>(slowest - clocks.begin()), hertz / *slowest, wavefronts};
}

/// A SIMD keeps two sets of clause temporaries.
unsigned wavefronts_in_flight(unsigned registers, const Board& board) {
  return std::clamp((board.registers - 2 * clause_temporaries) / registers, 1U,
                    board.wavefronts / board.simds);
}

double wavefronts_to_hide_fetch(const Work& work) {
  return clocks_per_fetch / clocks_per_bundle * work.fetches / std::max(work.bundles, 1.0);
}

} // namespace brooksim::cost
