#pragma once

#include "ui/document/Cursor.h"
#include "ui/document/Jobs.h"

namespace texelscope {

/// Reads the exact values of the texel at the cursor.
class Probe : public QObject {
    Q_OBJECT

public:
    Probe(Document& document, Cursor& cursor, Jobs& jobs);

    /// The index, the world position where there is one, and the values. Empty with nothing open.
    const QString& place() const { return m_place; }
    const QString& values() const { return m_values; }

Q_SIGNALS:
    void changed();

private:
    /// A texel of a layer, of an item beside the current one, or of the field whose magnitude or direction is
    /// shown.
    struct Overlaid {
        QString name;
        ImageRequest image;
        std::vector<int> channels;
        Index3 texel;

        bool operator==(const Overlaid&) const = default;
    };

    struct Question {
        ImageRequest image;
        /// What it is compared with, if anything.
        std::optional<ImageRequest> reference;
        QString referenceName;
        Index3 texel;
        std::vector<int> channels;
        QString place;
        std::vector<Overlaid> overlaid;

        bool operator==(const Question&) const = default;
    };

    std::vector<Overlaid> overlaidAt(const Item& item, const ImagePoint& imagePoint) const;
    void follow();
    void answer(QString place, QString values);

    Document* m_document;
    Cursor* m_cursor;
    Jobs* m_jobs;
    std::optional<Question> m_asked;
    QString m_place;
    QString m_values;
};

}  // namespace texelscope
