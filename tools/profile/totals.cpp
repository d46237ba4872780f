#include "tools/profile/totals.h"

#include "tools/table.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace brooksim::profile {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t lines_shown = 8, source_columns = 60;
constexpr std::array transfer_names{"upload", "download", "copy"};
/// What sixteen lanes of PCI Express 2.0 carry in theory.
constexpr double bus_bytes_per_second = 8e9;

double seconds_of(const KernelTotals& kernel) {
  return std::accumulate(kernel.seconds.begin(), kernel.seconds.end(), 0.0);
}

std::string_view bottleneck_of(const KernelTotals& kernel) {
  return name(static_cast<cost::Bottleneck>(std::ranges::max_element(kernel.seconds) -
                                            kernel.seconds.begin()));
}

/// A copy reads and writes video memory. The others cross the bus.
double seconds_of(const Totals& totals, std::size_t transfer) {
  const double rate =
      transfer == 2 ? totals.board->gigabytes_per_second * 1e9 / 2 : bus_bytes_per_second;
  return static_cast<double>(totals.transfers[transfer].bytes) / rate;
}

std::vector<KernelTotals> slowest_first(const Totals& totals) {
  std::vector kernels(totals.kernels.begin(), totals.kernels.end());
  std::ranges::stable_sort(kernels, std::greater{},
                           [](const KernelTotals& one) { return seconds_of(one); });
  return kernels;
}

/// By how long they keep the ALUs or the fetch units busy.
std::vector<LineCost> hottest_lines(const Totals& totals) {
  const auto clocks = [&](const LineCost& line) {
    return std::max(line.bundles / totals.board->lanes(), line.fetches / totals.board->fetch_units);
  };
  std::vector<LineCost> lines;
  for (const auto& [place, line] : totals.lines)
    if (clocks(line) > 0)
      lines.push_back(line);
  std::ranges::stable_sort(lines, std::greater{}, clocks);
  lines.resize(std::min(lines.size(), lines_shown));
  return lines;
}

/// With three digits, and the largest of the units that leaves it at least 1.
std::string scaled(double number, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; number >= 999.5 && unit + 1 != units.end(); ++unit)
    number /= 1000;
  return fmt::format("{:.{}f} {}", number,
                     number >= 99.95 || number == std::floor(number) ? 0
                     : number >= 9.995                               ? 1
                                                                     : 2,
                     *unit);
}

std::string bytes_text(double bytes) { return scaled(bytes, {"B", "kB", "MB", "GB", "TB"}); }
std::string time_text(double seconds) { return scaled(seconds * 1e9, {"ns", "us", "ms", "s"}); }

std::string place_text(const Location& location) {
  return fmt::format("{}:{}", location.file->path, location.line);
}

std::string kernels_text(const Totals& totals) {
  Table table({"kernel", "launches", "instances", "bundles each", "fetches each", "moved", "time",
               "bottleneck"});
  std::string remarks;
  for (const KernelTotals& kernel : slowest_first(totals)) {
    const bool is_unique =
        std::ranges::count(totals.kernels, kernel.name, &KernelTotals::name) == 1;
    const std::string title =
        is_unique ? kernel.name : fmt::format("{} ({})", kernel.name, kernel.location.file->path);
    Table::Row row{title, fmt::format("{}", kernel.launches), fmt::format("{}", kernel.instances)};
    const auto each = [&](double sum) {
      return fmt::format("{}{:.1f}", kernel.is_sampled ? "~" : "", sum / kernel.wavefronts);
    };
    if (kernel.wavefronts > 0)
      row.insert(row.end(), {each(kernel.work.bundles), each(kernel.work.fetches),
                             bytes_text(kernel.work.bytes), time_text(seconds_of(kernel)),
                             std::string(bottleneck_of(kernel))});
    table.add(std::move(row));
    if (kernel.is_cut_short)
      remarks += fmt::format(
          "  The figures of {} are too low: a wavefront ran too long to follow.\n", title);
    if (!kernel.obstacle.empty())
      remarks += fmt::format("  There is no estimate for {}: {}.\n", title, kernel.obstacle);
  }
  if (std::ranges::any_of(totals.kernels, &KernelTotals::is_sampled))
    remarks += "  A figure with ~ is from a sample of the wavefronts.\n";
  return table.to_text() + remarks;
}

std::string transfers_text(const Totals& totals) {
  Table table({"transfer", "count", "bytes", "time at least"});
  for (std::size_t kind = 0; kind < totals.transfers.size(); ++kind)
    if (const auto [count, bytes] = totals.transfers[kind]; count > 0)
      table.add({transfer_names[kind], fmt::format("{}", count),
                 bytes_text(static_cast<double>(bytes)), time_text(seconds_of(totals, kind))});
  return table.to_text();
}

std::string lines_text(const Totals& totals) {
  cost::Work all;
  for (const KernelTotals& kernel : totals.kernels)
    all.add(kernel.work, 1);
  const auto share = [](double part, double whole) { return whole > 0 ? 100 * part / whole : 0; };
  std::string text = "  bundles  fetches  hottest lines\n";
  for (const LineCost& line : hottest_lines(totals)) {
    const std::string source = boost::trim_copy(std::string(source_line(line.location)));
    text +=
        fmt::format("  {:>6.0f}%  {:>6.0f}%  {}: {}{}\n", share(line.bundles, all.bundles),
                    share(line.fetches, all.fetches), place_text(line.location),
                    source.substr(0, source_columns), source.size() > source_columns ? "..." : "");
  }
  return text;
}

} // namespace

std::string to_text(const Totals& totals) {
  if (totals.kernels.empty())
    return "Profile: no kernel was launched.\n";
  return fmt::format("Profile, on a Radeon {}:\n{}\n{}\n{}\n{}\n", totals.board->name,
                     kernels_text(totals), transfers_text(totals), lines_text(totals),
                     estimate_notice);
}

std::string to_json(const Totals& totals) {
  Json kernels = Json::array(), transfers = Json::array(), lines = Json::array();
  for (const KernelTotals& kernel : slowest_first(totals))
    kernels.push_back({{"kernel", kernel.name},
                       {"file", kernel.location.file->path},
                       {"line", kernel.location.line},
                       {"launches", kernel.launches},
                       {"instances", kernel.instances},
                       {"wavefronts", kernel.wavefronts},
                       {"bundles", kernel.work.bundles},
                       {"fetches", kernel.work.fetches},
                       {"exports", kernel.work.exports},
                       {"bytes", kernel.work.bytes},
                       {"seconds", seconds_of(kernel)},
                       {"bottleneck", kernel.wavefronts > 0 ? Json(bottleneck_of(kernel)) : Json()},
                       {"sampled", kernel.is_sampled},
                       {"cut_short", kernel.is_cut_short},
                       {"obstacle", kernel.obstacle.empty() ? Json() : Json(kernel.obstacle)}});
  for (std::size_t kind = 0; kind < totals.transfers.size(); ++kind)
    transfers.push_back({{"kind", transfer_names[kind]},
                         {"count", totals.transfers[kind].count},
                         {"bytes", totals.transfers[kind].bytes},
                         {"seconds", seconds_of(totals, kind)}});
  for (const LineCost& line : hottest_lines(totals))
    lines.push_back({{"file", line.location.file->path},
                     {"line", line.location.line},
                     {"bundles", line.bundles},
                     {"fetches", line.fetches}});
  const Json document{{"format", "brooksim-profile"},
                      {"version", 1},
                      {"card", totals.board->name},
                      {"chip", totals.board->chip_name},
                      {"kernels", kernels},
                      {"transfers", transfers},
                      {"lines", lines}};
  return document.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace brooksim::profile
