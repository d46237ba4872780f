export void sparse(uniform int first, uniform int last, uniform int rows, uniform int entries,
                   const uniform float values[], const uniform int columns[],
                   const uniform float x[], uniform float y[]) {
  foreach (row = first ... last) {
    float total = 0;
    for (uniform int k = 0; k < entries; ++k)
      total += values[k * rows + row] * x[columns[k * rows + row]];
    y[row] = total;
  }
}
