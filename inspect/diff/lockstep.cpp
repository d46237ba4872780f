// Before a launch the second engine is started on copies of the buffers; after it, both are read.
#include "inspect/diff/lockstep.h"

#include "grammar/files.h"
#include "inspect/diff/picture.h"
#include "interp/sanitize/scatter_cells.h"

#include <algorithm>

namespace brooksim::diff {
namespace {

std::vector<std::byte> contents(Engine& engine, const Buffer& buffer) {
  std::vector<std::byte> bytes(buffer.size_in_bytes());
  engine.download(buffer, bytes);
  return bytes;
}

/// For each element of a buffer, whether it lies in the box.
std::vector<bool> inside(const Box& box, const Extent& extent) {
  Point begin{}, end{};
  for (unsigned axis = 0; axis < 3; ++axis) {
    begin[axis] = std::min(box.origin[axis], extent[axis]);
    end[axis] = begin[axis] + std::min(box.extent[axis], extent[axis] - begin[axis]);
  }
  std::vector<bool> flags(volume(extent));
  for (std::ptrdiff_t z = begin[2]; z < end[2]; ++z) {
    for (std::ptrdiff_t y = begin[1]; y < end[1]; ++y) {
      const auto row = flags.begin() + (z * extent[1] + y) * extent[0];
      std::fill(row + begin[0], row + end[0], true);
    }
  }
  return flags;
}

} // namespace

Lockstep::Lockstep(Engine& first, std::unique_ptr<Engine> second, Options options, bool json)
    : options_(std::move(options)), json_(json), first_(first), second_(std::move(second)) {
  report_.sides = {
      {{options_.sides[0], first_.describe()}, {options_.sides[1], second_->describe()}}};
  report_.tolerance = options_.tolerance;
}

int Lockstep::finish(int program_status) const {
  if (report_.launches() == 0)
    return program_status;
  publish();
  const bool gives_verdict = options_.report_file.empty() && program_status == 0;
  return gives_verdict ? static_cast<int>(verdict()) : program_status;
}

Verdict Lockstep::verdict() const {
  return report_.first_different ? Verdict::Different : Verdict::Same;
}

void Lockstep::publish() const {
  const std::string text = json_ ? to_json(report_) : to_text(report_);
  std::fflush(stdout);
  if (options_.report_file.empty())
    std::fputs(text.c_str(), stderr);
  else
    write_file_atomically(options_.report_file, std::to_string(static_cast<int>(verdict())) + text);
  if (example_)
    write_png(options_.image, draw(*example_, options_.tolerance));
}

void Lockstep::allocated(const AllocationEvent& event) {
  written_[&event.buffer].assign(volume(event.buffer.extent), false);
}

void Lockstep::freed(const StreamInfo& /*stream*/, std::span<Buffer* const> buffers) {
  for (const Buffer* buffer : buffers)
    written_.erase(buffer);
}

/// A copy from another stream counts as writing everything. That can hide no difference.
void Lockstep::transferred(const TransferEvent& event) {
  if (event.kind != TransferEvent::Kind::Write)
    for (const Buffer* buffer : event.buffers)
      written_.erase(buffer);
}

void Lockstep::before_launch(const LaunchEvent& event) {
  Launch launch = event.launch;
  const std::vector<Buffer*> buffers = second_buffers(launch.buffers);
  launch.buffers = buffers;
  launch.executable = &second_executable(launch.executable, event.kernel);
  second_->launch(launch);

  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const core::MemoryInfo& memory = event.kernel.memories[i];
    const Buffer& buffer = *event.launch.buffers[i];
    const Binding& binding = event.bindings[i];
    if (binding.stand_in != StandIn::None) { // The runtime's own, and never announced as freed.
      written_.erase(&buffer);
      continue;
    }
    if (memory.access == core::Access::Output) {
      add_target(memory.name, binding.stream->shape, buffer,
                 cells_after(buffer, inside(launch.domain, buffer.extent)));
    } else if (memory.access == core::Access::Scatter) {
      const ScatterCells scattered = scatter_cells(event.kernel, event.launch, first_);
      std::vector<Cell> cells = cells_after(buffer, scattered.stored);
      for (std::size_t element = 0; element < cells.size(); ++element)
        if (scattered.contested[element])
          cells[element] = Cell::Contested;
      add_target(memory.name, binding.stream->shape, buffer, std::move(cells));
    }
  }
}

void Lockstep::after_launch(const LaunchEvent& event) { conclude(event); }

void Lockstep::before_reduction(const ReductionEvent& event) {
  Reduction reduction = event.reduction;
  const std::vector<Buffer*> input = second_buffers(reduction.input);
  const std::vector<Buffer*> output = second_buffers(reduction.output);
  reduction.input = input;
  reduction.output = output;
  reduction.executable = &second_executable(reduction.executable, event.kernel);
  second_->reduce(reduction);

  for (std::size_t leaf = 0; leaf < output.size(); ++leaf) {
    const Buffer& buffer = *event.reduction.output[leaf];
    add_target(event.kernel.memories[2 * output.size() + leaf].name, event.output.shape, buffer,
               cells_after(buffer, inside(reduction.passes.back().domain, buffer.extent)));
  }
}

void Lockstep::after_reduction(const ReductionEvent& event) { conclude(event); }

Executable& Lockstep::second_executable(const Executable* first, const core::Kernel& kernel) {
  Compiled& compiled = compiled_[first];
  if (!compiled.executable) {
    compiled.kernel = kernel;
    compiled.executable = second_->compile(compiled.kernel);
  }
  return *compiled.executable;
}

std::vector<Buffer*> Lockstep::second_buffers(std::span<Buffer* const> buffers) {
  std::vector<Buffer*> result;
  for (const Buffer* buffer : buffers) {
    std::unique_ptr<Buffer>& twin = twins_[buffer];
    if (!twin) {
      twin = second_->allocate(buffer->format, buffer->extent);
      second_->upload(contents(first_, *buffer), *twin);
    }
    result.push_back(twin.get());
  }
  return result;
}

std::vector<Cell> Lockstep::cells_after(const Buffer& buffer, const std::vector<bool>& stored) {
  std::vector<Cell> cells(volume(buffer.extent), Cell::Determined);
  const auto entry = written_.find(&buffer);
  if (entry == written_.end())
    return cells;
  std::vector<bool>& written = entry->second;
  for (std::size_t element = 0; element < cells.size(); ++element) {
    if (stored[element])
      written[element] = true;
    else if (!written[element])
      cells[element] = Cell::NeverWritten;
  }
  if (std::ranges::count(cells, Cell::NeverWritten) == 0)
    written_.erase(entry);
  return cells;
}

void Lockstep::add_target(const std::string& name, const Shape& shape, const Buffer& buffer,
                          std::vector<Cell> cells) {
  targets_.push_back(
      {&buffer,
       {.name = name, .format = buffer.format, .shape = shape, .cells = std::move(cells)}});
}

void Lockstep::conclude(const CallEvent& event) {
  LaunchComparison launch{event.number, event.kernel.name, Place(event.call.site),
                          Place(event.kernel.location)};
  for (auto& [buffer, outcome] : targets_) {
    outcome.sides = {contents(first_, *buffer), contents(*second_, *twins_.at(buffer))};
    launch.streams.push_back(compare(outcome, report_.tolerance));
    if (!options_.image.empty() && !example_differs_) {
      example_differs_ = launch.streams.back().worst.has_value();
      example_ = std::move(outcome);
    }
  }
  const Verdict before = verdict();
  report_.add(std::move(launch));
  targets_.clear();
  twins_.clear();
  // The first difference is saved at once, in case the program crashes or is stopped.
  if (verdict() != before && !options_.report_file.empty())
    publish();
}

} // namespace brooksim::diff
