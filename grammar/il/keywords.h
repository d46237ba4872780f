// Finds what a line is from its first words.
#pragma once

#include "grammar/il/opcodes.h"
#include "grammar/il/syntax.h"

#include <variant>

namespace brooksim::il {

// clang-format off
enum class Declaration {
  Literal, ConstantBuffer, Array, Resource, Input, Output, GroupSize, GroupCount, LdsSize, LdsMode,
  RawUav, StructUav,
};

/// The words that give a shader its structure.
enum class Structure {
  PixelShader, ComputeShader, Mdef, Mend, Mcall, Func, Ret, EndFunc, EndMain, End, Nop,
  If, Else, EndIf, WhileLoop, EndLoop, Switch, Case, Default, EndSwitch,
  Break, Continue, Return, Discard, Call,
};
// clang-format on

/// How a branch or a jump looks at its operands.
enum class Test { Always, Zero, NonZero, NonZeroFloat, Relation };

struct Steering {
  Structure structure;
  Test test = Test::Always;
};

/// A line whose opcode is known.
struct Command {
  const syntax::Line& line;
  std::string_view name;
  std::variant<const OpcodeInfo*, Declaration, Steering> meaning;
  std::span<const syntax::Part> controls; ///< The parts after the name.

  /// Rejects a control that is not in the list, or that comes twice.
  void allow(std::string_view list) const;
  const syntax::Part* find(std::string_view control) const;
  const syntax::Part& require(std::string_view control) const;
  void expect_operands(std::size_t least, std::size_t most) const;
  void expect_operands(std::size_t count) const { expect_operands(count, count); }
};

/// The name is the longest that the parts begin with: `sin_vec`, not `sin`. Throws Rejection.
Command identify(const syntax::Line& line);

} // namespace brooksim::il
