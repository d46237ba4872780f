// Pass by pass, a sum of 2^n elements would move three times its input through memory. Instead a
// few passes are fused into a *stage*, which works in registers, and each tile goes through several
// stages while it is in the cache. What is left, has too large a factor or gathers, runs pass by
// pass.

#include "sim/jit/reducer.h"

#include "base/geometry.h"
#include "sim/device/host_engine.h"
#include "sim/ir/passes/fuse_passes.h"
#include "sim/jit/tiling.h"

namespace brooksim::jit {
namespace {

// Only speed depends on these. They are estimates, not measurements: each comment says what
// the number should be near.

/// Each stage is a kernel to compile, which a small reduction would never repay.
constexpr std::size_t elements_worth_compiling = 1 << 15;
constexpr std::size_t elements_worth_fusing = 1 << 8; ///< Once that has begun.
/// A tile is as large as gives each thread enough of them, since long rows load the fastest; but
/// it should stay in a core's second-level cache.
constexpr std::size_t min_tile_bytes = 128 << 10, max_tile_bytes = 2 << 20;
constexpr std::size_t bytes_worth_prefetching = 8 << 20; ///< Less is likely to be in a cache.
constexpr std::size_t lookahead_in_a_row = 4096; ///< A page, where the processor's own stops.
constexpr std::size_t max_stages = 3;            ///< They leave too little for a fourth to matter.
constexpr std::size_t max_stage_block = 32;      ///< In elements: about a register file.
constexpr std::size_t max_stage_values = 4000;   ///< In all its copies of the step.
constexpr std::size_t max_row_scalars = 8; ///< Each doubling costs every vector another shuffle.

Extent times(const Extent& a, const Extent& b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2]}; }

/// The view of `whole` that starts at `corner`.
BufferView from_corner(BufferView whole, Numeric format, const Point& corner) {
  whole.data +=
      corner[0] * size_of(format) + corner[1] * whole.row_bytes + corner[2] * whole.plane_bytes;
  return whole;
}

/// Takes tiles through the stages, on one thread.
class Pipeline {
public:
  struct Stage {
    Entry entry;
    Extent block;
    Extent remaining; ///< The block of the stages that follow.
  };

  Pipeline(std::span<const Stage> stages, const Reduction& reduction, unsigned lanes)
      : stages_(stages), reduction_(reduction), lanes_(lanes),
        scratch_(stages.size() * reduction.input.size()) {}

  /// `tile` is a part of the last stage's output.
  void run(const Box& tile, std::span<const BufferView> input, std::span<const BufferView> output) {
    const std::size_t leaves = input.size();
    const Extent whole_block = times(stages_[0].block, stages_[0].remaining);
    sources_.clear();
    for (std::size_t leaf = 0; leaf < leaves; ++leaf)
      sources_.push_back(from_corner(input[leaf], format(leaf), times(tile.origin, whole_block)));

    for (std::size_t number = 0; number < stages_.size(); ++number) {
      const Extent extent = times(tile.extent, stages_[number].remaining);
      bind_rows(stages_[number].block);
      for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
        sources_[leaf] = number + 1 == stages_.size()
                             ? from_corner(output[leaf], format(leaf), tile.origin)
                             : temporary(scratch_[number * leaves + leaf], format(leaf), extent);
        views_.push_back(sources_[leaf]);
      }
      for (std::uint32_t z = 0; z < extent[2]; ++z) {
        const Tile plane{.views = views_.data(),
                         .constants = reduction_.constants.data(),
                         .box = {{0, 0, z}, {extent[0], extent[1], 1}},
                         .gang_size = lanes_};
        stages_[number].entry(&plane);
      }
    }
  }

private:
  struct Scratch {
    std::unique_ptr<std::byte[]> bytes;
    std::size_t size = 0;
  };

  Numeric format(std::size_t leaf) const { return reduction_.input[leaf]->format; }

  /// Binds the Inputs of fuse_passes(): one for each row of a block.
  void bind_rows(const Extent& block) {
    views_.clear();
    for (std::uint32_t z = 0; z < block[2]; ++z)
      for (std::uint32_t y = 0; y < block[1]; ++y)
        for (std::size_t leaf = 0; leaf < sources_.size(); ++leaf) {
          BufferView& row =
              views_.emplace_back(from_corner(sources_[leaf], format(leaf), {0, y, z}));
          row.row_bytes *= block[1];
          row.plane_bytes *= block[2];
          row.lookahead = block[1] > 1 ? row.row_bytes : lookahead_in_a_row;
        }
  }

  static BufferView temporary(Scratch& scratch, Numeric format, const Extent& extent) {
    const std::size_t size = volume(extent) * size_of(format) + HostBuffer::slack + cache_line;
    if (scratch.size < size)
      scratch = {std::make_unique_for_overwrite<std::byte[]>(size), size};
    const auto address = reinterpret_cast<std::uintptr_t>(scratch.bytes.get());
    return packed_view(scratch.bytes.get() + (round_up(address, cache_line) - address), format,
                       extent);
  }

  std::span<const Stage> stages_;
  const Reduction& reduction_;
  unsigned lanes_;
  std::vector<Scratch> scratch_; ///< By stage and leaf.
  std::vector<BufferView> sources_, views_;
  FlushToZero mode_;
};

} // namespace

void Reducer::run(Engine& engine, const Reduction& reduction) {
  Reduction rest = reduction;
  std::vector<std::unique_ptr<Buffer>> temporaries;
  std::vector<Buffer*> partial_results;
  std::size_t threshold = resources_.options.always_large ? 0 : elements_worth_compiling;

  while (rest.gathers.empty() && volume(rest.input[0]->extent) >= threshold) {
    const std::vector<Stage> stages = plan_stages(rest);
    std::size_t passes = 0;
    for (const Stage& stage : stages)
      passes += stage.size();
    if (passes == 0)
      break;
    if (passes == rest.passes.size())
      return run_stages(stages, rest, rest.output);

    std::vector<Buffer*> output;
    for (const Buffer* input : rest.input) {
      temporaries.push_back(engine.allocate(input->format, rest.passes[passes - 1].output));
      output.push_back(temporaries.back().get());
    }
    run_stages(stages, rest, output);
    partial_results = std::move(output);
    rest.input = partial_results;
    rest.passes = rest.passes.subspan(passes);
    threshold = std::min(threshold, elements_worth_fusing);
  }

  if (!any_pass_)
    any_pass_ = std::make_unique<PreparedKernel>(run_passes(step_, jit_pass_options()),
                                                 resources_.compiler);
  reduce_by_passes(engine, *any_pass_, rest);
}

std::vector<Reducer::Stage> Reducer::plan_stages(const Reduction& reduction) const {
  std::vector<Stage> stages;
  Extent input = reduction.input[0]->extent;
  for (const ReductionPass& pass : reduction.passes) {
    const Extent needed = times(pass.output, pass.factor);
    const bool is_last = &pass == &reduction.passes.back();
    const bool is_regular = pass.domain == Box{{}, pass.output} && needed == input &&
                            (!is_last || reduction.output[0]->extent == pass.output);
    if (!is_regular || !fits_one_kernel({pass.factor}))
      break;
    Stage longer = stages.empty() ? Stage{} : stages.back();
    longer.push_back(pass.factor);
    if (!stages.empty() && fits_one_kernel(longer))
      stages.back() = std::move(longer);
    else if (stages.size() < max_stages)
      stages.push_back({pass.factor});
    else
      break;
    input = pass.output;
  }
  return stages;
}

bool Reducer::fits_one_kernel(const Stage& stage) const {
  const Extent block = core::block_of(stage);
  const unsigned lanes = resources_.compiler.target.lanes();
  const auto row_fits = [&](const core::MemoryInfo& memory) {
    return (stage.size() == 1 || block[0] * memory.format.width <= max_row_scalars) &&
           block[0] * size_of(memory.format) * lanes <= HostBuffer::slack;
  };
  return volume(block) <= max_stage_block &&
         volume(block) * step_.values.size() <= max_stage_values &&
         std::ranges::all_of(step_.memories, row_fits);
}

Entry Reducer::entry_for(const Stage& stage, bool prefetching) {
  std::unique_ptr<PreparedKernel>& prepared = fused_[stage];
  if (!prepared) {
    core::PassOptions options = jit_pass_options();
    options.fused_factors = stage;
    prepared = std::make_unique<PreparedKernel>(run_passes(step_, options), resources_.compiler);
  }
  return prepared->code({.prefetching = prefetching}).entry;
}

void Reducer::run_stages(const std::vector<Stage>& stages, const Reduction& reduction,
                         std::span<Buffer* const> output) {
  std::size_t bytes = 0;
  for (const Buffer* input : reduction.input)
    bytes += input->size_in_bytes();
  const bool always_large = resources_.options.always_large;
  const bool is_far = bytes >= bytes_worth_prefetching || always_large;

  resources_.count(Path::FusedPasses);
  std::vector<Pipeline::Stage> steps(stages.size());
  Extent block{1, 1, 1};
  for (std::size_t i = stages.size(); i-- > 0;) {
    steps[i] = {entry_for(stages[i], i == 0 && is_far), core::block_of(stages[i]), block};
    block = times(block, steps[i].block);
  }

  // When only x shrinks, the rows may as well be one, which leaves no lanes idle.
  const Extent& extent = output[0]->extent;
  const Box domain{
      {},
      block[1] * block[2] == 1 ? Extent{static_cast<std::uint32_t>(volume(extent)), 1, 1} : extent};
  std::vector<BufferView> from, to;
  for (std::size_t leaf = 0; leaf < output.size(); ++leaf) {
    from.push_back(view_of(*reduction.input[leaf]));
    to.push_back(view_of(*output[leaf]));
  }

  const std::size_t tile_bytes = std::clamp(
      bytes / (tiles_per_thread * resources_.workers.threads()), min_tile_bytes, max_tile_bytes);
  const std::size_t area = always_large ? 1 : volume(extent) * tile_bytes / bytes;
  const unsigned lanes = resources_.compiler.target.lanes();
  const Tiling tiling(domain, area, lanes);
  resources_.workers.share(tiling.count(), [&](const NextJob& next_job) {
    Pipeline pipeline(steps, reduction, lanes);
    while (const auto number = next_job())
      pipeline.run(tiling[*number], from, to);
  });
}

} // namespace brooksim::jit
