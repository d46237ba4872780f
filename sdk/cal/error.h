// A call that CAL refuses. The program gets the code, and can ask for the text.
#pragma once

#include "base/diagnostic.h"
#include "sdk/include/CAL/cal.h"

#include <fmt/format.h>

#include <cstring>
#include <stdexcept>

namespace brooksim::cal {

struct CallError : std::runtime_error {
  CallError(CALresult code, const std::string& text) : std::runtime_error(text), code(code) {}

  CALresult code;
};

template <class... Arguments>
[[noreturn]] void fail(CALresult code, fmt::format_string<Arguments...> text,
                       Arguments&&... arguments) {
  throw CallError(code, fmt::format(text, std::forward<Arguments>(arguments)...));
}

/// For a step that refuses a shader which passes one of our limits.
auto or_call_error(const auto& step) {
  try {
    return step();
  } catch (const Error& error) {
    throw CallError(CAL_RESULT_ERROR, error.what());
  }
}

/// What a pointer that the program passed points to.
template <class T>
T& required(T* pointer, std::string_view name) {
  if (pointer == nullptr)
    fail(CAL_RESULT_INVALID_PARAMETER, "'{}' is a null pointer", name);
  return *pointer;
}

/// A C program may pass any number for an enumeration, which C++ may not read as one.
template <class Enum>
CALuint number_of(const Enum& value) {
  CALuint number = 0;
  std::memcpy(&number, &value, sizeof number);
  return number;
}

} // namespace brooksim::cal
