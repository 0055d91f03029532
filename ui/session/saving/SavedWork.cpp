#include "ui/session/saving/SavedWork.h"

#include "core/view/Wording.h"

namespace texelscope {
namespace {

WorkSummary workOnAbsent(const StoredItem& stored) {
    WorkSummary work({.measurements = stored.measurements, .painting = stored.painting},
                     stored.view.value_or(ViewState()));
    for (const StoredStep& step : stored.steps) work.steps.emplace_back(step.text, step.enabled);
    return work;
}

}  // namespace

WorkSummary SavedWork::workOn(const Item& item) const {
    WorkSummary work(item.work, item.view);
    if (m_loader->isCorrected(item.id)) work.corrections = item.opening.options;
    // Running programs add layers themselves, and a workspace holds no relation to a live item.
    const auto involvesLive = [&](int id) {
        const Item* const other = m_document->find(id);
        return item.isLive() || (other != nullptr && other->isLive());
    };
    std::erase_if(work.layerIds, involvesLive);
    if (involvesLive(work.referenceId)) work.referenceId = 0;
    return work;
}

SavedWork::Record SavedWork::record() const {
    Record record;
    for (const Item& item : m_document->items())
        if (!item.isLive()) record[item.id] = workOn(item);
    for (const auto& [id, absent] : m_restorer->absent()) record[id] = workOnAbsent(absent.stored);
    return record;
}

bool SavedWork::isInUse() const {
    return !m_record.empty() && std::ranges::any_of(m_document->items(), [this](const Item& item) {
        return m_record.contains(item.id);
    });
}

bool SavedWork::differsFromWorkspace() const {
    if (!isInUse()) return false;
    std::size_t count = m_restorer->absent().size();
    for (const Item& item : m_document->items()) {
        if (item.isLive()) continue;
        const auto saved = m_record.find(item.id);
        if (saved == m_record.end() || saved->second != workOn(item)) return true;
        ++count;
    }
    return count != m_record.size();
}

bool SavedWork::isModified() const {
    const auto isUnsaved = [this](const Item& item) {
        return !m_record.contains(item.id) && !workOn(item).isEmpty();
    };
    const auto isUnsavedAndAbsent = [this](const auto& entry) {
        return !m_record.contains(entry.first) && !workOnAbsent(entry.second.stored).isEmpty();
    };
    return differsFromWorkspace() || std::ranges::any_of(m_document->items(), isUnsaved) ||
           std::ranges::any_of(m_restorer->absent(), isUnsavedAndAbsent);
}

SavedWork::Loss SavedWork::lossOf(std::span<const int> ids) const {
    Loss loss;
    const auto add = [&](int id, const WorkSummary& work, const std::string& name, bool isLive) {
        const auto saved = m_record.find(id);
        if (work.isEmpty() || (saved != m_record.end() && saved->second == work)) return;
        loss.lines << qt(name) + ": " + work.summary();
        (isLive ? loss.includesLive : loss.canBeSaved) = true;
    };
    for (const int id : ids) {
        if (const Item* const item = m_document->find(id))
            add(id, workOn(*item), item->original->name, item->isLive());
        else if (const auto absent = m_restorer->absent().find(id); absent != m_restorer->absent().end())
            add(id, workOnAbsent(absent->second.stored), absent->second.stored.name(), false);
    }
    return loss;
}

}  // namespace texelscope
