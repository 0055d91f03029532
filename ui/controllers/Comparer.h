#pragma once

#include "core/engine/analysis/comparison/Comparison.h"
#include "ui/document/Document.h"
#include "ui/document/Jobs.h"

namespace texelscope {

/// Keeps the measures of how the current item differs from its reference up to date.
class Comparer : public QObject {
    Q_OBJECT

public:
    Comparer(Document& document, Jobs& jobs);

    /// Of the channels on screen, over every image of the two, after their filters. Nothing until it has been
    /// measured.
    const std::optional<Comparison>& result() const { return m_result; }

    /// Whether there is a pair whose result is yet to come.
    bool isMeasuring() const { return m_pair && !m_result; }

    /// An error map starts with a range that reaches the largest error on screen.
    void setMode(CompareMode mode);
    void goToLargestError();
    /// An item is only measured against its original while the figures are in sight, since each edit of a
    /// filter would start that again.
    void setWanted(bool wanted);

Q_SIGNALS:
    void changed();

private:
    struct Pair {
        bool operator==(const Pair&) const = default;

        ImageRequest own;
        ImageRequest reference;
        ComparisonOptions options;
    };

    void follow();
    void fitErrorRange(const Item& item);

    Document* m_document;
    Jobs* m_jobs;
    bool m_wanted = false;
    std::optional<Pair> m_pair;
    std::optional<Comparison> m_result;
    /// By item, the reference, the kind of error and the channels that its range was last fitted to.
    std::map<int, std::tuple<int, CompareMode, std::vector<int>>> m_fitted;
};

/// Shows a texel, close enough to read its value.
void revealTexel(Document& document, const TexelPlace& place);

}  // namespace texelscope
