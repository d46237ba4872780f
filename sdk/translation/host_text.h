// The host code of a `.br` file as C++: its own text, line for line, less the kernels.
#pragma once

#include "grammar/brook/module.h"
#include "sdk/translation/translate.h"

#include <set>

namespace brooksim {

/// What the generated header has, and the host code therefore loses.
struct Exports {
  std::vector<const TypeDefinition*> types; ///< In the order of reading.
  /// The user's headers that hold some of them. These are included, not copied from, since the
  /// program's other files may include them too.
  std::set<const SourceFile*> headers;
  /// Those of them that have no guard, and that no kernel or stream needs.
  std::set<const SourceFile*> unguarded;
};

/// An included file that has kernels or streams cannot be left to the C++ compiler. Its text is
/// treated like that of the `.br` file, and takes the place of the #include.
class HostText {
public:
  /// The module has its outline.
  explicit HostText(const Module& module);

  /// Whether the file's text is part of ours.
  bool takes_in(const SourceFile& file) const { return taken_in_.contains(&file); }

  std::string render(const Exports& exports, const TranslateOptions& how) const;

private:
  const Module& module_;
  std::set<const SourceFile*> taken_in_;
};

/// `#include` with the file's whole path, for use in another folder than that of its includer.
std::string include_line(const SourceFile& file);

} // namespace brooksim
