// The rules of the core tree, as code. Passes and engines rely on them without checking, so a
// front end or a pass that breaks one would otherwise show as a crash or a wrong result far away.
#pragma once

#include "base/diagnostic.h"
#include "sim/ir/core.h"

namespace brooksim::core {

/// verify.cpp gives each in a sentence.
enum class Rule {
  // Names.
  IndexInRange,
  SingleDefinition,
  DefinitionBeforeUse,
  DeclarationBeforeUse,
  // Types.
  OperandKinds,
  ResultKind,
  LiteralFits,
  // Control flow.
  LeaveInside,
  LeaveLast,
  // Memory.
  Coordinates,
  Components,
  Access,
  InputsFirst,
  OutputsLast,
  // The kernel as a whole.
  MemoryFormat,
  SharedLast,
  ConstantKind,
  WavefrontSize,
  NeedsGroups,
  ReductionStep,
  // Only after the passes that promise them.
  NoIntrinsics,
  SplitVariables,
};

/// What the passes so far have promised.
struct Form {
  bool has_no_intrinsics = false;
  bool has_split_variables = false;
};

/// It is always a bug of ours. The message gives the rule and the statement.
class BrokenRule : public Error {
public:
  BrokenRule(Rule rule, const Diagnostic& diagnostic) : Error(diagnostic), rule(rule) {}

  Rule rule;
};

/// Throws BrokenRule for the first fault. `author` is what made the tree, for the message.
void verify(const Kernel& kernel, std::string_view author, Form form = {});

} // namespace brooksim::core
