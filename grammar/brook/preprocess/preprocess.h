// The C preprocessor, with every token traced to the place where the user wrote it.
#pragma once

#include "grammar/brook/module.h"
#include "grammar/brook/preprocess/token.h"

#include <map>

namespace brooksim {

struct Preprocessed {
  std::vector<Token> tokens;
  Spellings spellings;
  /// For each outermost macro call, by the location of its name, a note of the macro's definition.
  std::map<Location, Note> macro_calls;
};

/// Reads the first of the module's files and adds those that it includes. Problems that leave the
/// rest readable become the module's diagnostics; the others are rejections.
Preprocessed preprocess(Module& module, const FrontEndOptions& options);

} // namespace brooksim
