// What a target defines, and how it states a property that must hold for every input.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace brooksim {

/// Crashes, hangs, leaks and exceptions that get out are all findings.
void fuzz(std::string_view input);

inline void require(bool holds, const char* property) {
  if (holds)
    return;
  std::printf("does not hold: %s\n", property);
  std::fflush(stdout);
  std::abort();
}

} // namespace brooksim

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  brooksim::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
