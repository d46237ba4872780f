// Nothing decided here can change a result. Only a scatter makes the order of instances visible,
// and Order says how that order is kept.

#include "sim/jit/launch.h"

#include "sim/jit/collisions.h"
#include "sim/jit/scatter_sinks.h"
#include "sim/jit/tiling.h"

#include <numeric>

namespace brooksim::jit {
namespace {

using core::Access;

constexpr std::size_t cycles_worth_sharing = 60'000;
constexpr std::size_t cycles_worth_tuning = 50'000'000;
constexpr std::chrono::milliseconds time_worth_tuning{20};
constexpr std::size_t cycles_per_tile = 16'000;
constexpr std::size_t max_row_length = UINT32_MAX / 2;
constexpr std::size_t rows_ahead = 4;     ///< That a transpose prefetches. The processor does not.
constexpr std::size_t column_height = 64; ///< Of a tile, where Traits::shares_columns.
/// Streams this large will have left the cache before the next kernel wants them.
constexpr std::size_t bytes_worth_streaming = std::size_t{48} << 20;

enum class Order {
  Any,        ///< No two instances meet.
  Transposed, ///< No two meet either. See scatter_by_lanes().
  Gangs,      ///< One gang after another.
  Lanes,      ///< One instance after another.
  Logged,     ///< See scatter_through_logs().
  InTurn,     ///< See scatter_in_turn().
};

class Launcher {
public:
  Launcher(Machine& machine, Program& program, const Launch& launch)
      : machine_(machine), program_(&program), launch_(launch),
        lanes_(machine.compiler.target.lanes()), domain_(launch.domain),
        instances_(has_groups() ? std::size_t{launch.groups} * kernel().group_size
                                : volume(launch.domain.extent)),
        is_large_(machine.options.always_large ||
                  instances_ / lanes_ * traits().cost >= cycles_worth_sharing) {
    bindings_.reserve(launch.buffers.size());
    for (const Buffer* buffer : launch.buffers)
      bindings_.push_back(binding_of(*buffer));
  }

  void run() {
    if (instances_ == 0)
      return;
    join_rows();
    if (rows_are_joined_)
      flatten();
    const Order order = choose_order();
    Program& original = *program_;
    const bool is_contained = rows_are_joined_ || streams_hold(positions());
    if (traits().gives_hope && is_hot()) {
      program_ = &program_->unrolled();
      if (is_contained)
        stack();
    }
    const Specialization specialization = specialize(order, is_contained);
    const Code& code = program_->code(specialization);
    const std::uint32_t gang_size = specialization.vectors * lanes_;
    const Tiling tiling = cut(order, gang_size);
    if (specialization.prefetching)
      for (Binding& binding : bindings_)
        binding.lookahead = rows_ahead * binding.row_bytes;

    const auto tile = [&](std::size_t number) {
      const Box box = tiling[number];
      return Tile{.bindings = bindings_.data(),
                  .constants = launch_.constants.data(),
                  .box = has_groups() ? domain_ : box,
                  .gang_size = order == Order::Lanes ? 1 : gang_size,
                  .first_group = box.origin[0],
                  .groups = box.extent[0]};
    };
    const auto run_tiles = [&](const NextJob& next_job) {
      Runner runner(code);
      while (const auto number = next_job())
        runner.run(tile(*number));
    };

    if (specialization.scattering == Scattering::ToSink) {
      const SinkLaunch sunk{tiling.count(), tile, [&](const Tile& one) { Runner(code).run(one); },
                            *launch_.buffers[index(*traits().scatter)], has_groups()};
      if (order == Order::Transposed)
        scatter_by_lanes(sunk, machine_.workers);
      else if (order == Order::Logged)
        scatter_through_logs(sunk, machine_.workers);
      else
        scatter_in_turn(sunk);
    } else if (order != Order::Any) {
      run_in_order(tiling.count(), std::ref(run_tiles));
    } else if (is_large_) {
      const auto start = std::chrono::steady_clock::now();
      machine_.workers.share(tiling.count(), std::ref(run_tiles));
      original.busy += std::chrono::steady_clock::now() - start;
    } else {
      machine_.workers.share_if_slow(tiling.count(), std::ref(run_tiles));
    }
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

  const core::Kernel& kernel() const { return program_->kernel; }
  const Traits& traits() const { return program_->traits; }
  bool has_groups() const { return kernel().group_size != 0; }

  /// Whether `test(access, buffer)` holds for every Input and Output.
  template <class Test>
  bool every_stream(const Test& test) const {
    for (std::size_t memory = 0; memory < launch_.buffers.size(); ++memory) {
      const Access access = kernel().memories[memory].access;
      if ((access == Access::Input || access == Access::Output) && !test(access, bindings_[memory]))
        return false;
    }
    return true;
  }

  /// A kernel that cannot tell where rows end sees one long row, which leaves no lanes idle.
  void join_rows() {
    const auto matches = [&](Access, const Binding& stream) {
      return stream.extent == domain_.extent;
    };
    if (has_groups() || traits().uses_position || domain_.origin != Point{} ||
        instances_ > max_row_length || !every_stream(matches))
      return;
    domain_.extent = {static_cast<std::uint32_t>(instances_), 1, 1};
    rows_are_joined_ = true;
  }

  /// Goes over to flatten_components(), if the kernel allows. The rows have been joined.
  void flatten() {
    Program* scalar = program_->flattened();
    if (!scalar)
      return;
    const unsigned width = kernel().memories[0].format.width;
    if (instances_ * width > max_row_length)
      return;
    for (Binding& binding : bindings_)
      binding.extent[0] *= width;
    domain_.extent[0] *= width;
    instances_ *= width;
    is_flattened_ = true;
    program_ = scalar;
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
    return !every_stream([&](Access access, const Binding& output) {
      return access != Access::Output || every_stream([&](Access other, const Binding& input) {
               return other != Access::Input || input.data != output.data;
             });
    });
  }

  bool streams_hold(const Box& box) const {
    return every_stream([&](Access, const Binding& stream) {
      for (unsigned axis = 0; axis < 3; ++axis)
        if (std::size_t{box.origin[axis]} + box.extent[axis] > stream.extent[axis])
          return false;
      return true;
    });
  }

  /// Whether code that takes longer to compile would pay.
  bool is_hot() const {
    return machine_.options.always_large || (is_large_ && program_->busy >= time_worth_tuning) ||
           instances_ / lanes_ * traits().cost >= cycles_worth_tuning;
  }

  /// Goes over to stack_rows(), if the kernel and the domain allow.
  void stack() {
    const unsigned rows = std::gcd(traits().rows, std::gcd(domain_.origin[1], domain_.extent[1]));
    if (rows == 1)
      return;
    const std::size_t memories = bindings_.size();
    bindings_.resize(rows * memories);
    for (std::size_t i = bindings_.size(); i-- > 0;) {
      bindings_[i] = bindings_[i % memories];
      if (kernel().memories[i % memories].access != Access::Gather) {
        bindings_[i].data += i / memories * bindings_[i].row_bytes;
        bindings_[i].row_bytes *= rows;
      }
    }
    domain_.origin[1] /= rows;
    domain_.extent[1] /= rows;
    instances_ /= rows;
    is_stacked_ = true;
    program_ = &program_->stacked(rows);
  }

  Order choose_order() {
    if (!traits().scatter)
      return Order::Any;
    const ScatterProof proof = prove_scatter(kernel(), launch_, positions());
    if (is_large_)
      program_ = &program_->assuming(proof.passed_checks);
    if (!traits().scatter)
      return Order::Any;
    if (!proof.may_collide)
      return is_large_ && traits().transposes && !traits().loads_scatter && !has_groups()
                 ? Order::Transposed
                 : Order::Any;
    const bool can_log = !traits().loads_scatter && !updates_in_place();
    if (has_groups())
      return can_log ? Order::Logged : Order::InTurn;
    if (traits().loads_scatter || !traits().scatters_once)
      return can_log ? Order::Logged : Order::Lanes;
    // A log costs as much as several direct stores.
    const bool log_pays =
        (is_large_ || traits().has_loops) && machine_.workers.threads() > 1 &&
        (traits().cost * machine_.workers.threads() > 256 || machine_.options.always_large);
    return can_log && log_pays ? Order::Logged : Order::Gangs;
  }

  Specialization specialize(Order order, bool is_contained) const {
    Specialization result;
    const std::uint32_t width = domain_.extent[0];
    if (has_groups()) {
      const std::uint32_t size = kernel().group_size;
      result.vectors = core::wavefront_size / lanes_;
      result.along_rows = instances_ <= width || width % size == 0 ||
                          (width % core::wavefront_size == 0 && size % core::wavefront_size == 0);
    } else {
      result.vectors = order == Order::Lanes ? 1 : choose_vectors();
    }

    result.contained = is_contained && result.along_rows;
    result.streaming =
        is_contained && !traits().scatter && !has_groups() && !is_stacked_ && should_stream();
    result.prefetching = order == Order::Transposed;
    result.hopeful = is_large_ && traits().gives_hope;
    if (order == Order::Transposed || order == Order::Logged || order == Order::InTurn)
      result.scattering = Scattering::ToSink;
    return result;
  }

  /// Fewer than the kernel could use, if rows are short or the threads would lack work.
  unsigned choose_vectors() const {
    if (machine_.options.vectors != 0)
      return machine_.options.vectors;
    unsigned vectors = is_flattened_ ? traits().vectors_if_flattened : traits().vectors;
    while (vectors > 1 && (domain_.extent[0] < vectors * lanes_ ||
                           instances_ < std::size_t{vectors} * lanes_ * machine_.workers.threads()))
      vectors /= 2;
    return vectors;
  }

  bool should_stream() const {
    std::size_t bytes = 0;
    bool has_output = false;
    const bool is_aligned = every_stream([&](Access access, const Binding& stream) {
      const std::size_t element_size = stream.row_bytes / stream.extent[0];
      bytes += instances_ * element_size;
      has_output |= access == Access::Output;
      const bool is_one_row = rows_are_joined_ || stream.extent[1] * stream.extent[2] == 1;
      return access != Access::Output || (domain_.origin[0] * element_size % cache_line == 0 &&
                                          (is_one_row || stream.row_bytes % cache_line == 0));
    });
    const bool is_long = bytes >= bytes_worth_streaming || machine_.options.always_large;
    return is_aligned && has_output && is_long && !updates_in_place();
  }

  /// In instances. At the end of a launch, threads wait for up to one tile, so tiles are finer
  /// where a loop may make each of them long.
  std::size_t largest_shared_tile() const {
    const std::size_t fineness = traits().has_loops ? 4 : 1;
    return instances_ / (fineness * tiles_per_thread * machine_.workers.threads());
  }

  /// Of the domain, or of the groups as if they were a row.
  Tiling cut(Order order, std::uint32_t gang_size) const {
    std::size_t area = cycles_per_tile * lanes_ / (traits().cost + 1);
    if (is_large_)
      area = std::min(area, largest_shared_tile());
    else if (traits().has_loops)
      area = gang_size;
    if (order == Order::Logged)
      area = std::min<std::size_t>(area, traits().scatters_once ? 4096 : 512);

    if (has_groups())
      return {{{}, {launch_.groups, 1, 1}}, area / kernel().group_size, 1};
    const bool is_free = order == Order::Any || order == Order::Transposed;
    if (is_free && is_large_ && traits().shares_columns && domain_.extent[1] > 1) {
      const std::size_t height = order == Order::Transposed ? 4 * column_height : column_height;
      return {domain_, std::min(largest_shared_tile(), height * gang_size), gang_size, gang_size};
    }
    return {domain_, area, gang_size};
  }

  Machine& machine_;
  Program* program_; ///< It may give way to one of its variants.
  const Launch& launch_;

  const unsigned lanes_;
  Box domain_;
  std::size_t instances_;
  const bool is_large_;
  bool rows_are_joined_ = false, is_flattened_ = false, is_stacked_ = false;
  std::vector<Binding> bindings_;
};

} // namespace

void run_launch(Machine& machine, Program& program, const Launch& launch) {
  Launcher(machine, program, launch).run();
}

} // namespace brooksim::jit
