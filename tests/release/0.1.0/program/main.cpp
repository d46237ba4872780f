// Calls every function of libbrook, most of them through the C++ API. main.out is worked out by
// calculation from the numbers here and in the .br files.
#include "kernels.h"
#include "strict.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

using namespace brook;

void old_operators();

static void show(const char* label, const Stream<float>& stream, int count) {
  float values[16];
  stream.write(values);
  printf("%s:", label);
  for (int i = 0; i < count; ++i)
    printf(" %g", values[i]);
  printf("\n");
}

static void kernels() {
  const unsigned one = 1, two = 2, three = 3, four = 4;
  const float numbers[] = {1, 2, 3, 4};
  Stream<float> a(1, &four), b(1, &four), halves(1, &two);
  a.read(numbers);
  scale(10, a, b);
  b.finish();
  show("scale", b, 4);

  scale.domainOffset(uint4(1, 0, 0, 0));
  scale.domainSize(uint4(2, 1, 1, 1));
  scale(-1, a, b);
  show("launch domain", b, 4);

  b.assign(a);
  scale(100, a, b.execDomain(1));
  show("execDomain", b, 4);
  show("domain", a.domain(1, 3), 2);

  float total = 0;
  sum(a, total);
  sum(a, halves);
  printf("sum: %g\n", total);
  show("halves", halves, 2);

  Body bodies[2] = {{1, float2(0, 2), 30}, {2, float2(0, 4), 50}};
  Stream<Body> body_stream(1, &two);
  body_stream.read(bodies);
  weigh(body_stream, halves);
  show("struct", halves, 2);

  int table[2][3] = {{1, 2, 3}, {4, 5, 6}}, found[3];
  Stream<int> ints(1, &three);
  look_up(table, ints);
  ints.write(found);
  printf("array: %d %d %d\n", found[0], found[1], found[2]);

  halve(0xFFFFFFF0u, ints);
  ints.write(found);
  printf("SDK 1.4: %d\n", found[0]);

  float4 cells[4];
  Stream<float4> scattered(1, &four);
  reverse(a, scattered);
  scattered.write(cells);
  printf("scatter: %g %g %g\n", cells[0].x, cells[3].x, cells[3].w);

  const uchar4 bytes(200, 0, 0, 50);
  double wide = 0;
  Stream<uchar4> narrow(1, &one);
  Stream<double> widened(1, &one);
  narrow.read(&bytes);
  widen(narrow, double2(0, 0.5), widened);
  widened.write(&wide);
  printf("double: %g\n", wide);
}

static void errors() {
  const unsigned size = 4;
  Stream<float> plain(1, &size), shared(1, &size, "d3d9"), copy = plain;
  const int before = plain.error();
  copy.setProperty("D3D9_DEVICE", NULL);
  const bool has_log = strlen(plain.errorLog()) > 0;
  const int after = plain.error();
  printf("errors: %d %d %d %d\n", before, has_log, after, shared.error());
}

static void devices() {
  unsigned cards = 0, current = 0, old = 0, own = 0;
  Device* const all = getDevices("cal", &cards);
  SystemRT::getInstance()->getCurrentDevices(current);
  const Device* const before = useDevices(all + 1, 1, &old);
  const unsigned size = 1;
  const Device* const second = Stream<float>(1, &size).getDevices(&own);
  printf("devices: %u %u %u %u %s %d %d\n", cards, current, old, own, all->getType(),
         int(before - all), int(second - all));
}

static void console() {
  printf("waiting: %d\n", brooksim_key_is_waiting());
  const int hidden = brooksim_get_key(0), shown = brooksim_get_key(1);
  printf(" keys: %c %c\n", hidden, shown);
  printf("pause: %d\n", system("pause"));
}

int main() {
  kernels();
  old_operators();
  errors();
  devices();
  console();
}
