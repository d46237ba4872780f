// What Brook+ inherited from Stanford's Brook and dropped in 1.3. Stream.h includes this file.
//
// Later programs use some of these names for things of their own: `streamSize` is many a variable.
// So the functions are not global, and a call finds them through the type of its arguments.
#ifndef BROOKSIM_LEGACY_H
#define BROOKSIM_LEGACY_H

#include "Stream.h"

#include <stdarg.h>

#define STREAM_SCATTER_ASSIGN BROOKSIM_SCATTER_ASSIGN
#define STREAM_SCATTER_ADD BROOKSIM_SCATTER_ADD
#define STREAM_SCATTER_FLOAT_ADD BROOKSIM_SCATTER_ADD
#define STREAM_SCATTER_INTEGER_ADD BROOKSIM_SCATTER_ADD
#define STREAM_SCATTER_MUL BROOKSIM_SCATTER_MUL
#define STREAM_SCATTER_FLOAT_MUL BROOKSIM_SCATTER_MUL
#define STREAM_SCATTER_INTEGER_MUL BROOKSIM_SCATTER_MUL
#define STREAM_GATHER_FETCH BROOKSIM_GATHER_FETCH
#define STREAM_GATHER_INC BROOKSIM_GATHER_INC

namespace brook {
namespace brooksim_detail {

/// A type of element, as a value.
struct StreamType {
  Owned (*create)(const Declaration&);
};

/// A stream whose type of element is known only when the program runs.
///
/// A host that declares a kernel for itself gives it no Site parameter. But it passes these by
/// value, so each remembers where it was made or copied, and that is the place of the call.
class UntypedStream : public brooksim_handle<UntypedStream> {
  typedef brooksim_handle<UntypedStream> brooksim_base;

public:
  /// The invalid stream, until another is assigned to it.
  UntypedStream() : brooksim_base(NULL), brooksim_origin(NULL, 0) {}
  explicit UntypedStream(Owned owned) : brooksim_base(owned), brooksim_origin(owned.site) {}

  UntypedStream(const UntypedStream& other, Site site = Site())
      : brooksim_base(other), brooksim_origin(site) {}

  template <class T>
  UntypedStream(const Stream<T>& typed, Site site = Site())
      : brooksim_base(typed.impl()), brooksim_origin(site) {}

  /// What brcc made of a declaration, and programs copied: the sizes, outermost first, and then -1.
  UntypedStream(const StreamType* type, int x, int /*end*/, Site site = Site())
      : brooksim_base(type->create(Declaration(NULL, x, site))), brooksim_origin(site) {}
  UntypedStream(const StreamType* type, int y, int x, int /*end*/, Site site = Site())
      : brooksim_base(type->create(Declaration(NULL, y, x, site))), brooksim_origin(site) {}
  UntypedStream(const StreamType* type, int z, int y, int x, int /*end*/, Site site = Site())
      : brooksim_base(type->create(Declaration(NULL, z, y, x, site))), brooksim_origin(site) {}
  UntypedStream(const StreamType* type, int w, int z, int y, int x, int /*end*/, Site site = Site())
      : brooksim_base(type->create(Declaration(NULL, w, z, y, x, site))), brooksim_origin(site) {}

  UntypedStream& operator=(const UntypedStream& other) {
    brooksim_base::operator=(other);
    return *this;
  }

  /// The sizes come outermost first, as in a `.br` file.
  template <class T>
  static UntypedStream create(int x, Site site = Site()) {
    return UntypedStream(brooksim_detail::create<T>(Declaration(NULL, x, site)));
  }
  template <class T>
  static UntypedStream create(int y, int x, Site site = Site()) {
    return UntypedStream(brooksim_detail::create<T>(Declaration(NULL, y, x, site)));
  }
  template <class T>
  static UntypedStream create(int z, int y, int x, Site site = Site()) {
    return UntypedStream(brooksim_detail::create<T>(Declaration(NULL, z, y, x, site)));
  }
  template <class T>
  static UntypedStream create(int w, int z, int y, int x, Site site = Site()) {
    return UntypedStream(brooksim_detail::create<T>(Declaration(NULL, w, z, y, x, site)));
  }

  /// For passing it to a kernel, which checks the type.
  template <class T>
  operator Stream<T>() const {
    return Stream<T>(impl());
  }

  Site brooksim_origin;
};

/// The element of an Iterator. Its value is the number of components.
enum IteratorType { __BRTFLOAT = 1, __BRTFLOAT2, __BRTFLOAT3, __BRTFLOAT4 };

/// `brook::iter`: what Stanford's compiler made of an `iter` stream.
class Iterator : public UntypedStream {
public:
  /// An IteratorType; the sizes, outermost first, and -1; then the first and last value of each
  /// component, as floats, and -1.
  Iterator(int type, ...) {
    va_list rest;
    va_start(rest, type);
    std::vector<unsigned int> sizes;
    for (int size; (size = va_arg(rest, int)) != -1;)
      sizes.insert(sizes.begin(), size);
    float4 first, last;
    for (int i = 0; i < type; ++i) {
      first[i] = static_cast<float>(va_arg(rest, double));
      last[i] = static_cast<float>(va_arg(rest, double));
    }
    va_end(rest);

    const int format = BR_FORMAT_FLOAT_1 + (type - __BRTFLOAT);
    const brooksim_element element = {&format, 1, type * sizeof(float), NULL, NULL};
    const unsigned int rank = static_cast<unsigned int>(sizes.size());
    const Site nowhere(NULL, 0);
    UntypedStream::operator=(UntypedStream(
        Owned(brooksim_create(&element, rank, rank ? &sizes[0] : NULL, NULL, nowhere), nowhere)));
    brooksim_iterate(impl(), first, last, type, nowhere);
  }
};

/// One of the STREAM_ constants, or a reduce kernel.
struct Operation {
  Operation(brooksim_operation _builtin) : kernel(NULL), builtin(_builtin) {}

  template <class Stub>
  Operation(const Stub&) : kernel(&Stub::_kernel), builtin(BROOKSIM_SCATTER_ASSIGN) {}

  const brooksim_kernel* kernel;
  brooksim_operation builtin;
};

/// AMD told its users to write their own. Any such function is a better match than this one.
template <class A, class B>
void streamSwap(A& a, B& b) {
  a.swap(b);
}

inline void streamPrint(const UntypedStream& printed, bool /*flatten*/ = false,
                        Site site = Site()) {
  brooksim_print(printed.impl(), site);
}

/// x first, and 0 beyond the rank.
inline float4 streamSize(const UntypedStream& measured, Site site = Site()) {
  float4 sizes;
  brooksim_size(measured.impl(), sizes, site);
  return sizes;
}

inline void streamGatherOp(const UntypedStream& to, const UntypedStream& indices,
                           const UntypedStream& from, Operation operation, Site site = Site()) {
  brooksim_gather_op(to.impl(), indices.impl(), from.impl(), operation.kernel, operation.builtin,
                     site);
}

inline void streamScatterOp(const UntypedStream& to, const UntypedStream& indices,
                            const UntypedStream& from, Operation operation, Site site = Site()) {
  brooksim_scatter_op(to.impl(), indices.impl(), from.impl(), operation.kernel, operation.builtin,
                      site);
}

} // namespace brooksim_detail

template <class T>
BROOKSIM_LOCAL const brooksim_detail::StreamType* getStreamType(T*) {
  static const brooksim_detail::StreamType type = {&brooksim_detail::create<T>};
  return &type;
}

using brooksim_detail::__BRTFLOAT;
using brooksim_detail::__BRTFLOAT2;
using brooksim_detail::__BRTFLOAT3;
using brooksim_detail::__BRTFLOAT4;

// brook.h opens this namespace, where the name would clash with a program's global `stream`. brcc
// defines the macro for a `.br` file that uses the word in that way.
#ifndef BROOKSIM_NO_UNTYPED_STREAM
typedef brooksim_detail::UntypedStream stream;
#endif

} // namespace brook

inline void streamRead(const brook::brooksim_detail::UntypedStream& to, const void* from,
                       brook::brooksim_detail::Site site = brook::brooksim_detail::Site()) {
  to.read(from, NULL, site);
}

inline void streamWrite(const brook::brooksim_detail::UntypedStream& from, void* to,
                        brook::brooksim_detail::Site site = brook::brooksim_detail::Site()) {
  from.write(to, NULL, site);
}

#endif
