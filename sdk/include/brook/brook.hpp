// The main header before Brook+ 1.3. It has names that later programs may use for their own things.
#ifndef BROOKSIM_BROOK_HPP
#define BROOKSIM_BROOK_HPP

#include "Stanford.h"
#include "brook.h"

namespace brook {
using brt::bind;
using brt::finalize;
using brt::finish;
using brt::initialize;
using brt::StreamType;
using brt::unbind;

#ifndef _strdup
/// Visual C++'s name for strdup. A program's own function is a better match than a template.
template <class Char>
char* _strdup(const Char* text) {
  return strdup(text);
}
#endif

// brook.h opens this namespace, so a program with a global of one of these names defines the macro.
// `fixed` is not among them, since it would clash with `std::fixed`.
#ifndef BROOKSIM_NO_STANFORD_NAMES
using brooksim_stanford::brcalloc;
using brooksim_stanford::brfree;
using brooksim_stanford::brmalloc;
using brooksim_stanford::brrealloc;
using brooksim_stanford::fixed2;
using brooksim_stanford::fixed3;
using brooksim_stanford::fixed4;
using brooksim_stanford::iter;
using brooksim_stanford::shortfixed;
using brooksim_stanford::shortfixed2;
using brooksim_stanford::shortfixed3;
using brooksim_stanford::shortfixed4;
using brooksim_stanford::streamBeginWriteQuery;
using brooksim_stanford::streamEndWriteQuery;
using brooksim_stanford::write_query;
#ifndef BRTALIGNED
#define BRTALIGNED BROOKSIM_ALIGNED
#endif
#endif
} // namespace brook

typedef brt::stream __BRTStream;
typedef brooksim_stanford::iter __BRTIter;

#endif
