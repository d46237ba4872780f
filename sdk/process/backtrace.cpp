#include "sdk/process/backtrace.h"

#include <array>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <semaphore>

#include <execinfo.h>
#include <unistd.h>

namespace brooksim {
namespace {

// A signal's handler takes no context.
int backtrace_file = -1;
std::binary_semaphore backtrace_written(0);

/// Inlined, so that the first two frames are the handler and the kernel's way back from it. The
/// third is the instruction that was running. Each later one lies just past a call.
[[gnu::always_inline]] inline void write_backtrace() {
  constexpr int running = 2;
  std::array<void*, 128> frames;
  const int count = backtrace(frames.data(), frames.size());
  for (int frame = running; frame < count; ++frame) {
    const std::uintptr_t address =
        reinterpret_cast<std::uintptr_t>(frames[frame]) - (frame > running ? 1 : 0);
    if (write(backtrace_file, &address, sizeof address) < 0)
      return;
  }
}

void on_crash(int signal) {
  write_backtrace();
  std::fflush(stdout); // It may crash in turn, which loses nothing more.
  std::raise(signal);
}

void on_question(int /*signal*/) {
  write_backtrace();
  backtrace_written.release();
  while (true)
    pause(); // The program must not run on, woken from a sleep.
}

/// For one delivery.
void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL)
    return;
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  sigaction(signal, &action, nullptr);
}

/// The watchdog leaves by quick_exit, on a thread of its own.
void ask_main_thread() {
  if (gettid() == getpid())
    return;
  handle(SIGURG, on_question);
  tgkill(getpid(), getpid(), SIGURG);
  (void)backtrace_written.try_acquire_for(std::chrono::seconds(1));
}

} // namespace

void arm_backtrace() {
  const char* number = std::getenv(backtrace_variable);
  if (!number)
    return;
  backtrace_file = static_cast<int>(std::strtol(number, nullptr, 10));
  unsetenv(backtrace_variable); // It is not meant for the programs that this one starts.

  void* frame = nullptr;
  backtrace(&frame, 1); // The first call loads a library, which a handler must not do.

  static std::array<char, 1 << 17> spare_stack; // The crash may be that the stack is used up.
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  if (stack_t old{}; sigaltstack(nullptr, &old) == 0 && (old.ss_flags & SS_DISABLE))
    sigaltstack(&stack, nullptr);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    handle(signal, on_crash);
  std::at_quick_exit(ask_main_thread);
}

} // namespace brooksim
