#include "tools/dump/dump.h"

#include "base/diagnostic.h"
#include "tools/formats/stream_file.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

class Dumper : public Observer {
public:
  Dumper(Engine& engine, DumpOptions options) : engine_(engine), options_(std::move(options)) {}

  void before_launch(const LaunchEvent& event) override { save_buffers(event, false); }
  void after_launch(const LaunchEvent& event) override { save_buffers(event, true); }

  // The memories of a reduction's step are the accumulator's, the element's and the result's.
  void before_reduction(const ReductionEvent& event) override {
    const auto buffers = event.reduction.input;
    for (std::size_t leaf = 0; leaf < buffers.size(); ++leaf)
      save(event, buffers.size() + leaf, *buffers[leaf], &event.input);
    for (std::size_t i = 0; i < event.gathers.size(); ++i)
      save(event, 3 * buffers.size() + i, *event.reduction.gathers[i], event.gathers[i].label);
  }
  void after_reduction(const ReductionEvent& event) override {
    const auto buffers = event.reduction.output;
    for (std::size_t leaf = 0; leaf < buffers.size(); ++leaf)
      save(event, leaf, *buffers[leaf], &event.output);
  }

private:
  void save_buffers(const LaunchEvent& event, bool outputs) {
    for (std::size_t i = 0; i < event.backings.size(); ++i) {
      const core::Access access = event.kernel.memories[i].access;
      const bool is_output = access == core::Access::Output || access == core::Access::Scatter;
      const Backing::Kind kind = event.backings[i].kind;
      if (is_output == outputs && kind != Backing::Kind::Discarded &&
          kind != Backing::Kind::Bookkeeping)
        save(event, i, *event.launch.buffers[i], event.backings[i].label);
    }
  }

  /// `label` is null for a constant buffer.
  void save(const WorkEvent& event, std::size_t memory, const Buffer& buffer,
            const ResourceLabel* label) {
    const Shape shape = label ? label->shape : Shape{buffer.extent[0]};
    NumberArray array(buffer.format.scalar, shape, buffer.format.width);
    engine_.download(buffer, array.bytes);
    save_stream(options_.folder / fmt::format("{:04}-{}-{}.{}", event.call, event.kernel.name,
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
