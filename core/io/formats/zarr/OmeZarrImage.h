#pragma once

#include <chrono>
#include <nlohmann/json.hpp>

#include "core/io/Format.h"

namespace texelscope {

/// The image in a group whose OME attributes have "multiscales". May also throw the JSON library's errors.
Dataset omeZarrImage(const std::filesystem::path& folder, const nlohmann::json& ome,
                     const OpenOptions& options, std::chrono::system_clock::time_point opened);

}  // namespace texelscope
