#include "tools/analyze/analysis.h"

#include "sim/lower/brook/lower.h"

#include <algorithm>

namespace brooksim::analyze {
namespace {

using Shaders = std::vector<CostedShader>;

unsigned registers_of(const Shaders& passes) {
  unsigned most = 0;
  for (const CostedShader& pass : passes)
    most = std::max(most, pass.code().registers);
  return most;
}

Figures figures_of(const Shaders& passes, const Board& board) {
  cost::Work sum;
  for (const CostedShader& pass : passes)
    sum.add(pass.work(each_block_once(pass.code())), 1);
  return {sum, estimate(sum, registers_of(passes), board)};
}

void add_loops(const CostedShader& pass, BoardAnalysis& result) {
  const std::vector<cost::Loop>& loops = pass.code().loops;
  for (auto loop = loops.begin(); loop != loops.end(); ++loop) {
    const std::vector<double> runs = each_block_once(pass.code(), *loop);
    const cost::Work work = pass.work(runs);
    result.loops.push_back({pass.origin(loop->location),
                            {work, estimate(work, pass.code().registers, *result.board)},
                            loop + 1 == loops.end() || loop[1].first > loop->last});
    pass.add_lines(runs, result.loops.back().lines);
  }
}

BoardAnalysis analyze_on(const Board& board, const Shaders& passes) {
  BoardAnalysis result{&board, registers_of(passes), figures_of(passes, board)};
  for (const CostedShader& pass : passes) {
    pass.add_lines(each_block_once(pass.code()), result.lines);
    add_loops(pass, result);
    for_each_instruction(pass.code(), [&](const cost::Instruction& one) {
      if (is_stand_in(one.opcode))
        result.assumed.try_emplace(describe(one.opcode).name, pass.origin(one.location));
    });
  }
  return result;
}

bool can_run(const Chip& chip, const il::Shader& shader) {
  bool uses_doubles = false;
  for_each_instruction(shader, shader.main, [&](const il::Instruction& one) {
    uses_doubles |= one.opcode >= il::Opcode::DAdd && one.opcode <= il::Opcode::DLdexp;
  });
  return (chip.has_doubles || !uses_doubles) &&
         (chip.has_groups || (!shader.is_compute && !shader.uav));
}

bool is_always_translated(const typed::Kernel& kernel, const Profile& profile) {
  bool has_folded_array = false;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
    has_folded_array |=
        kernel.parameters[i]->dimensions.size() > 2 && !is_constant_array(kernel, i, profile);
  return kernel.group_size > 0 || has_folded_array;
}

/// A kernel's shaders, and those with address translation if they are others.
struct Techniques {
  Shaders usual, translated;
};

/// Only the slots of a shift make the chips' code differ, so at most two compilations serve them
/// all.
void add_boards(Analysis& analysis, std::span<const Board> boards,
                const std::function<Techniques(const Chip&)>& compile) {
  std::map<bool, Techniques> compiled;
  const Techniques& first = compiled[boards[0].chip.shifts_in_any_slot] = compile(boards[0].chip);
  analysis.passes = first.usual.size();
  for (const Board& board : boards) {
    if (!std::ranges::all_of(first.usual, [&](const CostedShader& pass) {
          return can_run(board.chip, pass.shader());
        })) {
      analysis.unfit.push_back(&board);
      continue;
    }
    const auto [entry, is_new] = compiled.try_emplace(board.chip.shifts_in_any_slot);
    if (is_new)
      entry->second = compile(board.chip);
    const auto& [usual, translated] = entry->second;
    analysis.boards.push_back(analyze_on(board, usual));
    if (!translated.empty())
      analysis.boards.back().translated = figures_of(translated, board);
  }
}

} // namespace

double Figures::slot_use() const {
  return work.bundles > 0 ? work.operations / (cost::slot_count * work.bundles) : 0;
}

std::optional<double> Figures::alu_fetch_ratio() const {
  if (work.fetches == 0)
    return std::nullopt;
  return estimate.clocks_of(cost::Bottleneck::Alu) / estimate.clocks_of(cost::Bottleneck::Fetch);
}

Analysis analyze_kernel(const typed::Kernel& kernel, const Profile& profile,
                        std::span<const Board> boards) {
  Analysis analysis{.name = kernel.name,
                    .location = kernel.location,
                    .is_reduction = kernel.is_reduction,
                    .is_translated = is_always_translated(kernel, profile)};
  add_boards(analysis, boards, [&](const Chip& chip) {
    Profile on_chip = profile;
    on_chip.chip = chip;
    const auto passes = [&](bool translated) {
      return costed_passes(kernel, on_chip, brcc_technique(kernel, on_chip, translated));
    };
    const bool has_other = profile.address_translation && !analysis.is_translated;
    return Techniques{passes(analysis.is_translated), has_other ? passes(true) : Shaders{}};
  });
  return analysis;
}

Analysis analyze_shader(const il::Shader& shader, std::span<const Board> boards) {
  Analysis analysis{.name = "main", .location = shader.location, .is_il = true};
  add_boards(analysis, boards, [&](const Chip& chip) {
    Techniques techniques;
    techniques.usual.emplace_back(shader, chip);
    return techniques;
  });
  return analysis;
}

} // namespace brooksim::analyze
