#pragma once

#include "app/Command.h"

#include <array>
#include <span>

namespace texelscope {

inline constexpr std::array<std::string_view, 4> referenceNames{"man", "bash", "zsh", "fish"};

/// The manual page or a shell's completions. `kind` is an index into `referenceNames`, and the window's
/// command must be first.
std::string referenceText(std::size_t kind, std::span<const Command> commands);

}  // namespace texelscope
