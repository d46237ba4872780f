// Two rows at a time, which share their loads of `b`.
export void matmul(uniform int first, uniform int last, uniform int n, const uniform float a[],
                   const uniform float b[], uniform float product[]) {
  for (uniform int y = 2 * first; y < 2 * last; y += 2)
    foreach (x = 0 ... n) {
      float upper = 0, lower = 0;
      for (uniform int k = 0; k < n; ++k) {
        const float factor = b[k * n + x];
        upper += a[y * n + k] * factor;
        lower += a[(y + 1) * n + k] * factor;
      }
      product[y * n + x] = upper;
      product[(y + 1) * n + x] = lower;
    }
}
