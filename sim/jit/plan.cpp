#include "sim/jit/plan.h"

#include "sim/ir/analysis/collisions.h"

#include <algorithm>
#include <numeric>

namespace brooksim::jit {
namespace {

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
constexpr std::ptrdiff_t max_variants_for_edges = 2; ///< For each of the others.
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
/// In steps to compile. Up to here, one function is about as quick to compile as several, and LLVM
/// can hoist what is uniform out of the loop over the gangs.
constexpr std::size_t steps_worth_cutting = 12'000;
constexpr std::size_t steps_of_a_chunk = 2000, steps_of_a_chunk_in_tests = 100;
constexpr std::size_t rows_ahead = 4;     ///< To prefetch down a column. The processor does not.
constexpr std::size_t column_height = 64; ///< Of a tile, where Traits::shares_columns.
/// A loop that ranges so far reads more runs at once than the processor follows by itself. Asking
/// for what lies `bytes_ahead` in each was measured to halve the time of a sparse product.
constexpr std::size_t reach_worth_prefetching = std::size_t{1} << 20, bytes_ahead = 512;
/// Rows so far apart compete for a set or two of the first cache, which hold a vector's worth. A
/// matrix times a vector was measured to take three times as long with four.
constexpr std::size_t pitch_that_collides = 2048;
/// Streams this large will have left a server's last cache before the next kernel wants them.
constexpr std::size_t bytes_worth_streaming = std::size_t{48} << 20;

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

class LaunchPlanner {
public:
  LaunchPlanner(Resources& resources, PreparedKernel& prepared, const Launch& launch,
                IterationSpace& space)
      : resources_(resources), prepared_(&prepared), busy_(prepared.busy), launch_(launch),
        space_(space), lanes_(resources.compiler.target.lanes()) {}

  LaunchPlan plan() && {
    join_rows();
    is_tuned_ = is_hot();
    if (is_tuned_)
      assume_shape();
    const Order order = choose_order();
    const bool is_contained = space_.is_contained();
    if (is_tuned_ && traits().wants_unrolling)
      switch_to(prepared_->variant(core::UnrollLoops{}), Path::Unrolled);
    if (is_tuned_ && is_contained)
      jam_rows();

    const PreparedKernel& at_edges = *prepared_;
    Box interior = is_tuned_ ? settle_tests() : space_.domain;
    // No variant may follow this one. Phases reorder a group's scatters, which InTurn would show.
    if (has_groups() && order != Order::InTurn)
      separate_phases();
    Specialization specialization = specialize(order, is_contained);
    if (is_tuned_)
      interior = tune_gathers(interior, specialization);
    if (interior != space_.domain) {
      specialization.at_edges = &at_edges.kernel;
      if (&at_edges != prepared_) { // It may be much the longer.
        specialization.vectors = std::min(specialization.vectors, at_edges.traits.vectors_if_tuned);
        specialization.unrolls_gathers &= at_edges.traits.can_unroll_gathers;
      }
    }
    specialization.chunk_size = chunk_size(std::max(traits().steps, at_edges.traits.steps));
    if (is_tuned_)
      tune_gangs(order, specialization);
    if (specialization.prefetching)
      for (BufferView& view : space_.views)
        view.lookahead = lookahead(order, view);

    count_choices(order, specialization);
    const std::uint32_t gang_size = specialization.vectors * lanes_;
    return {prepared_->code(specialization),       order,     cut(order, gang_size), interior,
            order == Order::Lanes ? 1 : gang_size, is_large()};
  }

private:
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
    if (specialization.whole_gangs)
      resources_.count(Path::WholeGangs);
    if (specialization.streaming)
      resources_.count(Path::Streaming);
    if (!specialization.along_rows)
      resources_.count(Path::GroupsAcrossRows);
    else if (!specialization.contained)
      resources_.count(Path::PastTheStreams);
  }

  void join_rows() {
    if (traits().uses_position || !space_.join_rows())
      return;
    resources_.count(Path::JoinedRows);
    PreparedKernel* scalar = prepared_->variant(core::FlattenComponents{});
    is_flattened_ = scalar && space_.flatten(kernel().memories[0].format.width);
    if (is_flattened_)
      switch_to(scalar, Path::Flattened);
  }

  std::size_t cycles() const { return space_.instances / lanes_ * traits().cost; }

  /// Whether other threads would help. A variant may be so much cheaper that they no longer do.
  bool is_large() const {
    return resources_.options.always_large || cycles() >= cycles_worth_sharing;
  }

  /// Whether code that takes longer to compile would pay.
  bool is_hot() const {
    return resources_.options.always_large || (is_large() && busy_ >= time_worth_tuning) ||
           cycles() >= cycles_worth_tuning;
  }

  /// They hold until the next call.
  core::LaunchFacts facts_for(const Box& positions) {
    extents_ = space_.extents();
    return {positions, launch_.constants, extents_};
  }

  void assume_shape() {
    const core::LaunchFacts facts = facts_for(space_.positions());
    switch_to(
        prepared_->assuming(prepared_->shape_constants.assumptions(facts), max_variants_for_shapes),
        Path::ShapeAssumed);
  }

  /// Switches to a variant that does without its tests of the position. Returns where that may run.
  Box settle_tests() {
    if (traits().position_tests.empty())
      return space_.domain;
    const auto& [positions, outcomes] = prepared_->settled_tests(facts_for(space_.domain));
    PreparedKernel* settled = prepared_->assuming(outcomes, max_variants_for_edges);
    // The gangs at an edge do not speculate, and only simpler gathers make up for that.
    if (!settled || (traits().can_speculate && positions != space_.domain &&
                     settled->traits.scattered_gathers == traits().scattered_gathers))
      return space_.domain;
    switch_to(settled, Path::TestsSettled);
    return positions;
  }

  /// Returns the interior, which lies in `box`.
  Box tune_gathers(const Box& box, Specialization& specialization) {
    specialization.unrolls_gathers = traits().can_unroll_gathers && specialization.along_rows;
    if (traits().row_gathers.empty())
      return box;
    const core::Interior& interior = prepared_->interior(facts_for(box));
    specialization.interior_loads = interior.loads;
    specialization.prefetching |= interior.reach >= reach_worth_prefetching;
    return interior.positions;
  }

  void tune_gangs(Order order, Specialization& specialization) const {
    // A loop would gain nothing, and a tile whose log overflows runs again an instance at a time.
    specialization.whole_gangs = !traits().has_loops && !has_groups() && order != Order::Lanes &&
                                 order != Order::Logged &&
                                 space_.domain.extent[0] % (specialization.vectors * lanes_) == 0;
    const Target& target = resources_.compiler.target;
    specialization.refines_quotients = resources_.options.always_refines
                                           ? target.has_fused_multiply_add()
                                           : target.has_slow_divider && traits().waits_for_divider;
  }

  std::size_t lookahead(Order order, const BufferView& view) const {
    if (has_groups())
      return kernel().group_size * (view.row_bytes / view.extent[0]);
    return cuts_columns(order) ? rows_ahead * view.row_bytes : bytes_ahead;
  }

  /// Switches to unroll_and_jam(), if the kernel and the domain allow.
  void jam_rows() {
    const unsigned rows =
        std::gcd(traits().rows, std::gcd(space_.domain.origin[1], space_.domain.extent[1]));
    PreparedKernel* jammed = rows > 1 ? prepared_->variant(core::UnrollAndJam{rows}) : nullptr;
    if (!jammed)
      return;
    space_.jam(rows);
    is_jammed_ = true;
    switch_to(jammed, Path::Jammed);
  }

  void separate_phases() {
    if (PreparedKernel* separated = prepared_->variant(core::SeparatePhases{})) {
      prepared_ = separated;
      has_phases_ = true;
    }
  }

  Order choose_order() {
    if (!traits().scatters)
      return Order::Any;
    const core::ScatterProof proof = prove_scatter(kernel(), facts_for(space_.positions()));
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
    const bool can_log = !traits().loads_scatter && !updates_in_place(kernel(), launch_);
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
    const std::uint32_t width = space_.domain.extent[0];
    if (has_groups()) {
      const std::uint32_t size = kernel().group_size;
      const std::uint32_t wavefront = kernel().wavefront_size;
      result.has_phases = has_phases_;
      result.vectors = wavefront / lanes_;
      if (has_phases_)
        result.vectors = std::min(result.vectors, choose_vectors());
      result.along_rows = space_.instances <= width || width % size == 0 ||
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

  std::size_t chunk_size(std::size_t steps) const {
    if (resources_.options.always_long)
      return steps_of_a_chunk_in_tests;
    return steps > steps_worth_cutting ? steps_of_a_chunk : 0;
  }

  /// Fewer than the kernel could use, if rows are short or the threads would lack work.
  unsigned choose_vectors() const {
    if (resources_.options.vectors != 0)
      return resources_.options.vectors;
    const auto crowds_the_cache = [&](core::Memory memory) {
      return space_.views[index(memory)].row_bytes % pitch_that_collides == 0;
    };
    if (std::ranges::any_of(traits().read_across_rows, crowds_the_cache))
      return 1;
    unsigned vectors = is_flattened_ ? traits().vectors_if_flattened
                       : is_tuned_   ? traits().vectors_if_tuned
                                     : traits().vectors;
    while (vectors > 1 &&
           (space_.domain.extent[0] < vectors * lanes_ ||
            space_.instances < std::size_t{vectors} * lanes_ * resources_.workers.threads()))
      vectors /= 2;
    return vectors;
  }

  bool should_stream() const {
    return (space_.stream_bytes() >= bytes_worth_streaming || resources_.options.always_large) &&
           space_.has_aligned_outputs() && !updates_in_place(kernel(), launch_);
  }

  /// In instances. At the end of a launch, threads wait for up to one tile, so tiles are finer
  /// where a loop may make each of them long.
  std::size_t largest_shared_tile() const {
    const std::size_t fineness = traits().has_loops ? 4 : 1;
    return space_.instances / (fineness * tiles_per_thread * resources_.workers.threads());
  }

  /// Whether a tile is one gang wide.
  bool cuts_columns(Order order) const {
    return transposes_ || (order == Order::Any && is_large() && traits().shares_columns &&
                           space_.domain.extent[1] > 1);
  }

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
      return {space_.domain, height * gang_size, gang_size, gang_size};
    }
    return {space_.domain, area, gang_size};
  }

  Resources& resources_;
  PreparedKernel* prepared_;                       ///< It may give way to one of its variants.
  const std::chrono::steady_clock::duration busy_; ///< That of the kernel and all its variants.
  const Launch& launch_;
  IterationSpace& space_;

  const unsigned lanes_;
  std::vector<Extent> extents_; ///< What facts_for() points into.
  bool is_flattened_ = false, is_tuned_ = false, is_jammed_ = false, has_phases_ = false;
  bool transposes_ = false; ///< See core::ScatterProof.
};

} // namespace

LaunchPlan plan_launch(Resources& resources, PreparedKernel& prepared, const Launch& launch,
                       IterationSpace& space) {
  return LaunchPlanner(resources, prepared, launch, space).plan();
}

} // namespace brooksim::jit
