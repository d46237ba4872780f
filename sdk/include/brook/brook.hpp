// The main header before Brook+ 1.3. It has names that later programs may use for their own things.
#ifndef BROOKSIM_BROOK_HPP
#define BROOKSIM_BROOK_HPP

#include "brook.h"

namespace brook {
using brt::bind;
using brt::finalize;
using brt::finish;
using brt::initialize;
using brt::StreamType;
using brt::unbind;
} // namespace brook

typedef brt::stream __BRTStream;

#endif
