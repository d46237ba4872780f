#include "sim/jit/gang.h"

#include "sim/jit/calling.h"

#include <algorithm>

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
Refs unpack(const Ir& ir, const Refs& packed) {
  const std::size_t width = packed.size();
  Refs components(width);
  if (width % 2 != 0) {
    for (unsigned c = 0; c < width; ++c)
      components[c] = pick_lanes(ir, packed, [&](unsigned i) { return i * width + c; });
    return components;
  }
  for (unsigned odd = 0; odd < 2; ++odd) {
    Refs half;
    for (std::size_t v = 0; v < width; v += 2)
      half.push_back(
          pick_lanes(ir, {packed[v], packed[v + 1]}, [&](unsigned i) { return 2 * i + odd; }));
    half = unpack(ir, half);
    for (std::size_t c = 0; c < half.size(); ++c)
      components[2 * c + odd] = half[c];
  }
  return components;
}

/// The reverse of unpack().
Refs pack(const Ir& ir, const Refs& components) {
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
  evens = pack(ir, evens);
  odds = pack(ir, odds);
  for (std::size_t v = 0; v < width; ++v)
    packed.push_back(pick_lanes(ir, {evens[v / 2], odds[v / 2]}, [&](unsigned i) {
      return i % 2 * lanes + (v % 2 * lanes + i) / 2;
    }));
  return packed;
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

} // namespace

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
  const std::size_t vector_bytes = lanes() * bytes_of(scalar);
  std::vector<Lanes> components(width);
  for (unsigned part = 0; part < vectors; ++part) {
    Refs packed;
    for (unsigned v = 0; v < width; ++v)
      packed.push_back(
          ir.load(vector_of(scalar), ir.advance(address, (part * width + v) * vector_bytes)));
    const Refs unpacked = unpack(ir, packed);
    for (unsigned c = 0; c < width; ++c)
      components[c].push_back(unpacked[c]);
  }
  return components;
}

void Gang::store_packed(Ref address, const std::vector<Lanes>& components, bool streaming) const {
  const std::size_t vector_bytes = lanes() * bytes_of(scalar_of(components[0][0]));
  std::size_t offset = 0;
  for (unsigned part = 0; part < vectors; ++part) {
    Refs unpacked;
    for (const Lanes& component : components)
      unpacked.push_back(spread(component)[part]);
    for (Ref vector : pack(ir, unpacked)) {
      Ref store = ir.store(vector, ir.advance(address, offset));
      offset += vector_bytes;
      if (streaming) {
        LLVMSetAlignment(store, std::min(vector_bytes, cache_line));
        ir.annotate(store, "nontemporal", {ir.int32(1)});
      }
    }
  }
}

} // namespace brooksim::jit
