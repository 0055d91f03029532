#pragma once

#include "app/Command.h"
#include "core/engine/graph/Filter.h"

#include <fmt/format.h>

namespace texelscope {

/// An option that takes one of `names`, which are in the order of the enumeration.
template <class Choice>
Option choiceOption(std::string name, std::span<const std::string_view> names, std::string help,
                    Choice& target) {
    return {std::move(name), fmt::format("{}", fmt::join(names, "|")), std::move(help),
            [names, &target](const std::string& text) {
                target = static_cast<Choice>(parseChoice(text, names, "it"));
            }};
}

}  // namespace texelscope
