#include "interp/host/machine.h"

#include "grammar/brook/host/arithmetic.h"
#include "interp/host/compiler.h"
#include "interp/host/library/library.h"
#include "sim/runtime/runtime.h"

#include <fmt/format.h>

#include <algorithm>
#include <alloca.h>
#include <ranges>
#include <utility>

namespace brooksim::host {
namespace {

/// Kept free for the deepest expression, and for the engine that a kernel call runs.
constexpr std::size_t stack_reserve = std::size_t{32} << 20;

/// What local arrays may take in all, once calls are `deep_calls` deep. Until then an array has no
/// limit but its own, since the system's small stack is not something to be faithful to.
constexpr std::uint64_t max_local_bytes = std::uint64_t{512} << 20;
constexpr std::size_t deep_calls = 32;

constexpr std::size_t shown_calls = 8;

std::uintptr_t stack_pointer() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

/// `value` as a `type`, if C could have passed or returned the one for the other.
std::optional<Word> adapt(Value value, const Type* type) {
  const Type* from = value.type;
  if (type->is(Kind::Void) || streams_mix(from, type))
    return value.word;
  if (!from->is_scalar() || !type->is_scalar())
    return compatible(from, type) ? std::optional(value.word) : std::nullopt;
  if (from->kind == type->kind)
    return value.word;
  if (from->is_floating() != type->is_floating())
    return std::nullopt;
  return convert_word(value.word, from->kind, type->kind);
}

} // namespace

Word Streams::add(Stream stream) {
  if (unused_.empty()) {
    streams_.push_back(std::move(stream));
    return streams_.size();
  }
  const Word ticket = unused_.back();
  unused_.pop_back();
  streams_[ticket - 1] = std::move(stream);
  return ticket;
}

Stream Streams::take(Word ticket) {
  if (ticket == 0)
    return {};
  unused_.push_back(ticket);
  return std::move(streams_[ticket - 1]);
}

Machine::Machine(Runtime& runtime, LibraryState& library, HostPosition& position)
    : runtime(runtime), library(library), position_(position),
      stack_floor_(stack_pointer() - stack_bytes + stack_reserve) {}

Routine& Machine::routine(const Function& function) {
  const auto [entry, is_new] = routines_.try_emplace(&function);
  if (is_new) {
    entry->second.function = &function;
    entry->second.built_in = function.in_library ? find_in_library(function.name) : nullptr;
  }
  return entry->second;
}

KernelState& Machine::kernel(const typed::Kernel& kernel) {
  KernelState& state = kernels_[&kernel];
  if (!state.loaded)
    state.loaded = &runtime.load(kernel);
  return state;
}

Word Machine::pointer_to(const Function& function) {
  Word& pointer = function_pointers_[&function];
  if (pointer == 0) {
    pointer =
        memory.adopt(nullptr, 0, {BlockKind::Function, function.name.c_str(), &function.location});
    functions_[pointer] = &function;
  }
  return pointer;
}

Word Machine::pointer_to(const Variable& variable) {
  Word& pointer = statics_[&variable];
  const BlockKind kind = variable.type->is(Kind::Stream) ? BlockKind::Stream : BlockKind::Static;
  if (pointer == 0)
    pointer =
        memory.allocate(size_of(variable.type), {kind, variable.name.c_str(), &variable.location});
  if (pointer == 0)
    fault(variable.location, fmt::format("there is no memory for '{}'", variable.name));
  return pointer;
}

Word Machine::string(std::string_view bytes) {
  Word& pointer = strings_[std::string(bytes)];
  if (pointer == 0)
    pointer = memory.constant(bytes, {BlockKind::Literal});
  return pointer;
}

Routine& Machine::routine_at(Word pointer, const Location& at) {
  const auto found = functions_.find(pointer);
  if (found == functions_.end())
    memory.fail("call of", pointer, at);
  return routine(*found->second);
}

Word Machine::call(Routine& callee, std::span<const Value> arguments, Value result,
                   const Location& site) {
  const Function& function = *callee.function;
  const Type& type = *function.type;
  const std::size_t wanted = type.parameters.size();
  if (arguments.size() < wanted || (arguments.size() > wanted && !type.variadic))
    fault(site, fmt::format("'{}' takes {} argument{}, but is called with {}", function.name,
                            wanted, wanted == 1 ? "" : "s", arguments.size()));
  const auto parameter = [&](std::size_t i) {
    const std::optional<Word> word = adapt(arguments[i], type.parameters[i]);
    if (!word)
      fault(site,
            fmt::format("argument {} of '{}' is {}, but it is called with {}", i + 1, function.name,
                        quoted(type.parameters[i]), quoted(arguments[i].type)));
    return *word;
  };
  // A void function that was called before its declaration was taken to return an int.
  const bool as_is =
      type.base->is(Kind::Stream) || (type.base->is(Kind::Void) && result.type->is_integer());
  if (!as_is &&
      (!adapt({0, type.base}, result.type) || (type.base->is(Kind::Record) && result.word == 0)))
    fault(site, fmt::format("'{}' returns {}, but is called as if it returned {}", function.name,
                            quoted(type.base), quoted(result.type)));

  Word returned = 0;
  if (callee.built_in) {
    auto* values = static_cast<Value*>(alloca((arguments.size() + 1) * sizeof(Value)));
    for (std::size_t i = 0; i < arguments.size(); ++i)
      values[i] = {i < wanted ? parameter(i) : arguments[i].word, arguments[i].type};
    returned = call_library(*this, callee, {values, arguments.size()}, result.word, site);
  } else {
    const Word extra = type.variadic ? pack_variadic(function, arguments.subspan(wanted)) : 0;
    std::vector<Operand> operands;
    operands.reserve(first_parameter_slot + wanted);
    operands = {immediate(result.word), immediate(extra)};
    for (std::size_t i = 0; i < wanted; ++i)
      operands.push_back(immediate(parameter(i)));
    Word empty_frame = 0;
    returned = enter(callee, operands, &empty_frame, site);
    if (type.variadic)
      memory.release(extra);
  }
  return as_is ? returned : *adapt({returned, type.base}, result.type);
}

Word Machine::pack_variadic(const Function& function, std::span<const Value> arguments) {
  std::string bytes;
  for (const auto& [word, type] : arguments) {
    const VariadicArgument packed{word, size_of(type), type->kind};
    bytes.append(reinterpret_cast<const char*>(&packed), sizeof packed);
  }
  return memory.constant(bytes, {BlockKind::Arguments, function.name.c_str()});
}

Word Machine::enter(Routine& callee, std::span<const Operand> operands, Frame caller,
                    const Location& site) {
  if (callee.steps.empty()) [[unlikely]]
    compile(*this, callee);
  const std::size_t frame_bytes = callee.frame_slots * sizeof(Word);
  if (calls_.size() == max_call_depth || stack_pointer() < stack_floor_ + frame_bytes) [[unlikely]]
    fail_overflow(*callee.function, site);

  auto* frame = static_cast<Frame>(alloca(frame_bytes));
  frame[zero_slot] = 0;
  for (std::size_t i = 0; i < operands.size(); ++i)
    frame[result_slot + i] = operands[i](caller);
  for (const Slot slot : callee.variables)
    frame[slot] = 0;

  // An exception ends the program, and leaves `calls_` as it was for the report.
  calls_.push_back({callee.function, &site});
  for (const Step* step = callee.steps.front().get(); step; step = step->run(frame))
    pass(*step->place);
  for (const auto& local : std::views::reverse(callee.locals))
    destroy(local, frame);
  calls_.pop_back();
  return frame[result_slot];
}

void Machine::fail_overflow(const Function& callee, const Location& at) const {
  fault(at, fmt::format("stack overflow: '{}' is called {} calls deep", callee.name, calls_.size()),
        "look for a recursion that does not end");
}

void Machine::create(const Local& local, Frame frame, std::uint64_t size) {
  Word& block = frame[local.slot];
  const bool is_stream = local.type->is(Kind::Stream);
  if (local.type->bytes || is_stream)
    destroy(local, frame);
  const Origin origin{is_stream ? BlockKind::Stream : BlockKind::Local, local.name, local.place};
  if (block == 0 && local.bytes == 0) {
    if (calls_.size() > deep_calls && local_bytes_ > max_local_bytes)
      fail_overflow(*calls_.back().function, *local.place);
    block = memory.allocate(size, origin);
    if (block == 0)
      fault(*local.place,
            from_word<std::int64_t>(size) < 0
                ? fmt::format("the length of '{}' is negative", local.name)
                : fmt::format("there is no memory for the {} bytes of '{}'", size, local.name));
    local_bytes_ += size;
    return;
  }
  // A declaration that is reached again within its scope still names the same object.
  auto* bytes = reinterpret_cast<std::byte*>(frame + local.bytes);
  if (block == 0)
    block = memory.adopt(bytes, size, origin);
  else
    bytes = memory.range(Access::Write, block, size, *local.place);
  std::memset(bytes, 0, size);
}

void Machine::destroy(const Local& local, Frame frame) {
  const Word block = std::exchange(frame[local.slot], 0);
  if (block == 0)
    return;
  if (local.type->is(Kind::Stream))
    streams.take(frame[local.bytes]);
  const std::uint64_t size = memory.release(block);
  if (local.bytes == 0)
    local_bytes_ -= size;
}

void Machine::add_call_stack(Diagnostic& diagnostic) const {
  std::size_t shown = 0;
  // Nothing in the program called the outermost function.
  for (auto call = calls_.rbegin(); call + 1 < calls_.rend();) {
    if (shown++ == shown_calls) {
      diagnostic.notes.push_back(
          {*call->site, fmt::format("and in {} more calls", calls_.rend() - call - 1)});
      return;
    }
    const auto end = std::find_if(call, calls_.rend() - 1,
                                  [&](const Activation& other) { return other != *call; });
    diagnostic.notes.push_back(
        {*call->site,
         fmt::format("in '{}', called here{}", call->function->name,
                     end - call > 1 ? fmt::format(" {} times over", end - call) : "")});
    call = end;
  }
}

} // namespace brooksim::host
