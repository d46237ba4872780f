#include "tools/table.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim {

std::string Table::to_text() const {
  std::vector<std::size_t> widths(rows_[0].size());
  for (const Row& row : rows_)
    for (std::size_t column = 0; column < row.size() && row.size() > 1; ++column)
      widths[column] = std::max(widths[column], row[column].size());
  std::string text;
  for (const Row& row : rows_) {
    text += fmt::format("  {:<{}}", row[0], row.size() > 1 ? widths[0] : 0);
    for (std::size_t column = 1; column < row.size(); ++column)
      text += fmt::format("  {:>{}}", row[column], widths[column]);
    text += '\n';
  }
  return text;
}

} // namespace brooksim
