// What a Runtime and its Streams are inside. Only this folder includes it, and everything here is
// used with the runtime locked.
#pragma once

#include "sim/runtime/card.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/loaded_kernel.h"
#include "sim/runtime/scratch.h"

#include <mutex>
#include <set>

namespace brooksim {

struct Storage;

/// A stream given to a kernel.
struct Operand {
  const StreamState* handle = nullptr; ///< Null for an invalid stream, or another kind of argument.
  Storage* storage = nullptr;
};

/// The lists that a call builds. They are kept, so that the next call allocates nothing.
struct Workspace {
  std::vector<Operand> operands; ///< One for each parameter.
  std::vector<core::Bits> constants;
  Variant variant;
  std::vector<Buffer*> buffers;
  std::vector<Binding> bindings;
  std::vector<Buffer*> snapshots; ///< Parallel to `buffers`; null where there is none.
  std::vector<Box> domains;
  std::vector<ReductionPass> passes;
};

struct RuntimeState {
  RuntimeState(Engine& engine, const Profile& profile, RuntimeOptions settings);

  template <class Method, class... Arguments>
  void notify(Method method, const Arguments&... arguments) const {
    for (Observer* observer : observers)
      (observer->*method)(arguments...);
  }

  /// Tells the user, once, and the observers, each time, of what AMD's runtime kept to `error()`.
  void refuse(const Failure& failure, const Diagnostic& diagnostic);
  /// Writes to stderr, unless the same place has given the same `reason` before.
  void report_once(std::string_view reason, const Diagnostic& diagnostic);

  Engine& engine;
  const Profile profile;
  RuntimeOptions options;
  std::filesystem::path vram_file; ///< Absolute, since the program may change its folder.
  std::vector<Observer*> observers;

  /// Recursive, since the last handle of a stream may go while the runtime is at work.
  std::recursive_mutex mutex;
  std::deque<Card> cards;
  std::deque<LoadedKernel> kernels;
  Scratch scratch;
  Workspace workspace;
  std::set<std::pair<Location, std::string>> reported;
  std::uint64_t streams_made = 0;
  std::uint64_t calls_made = 0;
};

/// The contents and the error state of a stream.
struct Storage {
  Storage(RuntimeState& runtime, StreamInfo info);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  Card& card() const { return runtime.cards[info.card]; }
  bool is_allocated() const { return !buffers.empty(); }

  /// The first code stays, and the first few messages.
  void record(const Failure& failure);

  RuntimeState& runtime;
  StreamInfo info;
  bool layout_is_wrong = false; ///< Quirk::PackedStructs has moved a field.

  std::vector<Allocation*> allocations; ///< One for each leaf, or none.
  std::vector<Buffer*> buffers;         ///< Those of the allocations.
  bool allocation_failed = false;       ///< It is tried only once.
  bool holds_zeros = false;             ///< Freshly allocated from memory that nothing has used.
  bool written = false;                 ///< As far as AMD's runtime knew.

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
