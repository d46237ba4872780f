#include "tools/diff/recording_report.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace brooksim::diff {
namespace {

using Row = TextReport::Row;

constexpr std::size_t row_width = 88, widest_cell = 400, most_rows = 20, most_listed = 1000;

std::string_view shown_text(const std::optional<Token>& token) {
  return token ? token->text.substr(0, widest_cell) : "";
}

/// Of the pair's column, which keeps the spacing of the output.
std::size_t width_of(const Pair& pair) {
  const std::size_t gap =
      std::min<std::size_t>((pair.simulated ? pair.simulated : pair.recorded)->gap, row_width);
  return std::max(shown_text(pair.recorded).size() + (gap > 0),
                  shown_text(pair.simulated).size() + gap);
}

bool is_unequal(const Pair& pair) { return pair.likeness == Likeness::Different; }

bool has_difference(const Row& row) { return std::ranges::any_of(row, &Pair::differs); }

class TextReportBuilder {
public:
  void add(const Pair& pair) {
    count(pair);
    if (!row_.empty() && !row_takes(pair))
      end_row();
    row_.push_back(pair);
    width_ += width_of(pair);
    recorded_line_ = pair.recorded ? pair.recorded->line : recorded_line_;
    simulated_line_ = pair.simulated ? pair.simulated->line : simulated_line_;
  }

  TextReport finish() && {
    end_row();
    // The real differences must not be the ones left out.
    if (report_.unequal_rows > most_rows && !different_rows_.empty())
      report_.rows = std::move(different_rows_);
    return std::move(report_);
  }

private:
  void count(const Pair& pair) {
    TextReport::Cells& cells = report_.cells;
    if (!pair.determined && is_unequal(pair)) {
      ++cells.undetermined;
      return;
    }
    ++cells.compared;
    cells.different += pair.differs();
    if (pair.differs() && report_.differences.size() < most_listed)
      report_.differences.push_back(pair);
    if (!pair.simulated || !pair.recorded)
      return;

    const Token &ours = *pair.simulated, &theirs = *pair.recorded;
    if (!pair.differs()) {
      cells.within_tolerance += pair.likeness == Likeness::Close;
      cells.respelt += pair.likeness == Likeness::Equal && ours.text != theirs.text;
      cells.respaced += ours.gap != theirs.gap || ours.starts_line != theirs.starts_line;
    } else if (ours.text == theirs.text) {
      ++cells.moved;
    } else if (ours.kind == Token::Kind::Decimal && theirs.kind == Token::Kind::Decimal) {
      report_.largest_gap =
          std::max(report_.largest_gap, std::abs(value_of(ours) - value_of(theirs)));
    }
  }

  bool row_takes(const Pair& pair) const {
    return width_ < row_width &&
           (pair.simulated ? simulated_line_ == 0 || simulated_line_ == pair.simulated->line
                           : recorded_line_ == pair.recorded->line) &&
           (simulated_line_ != 0 || !pair.recorded || recorded_line_ == pair.recorded->line);
  }

  void end_row() {
    if (std::ranges::any_of(row_, is_unequal) && report_.unequal_rows++ < most_rows)
      report_.rows.push_back(row_);
    if (different_rows_.size() < most_rows && has_difference(row_))
      different_rows_.push_back(row_);
    row_.clear();
    width_ = recorded_line_ = simulated_line_ = 0;
  }

  TextReport report_;
  std::vector<Row> different_rows_;
  Row row_;
  std::size_t width_ = 0;
  std::uint32_t recorded_line_ = 0, simulated_line_ = 0; ///< Of the row; 0 while it has no cell.
};

std::string labelled(std::string_view label, std::uint32_t line, std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::iscntrl(c); }, '?');
  return fmt::format("{:<9} {:>4} | {}\n", label, line > 0 ? std::to_string(line) : "",
                     text.substr(0, text.find_last_not_of(' ') + 1));
}

/// The recording above the output, and marks below.
std::string row_text(const Row& row) {
  std::uint32_t recorded_line = 0, simulated_line = 0;
  std::string recorded, simulated, marks;
  for (const Pair& pair : row) {
    recorded_line = pair.recorded ? pair.recorded->line : recorded_line;
    simulated_line = pair.simulated ? pair.simulated->line : simulated_line;
    const std::string_view above = shown_text(pair.recorded), below = shown_text(pair.simulated);
    const std::size_t width = width_of(pair), length = std::max(above.size(), below.size());
    const char mark = pair.differs() ? '^' : is_unequal(pair) ? '?' : ' ';
    recorded.append(width - above.size(), ' ').append(above);
    simulated.append(width - below.size(), ' ').append(below);
    marks.append(width - length, ' ').append(length, mark);
  }
  return labelled("recorded", recorded_line, recorded) +
         labelled("simulated", simulated_line, simulated) + labelled("", 0, marks);
}

std::string ignored_text(const TextReport::Cells& cells, const Ignored& ignored) {
  std::string text;
  for (const Ignored::Line& line : ignored.lines)
    text += labelled("ignored", line.number, line.text);
  const auto mention = [&](std::size_t count, std::string_view before, std::string_view noun) {
    if (count > 0)
      text += fmt::format("ignored: {}{} {}{}\n", before, count, noun, count == 1 ? "" : "s");
  };
  mention(ignored.line_count - ignored.lines.size(), "", "more such line");
  mention(ignored.escapes, "", "terminal code");
  mention(cells.respelt, "the spelling of ", "equal number");
  mention(cells.respaced, "the spacing before ", "cell");
  return text;
}

} // namespace

TextReport compare(const Texts& texts) {
  TextReportBuilder builder;
  for_each_pair(texts, [&](const Pair& pair) { builder.add(pair); });
  return std::move(builder).finish();
}

std::string to_text(const TextReport& report, const Ignored& ignored, const std::string& name) {
  const TextReport::Cells& cells = report.cells;
  std::string text;
  for (const Row& row : report.rows)
    text += row_text(row);
  if (report.unequal_rows > report.rows.size())
    text += fmt::format("and {} more lines\n", report.unequal_rows - report.rows.size());
  text += ignored_text(cells, ignored);

  text += cells.different > 0 ? fmt::format("different from {}: {} of {} cells (^)", name,
                                            cells.different, cells.compared)
                              : fmt::format("same as {}: {} cells", name, cells.compared);
  if (report.largest_gap > 0)
    text += fmt::format(", numbers by up to {:.3g}", static_cast<double>(report.largest_gap));
  if (cells.moved > 0)
    text += fmt::format(", {} only in their place in a picture", cells.moved);
  if (cells.within_tolerance > 0)
    text += fmt::format(", with {} equal only within the tolerance", cells.within_tolerance);
  if (cells.undetermined > 0)
    text += fmt::format("\nnot determined by the program, and counted apart: {} unequal cells (?)",
                        cells.undetermined);
  return text + '\n';
}

std::string to_json(const TextReport& report, const Ignored& ignored, const std::string& name) {
  using Json = nlohmann::ordered_json;
  const auto json_of = [](const std::optional<Token>& token) {
    return token ? Json{{"line", token->line}, {"text", token->text}} : Json();
  };
  const TextReport::Cells& cells = report.cells;
  Json json{{"format", "brooksim-diff-against"},
            {"version", 1},
            {"same", cells.different == 0},
            {"recording", name},
            {"cells",
             {{"compared", cells.compared},
              {"different", cells.different},
              {"within_tolerance", cells.within_tolerance},
              {"undetermined", cells.undetermined}}},
            {"differences", Json::array()},
            {"ignored",
             {{"line_count", ignored.line_count},
              {"lines", Json::array()},
              {"terminal_codes", ignored.escapes},
              {"spellings", cells.respelt},
              {"spacings", cells.respaced}}}};
  for (const Pair& pair : report.differences)
    json["differences"].push_back(
        {{"recorded", json_of(pair.recorded)}, {"simulated", json_of(pair.simulated)}});
  for (const Ignored::Line& line : ignored.lines)
    json["ignored"]["lines"].push_back({{"line", line.number}, {"text", line.text}});
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace brooksim::diff
