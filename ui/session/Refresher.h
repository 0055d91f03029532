#pragma once

#include "ui/session/Loader.h"

namespace texelscope {

/// Reads items again whose files have changed. Where a file cannot be read, the old data stays.
class Refresher : public QObject {
    Q_OBJECT

public:
    Refresher(Document& document, Loader& loader, Jobs& jobs, Messages& messages);

    void refresh(const std::vector<int>& ids);

private:
    /// An item's header as its file has it now, or why that cannot be read.
    struct Reading {
        Item item;
        std::exception_ptr failure;
    };

    void readHeaders();
    void take(std::vector<Reading> readings);
    void readTexels(const Item& item);
    void keepOld(int id, const std::exception_ptr& failure);

    Document* m_document;
    Loader* m_loader;
    Jobs* m_jobs;
    Messages* m_messages;
    /// The items that wait for the reading of earlier ones to end.
    std::set<int> m_due;
    /// The messages about items whose files cannot be read, by id.
    std::map<int, QString> m_notices;
};

}  // namespace texelscope
