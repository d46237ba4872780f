// Other libraries call __cxa_atexit before our constructors have run, so nothing here needs one.
#include "sdk/process/no_teardown.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <iostream>

#include <dlfcn.h>
#include <link.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the C++ ABI's names
/// Each library has one, and gives its address with each handler that it registers.
extern "C" [[gnu::visibility("hidden")]] void* __dso_handle;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace brooksim {
namespace {

/// While this thread adopts, the last library that was loaded before it began.
constinit thread_local const link_map* last_of_the_hosts = nullptr;

/// Their handles, up to a null. One thread writes, and a driver's threads read.
constinit std::array<std::atomic<const void*>, 256> adopted_handles{};

/// The loader lists libraries in the order of loading.
bool is_being_adopted(const void* handle) {
  Dl_info ignored;
  link_map* library = nullptr;
  if (!last_of_the_hosts ||
      !dladdr1(handle, &ignored, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP))
    return false;
  while (library && library->l_prev != last_of_the_hosts)
    library = library->l_prev;
  return library != nullptr;
}

bool is_kept_alive(const void* handle) {
  if (handle == static_cast<const void*>(&__dso_handle))
    return true;
  auto* slot = std::ranges::find_if(
      adopted_handles, [&](const void* adopted) { return !adopted || adopted == handle; });
  if (!handle || slot == adopted_handles.end())
    return false;
  if (!*slot && is_being_adopted(handle))
    *slot = handle;
  return *slot == handle;
}

/// The last std::ios_base::Init to be destroyed does this, and ours never are.
[[gnu::destructor]] void flush_standard_streams() {
  std::cout.flush();
  std::clog.flush();
  std::wcout.flush();
  std::wclog.flush();
}

} // namespace

AdoptedLibraries::AdoptedLibraries() {
  for (const link_map* library = _r_debug.r_map; library; library = library->l_next)
    last_of_the_hosts = library;
}

AdoptedLibraries::~AdoptedLibraries() { last_of_the_hosts = nullptr; }

} // namespace brooksim

/// Protected, so that the library's own calls come here however it was loaded.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("protected")]] int __cxa_atexit(void (*handler)(void*), void* argument,
                                                             void* handle) noexcept {
  if (brooksim::is_kept_alive(handle))
    return 0;
  static auto* const next =
      reinterpret_cast<decltype(&__cxa_atexit)>(dlsym(RTLD_NEXT, "__cxa_atexit"));
  return next(handler, argument, handle);
}
