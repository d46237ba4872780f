// A stream's element, in a header that the C++ includes too.
#ifndef TYPES_H
#define TYPES_H

typedef struct {
  float low, high;
} Range;

#endif
