#include "interp/host/host.h"

#include "grammar/brook/host/arithmetic.h"
#include "interp/host/library/library.h"
#include "sim/runtime/runtime.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <pthread.h>

namespace brooksim {
namespace host {
namespace {

/// An array of pointers to writable strings, which ends with a null pointer.
Word make_argv(Memory& memory, std::span<const std::string> strings, const Location& at) {
  const auto place = [&](const void* bytes, std::size_t size) {
    const Word block = memory.allocate(size, {BlockKind::Static, "argv"});
    std::memcpy(memory.range(Access::Write, block, size, at), bytes, size);
    return block;
  };
  std::vector<Word> pointers;
  for (const std::string& text : strings)
    pointers.push_back(place(text.c_str(), text.size() + 1));
  pointers.push_back(0);
  return place(pointers.data(), pointers.size() * sizeof(Word));
}

int run_program(const Program& program, Machine& machine, std::span<const std::string> arguments) {
  const Function& main = *program.main;
  const Type pointer{Kind::Pointer, basic(Kind::Void)};
  const std::array<Value, 3> values{
      {{arguments.size(), basic(Kind::Int)},
       {make_argv(machine.memory, arguments, main.location), &pointer},
       {make_argv(machine.memory, {}, main.location), &pointer}}};
  errno = 0;
  try {
    machine.call(machine.routine(program.startup), {}, {0, basic(Kind::Void)}, main.location);
    const Word status =
        machine.call(machine.routine(main), std::span(values).first(main.type->parameters.size()),
                     {0, basic(Kind::Int)}, main.location);
    run_exit_handlers(machine, main.end);
    return main.type->base->is(Kind::Void) ? 0 : from_word<int>(status);
  } catch (const RuntimeExit& exit) {
    return exit.status;
  } catch (Fault& fault) {
    machine.add_call_stack(fault.diagnostic);
    throw Error(fault.diagnostic);
  }
}

/// std::thread cannot be given the size of its stack.
void run_on_large_stack(std::function<void()> task) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  const auto start = [](void* pending) -> void* {
    (*static_cast<std::function<void()>*>(pending))();
    return nullptr;
  };
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0)
    throw Error(fmt::format("cannot start the interpreter's thread: {}", std::strerror(error)));
  pthread_join(thread, nullptr);
}

} // namespace
} // namespace host

HostCode check_host(std::span<const Module> modules) {
  return check_host(modules, [](std::string_view name) -> std::optional<std::string_view> {
    const host::LibraryEntry* entry = host::find_in_library(name);
    return entry ? std::optional(entry->prototype) : std::nullopt;
  });
}

int run_host(const host::Program& program, Runtime& runtime, std::span<const std::string> arguments,
             HostPosition& position) {
  int status = 0;
  std::exception_ptr failure;
  host::run_on_large_stack([&] {
    try {
      host::LibraryState library;
      host::Machine machine(runtime, library, position);
      status = host::run_program(program, machine, arguments);
    } catch (...) {
      failure = std::current_exception();
    }
    std::fflush(stdout);
  });
  if (failure)
    std::rethrow_exception(failure);
  return status;
}

} // namespace brooksim
