// Columns of text, for reports.
#pragma once

#include <string>
#include <vector>

namespace brooksim {

class Table {
public:
  using Row = std::vector<std::string>;

  explicit Table(Row headings) : rows_{std::move(headings)} {}

  /// A row of one cell runs across all the columns.
  void add(Row row) { rows_.push_back(std::move(row)); }
  /// Indented. The first column is flush left, and the others flush right.
  std::string to_text() const;

private:
  std::vector<Row> rows_;
};

} // namespace brooksim
