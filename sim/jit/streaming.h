// Stores that go past the caches, for the C++ half of the engine. They spare reading a line that is
// about to be overwritten whole.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace brooksim::jit {

using Block16 = std::array<std::byte, 16>;

/// `to` is aligned. Other threads may not see the bytes until finish_streaming().
inline void stream(std::byte* to, const Block16& bytes) {
#ifdef __x86_64__
  _mm_stream_si128(reinterpret_cast<__m128i*>(to), std::bit_cast<__m128i>(bytes));
#else
  std::memcpy(to, bytes.data(), bytes.size());
#endif
}

inline void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

} // namespace brooksim::jit
