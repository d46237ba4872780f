// What the Brook+ runtime does, once for all hosts and all engines.
//
// A host creates streams, loads kernels and calls them. The runtime applies AMD's launch rules,
// limits and error codes, and hands the device what is left to do. Everything here and
// in stream.h may be called from several threads.
#pragma once

#include "grammar/brook/kernel/tree.h"
#include "sim/lower/profile.h"
#include "sim/runtime/stream.h"

namespace brooksim {

class Device;
class RuntimeObserver;

struct RuntimeOptions {
  /// Lower kernels with core::Hazard statements, for the sanitizer.
  bool mark_hazards = false;

  bool permit_aliasing = false; ///< BRT_PERMIT_READ_WRITE_ALIASING
  bool disable_resize = false;  ///< BRT_DISABLE_STREAM_RESIZE
  unsigned error_log_size = 5;  ///< BRT_ERROR_LOG_SIZE

  /// Takes the three above from the environment. Hosts call this; the runtime does not.
  void read_environment();
};

// What a host passes for a parameter, other than a stream. All are laid out by element_of().

/// For `T c`: one value of type T.
struct ConstantArgument {
  const void* value;
};

/// For `T a[4][4]`: a C array with as many elements as the parameter declares.
struct ArrayArgument {
  const void* elements;
};

/// For `reduce T r`: the host's variable.
struct ResultArgument {
  void* variable;
};

/// The pointer to a stream is never null, but the stream may be invalid.
using Argument = std::variant<const Stream*, ConstantArgument, ArrayArgument, ResultArgument>;

struct Call {
  std::span<const Argument> arguments; ///< One for each parameter.
  std::optional<Point> domain_offset;  ///< From `kernel.domainOffset()`, which lasts for one call.
  std::optional<Extent> domain_size;   ///< From `kernel.domainSize()`, likewise.
  unsigned card = 0;                   ///< The calling thread's current device.
  Location site;
};

/// Thrown where AMD's runtime called exit(), after it has printed its message. It is the program's
/// own end: the host passes the status on.
struct RuntimeExit {
  int status;
};

struct LoadedKernel;
struct RuntimeState;

class Runtime {
public:
  /// The device outlives the runtime.
  Runtime(Device& device, const Profile& profile, RuntimeOptions options = {});
  ~Runtime();

  const Profile& profile() const;
  unsigned card_count() const;

  /// For a host that may have set the BRT_ variables since. Call it before the first stream is
  /// made.
  void read_environment();

  /// Observers are added before the first stream is made, and outlive the runtime.
  void add_observer(RuntimeObserver& observer);

  /// Never fails: memory is allocated on first use. Any Location given to the runtime, here or
  /// later, must stay valid while the runtime is in use.
  Stream create(StreamInfo info);

  /// Cheap, since a kernel is lowered and compiled when it is first called; but keep the result,
  /// which lasts as long as the runtime. The kernel must last until its final call. Its profile may
  /// differ from the runtime's in the options of brcc and in the SDK.
  LoadedKernel& load(const typed::Kernel& kernel, const Profile& profile);
  LoadedKernel& load(const typed::Kernel& kernel) { return load(kernel, profile()); }

  /// Launches a kernel, or runs a reduction. What AMD's runtime refused sets the outputs' error
  /// code and is reported once on stderr. Throws Error for arguments that do not fit the
  /// parameters and where AMD's runtime crashed or hung, and RuntimeExit where it exited. A stream
  /// that is passed for a `vout` is replaced, for all copies of its handle.
  void call(LoadedKernel& kernel, const Call& call);

  /// Stanford's `write_query`, by number. It counts the instances of the launches between its begin
  /// and its end that do not discard. Number 0 is there from the start.
  std::size_t create_query();
  void begin_query(std::size_t query, Location site);
  void end_query(std::size_t query, Location site);
  std::uint64_t query_count(std::size_t query, Location site) const;

  /// Call when the program ends, however it ends, and before Device::finish. Streams may still be
  /// alive.
  void finish();

private:
  std::unique_ptr<RuntimeState> state_;
};

} // namespace brooksim
