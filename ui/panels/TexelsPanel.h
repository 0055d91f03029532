#pragma once

#include <QWidget>

#include "ui/document/Cursor.h"
#include "ui/document/Document.h"
#include "ui/document/Jobs.h"

class QComboBox;
class QTableWidget;

namespace texelscope {

/// The texels around the cursor, as many as fit, with a row for each of their channels.
class TexelsPanel : public QWidget {
    Q_OBJECT

public:
    TexelsPanel(Document& document, Cursor& cursor, Jobs& jobs);

    /// The panel reads texels only while it is in sight.
    void setWanted(bool wanted);
    /// With tabs between the cells: the selected ones, or else the whole table with its indices.
    QString selectedText() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Question {
        ImageRequest image;
        Region region;
        Index3 centre;
        std::vector<int> channels;
        bool hex = false;

        bool operator==(const Question&) const = default;
    };

    void follow();
    void showTexels(const Question& question, const std::vector<QStringList>& channels);

    Document* m_document;
    Cursor* m_cursor;
    Jobs* m_jobs;
    QComboBox* m_notation;
    QTableWidget* m_table;
    bool m_wanted = false;
    std::optional<Question> m_asked;
};

}  // namespace texelscope
