// What CAL's compiler makes, and its runtime loads. The two are separate libraries, and a program
// may free in one what it got from the other, so both keep them here.
//
// An object is a checked shader for one target, and an image has an object for each of its targets.
// Every function here may be called from any thread, and throws CallError.
#pragma once

#include "grammar/il/shader.h"
#include "sdk/include/CAL/cal.h"

#include <span>

namespace brooksim::cal {

struct TargetShader {
  CALtarget target;
  /// It lasts as long as the process, since the tools' reports point into its text.
  const il::Shader* shader;
};

CALobject compile_object(std::string_view text, unsigned target);
TargetShader shader_of(CALobject object);
void free_object(CALobject object);

CALimage link_image(std::span<const CALobject> objects);
std::vector<TargetShader> shaders_of(CALimage image);
void free_image(CALimage image);

/// An image as a program stores it: a heading with the format's version, then for each target a
/// line with its number and the size of its IL, and that IL.
std::string encode_image(CALimage image);
CALimage decode_image(std::string_view bytes);

} // namespace brooksim::cal
