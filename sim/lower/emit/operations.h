// The instructions for each operation of the core tree. They are the ones that brcc chose, so a few
// of lowering's formulas are folded back into one instruction: dot products, `frc`, `imax`.
#pragma once

#include "sim/ir/core.h"
#include "sim/lower/emit/code.h"

namespace brooksim::emit {

/// What `if_logicalnz` and `cmov_logical` can test.
struct Test {
  Source word;
  bool if_nonzero;
};

/// Appends scalar instructions. Some will not be needed, which remove_dead_code() finds.
class Operations {
public:
  Operations(const core::Kernel& kernel, Code& code);

  /// One word, or for a double two, the low one first. A Bool is all ones or zero.
  const Source& operator[](core::Value value) const { return words_[index(value)]; }
  void define(core::Value value, const Source& words) { words_[index(value)] = words; }

  Source literal(core::Kind kind, core::Bits bits);
  Source float_literal(double number);
  Source temporary(core::Kind kind);
  Source apply(core::Value result, const core::Apply& operation);

  Test test(core::Value condition) const;
  /// The float that makes the sampler read this texel.
  Operand coordinate(core::Value texel);

  void append(Form form, std::string opcode, const Source& results = {},
              std::vector<Source> sources = {});
  /// One instruction for each word of `results`.
  void move(const Source& results, const Source& from);
  Source per_place(std::string opcode, std::vector<Source> sources);

  Location location; ///< Of the instructions appended from now on.

private:
  const core::Apply* definition(core::Value value, core::Op op) const;
  /// Likewise, if it is a part of the present formula and not something that the source wrote.
  const core::Apply* inner(core::Value value, core::Op op) const;
  bool is_literal(core::Value value, double number) const;
  Source real(core::Value value) const;

  Source whole(std::string opcode, core::Kind result, std::vector<Source> sources);
  std::optional<Source> idiom(core::Kind kind, const core::Apply& operation);
  std::optional<Source> dot_product(const core::Apply& sum);
  std::optional<Source> choice_idiom(core::Kind kind, const core::Apply& choice);
  Source choose(const core::Apply& choice);

  const core::Kernel& kernel_;
  Code& code_;
  std::vector<Source> words_;                  ///< By value,
  std::vector<const core::Stmt*> definitions_; ///< as is this. Null for what is loaded.
};

} // namespace brooksim::emit
