// Before a launch the second engine is started on copies of the buffers; after it, both are read.
#include "tools/diff/lockstep.h"

#include "base/files.h"
#include "interp/kernel/wavefront.h"
#include "tools/diff/picture.h"
#include "tools/sanitize/scatter_cells.h"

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

template <class Twins>
std::vector<Buffer*> twins_of(std::span<Buffer* const> buffers, const Twins& twin_of) {
  std::vector<Buffer*> twins(buffers.size());
  std::ranges::transform(buffers, twins.begin(), twin_of);
  return twins;
}

template <class Twins>
void repeat_on(Engine& engine, Executable& executable, Launch launch, const Twins& twin_of) {
  const std::vector<Buffer*> buffers = twins_of(launch.buffers, twin_of);
  launch.buffers = buffers;
  launch.executable = &executable;
  engine.launch(launch);
}

template <class Twins>
void repeat_on(Engine& engine, Executable& executable, Reduction reduction, const Twins& twin_of) {
  const std::vector<Buffer*> input = twins_of(reduction.input, twin_of),
                             output = twins_of(reduction.output, twin_of),
                             gathers = twins_of(reduction.gathers, twin_of);
  reduction.input = input;
  reduction.output = output;
  reduction.gathers = gathers;
  reduction.executable = &executable;
  engine.reduce(reduction);
}

} // namespace

Lockstep::Lockstep(Engine& first, std::unique_ptr<Engine> second, Options options,
                   std::uint32_t seed, bool json)
    : options_(std::move(options)), seed_(seed), json_(json), first_(first),
      second_(std::move(second)) {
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
  const Buffer& buffer = *event.resource.buffer;
  written_[&buffer].assign(volume(buffer.extent), false);
}

void Lockstep::freed(const Resource& resource) { written_.erase(resource.buffer.get()); }

/// A copy from another resource counts as writing everything. That can hide no difference.
void Lockstep::transferred(const TransferEvent& event) {
  if (event.kind != TransferEvent::Kind::Download)
    written_.erase(event.resource.buffer.get());
}

void Lockstep::before_launch(const LaunchEvent& event) {
  const Launch& launch = event.launch;
  repeat_on(*second_, second_executable(launch.executable, event.kernel), launch,
            std::bind_front(&Lockstep::second_buffer, this));

  const std::vector<ScatterCells> scattered = scatter_cells(event.kernel, event.launch, first_);
  for (std::size_t i = 0; i < launch.buffers.size(); ++i) {
    const core::MemoryInfo& memory = event.kernel.memories[i];
    const Buffer& buffer = *event.launch.buffers[i];
    const Backing& backing = event.backings[i];
    if (backing.kind !=
        Backing::Kind::Resource) { // The runtime's own, and never announced as freed.
      written_.erase(&buffer);
      continue;
    }
    if (memory.access == core::Access::Output) {
      add_target(memory.name, backing.label->shape, buffer,
                 cells_after(buffer, inside(launch.domain, buffer.extent)));
    } else if (memory.access == core::Access::Scatter) {
      std::vector<Cell> cells = cells_after(buffer, scattered[i].stored);
      for (std::size_t element = 0; element < cells.size(); ++element)
        if (scattered[i].contested[element])
          cells[element] = Cell::Contested;
      add_target(memory.name, backing.label->shape, buffer, std::move(cells));
    }
  }
}

void Lockstep::after_launch(const LaunchEvent& event) {
  const bool scatters = std::ranges::count(event.kernel.memories, core::Access::Scatter,
                                           &core::MemoryInfo::access) > 0;
  conclude(event,
           [&](Engine& engine, Executable& executable, const Twins& twin_of, const Point& wanted) {
             Launch launch = event.launch;
             if (!scatters && launch.groups == 0) // Then one instance makes the element.
               launch.domain = {wanted};
             repeat_on(engine, executable, launch, twin_of);
           });
}

void Lockstep::before_reduction(const ReductionEvent& event) {
  const Reduction& reduction = event.reduction;
  repeat_on(*second_, second_executable(reduction.executable, event.kernel), reduction,
            std::bind_front(&Lockstep::second_buffer, this));

  const std::span<Buffer* const> output = reduction.output;
  for (std::size_t leaf = 0; leaf < output.size(); ++leaf) {
    const Buffer& buffer = *event.reduction.output[leaf];
    add_target(event.kernel.memories[2 * output.size() + leaf].name, event.output.shape, buffer,
               cells_after(buffer, inside(reduction.passes.back().domain, buffer.extent)));
  }
}

void Lockstep::after_reduction(const ReductionEvent& event) {
  conclude(event, [&](Engine& engine, Executable& executable, const Twins& twin_of, const Point&) {
    repeat_on(engine, executable, event.reduction, twin_of);
  });
}

Executable& Lockstep::second_executable(const Executable* first, const core::Kernel& kernel) {
  Compiled& compiled = compiled_[first];
  if (!compiled.executable) {
    compiled.kernel = kernel;
    compiled.executable = second_->compile(compiled.kernel);
  }
  return *compiled.executable;
}

Buffer* Lockstep::second_buffer(const Buffer* buffer) {
  std::unique_ptr<Buffer>& twin = twins_[buffer];
  if (!twin) {
    twin = second_->allocate(buffer->format, buffer->extent);
    std::vector<std::byte> bytes = contents(first_, *buffer);
    second_->upload(bytes, *twin);
    if (side_to_blame())
      originals_[buffer] = std::move(bytes);
  }
  return twin.get();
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

/// The side whose arithmetic is varied, until a difference has been explained.
std::optional<unsigned> Lockstep::side_to_blame() const {
  for (const unsigned side : {0, 1})
    if (options_.sides[side].ends_with(":varied") && !report_.first_different)
      return side;
  return std::nullopt;
}

std::optional<Departure> Lockstep::find_culprit(const core::Kernel& kernel, const Buffer& target,
                                                const Difference& worst, const Rerun& rerun) const {
  const auto replay = [&](Engine& engine, const core::Kernel& variant) {
    std::unordered_map<const Buffer*, std::unique_ptr<Buffer>> copies;
    for (const auto& [buffer, bytes] : originals_)
      engine.upload(bytes, *(copies[buffer] = engine.allocate(buffer->format, buffer->extent)));
    rerun(
        engine, *engine.compile(variant),
        [&](const Buffer* buffer) { return copies.at(buffer).get(); },
        point_at(worst.element, target.extent));
    const Outcome outcome{.format = target.format,
                          .sides = {contents(engine, *copies.at(&target))}};
    return outcome.at(0, worst.element, worst.component);
  };
  const unsigned varied = *side_to_blame();
  return blame(kernel, seed_, worst.values[1 - varied], worst.values[varied], replay);
}

void Lockstep::conclude(const WorkEvent& event, const Rerun& rerun) {
  LaunchComparison launch{event.call, event.kernel.name, Place(event.site),
                          Place(event.kernel.location)};
  for (auto& [buffer, outcome] : targets_) {
    outcome.sides = {contents(first_, *buffer), contents(*second_, *twins_.at(buffer))};
    launch.streams.push_back(compare(outcome, report_.tolerance));
    if (const auto& worst = launch.streams.back().worst;
        worst && side_to_blame() && launch.fragility.empty())
      if (std::optional<Departure> culprit = find_culprit(event.kernel, *buffer, *worst, rerun)) {
        launch.culprit = Place(culprit->location);
        launch.fragility = std::move(culprit->description);
      }
    if (!options_.image.empty() && !example_differs_) {
      example_differs_ = launch.streams.back().worst.has_value();
      example_ = std::move(outcome);
    }
  }
  const Verdict before = verdict();
  report_.add(std::move(launch));
  targets_.clear();
  twins_.clear();
  originals_.clear();
  // The first difference is saved at once, in case the program crashes or is stopped.
  if (verdict() != before && !options_.report_file.empty())
    publish();
}

} // namespace brooksim::diff
