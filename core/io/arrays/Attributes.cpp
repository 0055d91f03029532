#include "core/io/arrays/Attributes.h"

#include <algorithm>

#include "core/base/Text.h"

namespace texelscope {

const Attribute& attributeOf(const Attributes& attributes, std::string_view name) {
    static const Attribute none;
    const auto found = std::ranges::find(attributes, name, &Attribute::name);
    return found == attributes.end() ? none : *found;
}

std::vector<double> numbersOf(const Attribute& attribute) {
    std::vector<double> numbers = attribute.numbers;
    for (const std::string_view word : splitWords(attribute.text, " ,")) {
        const std::optional<double> number = toNumber<double>(word);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

bool isOneOf(std::string_view word, std::string_view words) {
    return std::ranges::count(splitWords(words), lowercased(word)) > 0;
}

}  // namespace texelscope
