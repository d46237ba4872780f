float normal(float d) {
  const float t = 1.0f / (1.0f + 0.2316419f * fabs(d));
  const float series =
      t * (0.31938153f +
           t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  const float tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return d > 0 ? 1.0f - tail : tail;
}

kernel void black_scholes(float rate, float volatility, global const float* restrict spot,
                          global const float* restrict strike, global const float* restrict years,
                          global float* restrict call, global float* restrict put) {
  const size_t i = get_global_id(0);
  const float spread = volatility * sqrt(years[i]);
  const float d1 =
      (log(spot[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
  const float n1 = normal(d1), n2 = normal(d1 - spread);
  const float discounted = strike[i] * exp(-rate * years[i]);
  call[i] = spot[i] * n1 - discounted * n2;
  put[i] = discounted * (1.0f - n2) - spot[i] * (1.0f - n1);
}
