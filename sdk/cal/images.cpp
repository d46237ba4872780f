#include "sdk/cal/images.h"

#include "sdk/cal/error.h"
#include "sdk/cal/targets.h"
#include "sim/lower/il/lower.h"

#include <map>
#include <mutex>
#include <sstream>

// The program holds pointers to these, which are checked before they are followed.
struct CALobjectRec {
  brooksim::cal::TargetShader code;
};
struct CALimageRec {
  std::vector<brooksim::cal::TargetShader> shaders;
};

namespace brooksim::cal {
namespace {

constexpr std::string_view image_heading = "brooksim CAL image, version 1\n";

template <class Record>
class LivePointers {
public:
  explicit LivePointers(const char* noun) : noun_(noun) {}

  Record* add(Record record) {
    auto made = std::make_unique<Record>(std::move(record));
    const std::scoped_lock lock(mutex_);
    return records_.emplace(made.get(), std::move(made)).first->first;
  }

  Record get(Record* pointer) {
    const std::scoped_lock lock(mutex_);
    return *find(pointer)->second;
  }

  void erase(Record* pointer) {
    const std::scoped_lock lock(mutex_);
    records_.erase(find(pointer));
  }

private:
  auto find(Record* pointer) {
    const auto found = records_.find(pointer);
    if (found == records_.end())
      fail(CAL_RESULT_BAD_HANDLE, "the pointer is not to an {}, or that has been freed", noun_);
    return found;
  }

  const char* noun_;
  std::mutex mutex_;
  std::map<Record*, std::unique_ptr<Record>> records_;
};

/// CAL has no context to keep them in.
struct Store {
  LivePointers<CALobjectRec> objects{"object"};
  LivePointers<CALimageRec> images{"image"};
  std::mutex mutex;
  std::map<std::pair<CALtarget, std::string_view>, il::Shader> shaders; ///< By their own text.
  unsigned compiled = 0;
};

Store& store() {
  static Store instance;
  return instance;
}

TargetShader compile_for(std::string_view text, unsigned target_number) {
  const Chip& chip = chip_of(target_number);
  const CALtarget target = target_of(chip);
  Store& all = store();
  const std::scoped_lock lock(all.mutex);
  if (const auto known = all.shaders.find({target, text}); known != all.shaders.end())
    return {target, &known->second};

  il::Shader shader = il::compile_shader(
      {fmt::format("shader{}.il", ++all.compiled), std::string(text)}, il::features_of(chip));
  if (has_errors(shader.diagnostics)) {
    std::string errors;
    for (const Diagnostic& diagnostic : shader.diagnostics)
      errors += diagnostic.severity == Severity::Error ? render(diagnostic) : "";
    throw CallError(CAL_RESULT_ERROR, errors);
  }
  const std::string_view own_text = shader.source->text;
  return {target,
          &all.shaders.emplace(std::pair(target, own_text), std::move(shader)).first->second};
}

} // namespace

CALobject compile_object(std::string_view text, unsigned target) {
  return store().objects.add({compile_for(text, target)});
}

TargetShader shader_of(CALobject object) { return store().objects.get(object).code; }

void free_object(CALobject object) { store().objects.erase(object); }

CALimage link_image(std::span<const CALobject> objects) {
  if (objects.empty())
    fail(CAL_RESULT_INVALID_PARAMETER, "there is no object to link");
  CALimageRec image;
  for (CALobject object : objects)
    image.shaders.push_back(shader_of(object));
  return store().images.add(std::move(image));
}

std::vector<TargetShader> shaders_of(CALimage image) { return store().images.get(image).shaders; }

void free_image(CALimage image) { store().images.erase(image); }

std::string encode_image(CALimage image) {
  std::string bytes(image_heading);
  for (const auto& [target, shader] : shaders_of(image))
    bytes += fmt::format("{} {}\n{}", number_of(target), shader->source->text.size(),
                         shader->source->text);
  return bytes + "end\n";
}

CALimage decode_image(std::string_view bytes) {
  if (!bytes.starts_with(image_heading))
    fail(CAL_RESULT_ERROR, "this is not an image that brooksim wrote. One of AMD's holds machine "
                           "code, which brooksim does not run: compile its IL again");
  CALimageRec image;
  for (bytes.remove_prefix(image_heading.size());
       image.shaders.empty() || !bytes.starts_with("end\n");) {
    const std::size_t start = bytes.find('\n') + 1; // npos + 1 is 0
    std::istringstream line{std::string(bytes.substr(0, start))};
    unsigned target = 0;
    std::size_t size = 0;
    if (!(line >> target >> size) || size > bytes.size() - start)
      fail(CAL_RESULT_ERROR, "the image is damaged or cut short");
    image.shaders.push_back(compile_for(bytes.substr(start, size), target));
    bytes.remove_prefix(start + size);
  }
  return store().images.add(std::move(image));
}

} // namespace brooksim::cal
