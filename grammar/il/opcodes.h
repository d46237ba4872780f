// The instructions of IL that compute or move data, as a table. Those that steer are statements of
// the tree in shader.h.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace brooksim::il {

// clang-format off
enum class Opcode : std::uint8_t {
  // Moves.
  Mov, CmovLogical, Cmov, Cmp,
  // Floats, each place by itself.
  Add, Sub, Mul, Mad, Div, Mod, Abs, Sgn, Min, Max, Clamp, Lrp, Frc, Rnd, RoundNeginf, RoundPlusinf,
  RoundZ, RoundNearest, PiReduce, SqrtVec, RsqVec, ExpVec, LogVec, SinVec, CosVec, TanVec,
  Eq, Ne, Lt, Ge, Set,
  // Floats, across places.
  Dp2, Dp3, Dp4, Crs,
  // Floats, from place w.
  Rcp, Rsq, Sqrt, Log, Ln, Exp, Exn, Pow, Sin, Cos, Tan, Asin, Acos, Atan, SinCos,
  // Integers.
  IAdd, INegate, IMul, IMad, IMulHigh, UMulHigh, UDiv, UMod, IMin, IMax, UMin, UMax,
  IEq, INe, ILt, IGe, ULt, UGe, And, Or, Xor, Not, IShl, IShr, UShr, FtoI, FtoU, ItoF, UtoF,
  // Doubles.
  DAdd, DMul, DDiv, DMad, DEq, DNe, DLt, DGe, D2F, F2D, DFrac, DFrexp, DLdexp,
  // Memory.
  Sample, Load, ResInfo, UavRawLoad, UavRawStore, UavStructLoad, UavStructStore, LdsReadVec,
  LdsWriteVec, Fence,
};
// clang-format on

/// How an opcode reads or writes a register's words.
enum class Type : char {
  Float = 'f',
  Int = 'i',
  Double = 'd',
  Bits = 'b',   ///< Moved untouched. Modifiers take it for a float.
  Memory = 'm', ///< The destination is `mem`.
  None = '-',
};

struct OpcodeInfo {
  std::string_view name;
  Opcode opcode;
  std::string_view signature; ///< A Type for the result, a colon, and a Type for each source.
  std::string_view controls;  ///< The suffixes that it may have, but for scaling and `_sat`.
  std::string_view required;  ///< One of those that it must have.

  Type result() const { return static_cast<Type>(signature[0]); }
  Type source(std::size_t number) const { return static_cast<Type>(signature[2 + number]); }
  std::size_t source_count() const { return signature.size() - 2; }
  bool uses_doubles() const { return signature.find('d') != std::string_view::npos; }
};

/// An opcode with two names has two rows.
std::span<const OpcodeInfo> all_opcodes();

/// Names that are IL, but that we refuse.
struct RefusedOpcodes {
  std::string_view names; ///< With blanks between them.
  std::string_view reason;
  std::string_view hint;
};

std::span<const RefusedOpcodes> all_refused_opcodes();

} // namespace brooksim::il
