// By bands of 16 rows of the result, so that each line of the matrix is fetched once.
export void transpose(uniform int first, uniform int last, uniform int n,
                      const uniform float matrix[], uniform float transposed[]) {
  for (uniform int band = 16 * first; band < 16 * last; band += 16)
    foreach (y = 0 ... n) {
      uniform float tile[16 * programCount];
      const uniform int top = extract(y, 0);
      const uniform int rows = min(programCount, n - top);
      for (uniform int row = 0; row < rows; ++row)
        for (uniform int x = 0; x < 16; ++x)
          tile[16 * row + x] = matrix[(top + row) * n + band + x];
      for (uniform int x = 0; x < 16; ++x)
        transposed[(band + x) * n + y] = tile[16 * programIndex + x];
    }
}
