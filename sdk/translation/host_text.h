// The host code of a `.br` file as C++: its own text, line for line, less the kernels.
#pragma once

#include "grammar/module.h"

#include <set>

namespace brooksim {

/// An included file that has kernels or streams cannot be left to the C++ compiler. Its text is
/// treated like that of the `.br` file, and takes the place of the #include.
class HostText {
public:
  /// The module has its outline.
  explicit HostText(const Module& module);

  /// Whether the file's text is part of ours. If so, its types are cut out: the header has them.
  bool takes_in(const SourceFile& file) const { return taken_in_.contains(&file); }

  /// `dropped` are headers that are no longer to be included, since the generated header does that.
  std::string render(const std::set<const SourceFile*>& dropped, bool line_directives) const;

private:
  const Module& module_;
  std::set<const SourceFile*> taken_in_;
};

/// `#include` with the file's whole path, for use in another folder than that of its includer.
std::string include_line(const SourceFile& file);

} // namespace brooksim
