#include "inspect/dump.h"

#include "inspect/stream_file.h"

#include <fmt/core.h>

namespace brooksim {
namespace {

class Dumper : public Observer {
public:
  Dumper(Engine& engine, DumpOptions options) : engine_(engine), options_(std::move(options)) {}

  void before_launch(const LaunchEvent& event) override { save_bindings(event, false); }
  void after_launch(const LaunchEvent& event) override { save_bindings(event, true); }

  // The memories of a reduction's step are the accumulator's, the element's and the result's.
  void before_reduction(const ReductionEvent& event) override {
    const auto buffers = event.reduction.input;
    for (std::size_t leaf = 0; leaf < buffers.size(); ++leaf)
      save(event, buffers.size() + leaf, *buffers[leaf], &event.input);
  }
  void after_reduction(const ReductionEvent& event) override {
    const auto buffers = event.reduction.output;
    for (std::size_t leaf = 0; leaf < buffers.size(); ++leaf)
      save(event, leaf, *buffers[leaf], &event.output);
  }

private:
  void save_bindings(const LaunchEvent& event, bool outputs) {
    for (std::size_t i = 0; i < event.bindings.size(); ++i) {
      const core::Access access = event.kernel.memories[i].access;
      const bool is_output = access == core::Access::Output || access == core::Access::Scatter;
      if (is_output == outputs && event.bindings[i].stand_in != StandIn::Unused)
        save(event, i, *event.launch.buffers[i], event.bindings[i].stream);
    }
  }

  /// `stream` is null for a C array.
  void save(const CallEvent& event, std::size_t memory, const Buffer& buffer,
            const StreamInfo* stream) {
    const Shape shape = stream ? stream->shape : Shape{buffer.extent[0]};
    NumberArray array(buffer.format.scalar, shape, buffer.format.width);
    engine_.download(buffer, array.bytes);
    save_stream(options_.folder / fmt::format("{:04}-{}-{}.{}", event.number, event.kernel.name,
                                              event.kernel.memories[memory].name, options_.format),
                array, buffer.format.width);
  }

  Engine& engine_;
  DumpOptions options_;
};

} // namespace

std::unique_ptr<Observer> make_dumper(Engine& engine, const DumpOptions& options) {
  std::error_code error;
  std::filesystem::create_directories(options.folder, error);
  if (error)
    throw Error(fmt::format("cannot make the folder '{}' for --dump: {}", options.folder.string(),
                            error.message()));
  // The program may change its working directory.
  return std::make_unique<Dumper>(engine, DumpOptions{absolute(options.folder), options.format});
}

} // namespace brooksim
