// Two halves of a group exchange values with no syncGroup(). That works only within a wavefront:
// one of 32 runs to its end before the next begins, and so finds the other half still zero.
#include <stdio.h>

Attribute[GroupSize(64, 1, 1)] kernel void exchange(out int4 seen[]) {
  shared int4 slots[64];
  int own = instanceInGroup().x;
  slots[own] = own + 100;
  seen[own] = slots[(own + 32) % 64];
}

int main() {
  int4 seen<64>;
  int4 host[64];
  exchange(seen);
  streamWrite(seen, host);
  printf("%d %d %d %d\n", host[0].x, host[31].x, host[32].x, host[63].x);
  return 0;
}
