kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
scan(global const float4* restrict x, global float4* restrict totals) {
  local float4 partial[256];
  const int own = get_local_id(0);
  float4 total = x[get_global_id(0)];
  for (int distance = 1; distance < 256; distance *= 2) {
    partial[own] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own >= distance)
      total += partial[own - distance];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  totals[get_global_id(0)] = total;
}
