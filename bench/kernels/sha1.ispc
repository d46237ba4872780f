#define ROTATE(x, n) (((x) << (n)) | ((x) >> (32 - (n))))
#define ROUND(i, mixed, k) {                                                        \
    if ((i) >= 16) {                                                                \
      t = w[((i) + 13) & 15] ^ w[((i) + 8) & 15] ^ w[((i) + 2) & 15] ^ w[(i) & 15]; \
      w[(i) & 15] = ROTATE(t, 1);                                                   \
    }                                                                               \
    t = ROTATE(a, 5) + (mixed) + e + k + w[(i) & 15];                               \
    e = d; d = c; c = ROTATE(b, 30); b = a; a = t;                                  \
  }
#define FOUR(i, f, k) ROUND(i, f, k) ROUND(i + 1, f, k) ROUND(i + 2, f, k) ROUND(i + 3, f, k)
#define TWENTY(i, f, k) \
  FOUR(i, f, k) FOUR(i + 4, f, k) FOUR(i + 8, f, k) FOUR(i + 12, f, k) FOUR(i + 16, f, k)

export void sha1(uniform int first, uniform int last, const uniform unsigned int front[],
                 const uniform unsigned int back[], uniform unsigned int digest[]) {
  foreach (i = first ... last) {
    unsigned int w[16] = {front[i], back[i], 0x80000000u, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64};
    unsigned int a = 0x67452301u, b = 0xEFCDAB89u, c = 0x98BADCFEu, d = 0x10325476u;
    unsigned int e = 0xC3D2E1F0u, t;
    TWENTY(0, d ^ (b & (c ^ d)), 0x5A827999u)
    TWENTY(20, b ^ c ^ d, 0x6ED9EBA1u)
    TWENTY(40, (b & c) | (d & (b | c)), 0x8F1BBCDCu)
    TWENTY(60, b ^ c ^ d, 0xCA62C1D6u)
    digest[i] = a + 0x67452301u;
  }
}
