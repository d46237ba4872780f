// What the code that brcc generates is built on. Each kernel `k` becomes a thread-local object `k`
// of a class that derives from KernelStub, and whose operator() has the kernel's parameters.
#ifndef BROOKSIM_KERNEL_INTERFACE_H
#define BROOKSIM_KERNEL_INTERFACE_H

#include "Stream.h"

#define __THREAD__ __thread

namespace brook {
namespace detail {

/// It has no constructor, which `__thread` would not allow: the objects start as zeros.
class KernelStub {
public:
  /// Where the next call on this thread starts.
  void domainOffset(uint4 offset) {
    _domain.has_offset = true;
    memcpy(_domain.offset, &offset, sizeof _domain.offset);
  }

  /// How many instances the next call on this thread runs.
  void domainSize(uint4 size) {
    _domain.has_size = true;
    memcpy(_domain.size, &size, sizeof _domain.size);
  }

protected:
  void _call(const brooksim_kernel& kernel, const brooksim_argument* arguments, unsigned int count,
             Site site) {
    brooksim_call(&kernel, arguments, count, &_domain, site);
    _domain.has_offset = _domain.has_size = false;
  }

private:
  brooksim_domain _domain;
};

/// The argument for a small array of fixed size, `T a[4][4]`: a C array, or a stream.
template <class T>
struct ArrayOrStream : brooksim_argument {
  ArrayOrStream(const T* elements) { set(BROOKSIM_ARRAY, elements); }

  template <size_t Columns>
  ArrayOrStream(const T (*rows)[Columns]) {
    set(BROOKSIM_ARRAY, rows);
  }

  template <size_t Rows, size_t Columns>
  ArrayOrStream(const T (*planes)[Rows][Columns]) {
    set(BROOKSIM_ARRAY, planes);
  }

  ArrayOrStream(const Stream<T>& typed) { set(BROOKSIM_STREAM, typed.impl()); }
  ArrayOrStream(const UntypedStream& untyped) { set(BROOKSIM_STREAM, untyped.impl()); }

private:
  void set(brooksim_argument_kind _kind, const void* _pointer) {
    kind = _kind;
    pointer = _pointer;
  }
};

} // namespace detail
} // namespace brook

#endif
