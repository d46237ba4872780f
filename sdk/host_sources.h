// The sources of compiled host code, read only so that reports can quote them.
#pragma once

#include "base/source.h"

#include <map>

namespace brooksim {

class HostSources {
public:
  /// The statement on that line. It is not quoted if the file has gone. Valid while this lives.
  Location locate(const std::string& path, std::uint32_t line);

private:
  std::map<std::string, SourceFile> files_;
};

} // namespace brooksim
