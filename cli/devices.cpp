// `brooksim devices`: what can be simulated, and what can run the gpu engine.

#include "cli/commands.h"
#include "gpu/device.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace brooksim::cli {
namespace {

void list_as_text(const std::vector<OpenClDevice>& devices) {
  fmt::print("Simulated chips (--chip):\n");
  for (const Chip& chip : all_chips())
    fmt::print("  {}  {}: {}, {}, wavefront of {}{}\n", chip.name, chip.cards,
               chip.has_doubles ? "doubles" : "no doubles",
               chip.has_groups ? "groups" : "no groups", chip.wavefront,
               &chip == all_chips().data() ? " (default)" : "");
  fmt::print("OpenCL devices (--device):\n{}", devices.empty() ? "  none\n" : "");
  for (std::size_t i = 0; i < devices.size(); ++i)
    fmt::print("  {}  {}: {} MiB, {}\n", i, to_string(devices[i]), devices[i].memory >> 20,
               devices[i].has_doubles ? "doubles" : "no doubles");
}

void list_as_json(const std::vector<OpenClDevice>& devices) {
  using Json = nlohmann::ordered_json;
  Json report{{"format", "brooksim-devices"},
              {"version", 1},
              {"chips", Json::array()},
              {"devices", Json::array()}};
  for (const Chip& chip : all_chips())
    report["chips"].push_back({{"name", chip.name},
                               {"cards", chip.cards},
                               {"doubles", chip.has_doubles},
                               {"groups", chip.has_groups},
                               {"wavefront", chip.wavefront}});
  for (const OpenClDevice& device : devices)
    report["devices"].push_back({{"name", device.name},
                                 {"platform", device.platform},
                                 {"driver", device.driver},
                                 {"gpu", device.kind == DeviceKind::Gpu},
                                 {"memory", device.memory},
                                 {"doubles", device.has_doubles}});
  fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
}

} // namespace

int devices(const Options& options) {
  (options.json ? list_as_json : list_as_text)(opencl_devices());
  return 0;
}

} // namespace brooksim::cli
