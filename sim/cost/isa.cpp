#include "sim/cost/isa.h"

#include <stdexcept>

namespace brooksim::cost {

OpcodeInfo describe(Opcode opcode) {
  using Name = std::string_view;
  const auto real = [](Name name, Slots slots = Slots::Any) {
    return OpcodeInfo{name, Unit::Alu, slots, Reads::Floats, true};
  };
  const auto of_reals = [](Name name, Slots slots = Slots::Any) {
    return OpcodeInfo{name, Unit::Alu, slots, Reads::Floats};
  };
  const auto integer = [](Name name, Slots slots = Slots::Any) {
    return OpcodeInfo{name, Unit::Alu, slots, Reads::Words};
  };
  const auto wide = [](Name name, Slots slots) {
    return OpcodeInfo{name, Unit::Alu, slots, Reads::Doubles};
  };
  const auto other = [](Name name, Unit unit, Space space = Space::None) {
    return OpcodeInfo{name, unit, Slots::None, Reads::Words, false, space};
  };

  using enum Opcode;
  switch (opcode) {
  case Mov: return {"MOV", Unit::Alu, Slots::Any, Reads::Signs};
  case MovFloat: return real("MOV");
  case Add: return real("ADD");
  case Mul: return real("MUL");
  case MulIeee: return real("MUL_IEEE");
  case MulAdd: return real("MULADD");
  case MulAddIeee: return real("MULADD_IEEE");
  case Min: return real("MIN_DX10");
  case Max: return real("MAX_DX10");
  case Floor: return real("FLOOR");
  case Ceil: return real("CEIL");
  case Trunc: return real("TRUNC");
  case RoundEven: return real("RNDNE");
  case Fract: return real("FRACT");
  case Dot: return real("DOT4", Slots::Quad);
  case DotIeee: return real("DOT4_IEEE", Slots::Quad);
  case SetE: return real("SETE");
  case SetNe: return real("SETNE");
  case SetGt: return real("SETGT");
  case SetGe: return real("SETGE");
  case MaskE: return of_reals("SETE_DX10");
  case MaskNe: return of_reals("SETNE_DX10");
  case MaskGt: return of_reals("SETGT_DX10");
  case MaskGe: return of_reals("SETGE_DX10");
  case CndE: return real("CNDE");
  case CndGt: return real("CNDGT");
  case Recip: return real("RECIP", Slots::T);
  case RecipSqrt: return real("RECIPSQRT", Slots::T);
  case Sqrt: return real("SQRT_IEEE", Slots::T);
  case Exp: return real("EXP_IEEE", Slots::T);
  case Log: return real("LOG", Slots::T);
  case Sin: return real("SIN", Slots::T);
  case Cos: return real("COS", Slots::T);
  case FloatToInt: return of_reals("FLT_TO_INT", Slots::T);
  case FloatToUint: return of_reals("FLT_TO_UINT", Slots::T);
  case IntToFloat: return integer("INT_TO_FLT", Slots::T);
  case UintToFloat: return integer("UINT_TO_FLT", Slots::T);

  case AddInt: return integer("ADD_INT");
  case SubInt: return integer("SUB_INT");
  case And: return integer("AND_INT");
  case Or: return integer("OR_INT");
  case Xor: return integer("XOR_INT");
  case Not: return integer("NOT_INT");
  case ShiftLeft: return integer("LSHL_INT", Slots::Shift);
  case ShiftRightInt: return integer("ASHR_INT", Slots::Shift);
  case ShiftRightUint: return integer("LSHR_INT", Slots::Shift);
  case MinInt: return integer("MIN_INT");
  case MaxInt: return integer("MAX_INT");
  case MinUint: return integer("MIN_UINT");
  case MaxUint: return integer("MAX_UINT");
  case MulLow: return integer("MULLO_INT", Slots::T);
  case MulHighInt: return integer("MULHI_INT", Slots::T);
  case MulHighUint: return integer("MULHI_UINT", Slots::T);
  case RecipUint: return integer("RECIP_UINT", Slots::T);
  case MaskEInt: return integer("SETE_INT");
  case MaskNeInt: return integer("SETNE_INT");
  case MaskGtInt: return integer("SETGT_INT");
  case MaskGeInt: return integer("SETGE_INT");
  case MaskGtUint: return integer("SETGT_UINT");
  case MaskGeUint: return integer("SETGE_UINT");
  case CndEInt: return integer("CNDE_INT");

  case Add64: return wide("ADD_64", Slots::Pair);
  case Mul64: return wide("MUL_64", Slots::Quad);
  case MulAdd64: return wide("MULADD_64", Slots::Quad);
  case Fract64: return wide("FRACT_64", Slots::Pair);
  case Ldexp64: return wide("LDEXP_64", Slots::Pair);
  case Frexp64: return wide("FREXP_64", Slots::Quad);
  case MaskE64: return wide("SETE_64", Slots::Pair);
  case MaskGt64: return wide("SETGT_64", Slots::Pair);
  case MaskGe64: return wide("SETGE_64", Slots::Pair);
  case Narrow: return wide("FLT64_TO_FLT32", Slots::Pair);
  case Widen: return wide("FLT32_TO_FLT64", Slots::Pair);

  case Div64: return wide("ddiv", Slots::Quad);
  case Asin: return real("asin");
  case Acos: return real("acos");
  case Atan: return real("atan");

  case Sample: return other("SAMPLE", Unit::Fetch);
  case Load: return other("LD", Unit::Fetch);
  case TextureSize: return other("GET_TEXTURE_RESINFO", Unit::Fetch);
  case ReadConstant: return other("VFETCH", Unit::Fetch);
  case ReadGlobal:
  case ReadUav: return other("MEM_READ", Unit::Fetch, Space::Linear);
  case ReadScratch: return other("SCRATCH_READ", Unit::Fetch, Space::Scratch);
  case ReadShared: return other("LOCAL_DS_READ", Unit::Fetch, Space::Shared);
  case WriteOutput: return other("EXPORT", Unit::Export);
  case WriteGlobal:
  case WriteUav: return other("MEM_EXPORT", Unit::Export, Space::Linear);
  case WriteScratch: return other("MEM_SCRATCH", Unit::Export, Space::Scratch);
  case WriteShared: return other("LOCAL_DS_WRITE", Unit::Export, Space::Shared);
  case Preload: return other("preloaded", Unit::Sequencer);
  case Barrier: return other("BARRIER", Unit::Sequencer);
  }
  throw std::logic_error("not an opcode");
}

} // namespace brooksim::cost
