#include "brook/brook.h"
#include "brook/StreamDef.h"
#include "brook/ConstData.h"
#include "brook/CPU/brtvector.hpp"
#include "brookgenfiles/names.h"
#include "brookgenfiles/names_gpu.h"

namespace detail {
unsigned int sizes[MaxRank] = {2};
}

struct Base { Base(int _tag) : tag(_tag) {} int tag; };
typedef int Handle;
static int part(int whole) { return whole / 2; }

struct Tagged : Stream<float>, Base {
  Tagged(Handle handle) : Stream<float>(1, detail::sizes), Base(part(handle)) {}
};

int main() {
  typedef Stream<float> Floats;
  void (Floats::*read)(const void*, const char*) = &Floats::read;
  void (Floats::*write)(void*, const char*) const = &Floats::write;
  void (Floats::*assign)(Floats) = &Floats::assign;
  Floats (Floats::*domain)(int, int) const = &Floats::domain;
  void (*fetch)(Floats, void*) = streamWrite<float>;

  Tagged a(14), b(0), c(0);
  float values[] = {1, 2}, last = 0;
  (a.*read)(values, NULL);
  add_one(a, b);
  (c.*assign)(b);
  (c.*write)(values, NULL);
  fetch((c.*domain)(1, 2), &last);
  printf("%d %g %g %g %d\n", a.tag, values[0], values[1], last, MaxRank);
}
