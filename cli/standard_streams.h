// Keeps a command from ending well when what it printed went nowhere.
#pragma once

#include <cstdio>

namespace brooksim::cli {

/// Gives each of stdin, stdout and stderr that is closed a descriptor on which every use fails.
/// Otherwise the next file to be opened would get that number, and the output with it.
void reserve_standard_streams();

/// Flushes stdout or stderr. Throws Error if anything written to it, now or earlier, was lost.
void require_written(std::FILE* stream);

} // namespace brooksim::cli
