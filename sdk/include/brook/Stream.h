// `brook::Stream<T>`, the centre of the C++ API. Most of its members are those of
// brooksim_detail::brooksim_handle.
#ifndef BROOKSIM_STREAM_H
#define BROOKSIM_STREAM_H

#include "StreamData.h"

// Old programs count on getting these from here, as they did with the C++ library of the time.
#include <cassert>
#include <climits>
#include <cstdio>

#ifndef USE_OLD_API
#define USE_OLD_API
#endif

namespace brook {

template <class T>
class Stream : public brooksim_detail::brooksim_handle<Stream<T> > {
  typedef brooksim_detail::brooksim_handle<Stream<T> > brooksim_base;

public:
  /// A stream on this thread's current device. `dimensions[0]` is the width. This never fails:
  /// memory is allocated, and `error()` has something to say, when the stream is first used.
  Stream(unsigned short rank, const unsigned int* dimensions,
         brooksim_detail::Site site = brooksim_detail::Site())
      : brooksim_base(brooksim_detail::create<T>(rank, dimensions, NULL, site)) {}

  /// A stream shared with Direct3D, which is not supported: this sets the error code.
  Stream(unsigned short rank, const unsigned int* dimensions, const char* type,
         brooksim_detail::Site site = brooksim_detail::Site())
      : brooksim_base(brooksim_detail::create<T>(rank, dimensions, NULL, site)) {
    brooksim_share(this->impl(), type);
  }

#ifdef BROOKSIM_STREAMS_CONVERT
  /// brcc asks for this in a file whose functions take streams. As in Stanford's Brook, such a
  /// parameter takes any stream, which keeps its own type; a kernel checks that when it is called.
  template <class Other>
  Stream(const Stream<Other>& other) : brooksim_base(other.impl()) {}
#endif

  explicit Stream(StreamImpl* shared) : brooksim_base(shared) {}
  explicit Stream(brooksim_detail::Owned owned) : brooksim_base(owned) {}

  /// For `float s<h, w>;` in a `.br` file.
  explicit Stream(const brooksim_detail::Declaration& declared)
      : brooksim_base(brooksim_detail::create<T>(declared)) {}

  /// For `iter float s<n> = iter(first, last);` in a `.br` file.
  Stream(const brooksim_detail::Declaration& declared, const T& first, const T& last)
      : brooksim_base(brooksim_detail::create<T>(declared)) {
    brooksim_iterate(this->impl(), reinterpret_cast<const float*>(&first),
                     reinterpret_cast<const float*>(&last), sizeof(T) / sizeof(float),
                     declared.site);
  }

  operator StreamImpl*() const { return this->impl(); }
};

} // namespace brook

template <class T>
void streamRead(const brook::Stream<T>& to, const void* from,
                brook::brooksim_detail::Site site = brook::brooksim_detail::Site()) {
  to.read(from, NULL, site);
}

template <class T>
void streamWrite(const brook::Stream<T>& from, void* to,
                 brook::brooksim_detail::Site site = brook::brooksim_detail::Site()) {
  from.write(to, NULL, site);
}

// The same with AMD's parameters, for a pointer to a function. As in StreamData.h, no call gets
// here.
template <class T, class Result>
Result streamRead(brook::Stream<T> to, void* from) {
  to.read(from, NULL, brook::brooksim_detail::Site(NULL, 0));
}

template <class T, class Result>
Result streamWrite(brook::Stream<T> from, void* to) {
  from.write(to, NULL, brook::brooksim_detail::Site(NULL, 0));
}

#include "Legacy.h"

#endif
