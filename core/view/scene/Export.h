#pragma once

#include "core/view/scene/Item.h"

#include <QString>

namespace texelscope {

/// The start of the name of a file that is made from an item.
QString fileStemOf(const Item& item);

/// The ways to save an item after its filters.
struct ExportChoices {
    explicit ExportChoices(const Item& item);

    /// Those that can hold it.
    std::vector<const Format*> formats;
    /// The index of the one that suits it best.
    std::size_t usual = 0;
    /// A name for a file of that format.
    std::string fileName;
};

}  // namespace texelscope
