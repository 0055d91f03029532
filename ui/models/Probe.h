#pragma once

#include "ui/models/Document.h"
#include "ui/models/Jobs.h"

namespace texelscope {

/// Reads the exact values under the cursor, or under the crosshair while the cursor is elsewhere.
class Probe : public QObject {
    Q_OBJECT

public:
    Probe(Document& document, Jobs& jobs);

    void hover(const std::optional<Index3>& texel);

    /// The index, the world position where there is one, and the values. Empty with nothing open.
    const QString& place() const { return m_place; }
    const QString& values() const { return m_values; }

Q_SIGNALS:
    void changed();

private:
    struct Question {
        ImageRequest image;
        Index3 texel;
        std::vector<int> channels;

        bool operator==(const Question&) const = default;
    };

    void follow();
    void answer(QString place, QString values);

    Document* m_document;
    Jobs* m_jobs;
    std::optional<Index3> m_hovered;
    std::optional<Question> m_asked;
    QString m_place;
    QString m_values;
};

}  // namespace texelscope
