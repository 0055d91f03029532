#pragma once

#include "core/engine/sampling/Sampling.h"
#include "ui/document/Cursor.h"
#include "ui/document/Jobs.h"

namespace texelscope {

/// The lookup that an item's sampler makes for an image point.
Lookup lookupAt(const Item& item, const ImagePoint& imagePoint);
/// The other way round, in the image on screen.
ImagePoint imagePointOf(const Item& item, const Lookup& lookup);

/// Samples at the cursor, exactly and with the texture unit, for as long as somebody is looking.
class SampleProbe : public QObject {
    Q_OBJECT

public:
    struct Answer {
        std::shared_ptr<const Dataset> dataset;
        std::vector<int> channels;
        /// The exact sample is read as the hardware reads, so that the two can be compared.
        ExactSample exact;
        /// The texture unit's values. Empty without a GPU, or for data that no texture can hold.
        std::vector<Number> hardware;
        bool hasGpu = false;
        bool decodedCopy = false;
        /// What the hardware ignores or forbids.
        std::vector<std::string> notes;
    };

    SampleProbe(Document& document, Cursor& cursor, Jobs& jobs);

    /// The hardware's texture is a second copy of the data, and is only kept while this is on.
    void setWanted(bool wanted);
    /// Samples again, although nothing has moved.
    void restart();
    const std::optional<Answer>& answer() const { return m_answer; }

Q_SIGNALS:
    void changed();

private:
    struct Question {
        ImageRequest image;
        SamplerState state;
        Lookup lookup;
        std::vector<int> channels;

        bool operator==(const Question&) const = default;
    };

    static Answer sample(DeviceContext& context, const Question& question, const Task& task);
    void follow();

    Document* m_document;
    Cursor* m_cursor;
    Jobs* m_jobs;
    bool m_wanted = false;
    std::optional<Question> m_asked;
    std::optional<Answer> m_answer;
};

}  // namespace texelscope
