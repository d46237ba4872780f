// `float4` and its kin, as host code sees them: packed fields and a constructor, but no arithmetic.
#ifndef BROOKSIM_VECTOR_DATA_TYPE_H
#define BROOKSIM_VECTOR_DATA_TYPE_H

// Old programs count on getting these from here.
#include <stdlib.h>
#include <string.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;

// These are structs and not instances of a template, since programs write `struct float4`.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define BROOKSIM_AS_POINTER(T)                                                                     \
  operator T*() { return &x; }                                                                     \
  operator const T*() const { return &x; }

#define BROOKSIM_VECTORS(T)                                                                        \
  struct T##2 {                                                                                    \
    T##2(T _x = 0, T _y = 0) : x(_x), y(_y) {}                                                     \
    BROOKSIM_AS_POINTER(T)                                                                         \
    T x, y;                                                                                        \
  };                                                                                               \
  struct T##3 {                                                                                    \
    T##3(T _x = 0, T _y = 0, T _z = 0) : x(_x), y(_y), z(_z) {}                                    \
    BROOKSIM_AS_POINTER(T)                                                                         \
    T x, y, z;                                                                                     \
  };                                                                                               \
  struct T##4 {                                                                                    \
    T##4(T _x = 0, T _y = 0, T _z = 0, T _w = 0) : x(_x), y(_y), z(_z), w(_w) {}                   \
    BROOKSIM_AS_POINTER(T)                                                                         \
    T x, y, z, w;                                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

BROOKSIM_VECTORS(char);
BROOKSIM_VECTORS(uchar);
BROOKSIM_VECTORS(short);
BROOKSIM_VECTORS(ushort);
BROOKSIM_VECTORS(int);
BROOKSIM_VECTORS(uint);
BROOKSIM_VECTORS(float);

#undef BROOKSIM_VECTORS
#undef BROOKSIM_AS_POINTER

struct double2 {
  double2(double _x = 0, double _y = 0) : x(_x), y(_y) {}
  double x, y;
};

#endif
