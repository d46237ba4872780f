// What Stanford's Brook gave every program, and Brook+ dropped.
//
// A later program may have things of its own by these names, so they are kept in a namespace that
// nothing opens. brook.hpp brings them out, and brcc those that a `.br` file uses.
#ifndef BROOKSIM_STANFORD_H
#define BROOKSIM_STANFORD_H

#include "Stream.h"

#define BROOKSIM_ALIGNED __attribute__((aligned(16)))

namespace brooksim_stanford {

/// One argument of a constructor below. An integer is the raw value, and a float is clamped to
/// [0, 1] and scaled.
template <class Raw>
struct Component {
  template <class Integer>
  Component(Integer integer) : raw(static_cast<Raw>(integer)) {}
  Component(float number) : raw(scaled(number)) {}
  Component(double number) : raw(scaled(static_cast<float>(number))) {}

  static Raw scaled(float number) {
    const float unit = number >= 1 ? 1 : number > 0 ? number : 0;
    return static_cast<Raw>(unit * static_cast<Raw>(-1) + 0.5f);
  }

  Raw raw;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define BROOKSIM_FIXED(T, Raw)                                                                     \
  struct T {                                                                                       \
    T(Raw _x = 0) : x(_x) {}                                                                       \
    T(int _x) : x(static_cast<Raw>(_x)) {}                                                         \
    T(unsigned int _x) : x(static_cast<Raw>(_x)) {}                                                \
    T(double _x) : x(Component<Raw>(_x).raw) {}                                                    \
    Raw x;                                                                                         \
  };                                                                                               \
  struct T##2 {                                                                                    \
    typedef Component<Raw> C;                                                                      \
    T##2(C _x = 0, C _y = 0) : x(_x.raw), y(_y.raw) {}                                             \
    Raw x, y;                                                                                      \
  };                                                                                               \
  struct T##3 {                                                                                    \
    typedef Component<Raw> C;                                                                      \
    T##3(C _x = 0, C _y = 0, C _z = 0) : x(_x.raw), y(_y.raw), z(_z.raw) {}                        \
    Raw x, y, z;                                                                                   \
  };                                                                                               \
  struct T##4 {                                                                                    \
    typedef Component<Raw> C;                                                                      \
    T##4(C _x = 0, C _y = 0, C _z = 0, C _w = 0) : x(_x.raw), y(_y.raw), z(_z.raw), w(_w.raw) {}   \
    Raw x, y, z, w;                                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

BROOKSIM_FIXED(fixed, unsigned char);
BROOKSIM_FIXED(shortfixed, unsigned short);

#undef BROOKSIM_FIXED

// As C's functions, but every block is aligned to 32 bytes.

inline void* brmalloc(size_t size) {
  void* block = NULL;
  return posix_memalign(&block, 32, size) == 0 ? block : NULL;
}

inline void brfree(void* block) { free(block); }

inline void* brcalloc(size_t count, size_t size) {
  void* block = size > 0 && count > static_cast<size_t>(-1) / size ? NULL : brmalloc(count * size);
  return block ? memset(block, 0, count * size) : NULL;
}

inline void* brrealloc(void* old, size_t size) {
  // Only realloc knows how much there is to keep, but it may lose the alignment.
  void* const block = size > 0 ? brmalloc(size) : NULL;
  void* const kept = block || size == 0 ? realloc(old, size) : NULL;
  if (kept && block)
    memcpy(block, kept, size);
  free(kept ? kept : block);
  return kept ? block : NULL;
}

typedef brook::brooksim_detail::Iterator iter;

/// Counts the instances that do not discard, in the launches between `begin` and `end`. Copies
/// share one query.
class write_query {
  typedef brook::brooksim_detail::Site Site;

public:
  static write_query create() { return write_query(brooksim_create_query()); }
  write_query() : _number(0) {}

  void begin(Site site = Site()) const { brooksim_begin_query(_number, site); }
  void end(Site site = Site()) const { brooksim_end_query(_number, site); }
  size_t count(Site site = Site()) const { return brooksim_query_count(_number, site); }

  // Every launch has ended when it returns.
  bool poll() const { return true; }
  void wait() const {}

private:
  explicit write_query(size_t number) : _number(number) {}
  size_t _number;
};

inline void streamBeginWriteQuery() { write_query().begin(); }

inline int streamEndWriteQuery(brook::brooksim_detail::Site site = brook::brooksim_detail::Site()) {
  write_query().end(site);
  return static_cast<int>(write_query().count());
}

} // namespace brooksim_stanford

namespace brook {
BROOKSIM_FORMAT(brooksim_stanford::fixed, BR_FORMAT_FIXED_1)
BROOKSIM_FORMAT(brooksim_stanford::fixed2, BR_FORMAT_FIXED_2)
BROOKSIM_FORMAT(brooksim_stanford::fixed3, BR_FORMAT_FIXED_3)
BROOKSIM_FORMAT(brooksim_stanford::fixed4, BR_FORMAT_FIXED_4)
BROOKSIM_FORMAT(brooksim_stanford::shortfixed, BR_FORMAT_SHORTFIXED_1)
BROOKSIM_FORMAT(brooksim_stanford::shortfixed2, BR_FORMAT_SHORTFIXED_2)
BROOKSIM_FORMAT(brooksim_stanford::shortfixed3, BR_FORMAT_SHORTFIXED_3)
BROOKSIM_FORMAT(brooksim_stanford::shortfixed4, BR_FORMAT_SHORTFIXED_4)
} // namespace brook

#endif
