#pragma once

#include <filesystem>
#include <string>

namespace texelscope {

/// Whether what was given as a path starts with http://, https:// or s3://, in any case.
bool isUrl(const std::filesystem::path& path);

/// A path as it may be shown or stored. A URL loses its user, password and query, which can be secrets.
std::string withoutSecrets(const std::filesystem::path& path);

/// A path that means the same from any working folder. URLs and demos' names are returned as they are.
std::filesystem::path absolutePlace(const std::filesystem::path& path);

}  // namespace texelscope
