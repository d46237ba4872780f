// The kernels of kernels.br as they would be written for OpenCL. Every array is n by n.

int place(int n) { return get_global_id(1) * n + get_global_id(0); }

__kernel void saxpy(__global const float4* restrict x, __global const float4* restrict y,
                    __global float4* result, int n) {
  const int i = place(n);
  result[i] = 2.5f * x[i] + y[i];
}

__kernel void mandelbrot(__global float* result, int n) {
  const float2 c = (float2)(get_global_id(0), get_global_id(1)) * (3.0f / n) - (float2)(2.0f, 1.5f);
  float2 z = c;
  int steps = 0;
  while (steps < 1024 && z.x * z.x + z.y * z.y <= 4.0f) {
    z = (float2)(z.x * z.x - z.y * z.y + c.x, 2.0f * z.x * z.y + c.y);
    steps++;
  }
  result[place(n)] = steps;
}

float normal(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
  const float series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f +
                       k * (-1.821255978f + k * 1.330274429f))));
  const float tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

__kernel void black_scholes(__global const float* restrict spots,
                            __global const float* restrict strikes,
                            __global const float* restrict terms, __global float* result, int n) {
  const int at = place(n);
  const float spot = spots[at], strike = strikes[at], years = terms[at];
  float sum = 0.0f;
  for (int i = 0; i < 32; i++) {
    const float volatility = 0.1f + 0.01f * i;
    const float spread = volatility * sqrt(years);
    const float d = (log(spot / strike) + (0.02f + 0.5f * volatility * volatility) * years) / spread;
    sum += spot * normal(d) - strike * exp(-0.02f * years) * normal(d - spread);
  }
  result[at] = sum;
}

__kernel void n_body(__global const float4* restrict bodies, __global float4* result, int n) {
  const float4 self = bodies[place(n)];
  float3 pull = 0.0f;
  for (int i = 0; i < n * n; i++) {
    const float4 other = bodies[i];
    const float3 offset = other.xyz - self.xyz;
    const float inverse = rsqrt(dot(offset, offset) + 0.01f);
    pull += offset * (other.w * inverse * inverse * inverse);
  }
  result[place(n)] = (float4)(pull, 0.0f);
}

__kernel void matrix_multiply(__global const float* restrict a, __global const float* restrict b,
                              __global float* result, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0.0f;
  for (int k = 0; k < n; k++)
    sum += a[y * n + k] * b[k * n + x];
  result[y * n + x] = sum;
}

__kernel void matrix_by_floats(__global const float* restrict a, __global const float* restrict b,
                               __global float* result, int n) {
  matrix_multiply(a, b, result, n);
}

__kernel void encrypt(__global float* result, int n) {
  uint left = get_global_id(0), right = get_global_id(1), sum = 0;
  for (int i = 0; i < 256; i++) {
    sum += 0x9E3779B9u;
    left += ((right << 4) + 0xA341316Cu) ^ (right + sum) ^ ((right >> 5) + 0xC8013EA4u);
    right += ((left << 4) + 0xAD90777Du) ^ (left + sum) ^ ((left >> 5) + 0x7E95761Eu);
  }
  result[place(n)] = left ^ right;
}
