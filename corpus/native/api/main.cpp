#include "brookgenfiles/api.h"

#include <stdio.h>

using brook::Stream;

static unsigned int six[] = {6};
static unsigned int three_by_two[] = {3, 2};
static const float counting[] = {1, 2, 3, 4, 5, 6};

template <class T>
static void show(const char* title, const Stream<T>& stream, int count) {
  T values[6];
  stream.write(values);
  printf("%s:", title);
  for (int i = 0; i < count; ++i)
    printf(" %g", double(values[i]));
  printf("\n");
}

static void copies() {
  Stream<float> a(1, six), deep(1, six);
  a.read(counting, "nocopy");
  Stream<float> shared = a;
  deep.assign(a);
  const float tens[] = {10, 20, 30, 40, 50, 60};
  streamRead(a, tens);
  show("a copy shares", shared, 6);
  show("assign copies", deep, 6);
  shared = deep;
  show("operator= rebinds", shared, 6);

  float result[6];
  a.write(result, "async nocopy");
  a.finish();
  printf("async: %d %g\n", a.isSync(), result[5]);
}

static void parameters() {
  Stream<float> a(1, six), b(1, six);
  a.read(counting);
  scale(0.5f, a, b);
  show("constant", b, 6);

  const float weights[2][3] = {{0, 0, 0}, {0, 0, 7}};
  weigh(weights, a, b);
  show("C array", b, 6);
  Stream<float> grid(2, three_by_two);
  grid.read(counting);
  weigh(grid, a, b);
  show("stream for an array", b, 6);

  reverse(5, a, b);
  show("gather", b, 6);

  float sum = 0;
  total(a, sum);
  printf("sum: %g\n", sum);
  unsigned int one_by_two[] = {1, 2};
  Stream<float> rows(2, one_by_two);
  total(grid, rows);
  show("row sums", rows, 2);
}

static void domains() {
  Stream<float> a(1, six), grid(2, three_by_two);
  a.read(counting);
  grid.read(counting);
  show("domain(2, 5)", a.domain(2, 5), 3);
  show("2D domain", grid.domain(int2(1, 0), int2(3, 2)), 4);
  unsigned int start[] = {0, 1}, end[] = {3, 2};
  scale(-1, a.domain(0, 3), a.domain(3, 6));
  show("into a domain", a, 6);
  show("by pointers", grid.domain(start, end), 3);

  Stream<int> cells(2, three_by_two);
  const int zeros[6] = {0};
  cells.read(zeros);
  shift.domainOffset(uint4(1, 1, 0, 0));
  shift.domainSize(uint4(2, 1, 1, 1));
  shift(int2(1, 10), cells);
  show("launch domain", cells, 6);
  shift(int2(1, 10), cells);
  show("lasts one call", cells, 6);

  Stream<float4> wide(1, six);
  float4 values[6];
  wide.read(values);
  spread(wide.execDomain(2));
  streamWrite(wide, values);
  printf("execDomain: %g %g %g %g\n", values[0].w, values[1].w, values[2].w, values[4].w);
}

static void structs() {
  Particle particles[2] = {{1, 0.5, float3(1, 2, 3), 4}, {5, 1.5, float3(6, 7, 8), -9}};
  unsigned int two = 2;
  Stream<Particle> before(1, &two), after(1, &two);
  before.read(particles);
  advance(before, after);
  after.write(particles);
  for (const Particle* p = particles; p != particles + 2; ++p)
    printf("particle: %d %g (%g %g %g) %d\n", p->id, p->mass, p->position.x, p->position.y,
           p->position.z, p->charge);
}

int main() {
  copies();
  parameters();
  domains();
  structs();
}
