// The runtime that Brook+ inherited from Stanford's Brook, under the name that it had from 1.3 on.
#ifndef BROOKSIM_BRT_HPP
#define BROOKSIM_BRT_HPP

#include "../Stream.h"

// Old programs count on getting these from here.
#include <float.h>
#include <iostream>
#include <math.h>

namespace brt {

typedef brook::detail::UntypedStream stream;
using brook::getStreamType;
using brook::detail::StreamType;

// There is nothing to do: BROOKSIM_OPTIONS chooses the engine, and every call ends when it returns.
inline void initialize(const char* /*runtime*/, void* /*context*/ = NULL) {}
inline void finalize() {}
inline void finish() {}
inline void bind() {}
inline void unbind() {}

} // namespace brt

#endif
