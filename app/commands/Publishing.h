#pragma once

#include "app/Command.h"
#include "core/view/figures/FigureStyle.h"
#include "core/view/movies/Movie.h"

namespace texelscope {

/// The options with which the render command makes a figure or a movie of its view.
class Publishing {
public:
    Options figureOptions();
    Options movieOptions();

    /// Settles what is made for an output. Throws Error if its name does not suit the options.
    void settleFor(const std::filesystem::path& out);
    /// The style of an item's figure. `pixels` is the width that --size asks for, if it does.
    FigureStyle styleFor(const Item& item, std::optional<int> pixels) const;

    bool isFigure = false;
    /// The panes that --panes asks for.
    std::vector<int> panes;
    std::optional<Movie> movie;

private:
    FigureStyle m_style;
    std::optional<double> m_pixelsPerInch;
    std::map<FigurePart, bool> m_chosenParts;
    std::optional<Movie::Kind> m_movieKind;
    Movie m_movie;
    bool m_hasMovieSettings = false;
};

}  // namespace texelscope
