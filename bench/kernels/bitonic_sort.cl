// One work-item for each pair. After the first step, `from` and `to` are the same buffer.
kernel void bitonic_sort(int run, int distance, global const float* from, global float* to) {
  const int pair = get_global_id(0);
  const int left = 2 * pair - (pair & (distance - 1)), right = left + distance;
  const float low = min(from[left], from[right]), high = max(from[left], from[right]);
  const bool rises = (left & run) == 0;
  to[left] = rises ? low : high;
  to[right] = rises ? high : low;
}
