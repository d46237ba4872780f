// The user's text, made fit for a comment in generated code.
#pragma once

#include "base/source.h"

#include <map>

namespace brooksim {

/// One line, without control characters or blanks at its ends.
std::string as_one_line(std::string_view text);

/// Quotes any number of lines, and splits each file only once.
class Quoter {
public:
  /// The line that holds `location`. A long one is cut, since code may quote it often.
  std::string line_at(const Location& location);

private:
  std::map<const SourceFile*, std::vector<std::string_view>> lines_;
};

} // namespace brooksim
