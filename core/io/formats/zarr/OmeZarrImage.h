#pragma once

#include <nlohmann/json.hpp>

#include "core/io/Format.h"
#include "core/io/formats/zarr/ZarrFiles.h"

namespace texelscope {

/// The image in a group whose OME attributes have "multiscales". May also throw the JSON library's errors.
Dataset omeZarrImage(const ZarrFiles& files, const std::string& group, const nlohmann::json& ome,
                     const OpenOptions& options);

}  // namespace texelscope
