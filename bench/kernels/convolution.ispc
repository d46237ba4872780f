// Only the two columns at each edge clamp.
export void convolution(uniform int first, uniform int last, uniform int side,
                        const uniform float image[], const uniform float weights[],
                        uniform float filtered[]) {
  for (uniform int y = first; y < last; ++y) {
    const uniform float* uniform rows[5];
    for (uniform int j = 0; j < 5; ++j)
      rows[j] = image + clamp(y + j - 2, 0, side - 1) * side;
    foreach (x = 2 ... side - 2) {
      float total = 0;
      for (uniform int j = 0; j < 5; ++j)
        for (uniform int i = 0; i < 5; ++i)
          total += weights[5 * j + i] * (rows[j] + i - 2)[x];
      filtered[y * side + x] = total;
    }
    for (uniform int edge = 0; edge < 4; ++edge) {
      const uniform int x = edge < 2 ? edge : side - 4 + edge;
      uniform float total = 0;
      for (uniform int j = 0; j < 5; ++j)
        for (uniform int i = 0; i < 5; ++i)
          total += weights[5 * j + i] * rows[j][clamp(x + i - 2, 0, side - 1)];
      filtered[y * side + x] = total;
    }
  }
}
