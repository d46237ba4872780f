static inline float normal(float d) {
  const float t = rcp(1 + 0.2316419f * abs(d));
  const float series = t * (0.31938153f + t * (-0.356563782f + t * (1.781477937f +
                       t * (-1.821255978f + t * 1.330274429f))));
  const float tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return select(d > 0, 1 - tail, tail);
}

export void black_scholes(uniform int first, uniform int last, uniform float rate,
                          uniform float volatility, const uniform float spot[],
                          const uniform float strike[], const uniform float years[],
                          uniform float call[], uniform float put[]) {
  foreach (i = first ... last) {
    const float s = spot[i], k = strike[i], t = years[i];
    const float spread = volatility * sqrt(t);
    const float d1 = (log(s * rcp(k)) + (rate + 0.5f * volatility * volatility) * t) * rcp(spread);
    const float n1 = normal(d1), n2 = normal(d1 - spread);
    const float discounted = k * exp(-rate * t);
    call[i] = s * n1 - discounted * n2;
    put[i] = discounted * (1 - n2) - s * (1 - n1);
  }
}
