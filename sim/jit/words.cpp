#include "sim/jit/words.h"

namespace brooksim::jit {
namespace {

constexpr std::size_t word_size = 4;

/// The words at `offsets` into so many vectors, of which only the low bits count.
Ref permuted(const Gang& gang, Ref address, unsigned vectors, Ref offsets) {
  const Ir& ir = gang.ir;
  const unsigned half = vectors / 2 * gang.lanes();
  Ref upper = ir.advance(address, half * word_size);
  if (vectors == 1)
    return ir.intrinsic("llvm.x86.avx2.permd", {}, {ir.load(type_of(offsets), address), offsets});
  if (vectors == 2 && gang.target.vectors == VectorSet::Avx512)
    return ir.intrinsic(
        "llvm.x86.avx512.vpermi2var.d.512", {},
        {ir.load(type_of(offsets), address), offsets, ir.load(type_of(offsets), upper)});
  Ref from_lower = permuted(gang, address, vectors / 2, offsets);
  Ref from_upper = permuted(gang, upper, vectors / 2, offsets);
  return ir.select(ir.compare(LLVMIntEQ, ir.both(offsets, like(offsets, half)), like(offsets, 0)),
                   from_lower, from_upper);
}

/// `run` is 1 or 2. Returns the parts of the words at `indices`, and then those of their
/// successors.
Refs gathered(const Words& words, const Lanes& indices, unsigned run) {
  const Gang& gang = words.gang;
  const Ir& ir = gang.ir;
  gang.count(Path::HardwareGather);
  Refs result(run * gang.vectors);
  for (unsigned part = 0; part < gang.vectors; ++part) {
    Ref runs = ir.gather(gang.vector_of(ir.integer(32 * run)),
                         ir.advance(words.address, indices[part], word_size));
    for (unsigned i = 0; i < run; ++i)
      result[i * gang.vectors + part] = run == 1 ? runs : ir.every_other_word(runs, i);
  }
  return result;
}

/// As gathered(). A window starts at the aligned vector that holds the first lane's word, or sooner
/// near the array's end, so that a short table always fits.
Refs windowed_or_gathered(const Words& words, const Lanes& indices, unsigned run) {
  const Gang& gang = words.gang;
  const Ir& ir = gang.ir;
  if (gang.target.vectors != VectorSet::Avx512 && gang.target.vectors != VectorSet::Avx2)
    return gathered(words, indices, run);

  const unsigned width = words.window * gang.lanes();
  Ref last_start = ir.intrinsic("llvm.usub.sat", {words.length, ir.int32(width - run + 1)});
  Refs starts;
  Lanes offsets, outside;
  for (Ref part : indices) {
    Ref aligned = ir.both(ir.lane(part, 0), ir.int32(-static_cast<int>(gang.lanes())));
    starts.push_back(ir.intrinsic("llvm.umin", {aligned, last_start}));
    offsets.push_back(ir.subtract(part, ir.splat(starts.back(), gang.lanes())));
    outside.push_back(ir.compare(LLVMIntUGT, offsets.back(), like(part, width - run)));
  }
  const auto windowed = [&] {
    gang.count(Path::WindowLoad);
    Refs result;
    for (unsigned i = 0; i < run; ++i)
      for (unsigned part = 0; part < gang.vectors; ++part)
        result.push_back(permuted(gang, ir.advance(words.address, starts[part], word_size),
                                  words.window, ir.add(offsets[part], like(offsets[part], i))));
    return result;
  };
  return ir.choose(
      gang.any(gang.both(outside, words.mask)), Odds::Unknown,
      [&] { return gathered(words, indices, run); }, windowed);
}

} // namespace

Lanes Words::at(const Lanes& indices) const { return windowed_or_gathered(*this, indices, 1); }

Lanes Words::sharing(WordPair& pair, const Lanes& indices) const {
  const Ir& ir = gang.ir;
  if (pair.indices.empty()) {
    const Refs both = windowed_or_gathered(*this, indices, 2);
    const auto middle = both.begin() + gang.vectors;
    pair = {indices, {both.begin(), middle}, {middle, both.end()}};
    return pair.words;
  }
  // At an edge, both loads are clamped to the same word.
  const Lanes is_same =
      gang.map([&](Ref a, Ref b) { return ir.compare(LLVMIntEQ, a, b); }, indices, pair.indices);
  const Lanes is_far =
      gang.map([&](Ref a, Ref b) { return ir.compare(LLVMIntUGT, ir.subtract(a, b), like(a, 1)); },
               indices, pair.indices);
  return ir.choose(
      gang.any(gang.both(is_far, mask)), Odds::Unlikely,
      [&] { return gathered(*this, indices, 1); },
      [&] {
        gang.count(Path::PairedLoad);
        return gang.map([&](Ref same, Ref a, Ref b) { return ir.select(same, a, b); }, is_same,
                        pair.words, pair.next_words);
      });
}

} // namespace brooksim::jit
