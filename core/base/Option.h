#pragma once

#include <functional>
#include <string>
#include <vector>

namespace texelscope {

/// A flag such as "--at", or an argument such as "FILE", with the function that takes its text.
struct Option {
    std::string name;
    /// The word that stands for the value in the help. A switch or an argument has none.
    std::string placeholder;
    std::string help;
    /// Takes the option's text, once for each time that the option is given. Throws Error for bad text.
    std::function<void(const std::string&)> take;
    bool required = false;
    bool repeats = false;
};

using Options = std::vector<Option>;

}  // namespace texelscope
