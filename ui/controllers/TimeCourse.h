#pragma once

#include "core/io/text/Csv.h"
#include "ui/document/Document.h"
#include "ui/document/Jobs.h"

namespace texelscope {

/// The values under the crosshair in every frame. For a field those are its components.
class TimeCourse : public QObject {
    Q_OBJECT

public:
    struct Question {
        bool operator==(const Question&) const = default;

        /// At its first frame.
        ImageRequest image;
        Index3 texel;
        std::vector<int> channels;
    };
    struct Course {
        CsvTable table() const;

        Question question;
        /// Each channel's values, one for each frame.
        std::vector<std::vector<Number>> values;
    };

    TimeCourse(Document& document, Jobs& jobs);

    /// A time course reads every frame, so it only follows the crosshair while it is in sight.
    void setWanted(bool wanted);
    const std::optional<Course>& course() const { return m_course; }
    /// Reads it, in sight or not. The current item must have several frames.
    void read(const std::function<void(Course)>& take, const std::string& key = {});

Q_SIGNALS:
    void changed();

private:
    std::optional<Question> question() const;
    void follow();

    Document* m_document;
    Jobs* m_jobs;
    bool m_wanted = false;
    std::optional<Question> m_asked;
    std::optional<Course> m_course;
};

}  // namespace texelscope
