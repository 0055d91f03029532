#pragma once

#include "core/io/textures/BlockFacts.h"
#include "ui/document/Cursor.h"
#include "ui/document/Jobs.h"
#include <QWidget>

class QCheckBox;
class QLabel;

namespace texelscope {

class BlockDiagram;
class FactTable;

/// The compressed block under the cursor: its mode, partition, endpoints and bits.
class BlockPanel : public QWidget {
    Q_OBJECT

public:
    /// Whether the texels on screen come from blocks, of a file or of the step `compress`.
    static bool appliesTo(const Item& item);

    BlockPanel(Document& document, Cursor& cursor, Jobs& jobs);

    /// The panel reads blocks only while it is in sight.
    void setWanted(bool wanted);

private:
    struct Question {
        ImageRequest image;
        Index3 texel;

        bool operator==(const Question&) const = default;
    };
    struct Answer {
        Index3 blockSize;
        QByteArray bytes;
        BlockFacts facts;
    };

    static Answer answerOf(const Question& question, DeviceContext& context, const Task& task);
    void follow();
    void showBlock(const Question& question, const Answer& answer);

    Document* m_document;
    Cursor* m_cursor;
    Jobs* m_jobs;
    QCheckBox* m_grid;
    FactTable* m_facts;
    BlockDiagram* m_diagram;
    QLabel* m_bits;
    QString m_copied;
    bool m_wanted = false;
    std::optional<Question> m_asked;
};

}  // namespace texelscope
