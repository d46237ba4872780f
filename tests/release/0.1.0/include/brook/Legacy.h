// What Brook+ inherited from Stanford's Brook and dropped in 1.3. Stream.h includes this file.
//
// Later programs use some of these names for things of their own: `streamSize` is many a variable.
// So the functions are not global, and a call finds them through the type of its arguments.
#ifndef BROOKSIM_LEGACY_H
#define BROOKSIM_LEGACY_H

#include "Stream.h"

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
namespace detail {

/// A type of element, as a value.
struct StreamType {
  Owned (*create)(const Declaration&);
};

/// A stream whose type of element is known only when the program runs.
class UntypedStream : public Handle<UntypedStream> {
  typedef Handle<UntypedStream> Base;

public:
  /// The invalid stream, until another is assigned to it.
  UntypedStream() : Base(Owned(NULL)) {}
  explicit UntypedStream(Owned owned) : Base(owned) {}

  template <class T>
  UntypedStream(const Stream<T>& typed) : Base(typed.impl()) {}

  /// What brcc made of a declaration, and programs copied: the sizes, outermost first, and then -1.
  UntypedStream(const StreamType* type, int x, int /*end*/, Site site = Site())
      : Base(type->create(Declaration(NULL, x, site))) {}
  UntypedStream(const StreamType* type, int y, int x, int /*end*/, Site site = Site())
      : Base(type->create(Declaration(NULL, y, x, site))) {}
  UntypedStream(const StreamType* type, int z, int y, int x, int /*end*/, Site site = Site())
      : Base(type->create(Declaration(NULL, z, y, x, site))) {}

  /// The sizes come outermost first, as in a `.br` file.
  template <class T>
  static UntypedStream create(int x, Site site = Site()) {
    return UntypedStream(detail::create<T>(Declaration(NULL, x, site)));
  }
  template <class T>
  static UntypedStream create(int y, int x, Site site = Site()) {
    return UntypedStream(detail::create<T>(Declaration(NULL, y, x, site)));
  }
  template <class T>
  static UntypedStream create(int z, int y, int x, Site site = Site()) {
    return UntypedStream(detail::create<T>(Declaration(NULL, z, y, x, site)));
  }

  /// For passing it to a kernel, which checks the type.
  template <class T>
  operator Stream<T>() const {
    return Stream<T>(impl());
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

} // namespace detail

template <class T>
const detail::StreamType* getStreamType(T*) {
  static const detail::StreamType type = {&detail::create<T>};
  return &type;
}

// brook.h opens this namespace, where the name would clash with a program's global `stream`. brcc
// defines the macro for a `.br` file that uses the word in that way.
#ifndef BROOKSIM_NO_UNTYPED_STREAM
typedef detail::UntypedStream stream;
#endif

} // namespace brook

inline void streamRead(const brook::detail::UntypedStream& to, const void* from,
                       brook::detail::Site site = brook::detail::Site()) {
  to.read(from, NULL, site);
}

inline void streamWrite(const brook::detail::UntypedStream& from, void* to,
                        brook::detail::Site site = brook::detail::Site()) {
  from.write(to, NULL, site);
}

#endif
