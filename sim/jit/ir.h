// A thin layer over LLVM's C interface for writing one module. The C headers, unlike the C++ ones,
// compile in no time and are stable from one release to the next.
#pragma once

#include <llvm-c/Core.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace brooksim::jit {

using Ref = LLVMValueRef;
using Refs = std::vector<Ref>;
using IrType = LLVMTypeRef;
using IrBlock = LLVMBasicBlockRef;

/// Owns a handle of LLVM's, given the function that disposes of it.
template <auto dispose>
struct Disposer {
  template <class Handle>
  void operator()(Handle handle) const {
    dispose(handle);
  }
};
template <class Handle, auto dispose>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Disposer<dispose>>;

/// Copies a string that LLVM allocated, and frees it.
std::string take_message(char* message);

inline IrType type_of(Ref value) { return LLVMTypeOf(value); }
inline bool is_vector(Ref value) { return LLVMGetTypeKind(type_of(value)) == LLVMVectorTypeKind; }
inline unsigned lanes_of(Ref vector) { return LLVMGetVectorSize(type_of(vector)); }
inline IrType scalar_of(Ref value) {
  return is_vector(value) ? LLVMGetElementType(type_of(value)) : type_of(value);
}
/// `scalar`, or a vector of it if `model` is a vector.
inline IrType shaped_like(Ref model, IrType scalar) {
  return is_vector(model) ? LLVMVectorType(scalar, lanes_of(model)) : scalar;
}

/// A number of the same type as `model`, in every lane.
Ref like(Ref model, double number);

enum class Odds { Unknown, Likely, Unlikely };

class Ir {
  Owned<LLVMContextRef, LLVMContextDispose> context_;
  Owned<LLVMModuleRef, LLVMDisposeModule> module_;
  Owned<LLVMBuilderRef, LLVMDisposeBuilder> builder_, locals_;

public:
  using Body = std::function<void()>;

  Ir();

  LLVMContextRef context() const { return context_.get(); }
  LLVMModuleRef module() const { return module_.get(); }
  LLVMBuilderRef builder() const { return builder_.get(); }

  const IrType i1, i8, i32, i64, f32, f64, pointer;
  IrType integer(std::size_t bits) const { return LLVMIntTypeInContext(context(), bits); }
  Ref int32(std::int64_t number) const { return LLVMConstInt(i32, number, true); }
  Ref int64(std::int64_t number) const { return LLVMConstInt(i64, number, true); }
  Ref truth(bool value) const { return LLVMConstInt(i1, value, false); }

  /// Adds a function, and goes on inside it.
  Ref begin_function(const char* name, IrType result, std::vector<IrType> parameters);
  /// Goes on at the end of a block of another function.
  void resume_function(IrBlock block) const;
  void add_attribute(Ref function, std::string_view name, std::string_view value = {}) const;
  void annotate(Ref instruction, std::string_view kind, const Refs& operands) const;

  // Values.

  Ref binary(LLVMOpcode op, Ref a, Ref b) const { return LLVMBuildBinOp(builder(), op, a, b, ""); }
  Ref add(Ref a, Ref b) const { return binary(LLVMAdd, a, b); }
  Ref subtract(Ref a, Ref b) const { return binary(LLVMSub, a, b); }
  Ref multiply(Ref a, Ref b) const { return binary(LLVMMul, a, b); }
  Ref both(Ref a, Ref b) const { return binary(LLVMAnd, a, b); }
  Ref either(Ref a, Ref b) const { return binary(LLVMOr, a, b); }
  Ref complement(Ref a) const { return LLVMBuildNot(builder(), a, ""); }
  Ref compare(LLVMIntPredicate how, Ref a, Ref b) const {
    return LLVMBuildICmp(builder(), how, a, b, "");
  }
  Ref compare(LLVMRealPredicate how, Ref a, Ref b) const {
    return LLVMBuildFCmp(builder(), how, a, b, "");
  }
  Ref select(Ref condition, Ref a, Ref b) const {
    return LLVMBuildSelect(builder(), condition, a, b, "");
  }
  /// Converts each lane to `scalar`.
  Ref cast(LLVMOpcode op, Ref value, IrType scalar) const;
  /// Float to int. Out of range, it gives some number rather than poison.
  Ref truncate(Ref real) const;
  Ref splat(Ref scalar, unsigned lanes) const;
  Ref lane(Ref vector, unsigned lane) const;
  /// The vector whose lane i is lane `picks[i]` of the `sources`, laid end to end. A negative pick
  /// is any value. The sources have as many lanes as there are picks.
  Ref permute(const Refs& sources, const std::vector<int>& picks) const;
  /// Of like vectors, whose number is a power of two.
  Ref concatenate(std::span<const Ref> vectors) const;
  /// The first (0) or second (1) half of a vector's lanes.
  Ref half(Ref vector, unsigned which) const;
  /// The low (0) or high (1) words of a vector of 64-bit integers.
  Ref every_other_word(Ref vector, unsigned which) const;

  Ref call(IrType result, Ref callee, Refs arguments) const;
  /// `overloads` are the types that the intrinsic's full name would spell out.
  Ref intrinsic(std::string_view name, std::vector<IrType> overloads, Refs arguments) const;
  /// For the many intrinsics whose operands and result have one type.
  Ref intrinsic(std::string_view name, const Refs& arguments) const {
    return intrinsic(name, {type_of(arguments[0])}, arguments);
  }

  // Memory.

  /// A variable of the current function. LLVM keeps it in registers if it can.
  Ref local(IrType type) const;
  Ref local_bytes(std::size_t size) const;
  Ref get(Ref local) const { return load(LLVMGetAllocatedType(local), local); }
  /// The address `count` things of `size` bytes after `address`. `count` is not negative.
  Ref advance(Ref address, Ref count, std::size_t size = 1) const;
  Ref advance(Ref address, std::size_t bytes) const { return advance(address, int64(bytes)); }
  /// These assume no alignment.
  Ref load(IrType type, Ref address) const;
  Ref store(Ref value, Ref address) const;
  Ref gather(IrType vector, Ref addresses) const;
  void store_masked(Ref vector, Ref address, Ref mask) const;
  void copy(Ref to, Ref from, Ref bytes) const;

  // Control flow.

  IrBlock new_block() const;
  void enter(IrBlock block) const { LLVMPositionBuilderAtEnd(builder(), block); }
  void jump(IrBlock block) const { LLVMBuildBr(builder(), block); }
  void continue_in(IrBlock block) const;
  void branch(Ref condition, IrBlock if_true, IrBlock if_false, Odds odds = Odds::Unknown) const;
  /// Jumps to `otherwise` unless the condition holds.
  void proceed_if(Ref condition, IrBlock otherwise, Odds odds = Odds::Unknown) const;
  /// Runs one of two bodies, and returns what it did.
  Refs choose(Ref condition, Odds odds, const std::function<Refs()>& if_true,
              const std::function<Refs()>& if_false) const;
  /// Runs `first`, which may give up by jumping to the block that it is given, and then `second`.
  Refs attempt(const std::function<Refs(IrBlock)>& first,
               const std::function<Refs()>& second) const;
  void when(Ref condition, Odds odds, const Body& if_true, const Body& if_false = [] {}) const;
  /// Runs `body` for 0, step, 2 * step, ... below `end`, and at least once.
  void count(Ref end, Ref step, const std::function<void(Ref)>& body) const;
  /// Runs `body` for the position of each set bit, lowest first.
  void for_each_bit(Ref bits, const std::function<void(Ref)>& body) const;
};

} // namespace brooksim::jit
