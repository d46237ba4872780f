// The device as a second runtime would use it: with a core tree and resources, and no Brook+.

#include "interp/kernel/reference_engine.h"
#include "sim/device/device.h"
#include "sim/ir/builder.h"
#include "tests/support/catch.h"
#include "tools/sanitize/sanitizer.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

using Floats = std::array<float, 4>;

/// o0 = 2 * i0
core::Kernel doubling() {
  core::Kernel kernel{.name = "main"};
  core::Builder builder(kernel);
  const core::Memory input = builder.add_memory({"i0", core::Access::Input});
  const core::Memory output = builder.add_memory({"o0", core::Access::Output});
  builder.store(output, {}, {2 * builder.load(input)[0]});
  return kernel;
}

struct Driver {
  explicit Driver(std::vector<Probe*> probes = {}, const CardOptions& options = {})
      : engine(make_reference_engine(Arithmetic::R700, std::move(probes))),
        device(*engine, options) {}

  static ResourceLabel label(const char* name) { return {"resource", name, "", "float", Shape{4}}; }

  Resource* allocate(const char* name) {
    return device.allocate(0, Texture::tiled({}, {4, 1, 64}, 4), label(name));
  }

  void upload(const Floats& numbers, const Resource& to) {
    device.upload(std::as_bytes(std::span(numbers)).data(), sizeof(float), to, {});
  }

  Floats download(const Resource& from) {
    Floats numbers{};
    device.download(from, std::as_writable_bytes(std::span(numbers)).data(), sizeof(float), {});
    return numbers;
  }

  void run(const Resource& input, const Resource& output, std::uint32_t width) {
    const std::array buffers{input.buffer.get(), output.buffer.get()};
    const std::array backings{Backing{Backing::Kind::Resource, &input.label},
                              Backing{Backing::Kind::Resource, &output.label}};
    device.begin_call();
    device.launch(kernel, {executable.get(), buffers, {}, {.extent = {width, 1, 1}}}, backings);
  }

  std::unique_ptr<Engine> engine;
  Device device;
  core::Kernel kernel = doubling();
  std::unique_ptr<Executable> executable = engine->compile(kernel);
};

struct Diary : Observer {
  void allocated(const AllocationEvent& event) override {
    text += fmt::format("+{}({}) ", event.resource.label.name, event.previous_owner);
  }
  void freed(const Resource& resource) override {
    text += fmt::format("-{} ", resource.label.name);
  }
  void transferred(const TransferEvent& event) override {
    text += fmt::format("{}{} ", event.kind == TransferEvent::Kind::Download ? '<' : '>',
                        event.resource.label.name);
  }
  void before_launch(const LaunchEvent& event) override {
    text += fmt::format("{}:{}({}) ", event.call, event.kernel.name, event.backings[0].label->name);
  }
  void finished() override { text += "end"; }

  std::string text;
};

TEST_CASE("the device runs a core tree, and tells its observers of each step") {
  Driver driver;
  Diary diary;
  driver.device.add_observer(diary);
  Resource &a = *driver.allocate("a"), &b = *driver.allocate("b");
  driver.upload({1, 2, 3, 4}, a);
  driver.run(a, b, 4);
  driver.device.release(b);
  driver.device.recycle(b, Driver::label("c"));
  CHECK(driver.download(b) == Floats{2, 4, 6, 8});
  driver.device.finish();
  CHECK(diary.text == "+a() +b() >a 1:main(a) -b +c(resource 'b') <c end");
}

TEST_CASE("a card is full until a resource is destroyed") {
  Driver driver({}, {.vram_size = 64 * sizeof(float)}); // One row, at the least pitch.
  Resource& first = *driver.allocate("first");
  driver.device.release(first);
  CHECK(driver.allocate("second") == nullptr);
  driver.device.destroy(first);
  CHECK(driver.allocate("second") != nullptr);
}

TEST_CASE("the sanitizer needs only the device") {
  const std::uint32_t width = GENERATE(3, 4);
  const Sanitizer sanitizer({});
  Driver driver(sanitizer.probes());
  sanitizer.observe(driver.device);
  const Resource &a = *driver.allocate("a"), &b = *driver.allocate("b");
  driver.upload({1, 2, 3, 4}, a);
  driver.run(a, b, width);
  driver.download(b);
  CHECK(sanitizer.found_errors() == (width < 4)); // An element that nothing wrote reaches the host.
}

} // namespace
} // namespace brooksim
