// The curve is widened first, since only words can be gathered.
export void lookup(uniform int first, uniform int last, const uniform unsigned int pixels[],
                   const uniform unsigned int8 curve[], uniform unsigned int result[]) {
  uniform unsigned int words[256];
  foreach (i = 0 ... 256)
    words[i] = curve[i];
  foreach (i = first ... last) {
    const unsigned int pixel = pixels[i];
    result[i] = words[(int)(pixel & 255)] | words[(int)(pixel >> 8 & 255)] << 8 |
                words[(int)(pixel >> 16 & 255)] << 16 | words[(int)(pixel >> 24)] << 24;
  }
}
