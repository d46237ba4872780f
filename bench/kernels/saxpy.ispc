export void saxpy(uniform int first, uniform int last, uniform float alpha, const uniform float x[],
                  const uniform float y[], uniform float result[]) {
  foreach (i = first ... last)
    result[i] = alpha * x[i] + y[i];
}
