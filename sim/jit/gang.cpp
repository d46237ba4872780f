#include "sim/jit/gang.h"

#include "sim/jit/calling.h"

#include <algorithm>
#include <bit>

namespace brooksim::jit {
namespace {

std::size_t bytes_of(IrType scalar) {
  const LLVMTypeKind kind = LLVMGetTypeKind(scalar);
  return kind == LLVMFloatTypeKind    ? 4
         : kind == LLVMDoubleTypeKind ? 8
                                      : LLVMGetIntTypeWidth(scalar) / 8;
}

/// Lane i of the result is lane `pick(i)` of the sources.
template <class Pick>
Ref pick_lanes(const Ir& ir, const Refs& sources, const Pick& pick) {
  std::vector<int> picks(lanes_of(sources[0]));
  for (unsigned i = 0; i < picks.size(); ++i)
    picks[i] = static_cast<int>(pick(i));
  return ir.permute(sources, picks);
}

/// From n vectors of packed elements to one vector for each of their n components. An even n is
/// halved by parting the even scalars from the odd, which takes n log n shuffles and not n squared.
///
/// Then no scalar leaves its `block` of lanes: the first blocks of all the vectors hold the first
/// elements, and so on. For an odd n, a block is a whole vector.
Refs unpack(const Ir& ir, const Refs& packed, unsigned block) {
  const std::size_t width = packed.size();
  const unsigned lanes = lanes_of(packed[0]);
  Refs components(width);
  if (width % 2 != 0) {
    for (unsigned c = 0; c < width; ++c)
      components[c] = pick_lanes(ir, packed, [&](unsigned i) { return i * width + c; });
    return components;
  }
  for (unsigned odd = 0; odd < 2; ++odd) {
    Refs half;
    for (std::size_t v = 0; v < width; v += 2)
      half.push_back(pick_lanes(ir, {packed[v], packed[v + 1]}, [&](unsigned i) {
        const unsigned scalar = 2 * (i % block) + odd;
        return scalar / block * lanes + i / block * block + scalar % block;
      }));
    half = unpack(ir, half, block);
    for (std::size_t c = 0; c < half.size(); ++c)
      components[2 * c + odd] = half[c];
  }
  return components;
}

/// The reverse of unpack().
Refs pack(const Ir& ir, const Refs& components, unsigned block) {
  const std::size_t width = components.size();
  const unsigned lanes = lanes_of(components[0]);
  Refs packed;
  if (width % 2 != 0) {
    for (unsigned v = 0; v < width; ++v)
      packed.push_back(pick_lanes(ir, components, [&](unsigned i) {
        return (v * lanes + i) % width * lanes + (v * lanes + i) / width;
      }));
    return packed;
  }
  Refs evens, odds;
  for (std::size_t c = 0; c < width; ++c)
    (c % 2 == 0 ? evens : odds).push_back(components[c]);
  evens = pack(ir, evens, block);
  odds = pack(ir, odds, block);
  for (std::size_t v = 0; v < width; ++v)
    packed.push_back(pick_lanes(ir, {evens[v / 2], odds[v / 2]}, [&](unsigned i) {
      return i % 2 * lanes + i / block * block + (v % 2 * block + i % block) / 2;
    }));
  return packed;
}

/// AVX2 shuffles cheaply only within each half of a register, but can load the halves apart.
bool packs_in_halves(const Gang& gang, IrType scalar, std::size_t width) {
  return gang.target.vectors == VectorSet::Avx2 && bytes_of(scalar) == 4 && width > 1 &&
         std::has_single_bit(width);
}

Ref word_of(const Ir& ir, Ref mask) {
  return LLVMBuildBitCast(ir.builder(), mask, ir.integer(lanes_of(mask)), "");
}

Ref from_signs(const Ir& ir, Ref words) { return ir.compare(LLVMIntSLT, words, like(words, 0)); }

Ref folded(const Gang& gang, LLVMOpcode op, const Lanes& parts) {
  Ref result = parts[0];
  for (std::size_t part = 1; part < parts.size(); ++part)
    result = gang.logic(op, result, parts[part]);
  return result;
}

/// As for a uchar4. Shifts part and join the components of such an element faster than shuffles.
bool fits_a_word(IrType scalar, std::size_t width) {
  const std::size_t size = width * bytes_of(scalar);
  return width > 1 && (size == 2 || size == 4);
}

} // namespace

std::vector<Lanes> Gang::split_words(const Lanes& words, IrType scalar, unsigned width) const {
  std::vector<Lanes> components(width);
  for (unsigned c = 0; c < width; ++c)
    for (Ref word : words)
      components[c].push_back(LLVMBuildTruncOrBitCast(
          ir.builder(), ir.binary(LLVMLShr, word, like(word, 8 * c * bytes_of(scalar))),
          vector_of(scalar), ""));
  return components;
}

void Gang::count(Path path) const {
  if (!paths)
    return;
  Ref address = ir.int64(reinterpret_cast<std::intptr_t>(&(*paths)[path]));
  LLVMBuildAtomicRMW(ir.builder(), LLVMAtomicRMWBinOpAdd, LLVMConstIntToPtr(address, ir.pointer),
                     ir.int64(1), LLVMAtomicOrderingMonotonic, false);
}

IrType Gang::type(core::Kind kind) const {
  using enum core::Kind;
  return kind == Bool ? ir.i1 : kind == Int ? ir.i32 : kind == Float ? ir.f32 : ir.f64;
}

Lanes Gang::spread(const Lanes& value) const {
  if (!is_uniform(value))
    return value;
  if (type_of(value[0]) != ir.i1 || target.has_mask_registers())
    return Lanes(vectors, ir.splat(value[0], lanes()));
  return Lanes(vectors, from_signs(ir, ir.splat(signs(value[0]), lanes())));
}

Lanes Gang::counting_from(Ref first) const {
  Lanes offsets;
  for (unsigned part = 0; part < vectors; ++part) {
    Refs numbers;
    for (unsigned lane = 0; lane < lanes(); ++lane)
      numbers.push_back(ir.int32(part * lanes() + lane));
    offsets.push_back(LLVMConstVector(numbers.data(), lanes()));
  }
  return map([&](Ref a, Ref b) { return ir.add(a, b); }, Lanes{first}, offsets);
}

Lanes Gang::first_lanes(Ref count) const {
  return map([&](Ref lane, Ref end) { return ir.compare(LLVMIntSLT, lane, end); },
             counting_from(ir.int32(0)), Lanes{count});
}

Ref Gang::signs(Ref mask) const {
  if (LLVMIsAICmpInst(mask) && LLVMGetICmpPredicate(mask) == LLVMIntSLT &&
      LLVMIsNull(LLVMGetOperand(mask, 1)) && scalar_of(LLVMGetOperand(mask, 0)) == ir.i32)
    return LLVMGetOperand(mask, 0);
  return ir.cast(LLVMSExt, mask, ir.i32);
}

Ref Gang::logic(LLVMOpcode op, Ref a, Ref b) const {
  if (!is_vector(a) || target.has_mask_registers())
    return ir.binary(op, a, b);
  return from_signs(ir, ir.binary(op, signs(a), signs(b)));
}

Lanes Gang::both(const Lanes& a, const Lanes& b) const {
  return map([&](Ref x, Ref y) { return logic(LLVMAnd, x, y); }, a, b);
}

Lanes Gang::either(const Lanes& a, const Lanes& b) const {
  return map([&](Ref x, Ref y) { return logic(LLVMOr, x, y); }, a, b);
}

Lanes Gang::complement(const Lanes& mask) const {
  return map([&](Ref x) { return logic(LLVMXor, x, like(x, -1)); }, mask);
}

Ref Gang::any(const Lanes& mask) const {
  if (is_uniform(mask))
    return mask[0];
  Ref word = word_of(ir, folded(*this, LLVMOr, mask));
  return ir.compare(LLVMIntNE, word, like(word, 0));
}

Ref Gang::all(const Lanes& mask) const {
  if (is_uniform(mask))
    return mask[0];
  Ref word = word_of(ir, folded(*this, LLVMAnd, mask));
  return ir.compare(LLVMIntEQ, word, like(word, -1));
}

Ref Gang::bits(const Lanes& mask) const {
  const Lanes parts = spread(mask);
  Ref word = ir.int64(0);
  for (unsigned part = 0; part < vectors; ++part)
    word = ir.either(ir.binary(LLVMShl, ir.cast(LLVMZExt, word_of(ir, parts[part]), ir.i64),
                               ir.int64(part * lanes())),
                     word);
  return word;
}

std::vector<Lanes> Gang::load_packed(Ref address, IrType scalar, unsigned width) const {
  if (fits_a_word(scalar, width))
    return split_words(load_packed(address, ir.integer(8 * width * bytes_of(scalar)), 1)[0], scalar,
                       width);
  const unsigned blocks = packs_in_halves(*this, scalar, width) ? 2 : 1;
  const unsigned block = lanes() / blocks;
  std::vector<Lanes> components(width);
  for (unsigned part = 0; part < vectors; ++part) {
    Refs packed;
    for (unsigned v = 0; v < width; ++v) {
      Refs pieces;
      for (unsigned b = part * blocks; b < (part + 1) * blocks; ++b)
        pieces.push_back(ir.load(LLVMVectorType(scalar, block),
                                 ir.advance(address, (b * width + v) * block * bytes_of(scalar))));
      packed.push_back(ir.concatenate(pieces));
    }
    const Refs unpacked = unpack(ir, packed, block);
    for (unsigned c = 0; c < width; ++c)
      components[c].push_back(unpacked[c]);
  }
  return components;
}

std::vector<Lanes> Gang::load_each(Ref address, Ref cells, std::size_t spacing, IrType scalar,
                                   unsigned width) const {
  count(Path::UnrolledGather);
  const unsigned block = 16 / bytes_of(scalar), to_a_block = block / width;
  std::vector<Lanes> components(width);
  for (unsigned part = 0; part < vectors; ++part) {
    Refs packed;
    for (unsigned v = 0; v < width; ++v) {
      Refs elements;
      for (unsigned i = 0; i < lanes() / width; ++i) {
        const unsigned lane = i / to_a_block * block + v * to_a_block + i % to_a_block;
        Ref cell = ir.load(ir.i32, ir.advance(cells, 4 * (part * lanes() + lane)));
        LLVMSetVolatile(cell, true); // Taking it from the vector would be slower.
        elements.push_back(
            ir.load(LLVMVectorType(scalar, width), ir.advance(address, cell, spacing)));
      }
      packed.push_back(ir.concatenate(elements));
    }
    const Refs unpacked = unpack(ir, packed, block);
    for (unsigned c = 0; c < width; ++c)
      components[c].push_back(unpacked[c]);
  }
  return components;
}

void Gang::store_packed(Ref address, const std::vector<Lanes>& components, bool streaming) const {
  IrType scalar = scalar_of(components[0][0]);
  const std::size_t vector_bytes = lanes() * bytes_of(scalar), width = components.size();
  if (fits_a_word(scalar, width)) {
    IrType word = ir.integer(8 * width * bytes_of(scalar));
    const auto append = [&](Ref high, Ref low) {
      return ir.either(ir.binary(LLVMShl, high, like(high, 8 * bytes_of(scalar))),
                       ir.cast(LLVMZExt, low, word));
    };
    Lanes words{LLVMConstNull(word)};
    for (std::size_t c = width; c-- > 0;)
      words = map(append, words, components[c]);
    return store_packed(address, {words}, streaming);
  }
  const unsigned block = packs_in_halves(*this, scalar, width) ? lanes() / 2 : lanes();
  for (unsigned part = 0; part < vectors; ++part) {
    Refs unpacked;
    for (const Lanes& component : components)
      unpacked.push_back(spread(component)[part]);
    const Refs packed = pack(ir, unpacked, block);
    for (std::size_t v = 0; v < width; ++v) {
      Ref vector =
          block == lanes()
              ? packed[v]
              : pick_lanes(ir, {packed[2 * v % width], packed[2 * v % width + 1]}, [&](unsigned i) {
                  return i / block * lanes() + 2 * v / width * block + i % block;
                });
      Ref store = ir.store(vector, ir.advance(address, (part * width + v) * vector_bytes));
      if (streaming) {
        LLVMSetAlignment(store, std::min(vector_bytes, cache_line));
        ir.annotate(store, "nontemporal", {ir.int32(1)});
      }
    }
  }
}

std::vector<Lanes> Gang::load_unshuffled(Ref address, IrType scalar, unsigned width) const {
  count(Path::UnshuffledLoad);
  const Lanes scalars = with_vectors(vectors * width).load_packed(address, scalar, 1)[0];
  std::vector<Lanes> components(width);
  for (std::size_t v = 0; v < scalars.size(); ++v)
    components[v % width].push_back(scalars[v]);
  return components;
}

void Gang::store_unshuffled(Ref address, const std::vector<Lanes>& components,
                            bool streaming) const {
  Lanes scalars;
  for (unsigned part = 0; part < vectors; ++part)
    for (const Lanes& component : components)
      scalars.push_back(spread(component)[part]);
  with_vectors(scalars.size()).store_packed(address, {scalars}, streaming);
}

} // namespace brooksim::jit
