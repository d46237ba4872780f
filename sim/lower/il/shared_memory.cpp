// The local data share, as one Shared memory of four-word cells, and fences.
#include "sim/lower/il/lowerer.h"

namespace brooksim::il {

core::Memory Lowerer::local_data_share() {
  return shared_memory("lds",
                       result_.kernel.group_size * shader_.shared.words_per_thread / place_count);
}

Places<Expr> Lowerer::read_shared(const Instruction& instruction) {
  const Expr thread = fetch(instruction.sources[0], 0), offset = fetch(instruction.sources[0], 1);
  const std::uint32_t cells = shader_.shared.words_per_thread / place_count;
  const std::vector<Expr> loaded =
      emitter_.load(local_data_share(), {thread * cells + shift_right(offset, 2)});
  const Places<Expr> words{loaded[0], loaded[1], loaded[2], loaded[3]};
  return instruction.controls.exchanges ? exchange_with_neighbours(words) : words;
}

/// Thread 4k + j gets word j of what threads 4k to 4k + 3 hold, by way of a second Shared memory.
Places<Expr> Lowerer::exchange_with_neighbours(const Places<Expr>& words) {
  const core::Memory exchange =
      shared_memory("lds exchange", round_up(result_.kernel.group_size, place_count));
  const Expr thread = emitter_.position_in_group();
  builder_.store(exchange, {thread}, {words.begin(), words.end()});
  fence(false);
  Places<Expr> result;
  for (unsigned place = 0; place < place_count; ++place) {
    const std::vector<Expr> theirs = emitter_.load(exchange, {(thread & ~3U) + place});
    result[place] = theirs[0];
    for (unsigned other = 1; other < place_count; ++other)
      result[place] = select((thread & 3) == other, theirs[other], result[place]);
  }
  fence(false);
  return result;
}

void Lowerer::write_shared(const Instruction& instruction, const Results& results) {
  if (shader_.shared.leans_on_lockstep) // Its neighbours may still have to read what is there.
    keep_in_step();
  Expr owner = emitter_.position_in_group();
  if (instruction.controls.is_absolute.value_or(shader_.shared.is_absolute))
    owner = owner & (result_.kernel.wavefront_size - 1);
  const std::uint32_t cells = shader_.shared.words_per_thread / place_count;
  const std::uint32_t cell = instruction.controls.lds_offset / place_count;
  builder_.store(local_data_share(), {owner * cells + cell}, {results.begin(), results.end()});
}

void Lowerer::fence(bool waits_for_group) {
  if (!shader_.is_compute)
    return;
  builder_.append({core::Barrier{.is_fence = !waits_for_group}, builder_.location});
  fences_ += waits_for_group ? 0 : 1;
}

/// A fence that the program does not have. The sanitizer gets none, since it would hide races.
void Lowerer::keep_in_step() {
  if (!state_.mark_hazards)
    fence(false);
}

} // namespace brooksim::il
