// On a CPU, a run of neighbours for each work-item is far faster than a tree in local memory.
kernel void sum(int run, global const float4* restrict x, global float* restrict totals) {
  const size_t i = get_global_id(0);
  float4 total = 0;
  for (int k = 0; k < run; ++k)
    total += x[i * run + k];
  totals[i] = total.x + total.y + total.z + total.w;
}
