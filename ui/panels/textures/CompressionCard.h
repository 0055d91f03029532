#pragma once

#include "ui/controllers/Comparer.h"
#include <QFrame>

class QLabel;
class QPushButton;

namespace texelscope {

/// What the last step's compression costs and saves, with the ways to see the difference and to save the
/// result.
class CompressionCard : public QFrame {
    Q_OBJECT

public:
    CompressionCard(Document& document, Comparer& comparer, Jobs& jobs, QAction& exportAction);

private:
    void showItem();
    /// Shows the uncompressed texels in a way of comparing, or stops that if it is on.
    void toggle(CompareMode mode);

    Document* m_document;
    Comparer* m_comparer;
    Jobs* m_jobs;
    QLabel* m_format;
    QLabel* m_quality;
    QLabel* m_size;
    QPushButton* m_wipe;
    QPushButton* m_error;
    /// The key of the node whose quality is shown, or is being measured.
    std::string m_measured;
};

}  // namespace texelscope
