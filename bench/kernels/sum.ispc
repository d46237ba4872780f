// Of each run of numbers. Four partial sums hide the adder's latency.
export void sum(uniform int first, uniform int last, uniform int run, const uniform float x[],
                uniform float totals[]) {
  for (uniform int row = first; row < last; ++row) {
    const uniform float* uniform from = x + row * run;
    float a = 0, b = 0, c = 0, d = 0;
    uniform int done = 0;
    for (; done + 4 * programCount <= run; done += 4 * programCount) {
      a += from[done + programIndex];
      b += from[done + programCount + programIndex];
      c += from[done + 2 * programCount + programIndex];
      d += from[done + 3 * programCount + programIndex];
    }
    foreach (i = done ... run)
      a += from[i];
    totals[row] = reduce_add(a + b + c + d);
  }
}
