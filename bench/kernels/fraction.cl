#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void fraction(global const double* restrict x, global double* restrict tangent) {
  const double angle = x[get_global_id(0)], square = angle * angle;
  double tail = 33;
#pragma unroll
  for (int odd = 31; odd > 0; odd -= 2)
    tail = odd - square / tail;
  tangent[get_global_id(0)] = angle / tail;
}
