// libaticalcl. It needs no device, and no calInit.

#include "sdk/cal/images.h"
#include "sdk/cal/library/entry_point.h"
#include "sdk/cal/targets.h"
#include "sdk/include/CAL/calcl.h"
#include "tools/analyze/costed_shader.h"

#include <algorithm>
#include <sstream>

using namespace brooksim::cal;

namespace {

void list_code(const TargetShader& code, CALLogFunction log) {
  if (log == nullptr)
    fail(CAL_RESULT_INVALID_PARAMETER, "'log' is a null pointer");
  std::istringstream lines(or_call_error(
      [&] { return brooksim::CostedShader(*code.shader, chip_of(code.target)).listing(); }));
  for (std::string line; std::getline(lines, line);)
    log((line + '\n').c_str());
}

} // namespace

CALresult calclGetVersion(CALuint* major, CALuint* minor, CALuint* imp) {
  return checked_call(__func__, [&] { get_version(major, minor, imp); });
}

const CALchar* calclGetErrorString() { return last_error.data(); }

CALresult calclCompile(CALobject* object, CALlanguage language, const CALchar* source,
                       CALtarget target) {
  return checked_call(__func__, [&] {
    CALobject& result = cleared(object, "object");
    if (number_of(language) != CAL_LANGUAGE_IL)
      fail(CAL_RESULT_INVALID_PARAMETER, "the only language is CAL_LANGUAGE_IL");
    result = compile_object(&required(source, "source"), number_of(target));
  });
}

CALresult calclAssembleObject(CALobject* object, CALCLprogramType /*type*/,
                              const CALchar* /*source*/, CALtarget /*target*/) {
  return checked_call(__func__, [&] {
    cleared(object, "object");
    fail(CAL_RESULT_NOT_SUPPORTED, "brooksim runs IL, and not the chip's own assembly language");
  });
}

CALresult calclFreeObject(CALobject object) {
  return checked_call(__func__, [&] { free_object(object); });
}

CALresult calclLink(CALimage* image, CALobject* objects, CALuint count) {
  return checked_call(__func__, [&] {
    CALimage& result = cleared(image, "image");
    result = link_image({&required(objects, "objects"), count});
  });
}

CALresult calclFreeImage(CALimage image) {
  return checked_call(__func__, [&] { free_image(image); });
}

CALresult calclImageGetSize(CALuint* size, CALimage image) {
  return checked_call(__func__, [&] {
    CALuint& result = cleared(size, "size");
    result = encode_image(image).size();
  });
}

CALresult calclImageWrite(CALvoid* buffer, CALuint size, CALimage image) {
  return checked_call(__func__, [&] {
    const std::string bytes = encode_image(image);
    if (size < bytes.size())
      fail(CAL_RESULT_INVALID_PARAMETER, "the image has {} bytes, and the buffer only {}",
           bytes.size(), size);
    std::ranges::copy(bytes, &required(static_cast<char*>(buffer), "buffer"));
  });
}

void calclDisassembleObject(const CALobject* object, CALLogFunction log) {
  checked_call(__func__, [&] { list_code(shader_of(required(object, "object")), log); });
}

void calclDisassembleImage(CALimage image, CALLogFunction log) {
  checked_call(__func__, [&] {
    for (const TargetShader& code : shaders_of(image))
      list_code(code, log);
  });
}
