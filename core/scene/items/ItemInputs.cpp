#include "core/scene/items/ItemInputs.h"

#include "core/scene/opening/InitialView.h"

#include <fmt/format.h>

#include "core/engine/paint/PaintedSource.h"
#include <algorithm>

namespace texelscope {
namespace {

/// The result of one of an item's steps, or without a step's id, of all of them.
InputNode outputOf(const Item* item, std::optional<int> stepId, bool isInCycle) {
    if (item == nullptr) return {nullptr, "The item that it comes from is not open."};
    const std::string& name = item->original->name;
    if (isInCycle)
        return {nullptr,
                fmt::format("It comes from {}, through items that read each other in a cycle.", name)};
    if (!item->inputFault.empty() || (!stepId && item->graph.fault))
        return {nullptr, fmt::format("It comes from {}, which is incomplete.", name)};
    if (!stepId) return {item->graph.result()};
    if (const std::optional<std::size_t> index = item->graph.indexOf(*stepId))
        return {item->graph.nodes->resultOf(*index)};
    return {nullptr, fmt::format("The step of {} that makes it is gone, or is not running.", name)};
}

/// The description keeps the source of the node's file, by which a reload shows, but is never read from.
Dataset descriptionOf(const Node& node, const std::string& name) {
    Dataset described = node.description();
    described.name = name;
    described.source = node.source()->source;
    described.provenance = node.source()->provenance;
    return described;
}

}  // namespace

std::vector<int> itemsReadBy(const Item& item) {
    std::vector<int> ids;
    if (item.origin) ids.push_back(item.origin->itemId);
    for (const auto& [name, id] : bindingsInUse(item.work.stack, item.work.bindings)) ids.push_back(id);
    return ids;
}

bool takeInputs(Item& item, const FindItem& find, const std::function<bool(int)>& isInCycle) {
    const auto read = [&](int id, std::optional<int> stepId) {
        return outputOf(find(id), stepId, id == item.id || (isInCycle && isInCycle(id)));
    };
    InputNodes others;
    for (const auto& [name, id] : bindingsInUse(item.work.stack, item.work.bindings))
        others[name] = read(id, std::nullopt);
    const bool areOthersNew = std::exchange(item.otherInputs, others) != others;
    if (!item.origin) return areOthersNew;

    const auto [node, fault] = read(item.origin->itemId, item.origin->stepId);
    const bool isFaultNew = std::exchange(item.inputFault, fault) != fault;
    if (!node || node == item.input) return areOthersNew || isFaultNew;
    item.input = node;
    item.original = std::make_shared<const Dataset>(descriptionOf(*node, item.original->name));
    return true;
}

ReadingOrder readingOrderOf(const Readers& readers) {
    ReadingOrder order;
    std::unordered_map<int, int> awaited;
    std::unordered_map<int, std::vector<int>> readersOf;
    for (const auto& [reader, ids] : readers) {
        for (const int id : ids) {
            if (!readers.contains(id)) continue;
            ++awaited[reader];
            readersOf[id].push_back(reader);
        }
        if (!awaited.contains(reader)) order.ordered.push_back(reader);
    }
    for (std::size_t done = 0; done < order.ordered.size(); ++done)
        for (const int reader : readersOf[order.ordered[done]])
            if (--awaited[reader] == 0) order.ordered.push_back(reader);
    for (const auto& [reader, count] : awaited)
        if (count > 0) order.cyclic.insert(reader);
    return order;
}

std::set<int> idsBehind(std::vector<int> ids, const FindItem& find) {
    std::set<int> found;
    while (!ids.empty()) {
        const Item* const item = find(ids.back());
        ids.pop_back();
        if (item != nullptr && found.insert(item->id).second)
            std::ranges::copy(itemsReadBy(*item), std::back_inserter(ids));
    }
    return found;
}

ItemCopies itemsBehind(std::vector<int> ids, const FindItem& find) {
    ItemCopies copies;
    for (const int id : idsBehind(std::move(ids), find)) copies.emplace(id, *find(id));
    return copies;
}

Item resultItemOf(const ResultOrigin& origin, Dataset like, const FindItem& find) {
    const auto [node, fault] = outputOf(find(origin.itemId), origin.stepId, false);
    like.layout.image.size = {1, 1, 1};
    like.channelNames.resize(like.layout.image.channels);
    like.source = blankSource();
    Item item = itemOf({}, {}, {.format = "result of a step"}, node ? descriptionOf(*node, like.name) : like);
    item.origin = origin;
    item.inputFault = fault;
    if (!node) return item;
    item.input = node;
    if (item.view.derivation.empty()) item.view.derivation = node->derivation();
    item.followStack();
    return item;
}

}  // namespace texelscope
