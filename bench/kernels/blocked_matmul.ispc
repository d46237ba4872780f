// Four rows at a time. A float4 of the kernel is four neighbouring lanes here.
export void blocked_matmul(uniform int first, uniform int last, uniform int n,
                           const uniform float a[], const uniform float b[], uniform float c0[],
                           uniform float c1[], uniform float c2[], uniform float c3[]) {
  for (uniform int y = first; y < last; ++y) {
    const uniform float* uniform rows = a + 4 * y * n;
    foreach (x = 0 ... n) {
      float sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
      for (uniform int k = 0; k < n; ++k) {
        const float factor = b[k * n + x];
        sum0 += rows[k] * factor;
        sum1 += rows[n + k] * factor;
        sum2 += rows[2 * n + k] * factor;
        sum3 += rows[3 * n + k] * factor;
      }
      c0[y * n + x] = sum0;
      c1[y * n + x] = sum1;
      c2[y * n + x] = sum2;
      c3[y * n + x] = sum3;
    }
  }
}
