#pragma once

#include "core/engine/analysis/ExtremeTexels.h"
#include "ui/document/Document.h"
#include "ui/document/Jobs.h"

namespace texelscope {

/// Lists the most extreme texels of the image on screen, once the user has asked for them, and steps through
/// them.
class ExtremeFinder : public QObject {
    Q_OBJECT

public:
    ExtremeFinder(Document& document, Jobs& jobs);

    /// Whether the list follows the current item.
    bool isActive() const { return m_subject.has_value(); }
    /// The list, or nothing until it has been found.
    const std::optional<std::vector<ExtremeTexel>>& texels() const { return m_texels; }
    /// The row that was shown last, or −1.
    int row() const { return m_row; }
    /// Whether texels are held against the reference. Without one, or if the user prefers, they are held
    /// against their neighbours.
    bool usesReference() const;

    void start(bool usesReference);
    void stop();
    void reveal(int row);
    /// Shows the next texel or the one before, after finding the list if need be.
    void step(int rows);

Q_SIGNALS:
    void changed();
    void started();

private:
    struct Subject {
        bool operator==(const Subject&) const = default;

        int itemId = 0;
        ImageRequest image;
        SharedNode reference;
        std::vector<int> channels;
    };

    Subject subjectOf(const Item& item) const;
    void follow();
    void find(const Subject& subject, bool revealsFirst);

    Document* m_document;
    Jobs* m_jobs;
    bool m_prefersReference = true;
    std::optional<Subject> m_subject;
    std::optional<std::vector<ExtremeTexel>> m_texels;
    int m_row = -1;
};

}  // namespace texelscope
