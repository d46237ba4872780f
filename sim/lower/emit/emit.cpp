#include "sim/lower/emit/emit.h"

#include "sim/lower/emit/clean.h"
#include "sim/lower/emit/listing.h"
#include "sim/lower/emit/select.h"
#include "sim/lower/emit/vectorize.h"

namespace brooksim {

EmittedShader emit_il(const typed::Kernel& kernel, const Profile& profile,
                      const Technique& technique, unsigned pass) {
  const emit::Shader shader{kernel, technique, bind_shader(kernel, profile, technique), pass};
  emit::Code code = emit::select_instructions(emit::shader_tree(shader, profile));
  emit::remove_dead_code(code);
  emit::propagate_copies(code);
  emit::vectorize(code);
  emit::coalesce_moves(code);
  return emit::listing(shader, code);
}

} // namespace brooksim
