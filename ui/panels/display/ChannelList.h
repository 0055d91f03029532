#pragma once

#include <QListWidget>

#include "ui/document/Document.h"

namespace texelscope {

/// The channels of a composite. Ticking one shows it, and choosing one gives it the histogram and the range.
class ChannelList : public QListWidget {
    Q_OBJECT

public:
    explicit ChannelList(Document& document);

protected:
    void keyboardSearch(const QString& /*letters*/) override {}  // Letters are the window's shortcuts.

private:
    void showItem();

    Document* m_document;
    /// The list is being filled from the item, so its signals are not the user's.
    bool m_filling = false;
};

}  // namespace texelscope
