// The session of a compiled program. Neither Brook+ nor CAL has a context to pass around, so a
// process has one, and with it one set of cards, whichever of the libraries it uses.
#pragma once

#include "session/session.h"

namespace brooksim {

/// What brcc was given, and on top of that BROOKSIM_OPTIONS. Throws Error if either is wrong.
Options process_options(std::string_view brcc_options);

/// The first call starts it. It finishes when the program exits, and is never destroyed, since
/// programs keep streams and resources in globals.
Session& process_session(std::string_view brcc_options);

/// Whether it has finished: what runs now is an exit handler or a static destructor.
bool is_exiting();

} // namespace brooksim
