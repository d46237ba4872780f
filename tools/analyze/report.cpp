#include "tools/analyze/analysis.h"
#include "tools/table.h"
#include "tools/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace brooksim::analyze {
namespace {

using Json = nlohmann::ordered_json;

Table::Row row_of(std::string title, const Figures& figures, unsigned registers) {
  const cost::Work& work = figures.work;
  const std::optional<double> ratio = figures.alu_fetch_ratio();
  return {std::move(title),
          fmt::format("{}", work.bundles),
          fmt::format("{:.0f}%", 100 * figures.slot_use()),
          fmt::format("{}", work.fetches),
          fmt::format("{}", work.exports),
          fmt::format("{}", registers),
          fmt::format("{}", figures.estimate.wavefronts),
          ratio ? fmt::format("{:.2f}", *ratio) : "-",
          std::string(name(figures.estimate.bottleneck)),
          fmt::format("{:.0f}", figures.estimate.threads_per_second / 1e6)};
}

std::string heading(const Analysis& analysis) {
  std::vector<std::string> remarks;
  if (analysis.passes > 1)
    remarks.push_back(fmt::format("{} passes added up", analysis.passes));
  if (analysis.is_reduction)
    remarks.emplace_back("one pass of the reduction");
  if (analysis.is_translated)
    remarks.emplace_back("with address translation, which it always has");
  if (!analysis.boards[0].loops.empty())
    remarks.emplace_back("each loop counted once");
  return fmt::format("{}:{}: {} '{}'{}{}\n", analysis.location.file->path, analysis.location.line,
                     analysis.is_il ? "shader" : "kernel", analysis.name,
                     remarks.empty() ? "" : ": ", fmt::join(remarks, "; "));
}

void add_figures(Json& json, const Figures& figures) {
  const cost::Work& work = figures.work;
  const std::optional<double> ratio = figures.alu_fetch_ratio();
  json["bundles"] = static_cast<std::uint64_t>(work.bundles);
  json["slot_use"] = figures.slot_use();
  json["fetches"] = static_cast<std::uint64_t>(work.fetches);
  json["exports"] = static_cast<std::uint64_t>(work.exports);
  json["bytes"] = work.bytes;
  json["alu_fetch"] = ratio ? Json(*ratio) : Json();
  json["bottleneck"] = name(figures.estimate.bottleneck);
  json["threads_per_second"] = figures.estimate.threads_per_second;
}

Json json_at(const Location& location) {
  return {{"file", location.file ? Json(location.file->path) : Json()}, {"line", location.line}};
}

Json json_of(const Analysis& analysis, const BoardAnalysis& on) {
  Json json{{"format", "brooksim-analyze"}, {"version", 1}, {"kernel", analysis.name}};
  json.update(json_at(analysis.location));
  json["card"] = on.board->name;
  json["chip"] = on.board->chip_name;
  json["passes"] = analysis.passes;
  json["registers"] = on.registers;
  json["wavefronts"] = on.whole.estimate.wavefronts;
  add_figures(json, on.whole);
  json["loops"] = Json::array();
  for (const LoopFigures& loop : on.loops)
    add_figures(json["loops"].emplace_back(json_at(loop.location)), loop.iteration);
  json["translated"] = nullptr;
  if (on.translated)
    add_figures(json["translated"], *on.translated);
  json["hints"] = Json::array();
  for (const auto& [kind, diagnostic] : hints_for(analysis, on))
    json["hints"]
        .emplace_back(json_at(diagnostic.location))
        .update({{"kind", kind}, {"message", diagnostic.message}, {"hint", diagnostic.hint}});
  return json;
}

} // namespace

std::string to_text(const Analysis& analysis) {
  Table table({"card", "bundles", "slots", "fetches", "exports", "registers", "wavefronts",
               "ALU:fetch", "bottleneck", "M threads/s"});
  for (const BoardAnalysis& on : analysis.boards)
    table.add(row_of(std::string(on.board->name), on.whole, on.registers));
  const BoardAnalysis& first = analysis.boards[0];
  if (!first.loops.empty())
    table.add({fmt::format("One iteration, on the {}:", first.board->name)});
  for (const LoopFigures& loop : first.loops)
    table.add(row_of(fmt::format("line {}", loop.location.line), loop.iteration, first.registers));

  std::string text = heading(analysis) + table.to_text();
  for (const Board* board : analysis.unfit)
    text += fmt::format("  The {} cannot run it.\n", board->name);
  for (const Hint& hint : hints_for(analysis, first))
    text += render(hint.diagnostic);
  return text;
}

std::string to_json(const Analysis& analysis) {
  std::string lines;
  for (const BoardAnalysis& on : analysis.boards)
    lines += json_of(analysis, on).dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  return lines;
}

} // namespace brooksim::analyze
