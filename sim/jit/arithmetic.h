// The core operations as LLVM instructions, on scalars or vectors alike.
//
// The code runs with denormals flushed (see FlushToZero), and the kernel has been through
// defer_canonicalization(), so most operations are a single instruction of the host's.
#pragma once

#include "sim/jit/gang.h"

namespace brooksim::jit {

Ref emit_literal(const Gang& gang, core::Kind kind, core::Bits bits);

/// A primitive. Operands beyond its arity are ignored.
Ref emit_operation(const Gang& gang, core::Op op, Ref a, Ref b, Ref c);

/// Op::Min or Op::Max, by AVX-512's range instruction, which has the chip's rules for zeros and
/// NaNs.
Lanes emit_extremum(const Gang& gang, core::Op op, const Lanes& a, const Lanes& b);

/// The integer with the bits of a float or double; any other value as it is.
Ref bits_of(const Ir& ir, Ref value);

/// The same number, of which LLVM knows nothing.
Ref hidden(const Gang& gang, Ref value);

} // namespace brooksim::jit
