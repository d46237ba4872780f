// Two texts of the same form are paired token by token. Only if something is missing or extra are
// they aligned by edit distance, which in a table of like numbers could hide where a cell really
// is.
#include "inspect/diff/recording.h"

#include "grammar/files.h"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <unordered_set>

namespace brooksim::diff {
namespace {

using Tokens = std::span<const Token>;

constexpr std::size_t largest_recording = std::size_t{64} << 20;
constexpr std::size_t largest_table = std::size_t{16} << 20;
constexpr std::size_t row_width = 88, most_rows = 20, most_listed = 1000;

/// Leaves out the lines that begin with a prompt, such as `C:\samples>`, which are pasted along.
std::vector<Token> without_prompts(Tokens tokens) {
  std::vector<Token> kept;
  while (!tokens.empty()) {
    const auto is_later = [&](const Token& token) { return token.line != tokens[0].line; };
    const Tokens line(tokens.begin(), std::ranges::find_if(tokens, is_later));
    const bool is_prompt = line.size() > 3 && line[0].text.size() == 1 && line[1].text == ":" &&
                           line[2].text == "\\" && std::ranges::count(line, ">", &Token::text) > 0;
    if (!is_prompt)
      kept.insert(kept.end(), line.begin(), line.end());
    tokens = tokens.subspan(line.size());
  }
  return kept;
}

bool same_form(const Token& a, const Token& b) { return !a.number == !b.number; }

class Aligner {
public:
  explicit Aligner(const Tolerance& tolerance) : tolerance_(tolerance) {}

  std::vector<Pair> align(Tokens ours, Tokens theirs) && {
    if (std::ranges::equal(ours, theirs, same_form)) {
      pair_in_order(ours, theirs);
      return std::move(pairs_);
    }
    const std::size_t shorter = std::min(ours.size(), theirs.size());
    std::size_t head = 0, tail = 0;
    while (head < shorter && alike(ours[head], theirs[head]))
      ++head;
    while (head + tail < shorter && alike(ours.rbegin()[tail], theirs.rbegin()[tail]))
      ++tail;
    pair_in_order(ours.first(head), theirs.first(head));
    pair_by_edits(ours.subspan(head, ours.size() - head - tail),
                  theirs.subspan(head, theirs.size() - head - tail));
    pair_in_order(ours.last(tail), theirs.last(tail));
    return std::move(pairs_);
  }

private:
  bool alike(const Token& a, const Token& b) const {
    return likeness(a, b, tolerance_) != Likeness::Different;
  }

  void pair_in_order(Tokens ours, Tokens theirs) {
    const std::size_t shorter = std::min(ours.size(), theirs.size());
    for (std::size_t i = 0; i < shorter; ++i)
      pairs_.push_back({ours[i], theirs[i], likeness(ours[i], theirs[i], tolerance_)});
    for (const Token& token : ours.subspan(shorter))
      pairs_.push_back({.simulated = token});
    for (const Token& token : theirs.subspan(shorter))
      pairs_.push_back({.recorded = token});
  }

  void pair_by_edits(Tokens ours, Tokens theirs) {
    const std::size_t rows = ours.size(), columns = theirs.size();
    if (rows * columns > largest_table) {
      pair_in_order(ours, theirs);
      return;
    }
    // edits(i, j) turn ours[i...] into theirs[j...].
    std::vector<std::uint32_t> table((rows + 1) * (columns + 1));
    const auto edits = [&](std::size_t i, std::size_t j) -> auto& {
      return table[i * (columns + 1) + j];
    };
    const auto if_paired = [&](std::size_t i, std::size_t j) {
      // A number goes with a word no sooner than both go unpaired.
      return edits(i + 1, j + 1) + !alike(ours[i], theirs[j]) + !same_form(ours[i], theirs[j]);
    };
    for (std::size_t i = rows + 1; i-- > 0;)
      for (std::size_t j = columns + 1; j-- > 0;)
        edits(i, j) = i == rows || j == columns
                          ? rows - i + columns - j
                          : std::min({if_paired(i, j), edits(i + 1, j) + 1, edits(i, j + 1) + 1});

    std::size_t i = 0, j = 0;
    while (i < rows && j < columns) {
      if (edits(i, j) == if_paired(i, j))
        pair_in_order(ours.subspan(i++, 1), theirs.subspan(j++, 1));
      else if (edits(i, j) == edits(i + 1, j) + 1)
        pairs_.push_back({.simulated = ours[i++]});
      else
        pairs_.push_back({.recorded = theirs[j++]});
    }
    pair_in_order(ours.subspan(i), theirs.subspan(j));
  }

  Tolerance tolerance_;
  std::vector<Pair> pairs_;
};

struct Counts {
  std::size_t different = 0, close = 0, undetermined = 0;
};

Counts count(std::span<const Pair> pairs) {
  Counts counts;
  for (const Pair& pair : pairs) {
    counts.different += pair.differs();
    counts.close += pair.likeness == Likeness::Close;
    counts.undetermined += pair.likeness == Likeness::Different && !pair.determined;
  }
  return counts;
}

/// Part of a line of the output, with the recording above it and marks below.
struct Row {
  std::uint32_t recorded_line = 0, simulated_line = 0;
  std::string recorded, simulated, marks;

  bool takes(const Pair& pair) const {
    return marks.size() < row_width &&
           (pair.simulated ? simulated_line == 0 || simulated_line == pair.simulated->line
                           : recorded_line == pair.recorded->line) &&
           (simulated_line != 0 || !pair.recorded || recorded_line == pair.recorded->line);
  }

  void add(const Pair& pair) {
    const Token above = pair.recorded.value_or(Token{.line = recorded_line});
    const Token below = pair.simulated.value_or(Token{.line = simulated_line, .gap = above.gap});
    recorded_line = above.line;
    simulated_line = below.line;
    const char mark = pair.differs() ? '^' : pair.likeness == Likeness::Different ? '?' : ' ';
    const std::size_t length = std::max(above.text.size(), below.text.size());
    const std::size_t width = std::max(length + (below.gap > 0), below.gap + below.text.size());
    recorded += std::string(width - above.text.size(), ' ').append(above.text);
    simulated += std::string(width - below.text.size(), ' ').append(below.text);
    marks += std::string(width - length, ' ').append(length, mark);
  }
};

std::vector<Row> rows_with_differences(std::span<const Pair> pairs) {
  std::vector<Row> rows;
  for (auto pair = pairs.begin(); pair != pairs.end();) {
    Row row;
    do
      row.add(*pair++);
    while (pair != pairs.end() && row.takes(*pair));
    row.marks.erase(row.marks.find_last_not_of(' ') + 1);
    if (!row.marks.empty())
      rows.push_back(std::move(row));
  }
  return rows;
}

std::string labelled(std::string_view label, std::uint32_t line, std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::iscntrl(c); }, '?');
  return fmt::format("{:<9} {:>4} | {}\n", label, line > 0 ? std::to_string(line) : "",
                     text.substr(0, text.find_last_not_of(' ') + 1));
}

} // namespace

std::string read_recording(const std::filesystem::path& path) {
  std::string bytes = read_file(path, largest_recording);
  if (!bytes.starts_with("\xFF\xFE"))
    return bytes;
  // PowerShell's `>` writes UTF-16.
  std::u16string wide(bytes.size() / 2, u' ');
  std::memcpy(wide.data(), bytes.data(), 2 * wide.size());
  return boost::locale::conv::utf_to_utf<char>(wide);
}

std::vector<Pair> align(std::string_view simulated, std::string_view recorded,
                        const Tolerance& tolerance) {
  return Aligner(tolerance).align(tokenize(simulated), without_prompts(tokenize(recorded)));
}

void mark_undetermined(std::vector<Pair>& pairs, std::string_view simulated,
                       std::string_view scrambled, std::string_view repeated) {
  std::unordered_set<const char*> changed;
  for (const Pair& pair : align(simulated, scrambled, {}))
    if (pair.simulated && pair.recorded && pair.likeness != Likeness::Equal)
      changed.insert(pair.simulated->text.data());
  for (const Pair& pair : align(simulated, repeated, {}))
    if (pair.simulated && pair.likeness != Likeness::Equal)
      changed.erase(pair.simulated->text.data());
  for (Pair& pair : pairs)
    pair.determined =
        !pair.simulated || !pair.recorded || !changed.contains(pair.simulated->text.data());
}

std::string to_text(std::span<const Pair> pairs, const std::string& name) {
  std::vector<Row> rows = rows_with_differences(pairs);
  const std::size_t all_rows = rows.size();
  const auto has_none = [](const Row& row) { return row.marks.find('^') == std::string::npos; };
  // The real differences must not be the ones left out.
  if (all_rows > most_rows && !std::ranges::all_of(rows, has_none))
    std::erase_if(rows, has_none);
  rows.resize(std::min(rows.size(), most_rows));
  std::string text;
  for (const Row& row : rows)
    text += labelled("recorded", row.recorded_line, row.recorded) +
            labelled("simulated", row.simulated_line, row.simulated) + labelled("", 0, row.marks);
  if (all_rows > rows.size())
    text += fmt::format("and {} more lines\n", all_rows - rows.size());

  const Counts counts = count(pairs);
  text += counts.different > 0
              ? fmt::format("different from {}: {} of {} cells (^)", name, counts.different,
                            pairs.size() - counts.undetermined)
              : fmt::format("same as {}: {} cells", name, pairs.size() - counts.undetermined);
  if (counts.close > 0)
    text += fmt::format(", with {} equal only when rounded or within the tolerance", counts.close);
  if (counts.undetermined > 0)
    text += fmt::format("\nnot determined by the program, and counted apart: {} unequal cells (?)",
                        counts.undetermined);
  return text + '\n';
}

std::string to_json(std::span<const Pair> pairs, const std::string& name) {
  using Json = nlohmann::ordered_json;
  const auto json_of = [](const std::optional<Token>& token) {
    return token ? Json{{"line", token->line}, {"text", token->text}} : Json();
  };
  const Counts counts = count(pairs);
  Json json{{"format", "brooksim-diff-against"},
            {"version", 1},
            {"same", counts.different == 0},
            {"recording", name},
            {"cells",
             {{"compared", pairs.size() - counts.undetermined},
              {"different", counts.different},
              {"within_tolerance", counts.close},
              {"undetermined", counts.undetermined}}},
            {"differences", Json::array()}};
  for (const Pair& pair : pairs)
    if (pair.differs() && json["differences"].size() < most_listed)
      json["differences"].push_back(
          {{"recorded", json_of(pair.recorded)}, {"simulated", json_of(pair.simulated)}});
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace brooksim::diff
