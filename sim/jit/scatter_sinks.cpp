// A log sorts its stores into bins by address, so that committing is parallel too: each bin goes to
// one thread, which takes the logs in order.

#include "sim/jit/scatter_sinks.h"

#include "sim/jit/prepared_kernel.h"
#include "sim/jit/streaming.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <unordered_map>

namespace brooksim::jit {
namespace {

// Estimates, not measurements: a bin for each of 16 threads, stripes of at least a page so
// that threads share no cache line, and logs of 512 KB that stay in a second-level cache.
constexpr std::size_t bin_count = 16;
constexpr std::uint32_t cells_per_stripe = 1024; ///< Bins take stripes in turn.
constexpr std::size_t logs_per_thread = 4;
constexpr std::size_t max_records = 1 << 14; ///< In a log. A tile with more runs again, in turn.

struct Record {
  std::uint64_t instance;
  std::uint32_t cell;
  std::uint32_t memory : 28, components : 4;
  std::array<std::byte, max_element_size> element;
};

/// With a size known at compile time, the usual cases need no call.
void copy_element(std::byte* to, const std::byte* from, std::size_t size) {
  if (size == 4)
    std::memcpy(to, from, 4);
  else if (size == 16)
    std::memcpy(to, from, 16);
  else
    std::memcpy(to, from, size);
}

struct Destination {
  explicit Destination(const Buffer& buffer)
      : data(view_of(buffer).data), format(buffer.format), size(size_of(buffer.format)) {}

  template <class Visit>
  void for_each_record(const GangStore& store, const Visit& visit) const {
    for (std::uint64_t lanes = store.lanes; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      Record record{
          store.first_instance + lane, store.cells[lane], store.memory, store.components, {}};
      copy_element(record.element.data(), store.elements + lane * size, size);
      visit(record);
    }
  }

  void commit(const Record& record) const {
    std::byte* cell = data + record.cell * size;
    if (record.components + 1U == 1U << format.width)
      return copy_element(cell, record.element.data(), size);
    const std::size_t each = size_of(format.scalar);
    for (unsigned c = 0; c < format.width; ++c)
      if ((record.components >> c & 1) != 0)
        copy_element(cell + c * each, record.element.data() + c * each, each);
  }

  std::byte* data;
  Numeric format;
  std::size_t size;
};

/// By memory.
using Destinations = std::vector<Destination>;

Destinations destinations_of(const SinkLaunch& launch) {
  Destinations destinations;
  for (const Buffer* buffer : launch.buffers)
    destinations.emplace_back(*buffer);
  return destinations;
}

template <class Sink>
void run_into(Sink& sink, const SinkLaunch& launch, Tile tile) {
  tile.sink = &sink;
  tile.send = [](void* self, const GangStore* store) { static_cast<Sink*>(self)->take(*store); };
  launch.run(tile);
}

struct alignas(cache_line) Log {
  void take(const GangStore& store) {
    size += std::popcount(store.lanes);
    if (!has_overflowed())
      destinations[store.memory].for_each_record(store, [&](const Record& record) {
        bins[record.cell / cells_per_stripe % bin_count].push_back(record);
      });
  }

  void fill(const SinkLaunch& launch, std::size_t tile) {
    size = 0;
    for (std::vector<Record>& bin : bins)
      bin.clear();
    run_into(*this, launch, launch.tile(tile));
    // The lanes of a gang take each statement together, but must commit one after another.
    for (std::vector<Record>& bin : bins)
      if (!std::ranges::is_sorted(bin, {}, &Record::instance))
        std::ranges::stable_sort(bin, {}, &Record::instance);
  }

  bool has_overflowed() const { return size > max_records; }

  std::span<const Destination> destinations;
  std::array<std::vector<Record>, bin_count> bins{};
  std::size_t size = 0;
};

/// The instances of a group cannot run one by one, so a store yields to any by a later instance.
struct ImmediateSink {
  void take(const GangStore& store) {
    const Destination& destination = destinations[store.memory];
    destination.for_each_record(store, [&](Record record) {
      for (unsigned c = 0; has_groups && c < destination.format.width; ++c) {
        if ((record.components >> c & 1) == 0)
          continue;
        std::uint64_t& owner = owners[(std::uint64_t{record.memory} << 32 | record.cell) * 4 + c];
        if (owner > record.instance)
          record.components &= ~(1U << c);
        owner = std::max(owner, record.instance);
      }
      destination.commit(record);
    });
  }

  std::span<const Destination> destinations;
  bool has_groups;
  std::unordered_map<std::uint64_t, std::uint64_t> owners{}; ///< By memory, cell, component.
};

/// The stores to one memory that are held back.
class HeldStores {
public:
  HeldStores(const Buffer& target, const SinkLaunch& launch)
      : destination_(target), paths_(launch.paths),
        may_stream_(target.size_in_bytes() >= launch.bytes_worth_streaming) {}

  void take(const GangStore& store) {
    const std::size_t count = round_up(std::bit_width(store.lanes), batch);
    Held& held = held_[count_++];
    held.lanes = store.lanes;
    std::copy_n(store.cells, count, held.cells.begin());
    std::copy_n(store.elements, count * destination_.size, held.elements.begin());
    lanes_ = std::max(lanes_, count);
    are_runs_ = count_ == 1 ? may_stream_ : are_runs_ && continues(held_[count_ - 2], store);
    if (count_ == held_.size())
      flush();
  }

  void flush() {
    if (destination_.size == 4)
      commit_all<std::uint32_t>();
    else if (destination_.size == 8)
      commit_all<std::uint64_t>();
    else if (destination_.size == 16)
      commit_all<Block16>();
    else
      commit_singly(destination_.size);
    count_ = lanes_ = 0;
  }

private:
  /// Estimates: a lane then fills four cache lines with floats, and a prefetch has time to arrive.
  static constexpr std::size_t gangs_held = 64, lanes_ahead = 3;
  /// Of lanes that are compared at once. Every gang is a multiple of it.
  static constexpr std::size_t batch = 4;

  struct Held {
    std::uint64_t lanes;
    std::array<std::uint32_t, max_gang_size> cells;
    std::array<std::byte, max_gang_size * max_element_size> elements;
  };

  /// Whether the same lanes store, each to the cell after its last one.
  static bool continues(const Held& last, const GangStore& store) {
    std::array<std::uint32_t, batch> differences{};
    for (std::size_t lane = 0, end = std::bit_width(store.lanes); lane < end; lane += batch)
      for (std::size_t i = 0; i < batch; ++i)
        differences[i] |= store.cells[lane + i] ^ (last.cells[lane + i] + 1);
    return store.lanes == last.lanes && differences == decltype(differences){};
  }

  template <class Element>
  void commit_all() const {
    if (!are_runs_ || count_ * sizeof(Element) < cache_line)
      return commit_singly(std::integral_constant<std::size_t, sizeof(Element)>());
    for (std::uint64_t lanes = held_[0].lanes; lanes != 0; lanes &= lanes - 1)
      stream_run<Element>(std::countr_zero(lanes));
  }

  /// The cache lines that a lane fills go past the caches.
  template <class Element>
  void stream_run(std::size_t lane) const {
    count(paths_, Path::StreamedRuns);
    constexpr std::size_t size = sizeof(Element), to_a_line = cache_line / size;
    const std::size_t first_cell = held_[0].cells[lane];
    std::byte* const run = destination_.data + first_cell * size;
    const auto copy = [&](void* to, std::size_t gang) {
      std::memcpy(to, &held_[gang].elements[lane * size], size);
    };
    std::size_t gang = 0;
    for (; (first_cell + gang) % to_a_line != 0; ++gang)
      copy(run + gang * size, gang);
    for (const std::size_t end = gang + (count_ - gang) / to_a_line * to_a_line; gang < end;) {
      std::array<Element, sizeof(Block16) / size> block;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < block.size(); ++i)
        copy(&block[i], gang + i);
      stream(run + gang * size, std::bit_cast<Block16>(block));
      gang += block.size();
    }
    for (; gang < count_; ++gang)
      copy(run + gang * size, gang);
  }

  void commit_singly(auto size) const {
    std::byte* const data = destination_.data;
    const std::span gangs = std::span(held_).first(count_);
    const std::size_t lanes = lanes_;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (const std::size_t later = lane + lanes_ahead; later < lanes)
        for (std::size_t i = 0; i < gangs.size(); i += cache_line / size)
          __builtin_prefetch(data + gangs[i].cells[later] * size, 1);
      for (const Held& held : gangs)
        if ((held.lanes >> lane & 1) != 0)
          copy_element(data + held.cells[lane] * size, &held.elements[lane * size], size);
    }
  }

  const Destination destination_;
  PathCounts* const paths_;
  const bool may_stream_;
  std::vector<Held> held_ = std::vector<Held>(gangs_held);
  std::size_t count_ = 0, lanes_ = 0;
  bool are_runs_ = false; ///< Each store that is held continues the one before.
};

struct LaneSink {
  void take(const GangStore& store) {
    std::optional<HeldStores>& stores = held[store.memory];
    if (!stores)
      stores.emplace(*launch.buffers[store.memory], launch);
    stores->take(store);
  }

  void flush() {
    for (std::optional<HeldStores>& stores : held)
      if (stores)
        stores->flush();
  }

  const SinkLaunch& launch;
  std::vector<std::optional<HeldStores>> held{launch.buffers.size()}; ///< By memory.
};

void run_in_turn(const SinkLaunch& launch, const Destinations& destinations, std::size_t number) {
  ImmediateSink sink{destinations, launch.has_groups};
  Tile tile = launch.tile(number);
  tile.gang_size = 1; // Groups ignore this.
  run_into(sink, launch, tile);
}

void commit(std::span<const Log> logs, Workers& workers) {
  std::size_t records = 0;
  for (const Log& log : logs)
    records += log.size;
  const Work commit_bins = [&](const NextJob& next_job) {
    while (const auto bin = next_job())
      for (const Log& log : logs)
        for (const Record& record : log.bins[*bin])
          log.destinations[record.memory].commit(record);
  };
  if (records < max_records / 2)
    run_in_order(bin_count, commit_bins);
  else
    workers.share(bin_count, commit_bins);
}

} // namespace

void scatter_through_logs(const SinkLaunch& launch, Workers& workers) {
  const Destinations destinations = destinations_of(launch);
  std::vector<Log> logs(std::min(launch.tile_count, logs_per_thread * workers.threads()),
                        Log{destinations});
  for (std::size_t done = 0; done < launch.tile_count; done += logs.size()) {
    const std::span batch = std::span(logs).first(std::min(logs.size(), launch.tile_count - done));
    workers.share(batch.size(), [&](const NextJob& next_job) {
      while (const auto i = next_job())
        batch[*i].fill(launch, done + *i);
    });
    for (auto next = batch.begin(); next != batch.end();) {
      const auto overflowed = std::find_if(next, batch.end(), std::mem_fn(&Log::has_overflowed));
      commit({next, overflowed}, workers);
      if (overflowed == batch.end())
        break;
      count(launch.paths, Path::LogOverflowed);
      run_in_turn(launch, destinations, done + (overflowed - batch.begin()));
      next = overflowed + 1;
    }
  }
}

void scatter_in_turn(const SinkLaunch& launch) {
  const Destinations destinations = destinations_of(launch);
  for (std::size_t number = 0; number < launch.tile_count; ++number)
    run_in_turn(launch, destinations, number);
}

void scatter_by_lanes(const SinkLaunch& launch, Workers& workers) {
  workers.share(launch.tile_count, [&](const NextJob& next_job) {
    LaneSink sink{launch};
    while (const auto number = next_job()) {
      run_into(sink, launch, launch.tile(*number));
      sink.flush();
    }
    finish_streaming();
  });
}

} // namespace brooksim::jit
