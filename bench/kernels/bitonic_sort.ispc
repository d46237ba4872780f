// One step, on blocks of 64 pairs. `to` may be `from`. Partners within a vector meet by a shuffle.
export void bitonic_sort(uniform int first, uniform int last, uniform int run, uniform int distance,
                         const uniform float from[], uniform float to[]) {
  if (distance < programCount) {
    const bool is_left = (programIndex & distance) == 0;
    for (uniform int start = 128 * first; start < 128 * last; start += programCount) {
      const float own = from[start + programIndex];
      const float other = shuffle(own, programIndex ^ distance);
      const bool rises = ((start + programIndex) & run) == 0;
      to[start + programIndex] = select(is_left == rises, min(own, other), max(own, other));
    }
    return;
  }
  for (uniform int pair = 64 * first; pair < 64 * last; pair += programCount) {
    const uniform int left = 2 * pair - (pair & (distance - 1));
    const uniform int low = (left & run) == 0 ? left : left + distance;
    const uniform int high = low ^ distance;
    const float a = from[low + programIndex], b = from[high + programIndex];
    to[low + programIndex] = min(a, b);
    to[high + programIndex] = max(a, b);
  }
}
