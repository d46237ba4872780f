#include "sim/lower/il/texel_reader.h"

#include "sim/lower/il/texels.h"

#include <algorithm>

namespace brooksim::il {

TexelReader::TexelReader(TexelFormat format) : formula_(decoder(format)) {}

core::Kernel TexelReader::decoder(TexelFormat format) {
  core::Kernel kernel;
  Emitter emitter(kernel);
  std::vector<Expr> cells(place_count);
  std::ranges::generate(cells, [&] { return emitter.add_constant(); });
  std::ranges::copy(decode_texel(format, cells), words_.begin());
  emitter.finish();
  return kernel;
}

Places<std::uint32_t> TexelReader::operator()(const Places<std::uint32_t>& cells) {
  formula_.evaluate(Places<core::Bits>{cells[0], cells[1], cells[2], cells[3]});
  Places<std::uint32_t> words{};
  std::ranges::transform(words_, words.begin(), [&](core::Value word) { return formula_[word]; });
  return words;
}

} // namespace brooksim::il
