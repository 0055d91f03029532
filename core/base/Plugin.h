#pragma once

#include "core/base/HostBuffer.h"
#include <string>

namespace texelscope {

/// The address of a symbol in a plug-in, which is loaded on first use from lib/texelscope beside the
/// program's own folder. Throws Error with the system's reason.
const void* pluginSymbol(const std::string& plugin, const char* symbol);

/// Runs a program from the folder of the plug-ins, with the parts of `input` as its standard input. Returns
/// whether its output has filled `out`. Throws Error if it cannot be started.
bool runHelper(const std::string& helper, std::initializer_list<Bytes> input, WritableBytes out);

}  // namespace texelscope
