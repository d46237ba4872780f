// A running host program: its memory, its streams and its calls.
#pragma once

#include "interp/host/host.h"
#include "interp/host/memory.h"
#include "interp/host/routine.h"
#include "sim/runtime/stream.h"

#include <unordered_map>

namespace brooksim {
struct LoadedKernel;
}

namespace brooksim::host {

/// Calls within calls.
constexpr std::size_t max_call_depth = 250'000;

/// The interpreter's own stack, which holds the frames. Only the part in use takes memory.
constexpr std::size_t stack_bytes = std::size_t{256} << 20;

/// A Word with its type, for the calls whose types are only known as they are made.
struct Value {
  Word word;
  const Type* type;
};

/// How an argument that matched `...` lies in the program's memory. A va_list points to one.
struct VariadicArgument {
  Word word;
  std::uint64_t size : 56;
  Kind kind;
};

/// Lets a Word hold a stream. A ticket has one owner, a variable or whoever evaluated the
/// expression that gave it, and the owner hands it back with `take`. 0 is no ticket.
class Streams {
public:
  Word add(Stream stream);
  Stream take(Word ticket);
  const Stream& operator[](Word ticket) const { return streams_[ticket - 1]; }

private:
  std::deque<Stream> streams_;
  std::vector<Word> unused_;
};

/// A kernel as the host sees it.
struct KernelState {
  LoadedKernel* loaded;
  std::optional<Point> domain_offset; ///< For the next call.
  std::optional<Extent> domain_size;
};

struct LibraryState;

class Machine {
public:
  /// Made on the thread that runs it, which has a stack of `stack_bytes`.
  Machine(Runtime& runtime, LibraryState& library, HostPosition& position);

  Runtime& runtime;
  LibraryState& library;
  Memory memory;
  Streams streams;

  // Each of these is made on first use, and stays where it is.
  Routine& routine(const Function& function);
  KernelState& kernel(const typed::Kernel& kernel);
  Word pointer_to(const Function& function);
  /// Only for a static one.
  Word pointer_to(const Variable& variable);
  Word string(std::string_view bytes);

  Routine& routine_at(Word pointer, const Location& at);

  /// Calls anything, converting the arguments and the result where their types are not the
  /// function's. A struct is returned at `result.word`.
  Word call(Routine& callee, std::span<const Value> arguments, Value result, const Location& site);

  /// Calls a function of the program. The operands, which are read in the caller's frame, fill the
  /// new one from `result_slot` on.
  Word enter(Routine& callee, std::span<const Operand> operands, Frame caller,
             const Location& site);

  /// Gives a local a block of zeros.
  void create(const Local& local, Frame frame, std::uint64_t size);
  void destroy(const Local& local, Frame frame);

  void pass(const Location& place) { position_.store(&place, std::memory_order_relaxed); }

  /// Adds the calls in progress, innermost first.
  void add_call_stack(Diagnostic& diagnostic) const;

private:
  struct Activation {
    const Function* function;
    const Location* site;

    bool operator==(const Activation&) const = default;
  };

  [[noreturn]] void fail_overflow(const Function& callee, const Location& at) const;
  Word pack_variadic(const Function& function, std::span<const Value> arguments);

  HostPosition& position_;
  std::uintptr_t stack_floor_;
  std::vector<Activation> calls_;
  std::uint64_t local_bytes_ = 0; ///< Taken by the locals that lie outside their frames.
  std::unordered_map<const Function*, Routine> routines_;
  std::unordered_map<const Function*, Word> function_pointers_;
  std::unordered_map<Word, const Function*> functions_;
  std::unordered_map<const typed::Kernel*, KernelState> kernels_;
  std::unordered_map<const Variable*, Word> statics_;
  std::unordered_map<std::string, Word> strings_;
};

} // namespace brooksim::host
