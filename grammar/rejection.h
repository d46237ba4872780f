// How a stage of the front end abandons what it is working on: a file, a kernel or a statement.
#pragma once

#include "base/diagnostic.h"

namespace brooksim {

/// Never leaves `compile_module`. Whoever can carry on catches it and keeps the diagnostic.
struct Rejection {
  Diagnostic diagnostic; ///< Its message is empty if the cause has been reported already.
};

[[noreturn]] inline void reject(Location location, std::string message, std::string hint = {}) {
  throw Rejection{{Severity::Error, location, std::move(message), std::move(hint)}};
}

/// For what only a profile other than the default refuses.
inline Offer without_sdk(std::string_view option = "--sdk") {
  return {"--sdk default", std::string(", or leave out ").append(option)};
}

/// `message` says what AMD's compiler did: "crashes on ...".
inline Diagnostic refusal_under_1_4(Location location, std::string_view message,
                                    std::string_view remedy) {
  return {.location = location,
          .message = std::string("AMD's compiler ").append(message),
          .hint = std::string(remedy),
          .offer = without_sdk("--sdk 1.4")};
}

} // namespace brooksim
