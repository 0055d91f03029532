#pragma once

#include "core/io/Save.h"
#include "core/scene/items/Item.h"

#include <QString>

namespace texelscope {

/// The start of the name of a file that is made from an item.
QString fileStemOf(const Item& item);

enum class ExportSubject : std::uint8_t { Result, ErrorMap };

/// The node that an export writes. Throws Error if the item is incomplete, or has no such error map.
SharedNode exportedNodeOf(const Item& item, ExportSubject subject);

SaveOptions saveOptionsFor(const Node& exported);

/// The ways to save an item after its filters, or its error map.
struct ExportChoices {
    /// Throws Error as `exportedNodeOf` does.
    explicit ExportChoices(const Item& item, ExportSubject subject = ExportSubject::Result);

    /// The formats that can hold the image.
    std::vector<const Format*> formats;
    /// The index of the one that suits it best.
    std::size_t usual = 0;
    /// A name for a file of that format.
    std::string fileName;
};

}  // namespace texelscope
