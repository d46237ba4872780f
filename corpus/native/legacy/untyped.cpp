#include <brook/brook.hpp>

#include "built/legacy.hpp"

void use_untyped_streams() {
  const float squares[] = {0, 1, 4, 9}, at[] = {3, 2, 0, 0, 1, 2};
  brook::stream table = brook::stream::create<float>(4);
  brook::stream places = brook::stream::create<float>(2, 3);
  brook::stream found;
  printf("before assignment: error %d\n", found.error());
  found = brook::stream::create<float>(2, 3);

  table.read(squares);
  streamRead(places, at);
  look_up(table, places, found);

  float row[3];
  streamWrite(found.domain(int2(0, 1), int2(3, 2)), row);
  printf("untyped: %g %g %g, of width %g\n", row[0], row[1], row[2], streamSize(found).x);
}
