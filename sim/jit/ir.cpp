#include "sim/jit/ir.h"

#include "sim/jit/calling.h"

#include <llvm/Config/llvm-config.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace brooksim::jit {
namespace {

Ref shuffle(const Ir& ir, Ref a, Ref b, const std::vector<int>& picks) {
  Refs mask;
  for (const int pick : picks)
    mask.push_back(pick < 0 ? LLVMGetPoison(ir.i32) : ir.int32(pick));
  return LLVMBuildShuffleVector(ir.builder(), a, b, LLVMConstVector(mask.data(), mask.size()), "");
}

/// Gives the phi its value on the way from the present block.
void add_incoming(const Ir& ir, Ref phi, Ref value) {
  IrBlock here = LLVMGetInsertBlock(ir.builder());
  LLVMAddIncoming(phi, &value, &here, 1);
}

/// Goes on at the top of a loop, and returns a phi that starts as `first`. A local would serve, but
/// for each one LLVM's mem2reg searches all the blocks after it.
Ref enter_loop(const Ir& ir, IrBlock top, Ref first) {
  IrBlock before = LLVMGetInsertBlock(ir.builder());
  ir.continue_in(top);
  Ref phi = LLVMBuildPhi(ir.builder(), type_of(first), "");
  LLVMAddIncoming(phi, &first, &before, 1);
  return phi;
}

} // namespace

std::string take_message(char* message) { return Owned<char*, LLVMDisposeMessage>(message).get(); }

Ref like(Ref model, double number) {
  IrType type = scalar_of(model);
  Ref scalar = LLVMGetTypeKind(type) == LLVMIntegerTypeKind
                   ? LLVMConstInt(type, static_cast<std::int64_t>(number), true)
                   : LLVMConstReal(type, number);
  if (!is_vector(model))
    return scalar;
  Refs lanes(lanes_of(model), scalar);
  return LLVMConstVector(lanes.data(), lanes.size());
}

Ir::Ir()
    : context_(LLVMContextCreate()), module_(LLVMModuleCreateWithNameInContext("", context())),
      builder_(LLVMCreateBuilderInContext(context())),
      locals_(LLVMCreateBuilderInContext(context())), i1(integer(1)), i8(integer(8)),
      i32(integer(32)), i64(integer(64)), f32(LLVMFloatTypeInContext(context())),
      f64(LLVMDoubleTypeInContext(context())), pointer(LLVMPointerTypeInContext(context(), 0)) {}

Ref Ir::begin_function(const char* name, IrType result, std::vector<IrType> parameters) {
  IrType type = LLVMFunctionType(result, parameters.data(), parameters.size(), false);
  Ref function = LLVMAddFunction(module(), name, type);
  enter(LLVMAppendBasicBlockInContext(context(), function, ""));
  IrBlock body = new_block();
  LLVMPositionBuilderBefore(locals_.get(), LLVMBuildBr(builder(), body));
  enter(body);
  return function;
}

void Ir::resume_function(IrBlock block) const {
  IrBlock entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
  LLVMPositionBuilderBefore(locals_.get(), LLVMGetBasicBlockTerminator(entry));
  enter(block);
}

void Ir::add_attribute(Ref function, std::string_view name, std::string_view value) const {
  const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          kind != 0 ? LLVMCreateEnumAttribute(context(), kind, 0)
                                    : LLVMCreateStringAttribute(context(), name.data(), name.size(),
                                                                value.data(), value.size()));
}

void Ir::annotate(Ref instruction, std::string_view kind, const Refs& operands) const {
  std::vector<LLVMMetadataRef> items(operands.size());
  std::ranges::transform(operands, items.begin(), LLVMValueAsMetadata);
  LLVMMetadataRef node = LLVMMDNodeInContext2(context(), items.data(), items.size());
  LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context(), kind.data(), kind.size()),
                  LLVMMetadataAsValue(context(), node));
}

Ref Ir::cast(LLVMOpcode op, Ref value, IrType scalar) const {
  return LLVMBuildCast(builder(), op, value, shaped_like(value, scalar), "");
}

Ref Ir::truncate(Ref real) const {
  Ref whole = cast(LLVMFPToSI, real, i32);
  return LLVMIsAConstantInt(whole) ? whole : LLVMBuildFreeze(builder(), whole, "");
}

Ref Ir::splat(Ref scalar, unsigned lanes) const {
  Ref nothing = LLVMGetPoison(LLVMVectorType(type_of(scalar), lanes));
  Ref first = LLVMBuildInsertElement(builder(), nothing, scalar, int32(0), "");
  return LLVMBuildShuffleVector(builder(), first, nothing,
                                LLVMConstNull(LLVMVectorType(i32, lanes)), "");
}

Ref Ir::lane(Ref vector, unsigned lane) const {
  return LLVMBuildExtractElement(builder(), vector, int32(lane), "");
}

Ref Ir::permute(const Refs& sources, const std::vector<int>& picks) const {
  // Each shuffle takes what is wanted from one more source, and keeps the lanes already placed.
  const int lanes = static_cast<int>(picks.size());
  std::vector<int> mask(lanes);
  std::ranges::transform(picks, mask.begin(), [&](int pick) { return pick < lanes ? pick : -1; });
  Ref result = sources[0];
  for (int source = 1; source < std::ssize(sources); ++source) {
    for (int i = 0; i < lanes; ++i)
      if (picks[i] / lanes == source)
        mask[i] = lanes + picks[i] % lanes;
    result = shuffle(*this, result, sources[source], mask);
    for (int i = 0; i < lanes; ++i)
      mask[i] = mask[i] < 0 ? -1 : i;
  }
  return result;
}

Ref Ir::concatenate(std::span<const Ref> vectors) const {
  if (vectors.size() == 1)
    return vectors[0];
  Ref low = concatenate(vectors.first(vectors.size() / 2));
  std::vector<int> picks(2 * lanes_of(low));
  std::iota(picks.begin(), picks.end(), 0);
  return shuffle(*this, low, concatenate(vectors.last(vectors.size() / 2)), picks);
}

Ref Ir::half(Ref vector, unsigned which) const {
  std::vector<int> picks(lanes_of(vector) / 2);
  std::iota(picks.begin(), picks.end(), which * picks.size());
  return shuffle(*this, vector, vector, picks);
}

Ref Ir::every_other_word(Ref vector, unsigned which) const {
  std::vector<int> picks(lanes_of(vector));
  for (unsigned i = 0; i < picks.size(); ++i)
    picks[i] = static_cast<int>(2 * i + which);
  Ref words = LLVMBuildBitCast(builder(), vector, LLVMVectorType(i32, 2 * picks.size()), "");
  return shuffle(*this, words, words, picks);
}

Ref Ir::call(IrType result, Ref callee, Refs arguments) const {
  std::vector<IrType> types(arguments.size());
  std::ranges::transform(arguments, types.begin(), type_of);
  IrType type = LLVMFunctionType(result, types.data(), types.size(), false);
  return LLVMBuildCall2(builder(), type, callee, arguments.data(), arguments.size(), "");
}

Ref Ir::intrinsic(std::string_view name, std::vector<IrType> overloads, Refs arguments) const {
  const unsigned id = LLVMLookupIntrinsicID(name.data(), name.size());
  Ref function = LLVMGetIntrinsicDeclaration(module(), id, overloads.data(), overloads.size());
  return call(LLVMGetReturnType(LLVMGlobalGetValueType(function)), function, std::move(arguments));
}

Ref Ir::local(IrType type) const { return LLVMBuildAlloca(locals_.get(), type, ""); }

Ref Ir::local_bytes(std::size_t size) const {
  Ref bytes = local(LLVMArrayType2(i8, size));
  LLVMSetAlignment(bytes, cache_line);
  return bytes;
}

Ref Ir::advance(Ref address, Ref count, std::size_t size) const {
  // A vector of counts stays 32 bits wide, as the gather instructions take it.
  if (!is_vector(count))
    count = LLVMBuildZExtOrBitCast(builder(), count, i64, "");
  return LLVMBuildGEP2(builder(), LLVMArrayType2(i8, size), address, &count, 1, "");
}

Ref Ir::load(IrType type, Ref address) const {
  Ref value = LLVMBuildLoad2(builder(), type, address, "");
  LLVMSetAlignment(value, 1);
  return value;
}

Ref Ir::store(Ref value, Ref address) const {
  Ref instruction = LLVMBuildStore(builder(), value, address);
  LLVMSetAlignment(instruction, 1);
  return instruction;
}

// Before LLVM 22, these two intrinsics take an alignment after the address.
Ref Ir::gather(IrType vector, Ref addresses) const {
  Refs arguments{addresses, splat(truth(true), LLVMGetVectorSize(vector)), LLVMGetPoison(vector)};
  if constexpr (LLVM_VERSION_MAJOR < 22)
    arguments.insert(arguments.begin() + 1, int32(1));
  return intrinsic("llvm.masked.gather", {vector, type_of(addresses)}, arguments);
}

void Ir::store_masked(Ref vector, Ref address, Ref mask) const {
  Refs arguments{vector, address, mask};
  if constexpr (LLVM_VERSION_MAJOR < 22)
    arguments.insert(arguments.begin() + 2, int32(1));
  intrinsic("llvm.masked.store", {type_of(vector), pointer}, arguments);
}

void Ir::copy(Ref to, Ref from, Ref bytes) const {
  LLVMBuildMemCpy(builder(), to, 1, from, 1, bytes);
}

IrBlock Ir::new_block() const {
  Ref function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder()));
  return LLVMAppendBasicBlockInContext(context(), function, "");
}

void Ir::continue_in(IrBlock block) const {
  jump(block);
  enter(block);
}

void Ir::branch(Ref condition, IrBlock if_true, IrBlock if_false, Odds odds) const {
  Ref instruction = LLVMBuildCondBr(builder(), condition, if_true, if_false);
  constexpr int often = 200;
  constexpr std::string_view tag = "branch_weights";
  LLVMMetadataRef name = LLVMMDStringInContext2(context(), tag.data(), tag.size());
  if (odds != Odds::Unknown)
    annotate(instruction, "prof",
             {LLVMMetadataAsValue(context(), name), int32(odds == Odds::Likely ? often : 1),
              int32(odds == Odds::Likely ? 1 : often)});
}

void Ir::proceed_if(Ref condition, IrBlock otherwise, Odds odds) const {
  IrBlock next = new_block();
  branch(condition, next, otherwise, odds);
  enter(next);
}

Refs Ir::choose(Ref condition, Odds odds, const std::function<Refs()>& if_true,
                const std::function<Refs()>& if_false) const {
  const auto if_it_holds = [&](IrBlock otherwise) {
    proceed_if(condition, otherwise, odds);
    return if_true();
  };
  return attempt(if_it_holds, if_false);
}

Refs Ir::attempt(const std::function<Refs(IrBlock)>& first,
                 const std::function<Refs()>& second) const {
  IrBlock otherwise = new_block(), join = new_block();
  std::array<IrBlock, 2> blocks{};
  std::array<Refs, 2> results;
  for (unsigned arm = 0; arm < 2; ++arm) {
    if (arm == 1)
      enter(otherwise);
    results[arm] = arm == 0 ? first(otherwise) : second();
    blocks[arm] = LLVMGetInsertBlock(builder());
    jump(join);
  }
  enter(join);
  Refs merged;
  for (std::size_t i = 0; i < results[0].size(); ++i) {
    std::array incoming{results[0][i], results[1][i]};
    merged.push_back(LLVMBuildPhi(builder(), type_of(incoming[0]), ""));
    LLVMAddIncoming(merged.back(), incoming.data(), blocks.data(), 2);
  }
  return merged;
}

void Ir::when(Ref condition, Odds odds, const Body& if_true, const Body& if_false) const {
  const auto without_results = [](const Body& body) {
    return [&body] {
      body();
      return Refs{};
    };
  };
  choose(condition, odds, without_results(if_true), without_results(if_false));
}

void Ir::count(Ref end, Ref step, const std::function<void(Ref)>& body) const {
  IrBlock top = new_block();
  Ref current = enter_loop(*this, top, int32(0));
  body(current);
  Ref next = add(current, step);
  add_incoming(*this, current, next);
  proceed_if(compare(LLVMIntUGE, next, end), top);
}

void Ir::for_each_bit(Ref bits, const std::function<void(Ref)>& body) const {
  IrBlock top = new_block();
  IrBlock done = new_block();
  Ref remaining = enter_loop(*this, top, bits);
  proceed_if(compare(LLVMIntNE, remaining, int64(0)), done);
  body(intrinsic("llvm.cttz", {remaining, truth(true)}));
  add_incoming(*this, remaining, both(remaining, subtract(remaining, int64(1))));
  jump(top);
  enter(done);
}

} // namespace brooksim::jit
