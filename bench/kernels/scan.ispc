// One pass over each group of 256, with a short vector for the four components.
export void scan(uniform int first, uniform int last, const uniform float x[],
                 uniform float totals[]) {
  const uniform float<4>* uniform from = (const uniform float<4>* uniform)x;
  uniform float<4>* uniform to = (uniform float<4>* uniform)totals;
  for (uniform int group = first; group < last; ++group) {
    uniform float<4> total = 0;
    for (uniform int i = 256 * group; i < 256 * (group + 1); ++i)
      to[i] = total = total + from[i];
  }
}
