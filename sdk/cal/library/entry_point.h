// The frame around each function of the two CAL libraries.
#pragma once

#include "sdk/cal/error.h"
#include "sdk/process/entry_point.h"

#include <array>

namespace brooksim::cal {

/// The text of this thread's last failure in this library. It is a plain array, since programs call
/// CAL from destructors that run after a thread's own.
inline thread_local std::array<char, 4096> last_error{};

/// Runs the body. If that throws CallError, keeps the text and returns the code.
template <class Body>
CALresult checked_call(const char* function, const Body& body) {
  return entry_point([&] {
    try {
      body();
      return CAL_RESULT_OK;
    } catch (const CallError& error) {
      *fmt::format_to_n(last_error.data(), last_error.size() - 1, "{}: {}", function, error.what())
           .out = '\0';
      return error.code;
    }
  });
}

/// A handle that a function is to give. It stays 0 if the function fails.
template <class Handle>
Handle& cleared(Handle* result, std::string_view name) {
  return required(result, name) = Handle{};
}

} // namespace brooksim::cal
