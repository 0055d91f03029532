#pragma once

#include <string>
#include <string_view>

namespace texelscope {

/// A 128-bit hash of `text`, as 32 hexadecimal digits. The hash is the same on every run, but not
/// cryptographic.
std::string digestOf(std::string_view text);

}  // namespace texelscope
