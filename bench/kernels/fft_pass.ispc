// Whole butterflies. Neighbouring lanes hold the two parts of a number, so nothing is gathered.
export void fft_pass(uniform int first, uniform int last, uniform int span,
                     const uniform float data[], const uniform float twiddles[],
                     uniform float result[]) {
  const float sign = select((programIndex & 1) == 0, -1.0f, 1.0f);
  for (uniform int left = 4 * span * first; left < 4 * span * last; left += 4 * span)
    foreach (k = 0 ... 2 * span) {
      const float a = data[left + k], b = data[left + 2 * span + k], w = twiddles[k];
      const float turned = shuffle(w, programIndex & ~1) * b +
                           sign * shuffle(w, programIndex | 1) * shuffle(b, programIndex ^ 1);
      result[left + k] = a + turned;
      result[left + 2 * span + k] = a - turned;
    }
}
