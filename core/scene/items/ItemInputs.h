#pragma once

#include "core/scene/items/Item.h"

#include <unordered_map>

namespace texelscope {

// How items read each other: through the names that their steps use, or by following a step's result.

/// Gives the item of an id, or null if it is not open.
using FindItem = std::function<const Item*(int)>;

/// The ids of the items that an item's result is directly made from.
std::vector<int> itemsReadBy(const Item& item);

/// Gives an item the present nodes of the items that it reads, and returns whether any is new. If one is, the
/// caller goes on with `Item::followStack`. The items that `isInCycle` picks count as missing.
bool takeInputs(Item& item, const FindItem& find, const std::function<bool(int)>& isInCycle = {});

/// The ids that each of some items reads, by the id of the reader.
using Readers = std::unordered_map<int, std::vector<int>>;

struct ReadingOrder {
    /// Each reader comes after the readers that it reads.
    std::vector<int> ordered;
    /// The readers that are in a cycle, or that read from one.
    std::set<int> cyclic;
};

ReadingOrder readingOrderOf(const Readers& readers);

/// The ids of some open items, and of all that those are made from, directly or not.
std::set<int> idsBehind(std::vector<int> ids, const FindItem& find);

/// Items for a job on another thread, by id.
using ItemCopies = std::unordered_map<int, Item>;

/// Copies the items that `idsBehind` names.
ItemCopies itemsBehind(std::vector<int> ids, const FindItem& find);

/// A new item that follows a step's result. While there is no such result, the item holds one blank texel of
/// the dataset `like`, which also gives it its name.
Item resultItemOf(const ResultOrigin& origin, Dataset like, const FindItem& find);

}  // namespace texelscope
