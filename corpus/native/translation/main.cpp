#include "translation.h"
#include "types.h"

#include <stdio.h>

void host_code();

int main() {
  host_code();

  const Range ranges[WIDTH] = {{1, 4}, {0, 2}, {-1, 4}};
  const Tally tally = {WIDTH};
  unsigned int streamSize[] = {tally.count};
  brook::Stream<Range> input(1, streamSize);
  brook::Stream<float> output(1, streamSize);
  input.read(ranges);
  span(input, output);
  float sizes[WIDTH];
  output.write(sizes);
  printf("%g %g %g\n", sizes[0], sizes[1], sizes[2]);
}
