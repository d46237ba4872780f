// Fills and prints the small int streams of these programs.
#include <stdio.h>

// first, first + 1, ... in row-major order.
static void count_from(int first, int stream<>) {
  int cells[256], i;

  for (i = 0; i < 256; i++)
    cells[i] = first + i;
  streamRead(stream, cells);
}

// The first `count` elements, and the error code if there is one. This clears the code.
static void show(const char* label, int stream<>, int count) {
  int cells[256], code, i;

  for (i = 0; i < 256; i++)
    cells[i] = -1;
  streamWrite(stream, cells);
  printf("%s:", label);
  for (i = 0; i < count; i++)
    printf(" %d", cells[i]);
  code = stream.error();
  if (code != 0)
    printf(" (error %d)", code);
  printf("\n");
}
