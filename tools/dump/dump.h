// `--dump`: saves the streams of every launch, as in "0003-saxpy-y.npy". Inputs are saved as the
// launch found them, and outputs as it left them.
#pragma once

#include "sim/device/observer.h"

namespace brooksim {

struct DumpOptions {
  std::filesystem::path folder; ///< Empty for no dump.
  std::string format = "npy";   ///< Or "png".
};

/// Creates the folder, or throws Error.
std::unique_ptr<Observer> make_dumper(Engine& engine, const DumpOptions& options);

} // namespace brooksim
