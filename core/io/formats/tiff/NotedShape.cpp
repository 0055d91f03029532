#include "core/base/Text.h"
#include "core/io/formats/tiff/Dialects.h"
#include "core/io/text/Json.h"

namespace texelscope {
namespace {

/// One axis in tifffile's description. A space stands for an axis that has no letter yet.
struct NotedAxis {
    std::int64_t length;
    char letter = ' ';
};

/// The axes that are longer than 1, slowest first. Samples are channels, unless another axis is.
std::optional<std::vector<NotedAxis>> notedAxesOf(const nlohmann::json& note) {
    if (!note.is_object() || !note.contains("shape") || !note["shape"].is_array()) return std::nullopt;
    const nlohmann::json& shape = note["shape"];
    std::string names =
        note.contains("axes") && note["axes"].is_string() ? lowercased(note["axes"].get<std::string>()) : "";
    if (names.size() != shape.size()) names.assign(shape.size(), ' ');
    std::vector<NotedAxis> axes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (!shape[axis].is_number_unsigned() || shape[axis] == 0 || shape[axis] > maxAxisLength)
            return std::nullopt;
        if (shape[axis] == 1) continue;
        const char letter = names[axis] == 's' ? 'c' : names[axis];
        for (NotedAxis& slower : axes)
            if (slower.letter == letter) slower.letter = letter == 'c' ? 'b' : ' ';
        axes.push_back(
            {shape[axis], std::string_view("tzyxc").find(letter) == std::string_view::npos ? ' ' : letter});
    }
    return axes;
}

/// Replaces each space in `letters` with a letter that suits that axis and is still free. Returns false if an
/// axis has none.
bool chooseLetters(std::string& letters, std::size_t leading, const PageFormat& format) {
    const auto choose = [&](std::size_t axis, std::string_view choices) {
        const std::size_t free = choices.find_first_not_of(letters);
        if (letters[axis] == ' ' && free != std::string_view::npos) letters[axis] = choices[free];
        return letters[axis] != ' ';
    };
    bool fits = choose(leading + 1, "xyztb") && choose(leading, "yzxtb") &&
                (format.samples == 1 || choose(leading + 2, "czbt"));
    for (std::size_t axis = leading; axis-- > 0;) fits = fits && choose(axis, "ztbc");
    return fits;
}

}  // namespace

std::optional<std::pair<PageStack, bool>> notedStack(std::span<const TiffPage> pages) {
    const TiffPage& first = pages.front();
    if (first.note.empty()) return std::nullopt;
    nlohmann::json note;
    failureOf([&] { note = parsedJson(first.note); });
    std::optional<std::vector<NotedAxis>> axes = notedAxesOf(note);
    if (!axes) return std::nullopt;
    const bool named = std::ranges::count(*axes, ' ', &NotedAxis::letter) == 0;

    // The last axes are the page's own, whatever they stand for.
    const PageFormat& format = first.format;
    const std::array lengths{format.height, format.width, format.samples};
    std::string pageLetters(3, ' ');
    for (const std::size_t own :
         format.planar ? std::array<std::size_t, 3>{1, 0, 2} : std::array<std::size_t, 3>{2, 1, 0}) {
        if (lengths.at(own) == 1) continue;
        if (axes->empty() || axes->back().length != lengths.at(own)) return std::nullopt;
        pageLetters[own] = axes->back().letter;
        axes->pop_back();
    }
    PageStack stack;
    std::string letters;
    for (const auto& [length, letter] : *axes) {
        stack.shape.push_back(length);
        letters += letter;
    }
    letters += pageLetters;
    if (!chooseLetters(letters, axes->size(), format)) return std::nullopt;
    stack.letters = letters.substr(0, axes->size());
    if (format.samples == 1) letters.back() = 'c';  // A palette makes channels.
    stack.pageLetters = letters.substr(axes->size());

    const std::int64_t planes = productOf(stack.shape);
    const auto isPart = [&](const TiffPage& page) {
        return &page == &first || (page.note.empty() && page.format == format);
    };
    const std::span<const TiffPage> own = pages.first(std::min(planes, std::ssize(pages)));
    stack.pages.assign(own.begin(), std::ranges::find_if_not(own, isPart));
    if (note.contains("truncated") && note["truncated"] == true) {
        stack.pages.resize(1);
        appendPlanesInPlace(stack.pages, planes);
    } else if (stack.pages.size() == 1 && pages.size() == 1) {
        // Some versions do not say that they wrote one directory. Other programs keep the note when they drop
        // pages.
        failureOf([&] { appendPlanesInPlace(stack.pages, planes); });
    }
    if (std::ssize(stack.pages) != planes) return std::nullopt;
    return std::pair(std::move(stack), named);
}

}  // namespace texelscope
