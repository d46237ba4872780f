#include "sim/lower/emit/vectorize.h"

#include "sim/ir/core.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace brooksim::emit {
namespace {

class Vectorizer {
public:
  explicit Vectorizer(Code& code) : code_(code) {}

  void run() {
    std::vector<Instruction> scalars = std::exchange(code_.instructions, {});
    for (auto first = scalars.begin(); first != scalars.end();) {
      const Location location = first->location;
      const auto last = std::find_if(first, scalars.end(), [&](const Instruction& instruction) {
        return !may_move(instruction) || instruction.location != location;
      });
      if (last != first) {
        formula({first, last});
        first = last;
        continue;
      }
      if (first->form == Form::Fetch)
        place_in(new_register(), first->results);
      append(std::move(*first++));
    }
  }

private:
  /// Instructions that could become one.
  using Siblings = std::vector<Instruction*>;

  bool may_move(const Instruction& instruction) const {
    return (instruction.form == Form::PerPlace || instruction.form == Form::Whole) &&
           code_[*instruction.results[0]].storage == Storage::Temporary;
  }

  Register new_register() { return code_.add(RegisterInfo{}); }

  void place_in(Register holder, const Places<Word>& words, unsigned offset = 0) {
    for (unsigned place = 0; place < place_count; ++place)
      if (words[place]) {
        code_[*words[place]].holder = holder;
        code_[*words[place]].place = offset + place;
      }
  }

  /// None for a literal.
  std::optional<Register> holder_of(const Source& source) const {
    return code_[first_of(source.places).word].holder;
  }

  void formula(std::span<Instruction> instructions) {
    std::map<Word, std::size_t> ready; // The depth at which a result may be read.
    std::vector<Siblings> by_depth;
    for (Instruction& instruction : instructions) {
      std::size_t depth = 0;
      for_each_read(instruction, [&](Word word) {
        if (const auto inner = ready.find(word); inner != ready.end())
          depth = std::max(depth, inner->second);
      });
      for (const std::optional<Word>& result : instruction.results)
        if (result)
          ready[*result] = depth + 1;
      by_depth.resize(std::max(by_depth.size(), depth + 1));
      by_depth[depth].push_back(&instruction);
    }
    for (const Siblings& independent : by_depth)
      pack(by_operands(independent));
  }

  /// Sorts them by opcode and by the registers that they read, each set where its first one stood.
  std::vector<Siblings> by_operands(const Siblings& independent) const {
    std::map<std::pair<std::string, std::vector<std::optional<Register>>>, std::size_t> numbers;
    std::vector<Siblings> sets;
    for (Instruction* instruction : independent) {
      std::vector<std::optional<Register>> holders;
      holders.reserve(instruction->sources.size());
      for (const Source& source : instruction->sources)
        holders.push_back(holder_of(source));
      const auto [entry, is_new] = numbers.try_emplace({instruction->opcode, holders}, sets.size());
      if (is_new)
        sets.emplace_back();
      sets[entry->second].push_back(instruction);
    }
    return sets;
  }

  /// Sets that cannot merge may still share a register, so that their readers can.
  void pack(const std::vector<Siblings>& sets) {
    Register holder{};
    std::string opcode;
    unsigned used = 0;
    for (const Siblings& set : sets) {
      const unsigned words = set[0]->results[1] ? 2 : 1;
      if (std::exchange(opcode, set[0]->opcode) != set[0]->opcode ||
          used + words * set.size() > place_count)
        used = place_count;
      for (Instruction* instruction : set) {
        if (used == place_count) {
          holder = new_register();
          used = 0;
        }
        place_in(holder, instruction->results, used);
        used += words;
        append(std::move(*instruction));
      }
    }
  }

  bool is_zero(Word word) const {
    return code_[word].storage == Storage::Literal && code_[word].bits == 0;
  }

  /// Moves the words of a source into one register, unless they are there.
  void assemble(Source& source, Location location) {
    std::vector<std::optional<Register>> holders;
    for (const std::optional<Operand>& operand : source.places)
      if (operand && !is_zero(operand->word))
        holders.push_back(code_[operand->word].holder);
    if (std::ranges::adjacent_find(holders, std::not_equal_to{}) == holders.end())
      return;
    const Register holder = new_register();
    for (unsigned place = 0; place < place_count; ++place)
      if (std::optional<Operand>& operand = source.places[place]) {
        const Word copy = code_.add(WordInfo{Storage::Temporary, holder, place});
        append({Form::PerPlace, "mov", {copy}, {{{Operand{operand->word}}}}, location});
        operand->word = copy;
      }
  }

  void append(Instruction instruction) {
    if (instruction.form == Form::PerPlace)
      return append_place(instruction);
    for (Source& source : instruction.sources)
      assemble(source, instruction.location);
    if (instruction.form == Form::Whole)
      std::ranges::rotate(instruction.results,
                          instruction.results.end() - code_[*instruction.results[0]].place);
    code_.instructions.push_back(std::move(instruction));
  }

  /// No scalar reads what its neighbour writes to the same register, so the two may run at once.
  void append_place(const Instruction& scalar) {
    const unsigned place = code_[*scalar.results[0]].place;
    if (code_.instructions.empty() || !has_room(code_.instructions.back(), scalar, place))
      code_.instructions.push_back({Form::PerPlace,
                                    scalar.opcode,
                                    {},
                                    std::vector<Source>(scalar.sources.size()),
                                    scalar.location});
    Instruction& vector = code_.instructions.back();
    vector.results[place] = scalar.results[0];
    for (std::size_t i = 0; i < scalar.sources.size(); ++i)
      vector.sources[i].places[place] = scalar.sources[i].places[0];
  }

  bool has_room(const Instruction& vector, const Instruction& scalar, unsigned place) const {
    return vector.form == Form::PerPlace && vector.opcode == scalar.opcode &&
           vector.location == scalar.location && !vector.results[place] &&
           code_[first_of(vector.results)].holder == code_[*scalar.results[0]].holder &&
           std::ranges::equal(
               vector.sources, scalar.sources,
               [&](const Source& a, const Source& b) { return holder_of(a) == holder_of(b); });
  }

  Code& code_;
};

} // namespace

void vectorize(Code& code) { Vectorizer(code).run(); }

} // namespace brooksim::emit
