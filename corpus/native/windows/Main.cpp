#include "Brook\stream.h"
#include "brookgenfiles\kernels.h"
#include "common\report.h"

#include <STDIO.H>
#include <Windows.h>
#include <conio.h>
#include <tchar.h>

// It forgets to return a value, as many did.
static int count_to(int last) {
  for (int i = 1; i <= last; ++i)
    _tprintf(_T("%d\n"), i);
}

void main(int argc, _TCHAR* argv[]) {
  int size = 1;
  unsigned int sizes[] = {size};
  char* name = "pause";
  float value = 14;
  brook::Stream<float> a(1, sizes), b(1, sizes);
  a.read(&value);
  amplify(a, b);
  b.write(&value);
  report(value);
  printf("%s gives %d\n", name, system(name));
  printf("key %c\n", getch());
  count_to(argc + 1);

  LARGE_INTEGER start, end, frequency;
  QueryPerformanceFrequency(&frequency);
  QueryPerformanceCounter(&start);
  Sleep(2);
  QueryPerformanceCounter(&end);
  printf("slept: %d\n", 1000 * (end.QuadPart - start.QuadPart) / frequency.QuadPart >= 2);
}
