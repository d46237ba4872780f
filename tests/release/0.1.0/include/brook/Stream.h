// `brook::Stream<T>`, the centre of the C++ API. Most of its members are those of detail::Handle.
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
class Stream : public detail::Handle<Stream<T> > {
  typedef detail::Handle<Stream<T> > Base;

public:
  /// A stream on this thread's current device. `dimensions[0]` is the width. This never fails:
  /// memory is allocated, and `error()` has something to say, when the stream is first used.
  Stream(unsigned short rank, const unsigned int* dimensions, detail::Site site = detail::Site())
      : Base(detail::create<T>(rank, dimensions, NULL, site)) {}

  /// A stream shared with Direct3D, which is not supported: this sets the error code.
  Stream(unsigned short rank, const unsigned int* dimensions, const char* type,
         detail::Site site = detail::Site())
      : Base(detail::create<T>(rank, dimensions, NULL, site)) {
    brooksim_share(this->impl(), type);
  }

  explicit Stream(StreamImpl* shared) : Base(shared) {}
  explicit Stream(detail::Owned owned) : Base(owned) {}

  /// For `float s<h, w>;` in a `.br` file.
  explicit Stream(const detail::Declaration& declared) : Base(detail::create<T>(declared)) {}

  /// For `iter float s<n> = iter(first, last);` in a `.br` file.
  Stream(const detail::Declaration& declared, const T& first, const T& last)
      : Base(detail::create<T>(declared)) {
    brooksim_iterate(this->impl(), reinterpret_cast<const float*>(&first),
                     reinterpret_cast<const float*>(&last), sizeof(T) / sizeof(float),
                     declared.site);
  }

  operator StreamImpl*() const { return this->impl(); }
};

} // namespace brook

template <class T>
void streamRead(const brook::Stream<T>& to, const void* from,
                brook::detail::Site site = brook::detail::Site()) {
  to.read(from, NULL, site);
}

template <class T>
void streamWrite(const brook::Stream<T>& from, void* to,
                 brook::detail::Site site = brook::detail::Site()) {
  from.write(to, NULL, site);
}

#include "Legacy.h"

#endif
