// What a Runtime and its Streams are inside. Only this folder includes it, and everything here is
// used with the device locked.
#pragma once

#include "sim/runtime/failure.h"
#include "sim/runtime/loaded_kernel.h"
#include "sim/runtime/resource_pool.h"
#include "sim/runtime/runtime_observer.h"
#include "sim/runtime/scratch.h"

#include <set>

namespace brooksim {

struct Storage;

/// A stream given to a kernel.
struct Operand {
  StreamState* handle = nullptr; ///< Null for an invalid stream, or another kind of argument.
  Storage* storage = nullptr;
};

/// The lists that a call builds. They are kept, so that the next call allocates nothing.
struct Workspace {
  std::vector<Operand> operands; ///< One for each parameter.
  std::vector<core::Bits> constants;
  Variant variant;
  std::vector<Buffer*> buffers;
  std::vector<Backing> backings;
  std::vector<Buffer*> bookkeeping; ///< For the memories of that kind, in their order.
  std::vector<Buffer*> snapshots;   ///< Parallel to `buffers`; null where there is none.
  std::vector<Box> domains;
  std::vector<ReductionPass> passes;
  Technique technique;
  std::vector<PassedStream> streams;
};

struct RuntimeState {
  RuntimeState(Device& device, const Profile& profile, RuntimeOptions options);

  template <class Method, class... Arguments>
  void notify(Method method, const Arguments&... arguments) const {
    for (RuntimeObserver* observer : observers)
      (observer->*method)(arguments...);
  }

  /// Tells the user, once, and the observers, each time, of what AMD's runtime kept to `error()`.
  void refuse(const Failure& failure, const Diagnostic& diagnostic);
  /// Writes to stderr, unless the same place has given the same `reason` before.
  void report_once(std::string_view reason, const Diagnostic& diagnostic);

  Device& device;
  const Profile profile;
  RuntimeOptions options;
  std::vector<RuntimeObserver*> observers;

  std::deque<ResourcePool> pools; ///< One for each card.
  std::deque<LoadedKernel> kernels;
  Scratch scratch;
  Workspace workspace;
  std::set<std::pair<Location, std::string>> reported;
  std::uint64_t streams_made = 0;
  bool last_invalid_domain_was_empty = false; ///< An invalid stream itself remembers nothing.
  std::vector<std::uint64_t> query_counts{0};
  std::set<std::size_t> open_queries;
};

/// The contents and the error state of a stream.
struct Storage {
  Storage(RuntimeState& runtime, StreamInfo info);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  ResourcePool& pool() const { return runtime.pools[info.card]; }
  bool is_allocated() const { return !resources.empty(); }
  /// What a `vout` becomes when nothing is pushed. It needs no buffer.
  bool is_empty() const { return written && info.shape.count() == 0 && !allocation_failed; }
  Buffer& buffer(std::size_t leaf) const { return *resources[leaf]->buffer; }

  /// The first code stays, and the first few messages.
  void record(const Failure& failure);

  RuntimeState& runtime;
  StreamInfo info;
  bool layout_is_wrong = false; ///< Quirk::PackedStructs has moved a field.

  std::vector<Resource*> resources; ///< One for each leaf, or none.
  bool allocation_failed = false;   ///< It is tried only once.
  bool holds_zeros = false;         ///< Freshly allocated, and not recycled.
  bool written = false;             ///< As far as AMD's runtime knew.

  ErrorCode error = ErrorCode::None;
  std::string log, last_log;
  unsigned messages = 0;

  // A domain() is a copy of part of its parent. See family.h.
  std::shared_ptr<Storage> parent;
  std::array<std::uint32_t, Shape::max_rank> origin{};
  std::vector<Storage*> children;
  bool behind_parent = false; ///< The parent has changed since the last copy.
  bool being_written = false; ///< An output of the current call, which no relative may overwrite.

  bool assigned_in_secret = false; ///< Quirk::AssignLeavesUnwritten is why `written` is false.

  // For Quirk::StickyExecDomain.
  bool has_set_a_domain = false;
  std::optional<std::uint32_t> sticky_instances;
};

/// What a handle points to. execDomain() makes a second one for the same storage.
struct StreamState {
  std::shared_ptr<Storage> storage;
  std::optional<std::uint32_t> instances;
};

} // namespace brooksim
