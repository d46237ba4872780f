// IL instructions on their way to text.
//
// They work on *words*, of 32 bits. At first an instruction computes one scalar, and its result is
// in no register. vectorize() gives each word a place in one, and merges instructions.
#pragma once

#include "base/source.h"
#include "sim/ir/op.h"

#include <array>
#include <optional>
#include <vector>

namespace brooksim::emit {

enum class Word : std::uint32_t {};     ///< Indexes Code::words.
enum class Register : std::uint32_t {}; ///< Indexes Code::registers.

inline constexpr unsigned place_count = 4;

/// What an operand or a result has in x, y, z and w.
template <class T>
using Places = std::array<std::optional<T>, place_count>;

enum class Storage {
  Temporary, ///< Written by one instruction, which comes before all that read it.
  Variable,  ///< A variable or an output.
  Given,     ///< A constant or a position.
  Literal,
};

struct WordInfo {
  Storage storage;
  std::optional<Register> holder; ///< None for a literal.
  unsigned place = 0;
  std::uint32_t bits = 0;            ///< Of a literal,
  core::Kind kind = core::Kind::Int; ///< and what it is a word of.
};

struct RegisterInfo {
  std::string name;    ///< "o0", "cb0[2]"; empty for an `rN`, which the listing numbers.
  std::string meaning; ///< The source's name for it, if it has one.
};

struct Operand {
  Word word;
  bool negated = false; ///< `_neg`, which takes its meaning from the opcode.
};

struct Source {
  Places<Operand> places;
  std::string array; ///< If not empty, the source is `array[x]`, or without an x just `array`.
};

enum class Form {
  PerPlace, ///< Each place of the result comes from the same place of the sources.
  Whole,    ///< The sources are read from x on. The result is a scalar, which may go anywhere.
  Fetch,    ///< Fills a register from memory.
  Store,    ///< The second source goes to the first.
  Control,  ///< A jump or a fence.
  If,
  Else,
  EndIf,
  Loop,
  EndLoop,
  Call, ///< The function's instructions follow, up to its EndCall.
  EndCall,
};

struct Instruction {
  Form form;
  std::string opcode; ///< With its suffixes.
  Places<Word> results;
  std::vector<Source> sources;
  Location location;
};

struct Code {
  std::vector<WordInfo> words;
  std::vector<RegisterInfo> registers;
  std::vector<Instruction> instructions;

  Word add(const WordInfo& word) {
    words.push_back(word);
    return static_cast<Word>(words.size() - 1);
  }

  Register add(RegisterInfo info) {
    registers.push_back(std::move(info));
    return static_cast<Register>(registers.size() - 1);
  }

  WordInfo& operator[](Word word) { return words[static_cast<std::size_t>(word)]; }
  const WordInfo& operator[](Word word) const { return words[static_cast<std::size_t>(word)]; }
};

/// Whether it only gives results, and neither stores nor steers.
constexpr bool computes(Form form) { return form <= Form::Fetch; }

/// Visits each Word that the instruction reads.
template <class AnInstruction, class Visit>
void for_each_read(AnInstruction& instruction, const Visit& visit) {
  for (auto& source : instruction.sources)
    for (auto& operand : source.places)
      if (operand)
        visit(operand->word);
}

/// The first that is there. There must be one.
template <class T>
const T& first_of(const Places<T>& places) {
  unsigned place = 0;
  while (!places[place])
    ++place;
  return *places[place];
}

} // namespace brooksim::emit
