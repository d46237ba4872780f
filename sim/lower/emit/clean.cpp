#include "sim/lower/emit/clean.h"

#include "sim/ir/core.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace brooksim::emit {
namespace {

using core::index;

void keep_only(Code& code, const std::vector<bool>& kept) {
  std::vector<Instruction> instructions;
  for (std::size_t i = 0; i < kept.size(); ++i)
    if (kept[i])
      instructions.push_back(std::move(code.instructions[i]));
  code.instructions = std::move(instructions);
}

/// For each temporary, the last instruction at which it is needed. One that a loop reads and does
/// not compute is needed to the end of that loop.
std::vector<std::size_t> find_last_uses(const Code& code) {
  const std::vector<Instruction>& instructions = code.instructions;
  std::vector<std::size_t> loop_end(instructions.size()), open_loops;
  for (std::size_t i = 0; i < instructions.size(); ++i)
    if (instructions[i].form == Form::Loop) {
      open_loops.push_back(i);
    } else if (instructions[i].form == Form::EndLoop) {
      loop_end[open_loops.back()] = i;
      open_loops.pop_back();
    }

  std::vector<std::size_t> defined(code.words.size()), last_use(code.words.size());
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    if (instructions[i].form == Form::Loop)
      open_loops.push_back(i);
    else if (instructions[i].form == Form::EndLoop)
      open_loops.pop_back();
    for_each_read(instructions[i], [&](Word word) {
      const auto loop = std::ranges::upper_bound(open_loops, defined[index(word)]);
      last_use[index(word)] = loop == open_loops.end() ? i : loop_end[*loop];
    });
    for (const std::optional<Word>& result : instructions[i].results)
      if (result)
        defined[index(*result)] = i;
  }
  return last_use;
}

bool is_move(const Instruction& instruction) {
  return instruction.form == Form::PerPlace && instruction.opcode == "mov";
}

/// `producer` with the results of `move`, if that is all that reads its own.
std::optional<Instruction> retargeted(const Instruction& producer, const Instruction& move,
                                      const Code& code, const std::vector<unsigned>& reads) {
  const auto count = [](const Instruction& instruction) {
    return std::ranges::count(instruction.results, std::optional<Word>());
  };
  if (!computes(producer.form) || !is_move(move) || count(producer) != count(move))
    return std::nullopt;
  Instruction merged = producer;
  merged.results = move.results;
  if (producer.form == Form::PerPlace)
    for (Source& source : merged.sources)
      source.places = {};
  for (unsigned place = 0; place < place_count; ++place) {
    if (!move.results[place])
      continue;
    const Word moved = move.sources[0].places[place]->word;
    const unsigned from = code[moved].place;
    if (code[moved].storage != Storage::Temporary || producer.results[from] != moved ||
        reads[index(moved)] != 1)
      return std::nullopt;
    if (producer.form == Form::PerPlace)
      for (std::size_t i = 0; i < merged.sources.size(); ++i)
        merged.sources[i].places[place] = producer.sources[i].places[from];
    else if (from != place)
      return std::nullopt;
  }
  return merged;
}

} // namespace

void remove_dead_code(Code& code) {
  std::vector<bool> kept(code.instructions.size()), is_read(code.words.size());
  // Going backwards, the stretch of straight code in which a variable is about to be written.
  std::vector<std::size_t> written_in(code.words.size());
  std::size_t stretch = 1;
  const auto is_wanted = [&](const std::optional<Word>& result) {
    if (!result || code[*result].storage == Storage::Temporary)
      return result && is_read[index(*result)];
    return std::exchange(written_in[index(*result)], stretch) != stretch;
  };
  for (std::size_t i = kept.size(); i-- > 0;) {
    Instruction& instruction = code.instructions[i];
    if (instruction.form == Form::Fetch)
      std::ranges::replace_if(instruction.results, std::not_fn(is_wanted), std::optional<Word>());
    stretch += computes(instruction.form) ? 0 : 1;
    kept[i] = !computes(instruction.form) || std::ranges::any_of(instruction.results, is_wanted);
    if (kept[i])
      for_each_read(instruction, [&](Word word) {
        is_read[index(word)] = true;
        written_in[index(word)] = 0;
      });
  }
  keep_only(code, kept);
}

void propagate_copies(Code& code) {
  const std::vector<std::size_t> last_use = find_last_uses(code);
  std::vector<bool> kept(code.instructions.size(), true);
  std::vector<std::size_t> next_write(code.words.size(), kept.size());
  std::vector<std::optional<Word>> originals(code.words.size());
  for (std::size_t i = kept.size(); i-- > 0;) {
    const Instruction& instruction = code.instructions[i];
    if (!is_move(instruction))
      continue;
    const Word to = *instruction.results[0], from = instruction.sources[0].places[0]->word;
    if (code[to].storage == Storage::Variable) {
      next_write[index(to)] = i;
    } else if (next_write[index(from)] >= last_use[index(to)]) {
      originals[index(to)] = from;
      kept[i] = false;
    }
  }
  keep_only(code, kept);
  for (Instruction& instruction : code.instructions)
    for_each_read(instruction, [&](Word& word) { word = originals[index(word)].value_or(word); });
}

void coalesce_moves(Code& code) {
  std::vector<unsigned> reads(code.words.size());
  for (const Instruction& instruction : code.instructions)
    for_each_read(instruction, [&](Word word) { ++reads[index(word)]; });
  std::vector<bool> kept(code.instructions.size(), true);
  for (std::size_t i = 1; i < kept.size(); ++i)
    if (auto merged = retargeted(code.instructions[i - 1], code.instructions[i], code, reads)) {
      code.instructions[i] = *std::move(merged);
      kept[i - 1] = false;
    }
  keep_only(code, kept);
}

} // namespace brooksim::emit
