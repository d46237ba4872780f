#include "sim/jit/words.h"

namespace brooksim::jit {
namespace {

constexpr unsigned word_size = 4;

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
Refs by_instruction(const Words& words, const Lanes& indices, unsigned run) {
  const Gang& gang = words.gang;
  const Ir& ir = gang.ir;
  gang.count(Path::HardwareGather);
  Refs result(run * gang.vectors);
  for (unsigned part = 0; part < gang.vectors; ++part) {
    Ref runs = ir.gather(gang.vector_of(ir.integer(32 * run)),
                         ir.advance(words.address, indices[part], words.size));
    for (unsigned i = 0; i < run; ++i)
      result[i * gang.vectors + part] = run == 1 ? runs : ir.every_other_word(runs, i);
  }
  return result;
}

/// As by_instruction().
Refs gathered(const Words& words, const Lanes& indices, unsigned run) {
  if (!words.cells)
    return by_instruction(words, indices, run);
  const Gang& gang = words.gang;
  gang.store_packed(words.cells, {indices});
  Refs result;
  for (const Lanes& word : gang.load_each(words.address, words.cells, words.size, gang.ir.i32, run))
    result.insert(result.end(), word.begin(), word.end());
  return result;
}

/// A few whole vectors of the array, and where in them one part's elements would be. It starts at
/// the aligned vector that holds the first lane's, or sooner near the array's end, so that a short
/// table always fits.
struct Window {
  Window(const Words& words, Ref indices, unsigned run) : words(words) {
    const Ir& ir = words.gang.ir;
    const unsigned to_a_vector = words.gang.lanes() * word_size / words.size;
    const unsigned span = vectors * to_a_vector - run + 1;
    Ref aligned = ir.both(ir.lane(indices, 0), ir.int32(-static_cast<int>(to_a_vector)));
    start = ir.intrinsic("llvm.umin",
                         {aligned, ir.intrinsic("llvm.usub.sat", {words.length, ir.int32(span)})});
    offsets = ir.subtract(indices, ir.splat(start, words.gang.lanes()));
    is_outside = ir.compare(LLVMIntUGE, offsets, like(offsets, span));
  }

  /// The elements that are `further` after those asked for.
  Ref elements(unsigned further) const {
    const Ir& ir = words.gang.ir;
    Ref wanted = ir.add(offsets, like(offsets, further));
    Ref to_a_word = ir.splat(ir.int32(word_size / words.size), words.gang.lanes());
    Ref whole = permuted(words.gang, ir.advance(words.address, start, words.size), vectors,
                         ir.binary(LLVMUDiv, wanted, to_a_word));
    return ir.binary(
        LLVMLShr, whole,
        ir.multiply(ir.binary(LLVMURem, wanted, to_a_word), like(offsets, 8 * words.size)));
  }

  const Words& words;
  /// Four vectors of AVX-512 hold a table with an entry for each byte.
  const unsigned vectors = words.size == word_size ? 2 : 4;
  Ref start, offsets, is_outside;
};

/// As by_instruction().
Refs windowed_or_gathered(const Words& words, const Lanes& indices, unsigned run) {
  const Gang& gang = words.gang;
  const Ir& ir = gang.ir;
  if (gang.target.vectors != VectorSet::Avx512 && gang.target.vectors != VectorSet::Avx2)
    return gathered(words, indices, run);

  std::vector<Window> windows;
  const auto have_room = [&](unsigned end) {
    Lanes misses;
    for (std::size_t part = windows.size(); part < end; ++part)
      misses.push_back(gang.logic(
          LLVMAnd, windows.emplace_back(words, indices[part], run).is_outside, words.mask[part]));
    return misses.empty() ? ir.truth(true) : ir.complement(gang.any(misses));
  };
  const auto windowed = [&](IrBlock otherwise) {
    // If the lanes lie far apart, the first vector tells, at a fraction of the cost.
    ir.proceed_if(have_room(1), otherwise);
    ir.proceed_if(have_room(gang.vectors), otherwise);
    gang.count(Path::WindowLoad);
    Refs result;
    for (unsigned i = 0; i < run; ++i)
      for (const Window& window : windows)
        result.push_back(window.elements(i));
    return result;
  };
  return ir.attempt(windowed, [&] { return gathered(words, indices, run); });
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
      [&] { return by_instruction(*this, indices, 1); },
      [&] {
        gang.count(Path::PairedLoad);
        return gang.map([&](Ref same, Ref a, Ref b) { return ir.select(same, a, b); }, is_same,
                        pair.words, pair.next_words);
      });
}

} // namespace brooksim::jit
