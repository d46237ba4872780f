#include "grammar/il/opcodes.h"

namespace brooksim::il {
namespace {

constexpr OpcodeInfo opcode_table[] = {
    {"mov", Opcode::Mov, "b:b"},
    {"cmov_logical", Opcode::CmovLogical, "b:ibb"},
    {"cmov", Opcode::Cmov, "b:fb"},
    {"cmp", Opcode::Cmp, "b:fbb", "relop cmpval", "relop"},

    {"add", Opcode::Add, "f:ff"},
    {"sub", Opcode::Sub, "f:ff"},
    {"mul", Opcode::Mul, "f:ff", "ieee"},
    {"mad", Opcode::Mad, "f:fff", "ieee"},
    {"div", Opcode::Div, "f:ff", "zeroop"},
    {"mod", Opcode::Mod, "f:ff"},
    {"abs", Opcode::Abs, "f:f"},
    {"sgn", Opcode::Sgn, "f:f"},
    {"min", Opcode::Min, "f:ff", "ieee"},
    {"max", Opcode::Max, "f:ff", "ieee"},
    {"clamp", Opcode::Clamp, "f:fff"},
    {"lrp", Opcode::Lrp, "f:fff"},
    {"frc", Opcode::Frc, "f:f"},
    {"rnd", Opcode::Rnd, "f:f"},
    {"flr", Opcode::RoundNeginf, "f:f"},
    {"round_neginf", Opcode::RoundNeginf, "f:f"},
    {"round_plusinf", Opcode::RoundPlusinf, "f:f"},
    {"round_posinf", Opcode::RoundPlusinf, "f:f"},
    {"round_z", Opcode::RoundZ, "f:f"},
    {"round_nearest", Opcode::RoundNearest, "f:f"},
    {"pireduce", Opcode::PiReduce, "f:f"},
    {"sqrt_vec", Opcode::SqrtVec, "f:f"},
    {"rsq_vec", Opcode::RsqVec, "f:f"},
    {"exp_vec", Opcode::ExpVec, "f:f"},
    {"log_vec", Opcode::LogVec, "f:f"},
    {"sin_vec", Opcode::SinVec, "f:f"},
    {"cos_vec", Opcode::CosVec, "f:f"},
    {"tan_vec", Opcode::TanVec, "f:f"},
    {"eq", Opcode::Eq, "i:ff"},
    {"ne", Opcode::Ne, "i:ff"},
    {"lt", Opcode::Lt, "i:ff"},
    {"ge", Opcode::Ge, "i:ff"},
    {"set", Opcode::Set, "f:ff", "relop", "relop"},

    {"dp2", Opcode::Dp2, "f:ff", "ieee"},
    {"dp3", Opcode::Dp3, "f:ff", "ieee"},
    {"dp4", Opcode::Dp4, "f:ff", "ieee"},
    {"crs", Opcode::Crs, "f:ff"},

    {"rcp", Opcode::Rcp, "f:f", "zeroop"},
    {"rsq", Opcode::Rsq, "f:f", "zeroop"},
    {"sqrt", Opcode::Sqrt, "f:f"},
    {"log", Opcode::Log, "f:f", "zeroop"},
    {"ln", Opcode::Ln, "f:f", "zeroop"},
    {"exp", Opcode::Exp, "f:f"},
    {"exn", Opcode::Exn, "f:f"},
    {"pow", Opcode::Pow, "f:ff"},
    {"sin", Opcode::Sin, "f:f"},
    {"cos", Opcode::Cos, "f:f"},
    {"tan", Opcode::Tan, "f:f"},
    {"asin", Opcode::Asin, "f:f"},
    {"acos", Opcode::Acos, "f:f"},
    {"atan", Opcode::Atan, "f:f"},
    {"sincos", Opcode::SinCos, "f:f"},

    {"iadd", Opcode::IAdd, "i:ii"},
    {"inegate", Opcode::INegate, "i:i"},
    {"imul", Opcode::IMul, "i:ii"},
    {"umul", Opcode::IMul, "i:ii"},
    {"imad", Opcode::IMad, "i:iii"},
    {"umad", Opcode::IMad, "i:iii"},
    {"imul_high", Opcode::IMulHigh, "i:ii"},
    {"umul_high", Opcode::UMulHigh, "i:ii"},
    {"udiv", Opcode::UDiv, "i:ii"},
    {"umod", Opcode::UMod, "i:ii"},
    {"imin", Opcode::IMin, "i:ii"},
    {"imax", Opcode::IMax, "i:ii"},
    {"umin", Opcode::UMin, "i:ii"},
    {"umax", Opcode::UMax, "i:ii"},
    {"ieq", Opcode::IEq, "i:ii"},
    {"ine", Opcode::INe, "i:ii"},
    {"ilt", Opcode::ILt, "i:ii"},
    {"ige", Opcode::IGe, "i:ii"},
    {"ult", Opcode::ULt, "i:ii"},
    {"uge", Opcode::UGe, "i:ii"},
    {"and", Opcode::And, "i:ii"},
    {"iand", Opcode::And, "i:ii"},
    {"ior", Opcode::Or, "i:ii"},
    {"ixor", Opcode::Xor, "i:ii"},
    {"inot", Opcode::Not, "i:i"},
    {"ishl", Opcode::IShl, "i:ii"},
    {"ishr", Opcode::IShr, "i:ii"},
    {"ushr", Opcode::UShr, "i:ii"},
    {"ftoi", Opcode::FtoI, "i:f"},
    {"ftou", Opcode::FtoU, "i:f"},
    {"itof", Opcode::ItoF, "f:i"},
    {"utof", Opcode::UtoF, "f:i"},

    {"dadd", Opcode::DAdd, "d:dd"},
    {"dmul", Opcode::DMul, "d:dd"},
    {"ddiv", Opcode::DDiv, "d:dd"},
    {"dmad", Opcode::DMad, "d:ddd"},
    {"deq", Opcode::DEq, "i:dd"},
    {"dne", Opcode::DNe, "i:dd"},
    {"dlt", Opcode::DLt, "i:dd"},
    {"dge", Opcode::DGe, "i:dd"},
    {"d2f", Opcode::D2F, "f:d"},
    {"f2d", Opcode::F2D, "d:f"},
    {"dfrac", Opcode::DFrac, "d:d"},
    {"dfrexp", Opcode::DFrexp, "i:d"},
    {"dldexp", Opcode::DLdexp, "d:di"},

    {"sample", Opcode::Sample, "b:f", "resource sampler aoffimmi", "resource"},
    {"load", Opcode::Load, "b:i", "resource sampler aoffimmi", "resource"},
    {"resinfo", Opcode::ResInfo, "b:i", "resource uint", "resource"},
    {"uav_raw_load", Opcode::UavRawLoad, "i:i", "id cached uncached", "id"},
    {"uav_raw_store", Opcode::UavRawStore, "m:ib", "id", "id"},
    {"uav_struct_load", Opcode::UavStructLoad, "i:i", "id cached uncached", "id"},
    {"uav_struct_store", Opcode::UavStructStore, "m:ib", "id", "id"},
    {"lds_read_vec", Opcode::LdsReadVec, "i:i", "neighborexch sharingmode"},
    {"lds_write_vec", Opcode::LdsWriteVec, "m:b", "loffset sharingmode"},
    {"fence", Opcode::Fence, "-:", "threads lds memory sr mem read write only"},
};

constexpr std::string_view later_chips = "came with the Radeon HD 5000; no R700 has it";

constexpr RefusedOpcodes refused_table[] = {
    {"bitalign bytealign f2u4 u4lerp unpack0 unpack1 unpack2 unpack3 sad sadhi sad4 ibit_extract "
     "ubit_extract ubit_insert ubit_reverse bfi bfm icbits ffb icarry iborrow f2f16 f162f",
     later_chips, "build it from shifts and masks"},
    {"imul24 umul24 imad24 umad24", later_chips, "use imul, umul, imad or umad"},
    {"i64add i64sub i64eq i64ne i64lt i64ge i64min i64max i64negate i64shl i64shr i64mul u64lt "
     "u64ge u64min u64max u64shr u64mul u64div u64mod",
     later_chips, "work on two 32-bit halves"},
    {"fma", later_chips, "use mad_ieee"},
    {"dsqrt drcp drsq dmin dmax dmov dmovc", later_chips,
     "build it from ddiv, dlt, mov and cmov_logical"},
    {"dcl_uav dcl_arena_uav dcl_typeless_uav uav_load uav_store uav_arena_load uav_arena_store",
     later_chips, "use a raw or a structured UAV, or g[]"},
    {"uav_add uav_sub uav_rsub uav_min uav_max uav_umin uav_umax uav_and uav_or uav_xor uav_cmp "
     "uav_uinc uav_udec uav_read lds_add lds_sub lds_rsub lds_inc lds_dec lds_min lds_max lds_umin "
     "lds_umax lds_and lds_or lds_xor lds_cmp lds_mskor lds_read_add lds_read_sub lds_read_rsub "
     "lds_read_inc lds_read_dec lds_read_min lds_read_max lds_read_umin lds_read_umax lds_read_and "
     "lds_read_or lds_read_xor lds_read_xchg lds_read_cmp_xchg append_buf_alloc append_buf_consume",
     later_chips, "there are no atomics: give each thread its own element, and reduce afterwards"},
    {"dcl_gds dcl_struct_gds gds", later_chips, "use g[]"},
    {"dcl_lds dcl_struct_lds lds_load lds_store", later_chips,
     "a thread writes only its own shared memory: use dcl_lds_size_per_thread, lds_write_vec and "
     "lds_read_vec"},
    {"dcl_shared_temp init_shared_registers",
     "is for the registers that wavefronts share, which are not simulated",
     "use shared memory or g[]"},
    {"dsx dsy texld texldb texldd texldms texweight sample_b sample_c sample_g sample_l fetch4 lod "
     "getlod mmul transpose det dist dst lit logp expp faceforward fwidth len nrm reflect noise "
     "project colorclamp dp2add kill emit cut il_vs il_gs",
     "is for graphics, which is not simulated"},
};

} // namespace

std::span<const OpcodeInfo> all_opcodes() { return opcode_table; }
std::span<const RefusedOpcodes> all_refused_opcodes() { return refused_table; }

} // namespace brooksim::il
