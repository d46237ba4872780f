// All that differs between x86-64 and AArch64 hosts, but for the permutes in words.cpp.

#include "sim/jit/target.h"

#include "base/diagnostic.h"
#include "sim/jit/ir.h"

#include <llvm-c/TargetMachine.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace brooksim::jit {
namespace {

#ifdef __x86_64__

std::uint64_t float_mode() { return _mm_getcsr(); }
void set_float_mode(std::uint64_t mode) { _mm_setcsr(mode); }
constexpr std::uint64_t denormals_are_zero = 1 << 6;
constexpr std::uint64_t kernel_mode = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON | denormals_are_zero;

VectorSet vectors_of(const std::string& features) {
  const auto has = [&](const char* feature) { return features.find(feature) != std::string::npos; };
  return has("+avx512vl") && has("+avx512bw") && has("+avx512dq") ? VectorSet::Avx512
         : has("+avx2")                                           ? VectorSet::Avx2
         : has("+sse4.1")                                         ? VectorSet::Sse4
                                                                  : VectorSet::Sse2;
}

bool is_intel() { return __builtin_cpu_is("intel") != 0; }

std::optional<VectorSet> vectors_of_level(const std::string& cpu) {
  if (cpu == "x86-64")
    return VectorSet::Sse2;
  if (cpu == "x86-64-v2")
    return VectorSet::Sse4;
  if (cpu == "x86-64-v3")
    return VectorSet::Avx2;
  if (cpu == "x86-64-v4")
    return VectorSet::Avx512;
  return std::nullopt;
}

#elif defined(__aarch64__)

std::uint64_t float_mode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }

/// FZ, and AH with FIZ. Only a CPU with the last two (Armv8.7) rounds before it flushes, as the
/// model does; others give zero for a product that would round up to the smallest normal number.
constexpr std::uint64_t kernel_mode = 1 << 24 | 1 << 1 | 1 << 0;

VectorSet vectors_of(const std::string& /*features*/) { return VectorSet::Neon; }
bool is_intel() { return false; }
std::optional<VectorSet> vectors_of_level(const std::string& /*cpu*/) { return std::nullopt; }

#else
#error "The fast engine needs to know how this CPU flushes denormals."
#endif

Target with_tuning(Target target) {
  target.has_fast_gather = is_intel() && target.vectors >= VectorSet::Avx2;
  target.has_slow_divider = is_intel() && target.vectors == VectorSet::Avx512;
  if (target.vectors == VectorSet::Avx2) // Or LLVM may expand a gather, however seldom it runs.
    target.features += target.features.empty() ? "+fast-gather" : ",+fast-gather";
  return target;
}

} // namespace

Target find_target(const std::string& cpu) {
  Target host{take_message(LLVMGetHostCPUName()), take_message(LLVMGetHostCPUFeatures()), {}};
  host.vectors = vectors_of(host.features);
  if (cpu.empty())
    return with_tuning(host);
  const std::optional<VectorSet> vectors = vectors_of_level(cpu);
  if (!vectors)
    throw Error(
        "there is no CPU '" + cpu + "' to compile for",
        "on x86-64, --cpu takes x86-64, x86-64-v2, x86-64-v3 (AVX2) or x86-64-v4 (AVX-512)");
  if (*vectors > host.vectors)
    throw Error("this machine cannot run code for '" + cpu + "'", "leave --cpu out");
  return with_tuning({cpu, "", *vectors});
}

FlushToZero::FlushToZero() : saved_(float_mode()) { set_float_mode(kernel_mode); }
FlushToZero::~FlushToZero() { set_float_mode(saved_); }

} // namespace brooksim::jit
