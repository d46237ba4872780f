// What the pointers of Abi.h point to.
#pragma once

#include "sdk/include/brook/Device.h"
#include "sim/runtime/stream.h"

#include <atomic>

class StreamImpl {
public:
  brooksim::Stream stream;
  brook::Device* devices; ///< Those that were current when it was made.
  unsigned device_count;
  std::atomic<std::size_t> references = 1;
};

namespace brooksim::library {

inline const Stream& stream_of(const StreamImpl* impl) {
  static const Stream& invalid = *new Stream; // It may be wanted while the program exits.
  return impl ? impl->stream : invalid;
}

} // namespace brooksim::library
