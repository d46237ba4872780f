// The stream operations that Brook+ inherited from Stanford's Brook, and dropped in 1.3.
//
// They ran on the host, so they are built here from the public operations on streams. Each throws
// Error, at `site`, for an invalid stream or one of the wrong type or shape. `streamSwap(a, b)` is
// `std::swap` on the two handles, and an `iter` parameter is an ordinary input.
#pragma once

#include "sim/runtime/runtime.h"

namespace brooksim {

/// `iter float2 it<h, w> = iter(first, last)`: values that run from `first` up to but excluding
/// `last`. Both have one number for each component. In a 1D stream every component follows x; in a
/// stream of higher rank there is one component for each axis.
void fill_iterator(const Stream& stream, std::span<const float> first, std::span<const float> last,
                   Location site = {});

/// What `streamPrint` writes to stdout.
std::string format_stream(const Stream& stream, Location site = {});

/// `streamSize`: x first, and 0 beyond the rank.
std::array<float, 4> stream_size(const Stream& stream, Location site = {});

enum class BuiltInOperation {
  Assign,    ///< STREAM_SCATTER_ASSIGN
  Add,       ///< STREAM_SCATTER_ADD, _FLOAT_ADD and _INTEGER_ADD
  Multiply,  ///< STREAM_SCATTER_MUL, _FLOAT_MUL and _INTEGER_MUL
  Fetch,     ///< STREAM_GATHER_FETCH
  Increment, ///< STREAM_GATHER_INC
};

/// A reduce kernel without constants, or one of the above.
using StreamOperation = std::variant<LoadedKernel*, BuiltInOperation>;

/// `streamGatherOp`: for each i in order, `to[i] = from[index[i]]`, and then that element of `from`
/// is combined with itself. An index has one component for each axis of `from`, x first.
void gather_op(Runtime& runtime, const Stream& to, const Stream& index, const Stream& from,
               StreamOperation operation, Location site = {});

/// `streamScatterOp`: for each i in order, `from[i]` is combined into `to[index[i]]`; but see
/// Sdk::scatter_kernel_gathers.
void scatter_op(Runtime& runtime, const Stream& to, const Stream& index, const Stream& from,
                StreamOperation operation, Location site = {});

} // namespace brooksim
