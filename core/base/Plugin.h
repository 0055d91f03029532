#pragma once

#include <string>

namespace texelscope {

/// The address of a symbol in a plug-in, which is loaded on first use from lib/texelscope beside the
/// program's own folder. Throws Error with the system's reason.
const void* pluginSymbol(const std::string& plugin, const char* symbol);

}  // namespace texelscope
