// A gang is the instances that run together: one to several vector registers' worth. Several give
// the processor independent work to overlap, and share the cost of all that is uniform.
#pragma once

#include "sim/ir/op.h"
#include "sim/jit/ir.h"
#include "sim/jit/paths.h"
#include "sim/jit/target.h"

namespace brooksim::jit {

/// One value in every instance of a gang: a single scalar if it is uniform, or else one vector for
/// each part of the gang. A mask is such a value, of Bools.
using Lanes = Refs;

inline bool is_uniform(const Lanes& lanes) { return !is_vector(lanes[0]); }

struct Gang {
  Ir& ir;
  const Target& target;
  unsigned vectors;
  Ref opaque_zero; ///< Tile::zero.
  PathCounts* paths;

  unsigned lanes() const { return target.lanes(); }
  unsigned size() const { return vectors * lanes(); }

  Gang with_vectors(unsigned count) const { return {ir, target, count, opaque_zero, paths}; }

  /// Makes the code count that it has got here, if paths are counted.
  void count(Path path) const;

  IrType type(core::Kind kind) const;
  IrType vector_of(IrType scalar) const { return LLVMVectorType(scalar, lanes()); }

  /// As vectors, even if it is uniform.
  Lanes spread(const Lanes& value) const;

  /// Applies `function` once to uniform operands, or else to each part of them.
  template <class Function, class... Operands>
  Lanes map(const Function& function, const Operands&... operands) const {
    if ((is_uniform(operands) && ...))
      return {function(operands[0]...)};
    return [&](const auto&... wide) {
      Lanes result;
      for (unsigned part = 0; part < vectors; ++part)
        result.push_back(function(wide[part]...));
      return result;
    }(spread(operands)...);
  }

  /// `first`, `first` + 1, ...
  Lanes counting_from(Ref first) const;

  /// The mask of the lanes below `count`.
  Lanes first_lanes(Ref count) const;
  /// And, Or or Xor, on one part of two masks.
  Ref logic(LLVMOpcode op, Ref a, Ref b) const;
  /// Words whose signs are the lanes of `mask`. That is how a mask is best kept where there are no
  /// mask registers: LLVM would pack it into half words, and unpack it for each use.
  Ref signs(Ref mask) const;
  Lanes both(const Lanes& a, const Lanes& b) const;
  Lanes either(const Lanes& a, const Lanes& b) const;
  Lanes complement(const Lanes& mask) const;
  Ref any(const Lanes& mask) const;
  Ref all(const Lanes& mask) const;
  /// A 64-bit word with a bit for each lane.
  Ref bits(const Lanes& mask) const;

  /// The components of the elements that are in the low bytes of `words`.
  std::vector<Lanes> split_words(const Lanes& words, IrType scalar, unsigned width) const;
  /// Reads a gang's worth of packed elements, each of `width` scalars. Returns each component.
  std::vector<Lanes> load_packed(Ref address, IrType scalar, unsigned width) const;
  /// The same for elements that lie apart, by a load for each lane. `cells` is the address of their
  /// numbers, which count in steps of `spacing` bytes. An element has 4, 8 or 16 bytes.
  std::vector<Lanes> load_each(Ref address, Ref cells, std::size_t spacing, IrType scalar,
                               unsigned width) const;
  /// The reverse of load_packed(). With `streaming`, the address is aligned and the data bypass the
  /// caches.
  void store_packed(Ref address, const std::vector<Lanes>& components,
                    bool streaming = false) const;
  /// These two shuffle nothing, for a symmetric kernel (see core::symmetric_width()). The c-th
  /// vector of a part's scalars stands in for component c. So a lane is no longer an instance, and
  /// no mask applies to these values.
  std::vector<Lanes> load_unshuffled(Ref address, IrType scalar, unsigned width) const;
  void store_unshuffled(Ref address, const std::vector<Lanes>& components,
                        bool streaming = false) const;
};

} // namespace brooksim::jit
