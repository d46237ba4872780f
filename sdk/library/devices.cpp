// The entry points for devices. There is one "cal" device for each of `--cards`, and one "cpu"
// device, which is another name for the first card.
#include "sdk/library/process_state.h"
#include "sdk/library/stream_impl.h"

#include <utility>

using brooksim::entry_point;
using namespace brooksim::library;

namespace {

using Devices = std::span<brook::Device>;

thread_local Devices current; // Empty until the thread chooses, or makes a stream.

Devices devices_of(std::string_view type) {
  static const Devices all = [] {
    const unsigned cards = ProcessState::get().runtime().card_count();
    const Devices devices(new brook::Device[cards + 1], cards + 1);
    for (unsigned card = 0; card < cards; ++card)
      devices[card] = {"cal", card};
    devices.back() = {"cpu", 0};
    return devices;
  }();
  return type == "all"   ? all
         : type == "cal" ? all.first(all.size() - 1)
         : type == "cpu" ? all.last(1)
                         : Devices();
}

Devices default_device() {
  const char* runtime = std::getenv("BRT_RUNTIME");
  const char* adapter = std::getenv("BRT_ADAPTER");
  const Devices devices = devices_of(runtime && std::string_view(runtime) == "cpu" ? "cpu" : "cal");
  const std::size_t index = adapter ? std::strtoul(adapter, nullptr, 10) : 0;
  return devices.subspan(index < devices.size() ? index : 0, 1);
}

brook::Device* hand_over(Devices devices, unsigned* count) {
  if (count)
    *count = devices.size();
  return devices.data();
}

} // namespace

brook::Device* brooksim_get_devices(const char* type, unsigned* count) {
  return entry_point([&] { return hand_over(devices_of(type ? type : ""), count); });
}

brook::Device* brooksim_use_devices(brook::Device* devices, unsigned count, unsigned* old_count) {
  const Devices old = std::exchange(current, devices ? Devices(devices, count) : Devices());
  return old_count ? hand_over(old, old_count) : nullptr;
}

brook::Device* brooksim_current_devices(unsigned* count) {
  if (current.empty())
    current = entry_point(default_device);
  return hand_over(current, count);
}

brook::Device* brooksim_stream_devices(StreamImpl* stream, unsigned* count) {
  return hand_over(stream ? Devices(stream->devices, stream->device_count) : Devices(), count);
}
