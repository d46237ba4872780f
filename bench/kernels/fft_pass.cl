kernel void fft_pass(int span, global const float2* restrict data,
                     global const float2* restrict twiddles, global float2* restrict result) {
  const int pair = get_global_id(0), k = pair & (span - 1), left = 2 * pair - k;
  const float2 a = data[left], b = data[left + span], w = twiddles[k];
  const float2 turned = (float2)(w.x * b.x - w.y * b.y, w.x * b.y + w.y * b.x);
  result[left] = a + turned;
  result[left + span] = a - turned;
}
