#include "brookgenfiles/transpose.h"

int main() {
  unsigned int wide[] = {10, 5}, high[] = {5, 10};
  brook::Stream<float> a(2, wide), b(2, high);
  float host[50] = {};
  a.read(host);
  flip(a, b);    //~ error: the launch domain (5 wide and 10 high) does not cover the input
  b.write(host); //~ error: nothing wrote rows 5 to 9
}
