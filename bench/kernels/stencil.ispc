#define STEP(x, left, right) \
  to[x] = row[x] + rate * (left + right + above[x] + below[x] - 4 * row[x])

export void stencil(uniform int first, uniform int last, uniform int side, uniform float rate,
                    const uniform float heat[], uniform float next[]) {
  for (uniform int y = first; y < last; ++y) {
    const uniform float* uniform row = heat + y * side;
    const uniform float* uniform above = y > 0 ? row - side : row;
    const uniform float* uniform below = y < side - 1 ? row + side : row;
    uniform float* uniform to = next + y * side;
    STEP(0, row[0], row[1]);
    foreach (x = 1 ... side - 1)
      STEP(x, row[x - 1], row[x + 1]);
    STEP(side - 1, row[side - 2], row[side - 1]);
  }
}
