// What `Stream<T>` and the older, untyped `stream` have in common: a reference to a stream in
// libbrook, and the operations that need not know the type of its elements.
#ifndef BROOKSIM_STREAM_DATA_H
#define BROOKSIM_STREAM_DATA_H

#include "Abi.h"
#include "SystemRT.h"

namespace brook {
namespace detail {

/// As a default argument, the place of the call. It lets a report point into the host code.
struct Site : brooksim_site {
  explicit Site(const char* _file = __builtin_FILE(), int _line = __builtin_LINE()) {
    file = _file;
    line = _line;
  }
};

/// The name of a struct and the places of its fields. brcc specialises this.
template <class T>
struct Layout {
  static const char* name() { return NULL; }
  static const brooksim_field* fields() { return NULL; }
};

/// Wraps a reference that libbrook has given, so that a stream can take it over.
struct Owned {
  explicit Owned(StreamImpl* _impl) : impl(_impl) {}
  StreamImpl* impl;
};

template <class T>
Owned create(unsigned int rank, const unsigned int* sizes, const char* name, Site site) {
  unsigned int count = 0;
  const BRformat* formats = getStreamType(static_cast<T*>(NULL), count);
  const std::vector<int> codes(formats, formats + count);
  delete[] formats;
  const brooksim_element element = {&codes[0], count, sizeof(T), Layout<T>::name(),
                                    Layout<T>::fields()};
  return Owned(brooksim_create(&element, rank, sizes, name, site));
}

/// `Self` is the stream class that derives from this one. Copies share one stream.
template <class Self>
class Handle {
public:
  /// Host to stream. The flag "nocopy" is accepted, and changes nothing.
  void read(const void* from, const char* /*flags*/ = NULL, Site site = Site()) const {
    brooksim_read(_impl, from, site);
  }

  /// Stream to host. The data has arrived on return, even with the flag "async".
  void write(void* to, const char* /*flags*/ = NULL, Site site = Site()) const {
    brooksim_write(_impl, to, site);
  }

  /// Copies the contents of a stream of the same shape, which may be on another device.
  void assign(const Self& source, Site site = Site()) const {
    brooksim_assign(_impl, source._impl, site);
  }

  /// The part from `start` up to but excluding `end`, x first.
  Self domain(const unsigned int* start, const unsigned int* end, Site site = Site()) const {
    return Self(Owned(brooksim_subdomain(_impl, start, end, 0, site)));
  }
  Self domain(int start, int end, Site site = Site()) const { return part(&start, &end, 1, site); }
  Self domain(int2 start, int2 end, Site site = Site()) const { return part(start, end, 2, site); }
  Self domain(int3 start, int3 end, Site site = Site()) const { return part(start, end, 3, site); }
  Self domain(int4 start, int4 end, Site site = Site()) const { return part(start, end, 4, site); }

  /// The same stream, but a kernel that has it as its first output runs `numThreads` times.
  Self execDomain(int numThreads, Site site = Site()) const {
    return Self(Owned(brooksim_exec_domain(_impl, numThreads, site)));
  }

  bool isSync() const { return true; }
  void finish() const { brooksim_finish(_impl); }

  /// The first error since the last call.
  BRerror error() const { return static_cast<BRerror>(brooksim_error(_impl)); }

  /// The messages since the last call. The text lasts until the next.
  const char* errorLog() const { return brooksim_error_log(_impl); }

  /// For sharing with Direct3D, which is not supported: this sets the error code.
  void setProperty(const char* name, void* value) const {
    brooksim_set_property(_impl, name, value);
  }

  Device* getDevices(unsigned int* count) const { return brooksim_stream_devices(_impl, count); }

  void swap(Self& other) {
    StreamImpl* const mine = _impl;
    _impl = other._impl;
    other._impl = mine;
  }

  StreamImpl* impl() const { return _impl; }

protected:
  explicit Handle(Owned owned) : _impl(owned.impl) {}
  explicit Handle(StreamImpl* shared) : _impl(shared) { brooksim_retain(_impl); }
  Handle(const Handle& other) : _impl(other._impl) { brooksim_retain(_impl); }
  ~Handle() { brooksim_release(_impl); }

  Handle& operator=(const Handle& other) {
    brooksim_retain(other._impl);
    brooksim_release(_impl);
    _impl = other._impl;
    return *this;
  }

private:
  Self part(const int* start, const int* end, unsigned int count, Site site) const {
    return Self(Owned(brooksim_subdomain(_impl, reinterpret_cast<const unsigned int*>(start),
                                         reinterpret_cast<const unsigned int*>(end), count, site)));
  }

  StreamImpl* _impl;
};

/// What brcc makes of `name<h, w>`. The sizes are given outermost first, and kept x first.
struct Declaration {
  typedef unsigned int Size;

  Declaration(const char* _name, Size x, Site _site = Site()) : name(_name), site(_site) {
    set(1, x, 1, 1, 1);
  }
  Declaration(const char* _name, Size y, Size x, Site _site = Site()) : name(_name), site(_site) {
    set(2, x, y, 1, 1);
  }
  Declaration(const char* _name, Size z, Size y, Size x, Site _site = Site())
      : name(_name), site(_site) {
    set(3, x, y, z, 1);
  }
  Declaration(const char* _name, Size w, Size z, Size y, Size x, Site _site = Site())
      : name(_name), site(_site) {
    set(4, x, y, z, w);
  }

  const char* name;
  Site site;
  unsigned int rank;
  uint4 sizes;

private:
  void set(unsigned int _rank, Size x, Size y, Size z, Size w) {
    rank = _rank;
    sizes = uint4(x, y, z, w);
  }
};

template <class T>
Owned create(const Declaration& declared) {
  return create<T>(declared.rank, declared.sizes, declared.name, declared.site);
}

} // namespace detail
} // namespace brook

#endif
