#include "brook/Stream.h"
#include "errors.h"

#include <stdio.h>

using namespace brook;

static void show(const char* title, Stream<float> stream) {
  const BRerror code = stream.error();
  printf("%s: %d%s\n", title, code, *stream.errorLog() ? ", logged" : "");
}

int main() {
  setenv("BRT_PERMIT_READ_WRITE_ALIASING", "1", 1); // Programs do set it this late.
  unsigned int four[] = {4}, two[] = {2}, square[] = {2, 2}, too_wide[] = {8193, 2};
  float values[4] = {1, 2, 3, 4};
  Stream<float> a(1, four), b(1, four);
  a.read(values);
  show("no error", a);

  copy(a, a);
  show("aliasing, permitted", a);

  a.read(NULL); //~ error: read from a null pointer
  show("null pointer", a);
  show("asking clears it", a);

  Stream<float> blank(1, four), unread(1, four);
  blank.write(values);
  show("write before any use", blank);
  printf("the host keeps %g\n", values[0]);
  copy(unread, b);
  show("input never written", b);

  show("past the card's limit", Stream<float>(2, too_wide)); //~ error: at most 8192 a side

  Stream<float> small(1, two), grid(2, square);
  copy(a, small);
  show("resized input", small);
  copy(a, grid); //~ error: inputs of the first output's rank
  show("input of another rank", grid);
  small.assign(a); //~ error: is assigned stream
  show("assign of another shape", small);

  Stream<float> invalid = a.domain(3, 1); //~ error: does not start before it ends
  show("empty domain", a);
  printf("its result: %d %d\n", invalid.error(), invalid.error());
  copy(invalid, b); //~ error: is an invalid stream
  show("invalid input", b);
  a.execDomain(5); //~ error: more instances than
  show("execDomain too large", a);

  Stream<float> shared(1, four, "d3d9");
  printf("Direct3D: %d %d\n", shared.error(), strstr(shared.errorLog(), "not supported") != NULL);
  a.setProperty("d3dDevice", NULL);
  show("setProperty", a);

  unsigned int sizes[] = {1, 1, 1, 1, 1};
  Stream<float> refused(5, sizes); //~ error: a stream has 1 to 4 dimensions, not 5
  printf("not reached\n");
}
