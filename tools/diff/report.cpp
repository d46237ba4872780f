// The text and the JSON say the same things in the same order.
#include "tools/diff/report.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace brooksim::diff {
namespace {

using Json = nlohmann::ordered_json;

/// x first.
std::vector<std::uint32_t> coordinates(const Shape& shape, std::size_t element) {
  std::vector<std::uint32_t> result;
  for (unsigned axis = 0; axis < shape.rank; ++axis) {
    result.push_back(element % shape.sizes[axis]);
    element /= shape.sizes[axis];
  }
  return result;
}

std::string hexadecimal(Number number) {
  return fmt::format("0x{:0{}x}", number.bits, 2 * size_of(number.scalar));
}

std::uint64_t bottom_of_range(std::uint64_t top) { return top <= 2 ? top : (top + 1) / 2 + 1; }

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string describe_place(std::string_view role, const Place& place) {
  if (place.path.empty())
    return "";
  return fmt::format("  {} at {}:{}{}{}\n", role, place.path, place.line,
                     place.text.empty() ? "" : ": ", place.text);
}

std::string describe_histogram(const Comparison& stream, std::string_view unit) {
  constexpr std::uint64_t longest_bar = 40;
  std::uint64_t most = 1;
  for (const auto& [top, count] : stream.histogram)
    most = std::max(most, count);
  std::string text;
  for (const auto& [top, count] : stream.histogram) {
    const std::string range = top == infinitely_far ? "NaN on one side"
                              : top == 0            ? "other zero or NaN"
                              : top <= 2            ? fmt::format("{}{}", top, unit)
                                         : fmt::format("{}-{}{}", bottom_of_range(top), top, unit);
    text += fmt::format("    {:>20} {:>9} {}\n", range, count,
                        std::string((count * longest_bar + most - 1) / most, '#'));
  }
  return text;
}

std::string describe_stream(const Comparison& stream, const std::array<SideName, 2>& sides) {
  const Difference& worst = *stream.worst;
  const std::string_view unit = is_integer(stream.format.scalar) ? "" : " ULP";
  std::string text =
      fmt::format("\n  '{}' ({}, {}): {} of {} {}, by up to {:.3g}\n", stream.name,
                  to_string(stream.format), to_string(stream.shape), stream.tally.different,
                  counted(stream.tally.compared, "element", "elements"),
                  stream.tally.different == 1 ? "differs" : "differ", stream.largest_gap);

  text += "    worst at";
  const std::vector<std::uint32_t> place = coordinates(stream.shape, worst.element);
  for (std::size_t axis = 0; axis < place.size(); ++axis)
    text += fmt::format("{} {}={}", axis == 0 ? "" : ",", "xyzw"[axis], place[axis]);
  if (stream.format.width > 1)
    text += fmt::format(", component .{}", "xyzw"[worst.component]);
  text += worst.distance == infinitely_far ? ": NaN on one side\n"
                                           : fmt::format(": {}{} apart\n", worst.distance, unit);
  for (unsigned side = 0; side < 2; ++side)
    text += fmt::format("      {:<13} {:<16} {}\n", sides[side].side, to_string(worst.values[side]),
                        hexadecimal(worst.values[side]));
  return text + describe_histogram(stream, unit);
}

std::string describe_verdict(const Report& report) {
  const Tally& total = report.total;
  const std::string extent = fmt::format("{} in {}", counted(total.compared, "element", "elements"),
                                         counted(report.launches(), "launch", "launches"));
  std::string text = report.first_different
                         ? fmt::format("different: {} of {}", total.different, extent)
                         : fmt::format("same: {}", extent);
  if (total.within_tolerance > 0)
    text += fmt::format(", with {} unequal but within the tolerance", total.within_tolerance);
  else if (!report.first_different)
    text += ", bit for bit";
  text += '\n';
  if (total.never_written + total.contested > 0)
    text += fmt::format("not determined by the program, and counted apart: {} never written, "
                        "{} under colliding scatters ({} of them unequal)\n",
                        total.never_written, total.contested, total.contested_and_different);
  return text;
}

Json json_of(const Place& place) {
  if (place.path.empty())
    return nullptr;
  return {{"file", place.path}, {"line", place.line}, {"text", place.text}};
}

Json json_of(const Tally& tally) {
  return {{"compared", tally.compared},
          {"different", tally.different},
          {"within_tolerance", tally.within_tolerance},
          {"never_written", tally.never_written},
          {"colliding", tally.contested},
          {"colliding_and_unequal", tally.contested_and_different}};
}

Json json_of_distance(std::uint64_t distance) {
  return distance == infinitely_far ? Json() : Json(distance);
}

/// Values are strings, because JSON has no NaN or infinity.
Json json_of(const Comparison& stream) {
  const Shape& shape = stream.shape;
  Json json{{"name", stream.name},
            {"type", to_string(stream.format)},
            {"shape", std::vector(shape.sizes.begin(), shape.sizes.begin() + shape.rank)},
            {"elements", json_of(stream.tally)},
            {"largest_absolute_difference", stream.largest_gap},
            {"worst", nullptr},
            {"histogram", Json::array()}};
  if (const auto& worst = stream.worst)
    json["worst"] = {
        {"coordinates", coordinates(shape, worst->element)},
        {"component", worst->component},
        {"values", Json::array({to_string(worst->values[0]), to_string(worst->values[1])})},
        {"bits", Json::array({hexadecimal(worst->values[0]), hexadecimal(worst->values[1])})},
        {"ulp", json_of_distance(worst->distance)}};
  for (const auto& [top, count] : stream.histogram)
    json["histogram"].push_back({{"up_to_ulp", json_of_distance(top)}, {"count", count}});
  return json;
}

} // namespace

Place::Place(const Location& location) {
  if (!location.file)
    return;
  path = location.file->path;
  line = location.line;
  text = source_line(location);
  text.erase(0, text.find_first_not_of(" \t"));
}

void Report::add(LaunchComparison launch) {
  auto kernel = std::ranges::find(kernels, launch.kernel, &KernelSummary::name);
  if (kernel == kernels.end())
    kernel = kernels.insert(kernel, {launch.kernel});
  bool differs = false;
  for (const Comparison& stream : launch.streams) {
    total += stream.tally;
    if (stream.worst) {
      differs = true;
      kernel->farthest = std::max(kernel->farthest, stream.worst->distance);
    }
  }
  kernel->launches += std::exchange(kernel->latest, launch.number) != launch.number;
  if (!differs)
    return;
  kernel->different_launches +=
      std::exchange(kernel->latest_different, launch.number) != launch.number;
  if (!first_different)
    first_different = std::move(launch);
}

std::uint64_t Report::launches() const {
  std::uint64_t count = 0;
  for (const KernelSummary& kernel : kernels)
    count += kernel.launches;
  return count;
}

std::string to_text(const Report& report) {
  std::string text;
  for (const SideName& name : report.sides)
    text += fmt::format("{:<13} {}\n", name.side, name.device);
  if (const auto& launch = report.first_different) {
    text += fmt::format("\nfirst difference in launch {}, of kernel '{}'\n", launch->number,
                        launch->kernel);
    text += describe_place("called", launch->call) + describe_place("defined", launch->definition);
    for (const Comparison& stream : launch->streams)
      if (stream.worst)
        text += describe_stream(stream, report.sides);
    if (!launch->fragility.empty())
      text += fmt::format("\n  the worst element depends on {}\n{}", launch->fragility,
                          describe_place("which is", launch->culprit));
    text += '\n';
    for (const KernelSummary& kernel : report.kernels)
      if (kernel.different_launches > 0 && report.launches() > 1)
        text += fmt::format(
            "kernel '{}' differs in {} of {}, {}\n", kernel.name, kernel.different_launches,
            counted(kernel.launches, "launch", "launches"),
            kernel.farthest == infinitely_far ? "with a NaN on one side"
                                              : fmt::format("by up to {} ULP", kernel.farthest));
  }
  return text + describe_verdict(report);
}

std::string to_json(const Report& report) {
  const auto& [ulp, absolute] = report.tolerance;
  Json json{{"format", "brooksim-diff"},
            {"version", 1},
            {"same", !report.first_different},
            {"sides", Json::array()},
            {"tolerance",
             {{"ulp", ulp ? Json(*ulp) : Json()}, {"abs", absolute ? Json(*absolute) : Json()}}},
            {"launches", report.launches()},
            {"elements", json_of(report.total)},
            {"first_difference", nullptr},
            {"kernels", Json::array()}};
  for (const SideName& name : report.sides)
    json["sides"].push_back({{"side", name.side}, {"device", name.device}});
  if (const auto& launch = report.first_different) {
    Json streams = Json::array();
    for (const Comparison& stream : launch->streams)
      streams.push_back(json_of(stream));
    json["first_difference"] = {{"launch", launch->number},
                                {"kernel", launch->kernel},
                                {"call", json_of(launch->call)},
                                {"definition", json_of(launch->definition)},
                                {"streams", streams},
                                {"cause", nullptr}};
    if (!launch->fragility.empty())
      json["first_difference"]["cause"] = {{"operation", launch->fragility},
                                           {"place", json_of(launch->culprit)}};
  }
  for (const KernelSummary& kernel : report.kernels)
    json["kernels"].push_back({{"name", kernel.name},
                               {"launches", kernel.launches},
                               {"different_launches", kernel.different_launches},
                               {"worst_ulp", json_of_distance(kernel.farthest)}});
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace brooksim::diff
