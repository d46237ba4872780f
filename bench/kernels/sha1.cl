#define ROTATE(x, n) (((x) << (n)) | ((x) >> (32 - (n))))

kernel void sha1(global const uint4* restrict first, global const uint4* restrict second,
                 global uint4* restrict digest) {
  const size_t i = get_global_id(0);
  uint4 w[16] = {first[i], second[i], (uint4)(0x80000000u)};
  w[15] = 64;
  uint4 a = 0x67452301u, b = 0xEFCDAB89u, c = 0x98BADCFEu, d = 0x10325476u, e = 0xC3D2E1F0u;
#pragma unroll
  for (int round = 0; round < 80; ++round) {
    if (round >= 16)
      w[round % 16] = ROTATE(
          w[(round + 13) % 16] ^ w[(round + 8) % 16] ^ w[(round + 2) % 16] ^ w[round % 16], 1);
    const uint4 mixed = round < 20   ? (d ^ (b & (c ^ d))) + 0x5A827999u
                        : round < 40 ? (b ^ c ^ d) + 0x6ED9EBA1u
                        : round < 60 ? ((b & c) | (d & (b | c))) + 0x8F1BBCDCu
                                     : (b ^ c ^ d) + 0xCA62C1D6u;
    const uint4 t = ROTATE(a, 5) + mixed + e + w[round % 16];
    e = d, d = c, c = ROTATE(b, 30), b = a, a = t;
  }
  digest[i] = a + 0x67452301u;
}
