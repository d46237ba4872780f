#include "sim/cost/run.h"

#include "sim/cost/evaluate.h"
#include "sim/ir/primitives.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace brooksim::cost {
namespace {

/// What a constant outside its buffer reads as.
constexpr Word no_constant = 0x7FFF'FFFF;

std::uint64_t effort_of(const Block& block) {
  std::uint64_t effort = 1;
  for (const Instruction& instruction : block.instructions)
    effort += effort_of(instruction);
  return effort;
}

class Simd {
public:
  Simd(const il::Shader& shader, const Team& team, Surroundings& surroundings)
      : shader_(shader), team_(team), count_(team.thread_count()), surroundings_(surroundings),
        shared_(count_ * shader.shared.words_per_thread / channel_count) {}

  Paths run(const Code& code, std::uint64_t max_effort) {
    Paths paths{std::vector<std::uint64_t>(code.blocks.size())};
    std::vector<std::size_t> waits_at(count_);
    for (std::size_t number = 0; number < code.blocks.size() && paths.effort <= max_effort;
         number = std::ranges::min(waits_at)) {
      active_.clear();
      for (std::size_t thread = 0; thread < count_; ++thread)
        if (waits_at[thread] == number) {
          const bool is_first =
              active_.empty() || active_.back() / team_.wavefront != thread / team_.wavefront;
          paths.runs[number] += is_first ? 1 : 0;
          active_.push_back(thread);
        }
      const Block& block = code.blocks[number];
      for (const Bundle bundle : bundles_of(block))
        execute(bundle);
      paths.effort += effort_of(block) * std::max<std::size_t>(count_, team_.wavefront);
      for (const std::size_t thread : active_) {
        const bool jumps = block.exit == Block::Exit::Jump ||
                           (block.exit != Block::Exit::Next &&
                            (predicate_[thread] != 0) == (block.exit == Block::Exit::JumpIf));
        waits_at[thread] = jumps ? block.target : number + 1;
      }
    }
    return paths;
  }

private:
  /// All read before any writes.
  void execute(Bundle bundle) {
    std::vector<Row> results;
    for (const Instruction& instruction : bundle) {
      std::vector<Row> operands;
      operands.reserve(instruction.operands.size());
      for (const Operand& operand : instruction.operands)
        operands.push_back(read(operand));
      results.push_back(instruction.unit() == Unit::Alu
                            ? evaluate(instruction.opcode, instruction.controls, operands)
                            : access_memory(instruction, operands));
    }
    forwarded_ = {};
    for (std::size_t i = 0; i < bundle.size(); ++i)
      write(bundle[i], results[i]);
    if (bundle.back().ends_clause) { // So that a use of what has been lost shows.
      forwarded_ = {};
      temporaries_.clear();
    }
  }

  Row& row_of(const Operand& operand) {
    Row& row = operand.is(Operand::Kind::Forwarded)
                   ? forwarded_.at(operand.channel)
                   : (operand.is(Operand::Kind::Temporary)
                          ? temporaries_
                          : registers_)[std::uint64_t{operand.number} << 8 | operand.channel];
    row.resize(count_);
    return row;
  }

  Row read(const Operand& operand) {
    Row row;
    if (operand.is(Operand::Kind::Constant))
      row.assign(count_, constant(operand.buffer, operand.number)[operand.channel]);
    else if (operand.is(Operand::Kind::Literal) || operand.is(Operand::Kind::None))
      row.assign(count_, operand.number);
    else
      row = row_of(operand);
    if (!operand.is_plain())
      for (Word& word : row)
        word = (operand.abs ? word & ~sign_bit : word) ^ (operand.negate ? sign_bit : 0);
    return row;
  }

  void write(const Instruction& instruction, const Row& results) {
    if (instruction.sets_predicate)
      predicate_ = results;
    for (std::size_t i = 0; i < instruction.results.size(); ++i) {
      const Operand& result = instruction.results[i];
      const std::span words = std::span(results).subspan(i * count_, count_);
      if (!result.is(Operand::Kind::None)) {
        Row& row = row_of(result);
        for (const std::size_t thread : active_)
          row[thread] = words[thread];
      }
      if (instruction.unit() == Unit::Alu && result.channel != any_channel)
        forwarded_[instruction.slot == slot_t ? slot_t : result.channel].assign(words.begin(),
                                                                                words.end());
    }
  }

  Row access_memory(const Instruction& instruction, std::span<const Row> operands) {
    Row results(instruction.results.size() * count_);
    for (const std::size_t thread : active_) {
      std::array<Word, channel_count + 1> words{};
      for (std::size_t i = 0; i < operands.size(); ++i)
        words[i] = operands[i][thread];
      if (instruction.unit() == Unit::Export)
        for (unsigned place = 0; place < channel_count; ++place)
          if (!instruction.operands[place].is(Operand::Kind::None))
            store(instruction, thread, words.back(), place, words[place]);
      if (instruction.results.empty())
        continue;
      const Words4 fetched = fetch(instruction, thread, {words[0], words[1]});
      for (unsigned place = 0; place < channel_count; ++place)
        results[place * count_ + thread] = fetched[place];
    }
    if (instruction.controls.exchanges)
      exchange_with_neighbours(results);
    return results;
  }

  /// Thread 4k + j gets word j of what threads 4k to 4k + 3 read.
  void exchange_with_neighbours(Row& words) const {
    for (std::size_t first = 0; first + channel_count <= count_; first += channel_count)
      for (unsigned place = 0; place < channel_count; ++place)
        for (unsigned other = 0; other < place; ++other)
          std::swap(words[place * count_ + first + other], words[other * count_ + first + place]);
  }

  Words4 constant(unsigned buffer, Word slot) {
    const std::optional<Words4> words = slot < shader_.constant_buffers.at(buffer)
                                            ? surroundings_.constant(buffer, slot)
                                            : std::nullopt;
    return words.value_or(Words4{no_constant, no_constant, no_constant, no_constant});
  }

  Words4 fetch(const Instruction& instruction, std::size_t thread, std::array<Word, 2> address) {
    const Opcode opcode = instruction.opcode;
    const Word resource = instruction.controls.resource;
    switch (describe(opcode).space) {
    case Space::None: break;
    case Space::Linear: {
      Words4 words{};
      for (unsigned place = 0; place < channel_count; ++place)
        if (const Word* word = linear(opcode == Opcode::ReadGlobal, address[0], place))
          words[place] = *word;
      return words;
    }
    case Space::Scratch:
      return scratch_[{resource, address[0] < shader_.arrays.at(resource) ? address[0] : 0,
                       thread}];
    case Space::Shared: {
      const auto cell =
          std::bit_cast<std::int32_t>(address[0] * cells_per_thread() + address[1] / channel_count);
      return shared_[std::clamp<std::int32_t>(cell, 0, count_ * cells_per_thread() - 1)];
    }
    }
    if (opcode == Opcode::Preload)
      return team_.position(static_cast<il::File>(resource), thread);
    if (opcode == Opcode::ReadConstant)
      return constant(resource, address[0]);
    return read_texture(instruction, address);
  }

  /// A sample is clamped to the texture. A load outside it gives zeros.
  Words4 read_texture(const Instruction& instruction, std::array<Word, 2> address) {
    const Word resource = instruction.controls.resource;
    const il::Texture& texture = shader_.textures.at(resource);
    const Extent size = surroundings_.size(resource);
    if (instruction.opcode == Opcode::TextureSize)
      return {size[0], texture.axes > 1 ? size[1] : 0, 0, 1};
    std::array<std::uint32_t, 2> texel{};
    for (unsigned axis = 0; axis < texture.axes; ++axis) {
      const float offset = instruction.controls.texel_offset[axis];
      if (instruction.opcode == Opcode::Load) {
        texel[axis] = address[axis] + static_cast<std::int32_t>(std::floor(offset));
        if (texel[axis] >= size[axis])
          return {};
        continue;
      }
      const float scale = texture.is_normalized ? static_cast<float>(size[axis]) : 1;
      const float place = core::flushed(std::bit_cast<float>(address[axis])) * scale + offset;
      texel[axis] = static_cast<std::uint32_t>(std::fmin(std::fmax(place, 0.0), size[axis] - 1));
    }
    return surroundings_.texel(resource, texel[0], texel[1]);
  }

  void store(const Instruction& instruction, std::size_t thread, Word address, unsigned place,
             Word word) {
    const Controls& controls = instruction.controls;
    switch (describe(instruction.opcode).space) {
    case Space::None:
      return surroundings_.output(controls.resource, team_.pixel_of(thread), place, word);
    case Space::Linear:
      if (Word* target = linear(instruction.opcode == Opcode::WriteGlobal, address, place))
        *target = word;
      return;
    case Space::Scratch: scratch_[{controls.resource, address, thread}][place] = word; return;
    case Space::Shared: {
      const std::size_t owner = controls.is_absolute ? thread % team_.wavefront : thread;
      shared_[owner * cells_per_thread() + controls.resource / channel_count][place] = word;
    }
    }
  }

  Word* linear(bool counts_cells, std::uint64_t address, unsigned place) {
    return surroundings_.linear(address * (counts_cells ? channel_count : 1) + place);
  }

  Word cells_per_thread() const { return shader_.shared.words_per_thread / channel_count; }

  const il::Shader& shader_;
  const Team& team_;
  std::size_t count_;
  Surroundings& surroundings_;
  std::vector<std::size_t> active_;
  std::unordered_map<std::uint64_t, Row> registers_, temporaries_;
  std::array<Row, slot_count> forwarded_;
  Row predicate_;
  std::vector<Words4> shared_;
  std::map<std::tuple<Word, Word, std::size_t>, Words4> scratch_; ///< By array, element and thread.
};

} // namespace

Paths run(const Code& code, const il::Shader& shader, const Team& team, Surroundings& surroundings,
          std::uint64_t max_effort) {
  return Simd(shader, team, surroundings).run(code, max_effort);
}

} // namespace brooksim::cost
