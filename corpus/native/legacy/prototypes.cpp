// There was no generated header, so a host declared the kernels itself.
#include <brook/brook.hpp>

void scale(const float2 by, ::brook::stream a, ::brook::stream b);
void keep_larger(::brook::stream a, float& b);

void call_by_prototypes() {
  brook::initialize("cal");
  const float values[] = {1, 5, 2, 4, 3, 0};
  brook::stream a(brook::getStreamType((float*)0), 2, 3, -1), b = brook::stream::create<float>(2, 3);
  a.read(values);
  scale(float2(10, 1), a, b);
  float largest = 0;
  keep_larger(b, largest);
  printf("by prototypes: %g, of width %g\n", largest, streamSize(a).x);
  brook::finalize();
}
