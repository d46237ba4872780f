// Prints a stream's name and its scalars on one line. `count` is the number of scalars.
#include <stdio.h>

#define SHOW(type, format, stream, count)                                                          \
  do {                                                                                             \
    type scalars[count];                                                                           \
    int shown;                                                                                     \
    streamWrite(stream, scalars);                                                                  \
    printf("%s:", #stream);                                                                        \
    for (shown = 0; shown < (count); shown++)                                                      \
      printf(" " format, scalars[shown]);                                                          \
    printf("\n");                                                                                  \
  } while (0)

#define FLOATS(stream, count) SHOW(float, "%g", stream, count)
#define DOUBLES(stream, count) SHOW(double, "%.17g", stream, count)
#define INTS(stream, count) SHOW(int, "%d", stream, count)
#define BITS(stream, count) SHOW(unsigned, "%08x", stream, count)
