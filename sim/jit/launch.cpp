// Nothing decided here can change a result. Only a scatter makes the order of instances visible,
// and Order says how that order is kept.

#include "sim/jit/launch.h"

#include "sim/ir/analysis/collisions.h"
#include "sim/jit/scatter_sinks.h"
#include "sim/jit/tiling.h"

#include <algorithm>
#include <numeric>

namespace brooksim::jit {
namespace {

using core::Access;

// Only speed depends on these. Most are estimates: each comment says what
// the number should be near. Cycles are those of Traits::cost, and times assume 3 GHz.

/// 20 microseconds, which is about what waking the other threads costs.
constexpr std::size_t cycles_worth_sharing = 60'000;
/// A variant pays once the kernel has run for as long as a compile takes. An empty cache was
/// measured to cost a small program 6 to 13 ms; 50 million cycles are 17 ms.
constexpr std::size_t cycles_worth_tuning = 50'000'000;
constexpr std::chrono::milliseconds time_worth_tuning{20};
/// Guesses: each variant costs a compilation. Shapes cannot use up all that range checks may have.
constexpr std::ptrdiff_t max_variants_for_shapes = 4, max_variants_for_checks = 8;
/// 5 microseconds: long beside taking a tile from a queue, and short to wait for at the end.
constexpr std::size_t cycles_per_tile = 16'000;
/// A large launch can afford longer ones. A filter was measured to spend a seventh of its time on
/// starting tiles of that size.
constexpr std::size_t large_tile_factor = 8;
/// Of a vector of instances, times the threads. A log costs as much as several direct stores.
constexpr std::size_t cycles_worth_logging = 256;
/// Meant for the likes of an unrolled hash: one of 4,000 lines was measured at 1 to 2 s.
constexpr std::size_t values_of_a_long_kernel = 20'000;
/// With a branch for each output, 100 were measured at 0.2 s and 1,000 at 11 s.
constexpr std::size_t memories_of_a_long_kernel = 64;
constexpr std::size_t rows_ahead = 4;     ///< That a transpose prefetches. The processor does not.
constexpr std::size_t column_height = 64; ///< Of a tile, where Traits::shares_columns.
/// A loop that ranges so far reads more runs at once than the processor follows by itself. Asking
/// for what lies `bytes_ahead` in each was measured to halve the time of a sparse product.
constexpr std::size_t reach_worth_prefetching = std::size_t{1} << 20, bytes_ahead = 512;
/// Rows so far apart compete for a set or two of the first cache, which hold a vector's worth. A
/// matrix times a vector was measured to take three times as long with four.
constexpr std::size_t pitch_that_collides = 2048;
/// Streams this large will have left a server's last cache before the next kernel wants them.
constexpr std::size_t bytes_worth_streaming = std::size_t{48} << 20;
/// A transpose gains sooner, since nothing prefetches the lines that it writes. At 16 MB, streaming
/// was measured to halve its time.
constexpr std::size_t transpose_worth_streaming = std::size_t{8} << 20;

constexpr std::size_t max_row_length = UINT32_MAX / 2; ///< A position is a signed Int.

enum class Order {
  Any,        ///< No two instances meet.
  Transposed, ///< No two meet either. See scatter_by_lanes().
  Gangs,      ///< One gang after another.
  Lanes,      ///< One instance after another.
  Logged,     ///< See scatter_through_logs().
  InTurn,     ///< See scatter_in_turn().
};

Path path_of(Order order) {
  switch (order) {
  case Order::Any: return Path::ScatterUnordered;
  case Order::Transposed: return Path::ScatterTransposed;
  case Order::Gangs: return Path::ScatterByGangs;
  case Order::Lanes: return Path::ScatterByInstances;
  case Order::Logged: return Path::ScatterLogged;
  case Order::InTurn: break;
  }
  return Path::ScatterInTurn;
}

class Launcher {
public:
  Launcher(Resources& resources, PreparedKernel& prepared, const Launch& launch)
      : resources_(resources), prepared_(&prepared), busy_(prepared.busy), launch_(launch),
        lanes_(resources.compiler.target.lanes()), domain_(launch.domain),
        instances_(has_groups() ? std::size_t{launch.groups} * kernel().group_size
                                : volume(launch.domain.extent)) {
    views_.reserve(launch.buffers.size());
    for (const Buffer* buffer : launch.buffers)
      views_.push_back(view_of(*buffer));
  }

  void run() {
    if (instances_ == 0)
      return;
    join_rows();
    if (rows_are_joined_)
      flatten();
    is_tuned_ = is_hot();
    if (is_tuned_)
      assume_shape();
    const Order order = choose_order();
    const bool is_contained = rows_are_joined_ || streams_hold(positions());
    if (traits().can_speculate && is_tuned_) {
      if (!traits().loop_gathers_anywhere)
        switch_to(prepared_->variant(core::UnrollLoops{}), Path::Unrolled);
    }
    if (is_tuned_ && is_contained)
      jam_rows();
    const core::Kernel& at_edges = kernel();
    Box interior = is_tuned_ ? settle_tests() : domain_;
    Specialization specialization = specialize(order, is_contained);
    if (is_tuned_)
      interior = tune_gathers(order, interior, specialization);
    if (interior != domain_)
      specialization.at_edges = &at_edges;
    count_choices(order, specialization);
    const Code& code = prepared_->code(specialization);
    const std::uint32_t gang_size = specialization.vectors * lanes_;
    const Tiling tiling = cut(order, gang_size);
    if (specialization.prefetching)
      for (BufferView& view : views_)
        view.lookahead = lookahead(order, view);

    const auto tile = [&](std::size_t number) {
      const Box box = tiling[number];
      return Tile{.views = views_.data(),
                  .constants = launch_.constants.data(),
                  .box = has_groups() ? domain_ : box,
                  .interior = interior,
                  .gang_size = order == Order::Lanes ? 1 : gang_size,
                  .first_group = box.origin[0],
                  .groups = box.extent[0]};
    };
    const auto run_tiles = [&](const NextJob& next_job) {
      Runner runner(code);
      while (const auto number = next_job())
        runner.run(tile(*number));
    };

    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = is_large() ? Clock::now() : Clock::time_point{};
    if (specialization.scattering == Scattering::ToSink) {
      const SinkLaunch to_sink{tiling.count(),
                               tile,
                               [&](const Tile& one) { Runner(code).run(one); },
                               launch_.buffers,
                               has_groups(),
                               resources_.options.always_large ? 0 : transpose_worth_streaming,
                               resources_.options.paths};
      if (order == Order::Transposed)
        scatter_by_lanes(to_sink, resources_.workers);
      else if (order == Order::Logged)
        scatter_through_logs(to_sink, resources_.workers);
      else
        scatter_in_turn(to_sink);
    } else if (order != Order::Any) {
      run_in_order(tiling.count(), std::ref(run_tiles));
    } else if (is_large()) {
      resources_.workers.share(tiling.count(), std::ref(run_tiles));
    } else {
      resources_.workers.share_if_slow(tiling.count(), std::ref(run_tiles));
    }
    if (is_large())
      busy_ += Clock::now() - start;
  }

private:
  /// Runs tiles on one thread.
  class Runner {
  public:
    explicit Runner(const Code& code)
        : entry_(code.entry), frames_(code.frames_size / cache_line) {}

    void run(Tile tile) {
      tile.frames = reinterpret_cast<std::byte*>(frames_.data());
      entry_(&tile);
    }

  private:
    struct alignas(cache_line) Line {
      std::array<std::byte, cache_line> bytes;
    };

    Entry entry_;
    std::vector<Line> frames_;
    FlushToZero mode_;
  };

  const core::Kernel& kernel() const { return prepared_->kernel; }
  const Traits& traits() const { return prepared_->traits; }
  bool has_groups() const { return kernel().group_size != 0; }

  /// Goes on with a variant of the kernel, if there is one.
  void switch_to(PreparedKernel* variant, Path path) {
    if (!variant)
      return;
    prepared_ = variant;
    resources_.count(path);
  }

  void count_choices(Order order, const Specialization& specialization) const {
    if (traits().scatters)
      resources_.count(path_of(order));
    if (specialization.streaming)
      resources_.count(Path::Streaming);
    if (!specialization.along_rows)
      resources_.count(Path::GroupsAcrossRows);
    else if (!specialization.contained)
      resources_.count(Path::PastTheStreams);
  }

  /// Whether `test(access, buffer)` holds for every Input and Output.
  template <class Test>
  bool every_stream(const Test& test) const {
    for (std::size_t memory = 0; memory < launch_.buffers.size(); ++memory) {
      const Access access = kernel().memories[memory].access;
      if ((access == Access::Input || access == Access::Output) && !test(access, views_[memory]))
        return false;
    }
    return true;
  }

  /// A kernel that cannot tell where rows end sees one long row, which leaves no lanes idle.
  void join_rows() {
    const auto matches = [&](Access, const BufferView& stream) {
      return stream.extent == domain_.extent;
    };
    if (has_groups() || traits().uses_position || domain_.origin != Point{} ||
        instances_ > max_row_length || !every_stream(matches))
      return;
    domain_.extent = {static_cast<std::uint32_t>(instances_), 1, 1};
    rows_are_joined_ = true;
    resources_.count(Path::JoinedRows);
  }

  /// Switches to flatten_components(), if the kernel allows. The rows have been joined.
  void flatten() {
    PreparedKernel* scalar = prepared_->variant(core::FlattenComponents{});
    if (!scalar)
      return;
    const unsigned width = kernel().memories[0].format.width;
    if (instances_ * width > max_row_length)
      return;
    for (BufferView& view : views_)
      view.extent[0] *= width;
    domain_.extent[0] *= width;
    instances_ *= width;
    is_flattened_ = true;
    switch_to(scalar, Path::Flattened);
  }

  /// A box that holds every instance's position.
  Box positions() const {
    if (!has_groups())
      return launch_.domain;
    const auto [width, height, depth] = domain_.extent;
    const auto planes =
        static_cast<std::uint32_t>(divide_up(instances_, std::size_t{width} * height));
    return {{}, {width, height, planes}};
  }

  bool updates_in_place() const {
    return !every_stream([&](Access access, const BufferView& output) {
      return access != Access::Output || every_stream([&](Access other, const BufferView& input) {
               return other != Access::Input || input.data != output.data;
             });
    });
  }

  bool streams_hold(const Box& box) const {
    return every_stream([&](Access, const BufferView& stream) {
      for (unsigned axis = 0; axis < 3; ++axis)
        if (std::size_t{box.origin[axis]} + box.extent[axis] > stream.extent[axis])
          return false;
      return true;
    });
  }

  std::size_t cycles() const { return instances_ / lanes_ * traits().cost; }

  /// Whether other threads would help. A variant may be so much cheaper that they no longer do.
  bool is_large() const {
    return resources_.options.always_large || cycles() >= cycles_worth_sharing;
  }

  /// Whether code that takes longer to compile would pay.
  bool is_hot() const {
    return resources_.options.always_large || (is_large() && busy_ >= time_worth_tuning) ||
           cycles() >= cycles_worth_tuning;
  }

  std::vector<Extent> buffer_extents() const {
    std::vector<Extent> extents(views_.size());
    std::ranges::transform(views_, extents.begin(), &BufferView::extent);
    return extents;
  }

  void assume_shape() {
    const std::vector<Extent> extents = buffer_extents();
    const core::LaunchFacts facts{positions(), launch_.constants, extents};
    switch_to(
        prepared_->assuming(prepared_->shape_constants.assumptions(facts), max_variants_for_shapes),
        Path::ShapeAssumed);
  }

  /// Switches to a variant that does without its tests of the position. Returns where that may run.
  Box settle_tests() {
    if (traits().position_tests.empty())
      return domain_;
    const std::vector<Extent> extents = buffer_extents();
    const auto& [positions, outcomes] =
        prepared_->settled_tests({domain_, launch_.constants, extents});
    PreparedKernel* settled = prepared_->assuming(outcomes, max_variants_for_shapes);
    switch_to(settled, Path::TestsSettled);
    return settled ? positions : domain_;
  }

  /// Returns the interior, which lies in `box`.
  Box tune_gathers(Order order, const Box& box, Specialization& specialization) const {
    specialization.unrolls_gathers = traits().can_unroll_gathers && specialization.along_rows;
    if (traits().row_gathers.empty())
      return box;
    const std::vector<Extent> extents = buffer_extents();
    const core::Interior& interior = prepared_->interior({box, launch_.constants, extents});
    specialization.interior_loads = interior.loads;
    specialization.prefetching |= interior.reach >= reach_worth_prefetching && !cuts_columns(order);
    return interior.positions;
  }

  std::size_t lookahead(Order order, const BufferView& view) const {
    if (has_groups())
      return kernel().group_size * (view.row_bytes / view.extent[0]);
    return order == Order::Transposed ? rows_ahead * view.row_bytes : bytes_ahead;
  }

  /// Switches to unroll_and_jam(), if the kernel and the domain allow.
  void jam_rows() {
    const unsigned rows = std::gcd(traits().rows, std::gcd(domain_.origin[1], domain_.extent[1]));
    PreparedKernel* jammed = rows > 1 ? prepared_->variant(core::UnrollAndJam{rows}) : nullptr;
    if (!jammed)
      return;
    const std::size_t memories = views_.size();
    views_.resize(rows * memories);
    for (std::size_t i = views_.size(); i-- > 0;) {
      views_[i] = views_[i % memories];
      if (kernel().memories[i % memories].access != Access::Gather) {
        views_[i].data += i / memories * views_[i].row_bytes;
        views_[i].row_bytes *= rows;
      }
    }
    domain_.origin[1] /= rows;
    domain_.extent[1] /= rows;
    instances_ /= rows;
    is_jammed_ = true;
    switch_to(jammed, Path::Jammed);
  }

  Order choose_order() {
    if (!traits().scatters)
      return Order::Any;
    const std::vector<Extent> extents = buffer_extents();
    const core::ScatterProof proof =
        prove_scatter(kernel(), {positions(), launch_.constants, extents});
    if (is_large())
      switch_to(prepared_->assuming(proof.passed_checks, max_variants_for_checks),
                Path::ChecksAssumed);
    if (!traits().scatters)
      return Order::Any;
    if (!proof.may_collide) {
      transposes_ = proof.transposes && is_large() && !has_groups();
      const bool can_hold = !traits().loads_scatter && !traits().scatters_parts;
      return transposes_ && can_hold ? Order::Transposed : Order::Any;
    }
    const bool can_log = !traits().loads_scatter && !updates_in_place();
    if (has_groups())
      return can_log ? Order::Logged : Order::InTurn;
    if (traits().loads_scatter || !traits().scatters_once)
      return can_log ? Order::Logged : Order::Lanes;
    const bool log_pays = (is_large() || traits().has_loops) && resources_.workers.threads() > 1 &&
                          (traits().cost * resources_.workers.threads() > cycles_worth_logging ||
                           resources_.options.always_large);
    return can_log && log_pays ? Order::Logged : Order::Gangs;
  }

  Specialization specialize(Order order, bool is_contained) const {
    Specialization result;
    const std::uint32_t width = domain_.extent[0];
    if (has_groups()) {
      const std::uint32_t size = kernel().group_size;
      const std::uint32_t wavefront = kernel().wavefront_size;
      result.vectors = wavefront / lanes_;
      result.along_rows = instances_ <= width || width % size == 0 ||
                          (width % wavefront == 0 && size % wavefront == 0);
    } else {
      result.vectors = order == Order::Lanes ? 1 : choose_vectors();
    }

    result.contained = is_contained && result.along_rows;
    result.is_long = kernel().values.size() > values_of_a_long_kernel ||
                     kernel().memories.size() > memories_of_a_long_kernel ||
                     resources_.options.always_long;
    result.streaming = is_contained && !result.is_long && !traits().scatters && !has_groups() &&
                       !is_jammed_ && should_stream();
    // A group waits for all its inputs before it computes, so it asks for the next one's.
    result.prefetching = order == Order::Transposed || (has_groups() && is_large());
    result.speculative = is_large() && traits().can_speculate;
    if (order == Order::Transposed || order == Order::Logged || order == Order::InTurn)
      result.scattering = Scattering::ToSink;
    return result;
  }

  /// Fewer than the kernel could use, if rows are short or the threads would lack work.
  unsigned choose_vectors() const {
    if (resources_.options.vectors != 0)
      return resources_.options.vectors;
    const auto crowds_the_cache = [&](core::Memory memory) {
      return views_[index(memory)].row_bytes % pitch_that_collides == 0;
    };
    if (std::ranges::any_of(traits().read_across_rows, crowds_the_cache))
      return 1;
    unsigned vectors = is_flattened_ ? traits().vectors_if_flattened
                       : is_tuned_   ? traits().vectors_if_tuned
                                     : traits().vectors;
    while (vectors > 1 &&
           (domain_.extent[0] < vectors * lanes_ ||
            instances_ < std::size_t{vectors} * lanes_ * resources_.workers.threads()))
      vectors /= 2;
    return vectors;
  }

  bool should_stream() const {
    std::size_t bytes = 0;
    bool has_output = false;
    const bool is_aligned = every_stream([&](Access access, const BufferView& stream) {
      const std::size_t element_size = stream.row_bytes / stream.extent[0];
      bytes += instances_ * element_size;
      has_output |= access == Access::Output;
      const bool is_one_row = rows_are_joined_ || stream.extent[1] * stream.extent[2] == 1;
      return access != Access::Output || (domain_.origin[0] * element_size % cache_line == 0 &&
                                          (is_one_row || stream.row_bytes % cache_line == 0));
    });
    const bool is_long = bytes >= bytes_worth_streaming || resources_.options.always_large;
    return is_aligned && has_output && is_long && !updates_in_place();
  }

  /// In instances. At the end of a launch, threads wait for up to one tile, so tiles are finer
  /// where a loop may make each of them long.
  std::size_t largest_shared_tile() const {
    const std::size_t fineness = traits().has_loops ? 4 : 1;
    return instances_ / (fineness * tiles_per_thread * resources_.workers.threads());
  }

  /// Whether a tile is one gang wide.
  bool cuts_columns(Order order) const {
    return transposes_ ||
           (order == Order::Any && is_large() && traits().shares_columns && domain_.extent[1] > 1);
  }

  /// Of the domain, or of the groups as if they were a row.
  Tiling cut(Order order, std::uint32_t gang_size) const {
    std::size_t area = cycles_per_tile * lanes_ / (traits().cost + 1);
    if (is_large())
      area = std::min(large_tile_factor * area, largest_shared_tile());
    else if (traits().has_loops)
      area = gang_size;
    if (order == Order::Logged)
      area = std::min<std::size_t>(area, traits().scatters_once ? 4096 : 512);

    if (has_groups())
      return {{{}, {launch_.groups, 1, 1}}, area / kernel().group_size, 1};
    if (cuts_columns(order)) {
      // A lane of a transpose should fill at least a cache line.
      const std::size_t height = std::clamp(largest_shared_tile() / gang_size,
                                            transposes_ ? cache_line / sizeof(float) : 1,
                                            transposes_ ? 4 * column_height : column_height);
      return {domain_, height * gang_size, gang_size, gang_size};
    }
    return {domain_, area, gang_size};
  }

  Resources& resources_;
  PreparedKernel* prepared_;                  ///< It may give way to one of its variants.
  std::chrono::steady_clock::duration& busy_; ///< That of the kernel and all its variants.
  const Launch& launch_;

  const unsigned lanes_;
  Box domain_;
  std::size_t instances_;
  bool rows_are_joined_ = false, is_flattened_ = false, is_tuned_ = false, is_jammed_ = false;
  bool transposes_ = false; ///< See core::ScatterProof.
  std::vector<BufferView> views_;
};

} // namespace

void run_launch(Resources& resources, PreparedKernel& prepared, const Launch& launch) {
  Launcher(resources, prepared, launch).run();
}

} // namespace brooksim::jit
