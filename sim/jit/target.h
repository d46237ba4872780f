// The CPU that code is generated for, and the floating-point mode that the code relies on.
#pragma once

#include <cstdint>
#include <string>

namespace brooksim::jit {

/// Neon stands for any CPU that is not an x86.
enum class VectorSet { Sse2, Sse4, Avx2, Avx512, Neon };

struct Target {
  std::string cpu, features; ///< In LLVM's words.
  VectorSet vectors;
  /// Whether the gather instruction beats a load for each lane. On AMD's processors it does not.
  bool has_fast_gather = false;
  /// Whether refining an estimate beats the divider, as with AVX-512 on Intel's processors.
  bool has_slow_divider = false;

  /// 32-bit lanes in a vector register.
  unsigned lanes() const {
    return vectors == VectorSet::Avx512 ? 16 : vectors == VectorSet::Avx2 ? 8 : 4;
  }
  bool has_mask_registers() const { return vectors == VectorSet::Avx512; }
  bool has_fused_multiply_add() const { return vectors >= VectorSet::Avx2; }
  unsigned registers() const {
    return vectors == VectorSet::Avx512 || vectors == VectorSet::Neon ? 32 : 16;
  }
};

/// The named CPU, or the host's for an empty name. Throws Error if the host cannot run its code.
Target find_target(const std::string& cpu);

/// While it lives, this thread rounds to nearest, traps nothing and treats denormals as zeros.
class FlushToZero {
public:
  FlushToZero();
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero();

private:
  std::uint64_t saved_;
};

} // namespace brooksim::jit
