#include "ui/document/History.h"

namespace texelscope {

History::History(Document& document) : m_document(&document) {
    connect(&document, &Document::recalibrated, this, [this](int id, const Transform& map) {
        Record& record = m_records[id];
        for (std::vector<State>* const states : {&record.past, &record.future})
            for (State& state : *states) moveMeasurements(state.measurements, map);
    });
    connect(&document, &Document::rowsRemoved, this, [this] {
        std::erase_if(m_records,
                      [this](const auto& entry) { return m_document->find(entry.first) == nullptr; });
    });
}

void History::edit(const std::function<void(ViewState&)>& change, bool continues) {
    m_document->editItem([&](Item& item) {
        const State before{item.view.stack, item.view.bindings, item.view.measurements, tick()};
        change(item.view);
        if (item.view.stack == before.stack && item.view.bindings == before.bindings &&
            item.view.measurements == before.measurements)
            return;
        Record& record = m_records[item.id];
        if (!continues || record.past.empty()) record.past.push_back(before);
        record.future.clear();
    });
}

void History::retract() {
    m_records[m_document->current()->id].future.clear();
    travel(&Record::past, nullptr);
}

void History::travel(std::vector<State> Record::* from, std::vector<State> Record::* to) {
    m_document->editItem([&](Item& item) {
        Record& record = m_records[item.id];
        if ((record.*from).empty()) return;
        State& other = (record.*from).back();
        std::swap(item.view.stack, other.stack);
        std::swap(item.view.bindings, other.bindings);
        std::swap(item.view.measurements, other.measurements);
        other.time = tick();
        if (to != nullptr) (record.*to).push_back(std::move(other));
        (record.*from).pop_back();
    });
}

const History::Record& History::recordOf(const Item& item) const {
    static const Record none;
    const auto found = m_records.find(item.id);
    return found != m_records.end() ? found->second : none;
}

History::Records History::extract(std::span<const int> ids) {
    Records records;
    for (const int id : ids) records.insert(m_records.extract(id));
    return records;
}

void History::rewriteStacks(const std::function<void(Stack&)>& change) {
    for (auto& [id, record] : m_records) {
        std::ranges::for_each(record.past, change, &State::stack);
        std::ranges::for_each(record.future, change, &State::stack);
    }
    m_document->editEveryStack(change);
}

}  // namespace texelscope
