// `--profile`: adds up what each launch would have cost on the card. The engine runs as ever.
// Beside it, each shader is compiled to machine code, and sampler.h finds how often its blocks run.
#pragma once

#include "sim/device/observer.h"
#include "sim/runtime/runtime_observer.h"
#include "tools/explain/card_call.h"
#include "tools/profile/sampler.h"
#include "tools/profile/totals.h"

namespace brooksim::profile {

class Profiler : public Observer, public RuntimeObserver {
public:
  Profiler(Engine& engine, const Chip& chip) : engine_(engine), totals_{&board_of(chip)} {}

  /// For a runtime that has IL, before it launches. `domain` counts pixels or groups.
  void launching(const il::Shader& shader, const cost::ElementSizes& sizes, const Box& domain,
                 cost::Surroundings& surroundings);

  void launching(const PassEvent& event) override;
  void reducing(const FoldEvent& event) override;
  void before_reduction(const ReductionEvent& event) override;
  void transferred(const TransferEvent& event) override;

  const Totals& totals() const { return totals_; }

  /// On stderr.
  void report(bool json) const;

private:
  /// The launches of a shader that are expected to take much the same paths.
  struct Series {
    Sampler sampler;
    std::size_t revision = 0; ///< Of the sampler, when `work` was counted.
    cost::Work work;
  };

  struct ProfiledShader {
    CostedShader costed;
    cost::Code control_flow;
    KernelTotals& kernel;
    std::vector<double> runs;        ///< By block, summed over wavefronts.
    std::map<Extent, Series> series; ///< By the factor of a reduction.
  };

  struct PendingPass {
    ProfiledShader* shader;
    Extent factor;
    explain::CardPass pass;
  };

  /// A source, address translation, constant arrays, a reduction's factor, and a pass.
  using ShaderKey = std::tuple<const void*, bool, std::vector<std::size_t>, Extent, unsigned>;

  KernelTotals& totals_of(const void* source, const std::string& name, const Location& location);
  KernelTotals& count_call(const CallEvent& event);
  /// Null if it cannot be compiled.
  ProfiledShader* shader_for(const ShaderKey& key, KernelTotals& kernel,
                             const std::function<CostedShader()>& compile);
  ProfiledShader* shader_for(const CallEvent& event, const Technique& technique, unsigned pass);
  void add_launch(ProfiledShader& shader, const Box& domain, cost::Surroundings& surroundings,
                  const Extent& factor = {});

  Engine& engine_;
  Totals totals_;
  std::map<const void*, KernelTotals*> kernels_;
  std::map<ShaderKey, std::optional<ProfiledShader>> shaders_;
  std::vector<PendingPass> pending_; ///< Of the reduction that is about to run.
  std::uint64_t last_call_ = 0;
};

} // namespace brooksim::profile
