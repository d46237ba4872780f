// The IR is always generated, which is quick. An object is named by the hash of that and of all
// that comes after it: LLVM, the CPU and our back end. So a cached object can never be stale. Only
// optimising and selecting instructions, which take nearly all the time, are saved.

#include "sim/jit/compiler.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "sim/jit/codegen.h"
#include "sim/jit/object_cache.h"
#include "sim/jit/split_blocks.h"

#include <fmt/format.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>

#include <mutex>

namespace brooksim::jit {
namespace {

/// The kernel is already simplified and vectorised, so few passes have anything left to do.
/// `reassociate` has a hash add last what it waits for the longest. In floats it only moves a
/// literal's sign, which can change no more than a NaN that is yet to be made canonical.
constexpr const char* passes = "function(mem2reg,early-cse,reassociate,adce,simplifycfg,"
                               "loop-mssa(licm),early-cse,simplifycfg),"
                               "coro-early,cgscc(coro-split),coro-cleanup";

constexpr std::array llvm_options{
    "brooksim",
    "-disable-machine-sink", // It moves a filter's arithmetic after all its loads, which then
                             // spill.
    "-disable-machine-licm", // This and those below take time quadratic in a kernel's length.
#ifdef __x86_64__
    "-x86-machine-combiner=false",
    "-disable-x86-domain-reassignment",
#endif
};

[[noreturn]] void fail(std::string_view cause) {
  throw Error(fmt::format("LLVM could not compile a kernel: {}", cause),
              "--engine interp runs without it");
}

void check(LLVMErrorRef error) {
  if (error)
    fail(Owned<char*, LLVMDisposeErrorMessage>(LLVMGetErrorMessage(error)).get());
}

std::string take_bytes(LLVMMemoryBufferRef buffer) {
  const Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer> owned(buffer);
  return {LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

} // namespace

class Compiler::Llvm {
public:
  explicit Llvm(const Target& target) {
    static std::once_flag initialized;
    std::call_once(initialized, [] {
      LLVMParseCommandLineOptions(llvm_options.size(), llvm_options.data(), "");
      LLVMInitializeNativeTarget();
      LLVMInitializeNativeAsmPrinter();
    });
    LLVMOrcLLJITRef jit = nullptr;
    check(LLVMOrcCreateLLJIT(&jit, nullptr));
    jit_.reset(jit);

    const char* triple = LLVMOrcLLJITGetTripleString(jit);
    LLVMTargetRef architecture = nullptr;
    if (char* cause = nullptr; LLVMGetTargetFromTriple(triple, &architecture, &cause))
      fail(take_message(cause));
    target_machine_.reset(LLVMCreateTargetMachine(architecture, triple, target.cpu.c_str(),
                                                  target.features.c_str(), LLVMCodeGenLevelDefault,
                                                  LLVMRelocPIC, LLVMCodeModelSmall));
  }

  void prepare(LLVMModuleRef module) const {
    LLVMSetTarget(module, LLVMOrcLLJITGetTripleString(jit_.get()));
    LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(jit_.get()));
  }

  std::string object_for(LLVMModuleRef module) const {
    char* report = nullptr;
    const bool is_broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &report);
    if (const std::string cause = take_message(report); is_broken)
      fail(cause);

    const Owned<LLVMPassBuilderOptionsRef, LLVMDisposePassBuilderOptions> options(
        LLVMCreatePassBuilderOptions());
    check(LLVMRunPasses(module, passes, target_machine_.get(), options.get()));
    split_blocks(module);
    LLVMMemoryBufferRef object = nullptr;
    if (char* cause = nullptr; LLVMTargetMachineEmitToMemoryBuffer(target_machine_.get(), module,
                                                                   LLVMObjectFile, &cause, &object))
      fail(take_message(cause));
    return take_bytes(object);
  }

  Entry link(const std::string& object, const std::string& name) const {
    check(LLVMOrcLLJITAddObjectFile(
        jit_.get(), LLVMOrcLLJITGetMainJITDylib(jit_.get()),
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "")));
    LLVMOrcExecutorAddress address = 0;
    check(LLVMOrcLLJITLookup(jit_.get(), &address, name.c_str()));
    return reinterpret_cast<Entry>(address); // NOLINT(performance-no-int-to-ptr): ORC's interface
  }

private:
  Owned<LLVMOrcLLJITRef, LLVMOrcDisposeLLJIT> jit_;
  Owned<LLVMTargetMachineRef, LLVMDisposeTargetMachine> target_machine_;
};

std::string_view back_end_digest() {
  return
#include "generated/back_end_digest.inc"
      ;
}

Compiler::Compiler(Target target, bool disk_cache, PathCounts* paths, std::string_view back_end)
    : target(std::move(target)), disk_cache_(disk_cache), paths_(paths), back_end_(back_end) {}

Compiler::~Compiler() = default;

Code Compiler::compile(const core::Kernel& kernel, const Specialization& specialization) {
  if (!llvm_)
    llvm_ = std::make_unique<Llvm>(target);
  Ir ir;
  llvm_->prepare(ir.module());
  const auto [function, storage_size] = generate(ir, kernel, specialization, target, paths_);
  const std::string key = content_hash(
      fmt::format("{}\n{}\n{}\n{}\n{}", LLVM_VERSION_STRING, target.cpu, target.features, back_end_,
                  take_bytes(LLVMWriteBitcodeToMemoryBuffer(ir.module()))));
  if (const auto known = linked_.find(key); known != linked_.end())
    return {known->second, storage_size, 0};

  const std::string name = "kernel_" + key;
  std::optional<std::string> object = disk_cache_ ? find_cached_object(key) : std::nullopt;
  if (!object) {
    LLVMSetValueName2(function, name.data(), name.size());
    object = llvm_->object_for(ir.module());
    if (disk_cache_)
      cache_object(key, *object);
  }
  return {linked_[key] = llvm_->link(*object, name), storage_size, 0};
}

} // namespace brooksim::jit
