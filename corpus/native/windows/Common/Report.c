/* Nothing says `extern "C"`: this file has always been compiled as C++. */
#include "../common/report.h"

#include <stdio.h>

void report(float value) { printf("%g with a gain of %g\n", value, GAIN); }
