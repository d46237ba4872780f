export void fraction(uniform int first, uniform int last, const uniform double x[],
                     uniform double tangent[]) {
  foreach (i = first ... last) {
    const double square = x[i] * x[i];
    double tail = 33;
    for (uniform int odd = 31; odd > 0; odd -= 2)
      tail = odd - square / tail;
    tangent[i] = x[i] / tail;
  }
}
