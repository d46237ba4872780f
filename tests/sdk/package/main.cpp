#include "kernels.h"

#include <cstdio>

int main() {
  unsigned size = 1;
  int value = 2;
  brook::Stream<int> input(1, &size), output(1, &size);
  input.read(&value);
  scale(input, output);
  output.write(&value);
  std::printf("%d\n", value);
}
