#include "app/commands/Publishing.h"
#include "app/ChoiceOption.h"
#include "app/commands/Viewing.h"
#include "core/base/Text.h"
#include "core/view/Wording.h"
#include "core/view/figures/Drawing.h"
#include "core/view/movies/MovieEncoder.h"
#include <ranges>

namespace texelscope {

Options Publishing::figureOptions() {
    const auto partsOption = [this](std::string name, std::string help, bool shows) {
        return Option{
            .name = std::move(name),
            .placeholder = "PARTS",
            .help = std::move(help),
            .take =
                [this, shows](const std::string& text) {
                    for (std::string word : splitAt(text, ",") | std::views::transform(lowercased)) {
                        std::erase_if(word, [](char letter) {
                            return letter == '-' || letter == '_' || letter == ' ';
                        });
                        const std::size_t part =
                            parseChoice(word == "colourbar" ? "colorbar" : word, figurePartNames, "a part");
                        m_chosenParts[static_cast<FigurePart>(part)] = shows;
                    }
                },
            .repeats = true};
    };
    Options options{
        {"--figure", "",
         "Crop to the data, and add a title, axes or a scale bar, and a colour bar. SVG and PDF always do",
         [](const std::string&) {}},
        partsOption("--show",
                    fmt::format("Add to the figure, with commas: {}", fmt::join(figurePartNames, ", ")),
                    true),
        partsOption("--hide", "Leave those out of the figure", false),
        {"--title", "TEXT", "The figure's title; by default the dataset's name",
         [this](const std::string& text) { m_style.title = qt(text); }},
        {"--quantity", "TEXT", "The text beside the colour bar; by default the quantity's name and unit",
         [this](const std::string& text) { m_style.quantity = qt(text); }},
        choiceOption("--ground", groundNames, "What lies behind the figure; by default white",
                     m_style.ground),
        {"--width", "MM", "The figure's width in millimetres; by default 120",
         [this](const std::string& text) {
             m_style.millimetres = parseWithin(std::string(trimmed(text, " m")), FigureStyle::allowedWidths);
         }},
        {"--dpi", "N", "The figure's pixels per inch; by default 300", [this](const std::string& text) {
             m_pixelsPerInch = parseWithin(text, FigureStyle::allowedResolutions);
         }}};
    // Any of them asks for a figure.
    for (Option& option : options)
        option.take = [this, take = option.take](const std::string& text) {
            isFigure = true;
            take(text);
        };
    options.push_back(
        {"--panes", "LIST", "Several views in one picture, as in z,y,x,3d", [this](const std::string& text) {
             for (const std::string_view word : splitAt(text, ","))
                 panes.push_back(static_cast<int>(parseChoice(word, paneNames, "a pane")));
             if (panes.size() > paneNames.size()) throw Error("there are at most 4 panes.");
         }});
    return options;
}

Options Publishing::movieOptions() {
    return {{"--movie", "orbit|slices|frames",
             "A movie of one turn of the 3D view, of every slice, or of every frame",
             [this](const std::string& text) {
                 m_movieKind = static_cast<Movie::Kind>(parseChoice(text, movieKindNames, "it"));
             }},
            {"--fps", "N", "The movie's pictures per second; by default 24",
             [this](const std::string& text) {
                 m_movie.rate = parseWithin(text, Movie::allowedRates);
                 m_hasMovieSettings = true;
             }},
            {"--length", "N", "The pictures of an orbit; by default 120", [this](const std::string& text) {
                 m_movie.orbitLength = qRound(parseWithin(text, {2, Movie::longestOrbit}));
                 m_hasMovieSettings = true;
             }}};
}

void Publishing::settleFor(const std::filesystem::path& out) {
    isFigure = isFigure || isVectorFile(out);
    if (m_movieKind) {
        requireEncoderFor(out);
        m_movie.kind = *m_movieKind;
        movie = m_movie;
    } else if (isMovieFile(out)) {
        throw FileError(out.string(), "it is a movie, so say what moves: --movie orbit, slices or frames.");
    } else if (!hasExtension(out, "png") && !isVectorFile(out)) {
        throw FileError(
            out.string(),
            "a picture is written as PNG, SVG or PDF. Give it a name that ends in .png, .svg or .pdf.");
    } else if (m_hasMovieSettings) {
        throw Error("--fps and --length need --movie.");
    }
}

FigureStyle Publishing::styleFor(const Item& item, std::optional<int> pixels) const {
    FigureStyle style = m_style;
    style.parts = FigureStyle::usualPartsFor(item);
    for (const auto& [part, shows] : m_chosenParts) {
        style.parts.erase(part);
        if (shows) style.parts.insert(part);
    }
    style.pixelsPerInch = m_pixelsPerInch.value_or(pixels ? *pixels * millimetresPerInch / style.millimetres
                                                          : style.pixelsPerInch);
    style.cropsVolume = !movie;
    return style;
}

}  // namespace texelscope
