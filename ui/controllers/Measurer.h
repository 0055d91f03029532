#pragma once

#include "core/engine/analysis/Statistics.h"
#include "core/io/text/Csv.h"
#include "ui/document/History.h"
#include "ui/document/Jobs.h"

namespace texelscope {

/// Changes the current item's measurements, and keeps up with the values in them.
class Measurer : public QObject {
    Q_OBJECT

public:
    /// All that decides a reading.
    struct Question {
        bool operator==(const Question&) const = default;

        ImageRequest image;
        std::vector<int> channels;
        /// A region's texels, or the samples along a ruler.
        std::variant<Area, Slice> place;
        /// Owns the table that those point to, if the image is uneven.
        UnevenGrid grid;
    };
    /// What a measurement finds. Each list has an entry for each channel.
    struct Reading {
        Question question;
        std::vector<ChannelStatistics> statistics;
        std::vector<Histogram> histograms;
        /// Evenly spaced, from one end of a ruler to the other.
        std::vector<std::vector<float>> profiles;
    };

    Measurer(Document& document, History& history, Jobs& jobs);

    /// What a click in a slice starts. Without one, it moves the crosshair.
    std::optional<Measurement::Kind> tool() const { return m_tool; }
    void setTool(std::optional<Measurement::Kind> tool);

    /// The selected measurement, or null if there is none. The pointer lasts until the next change.
    const Measurement* selected() const;
    void select(int id);

    /// Adds a measurement at some fractions of the image under a new name, and selects it. One with a
    /// `purpose` is named after that, and is no news.
    void add(Measurement::Kind kind, const std::vector<Real3>& fractions, const QString& purpose = {});
    /// Changes the selected one.
    void edit(const std::function<void(Measurement&)>& change, bool continues = false);
    void removeSelected();

    /// The newest, which may be for an earlier place while a measurement is dragged. Null for an angle.
    const Reading* readingOf(const Measurement& measurement) const;

    /// Each of these reads the values anew, and hands them over when it has.
    void tabulateAll(const std::function<void(const CsvTable&)>& take);
    void tabulateProfile(const std::function<void(const CsvTable&)>& take);

Q_SIGNALS:
    void changed();
    void toolChanged();
    void added();

private:
    using Questions = std::map<int, Question>;
    using Readings = std::map<int, Reading>;

    static Questions questionsOf(const Item& item);
    static Readings readAll(const Questions& questions, DeviceContext& context, const Task& task);
    void follow();

    Document* m_document;
    History* m_history;
    Jobs* m_jobs;
    std::optional<Measurement::Kind> m_tool;
    int m_selected = 0;
    int m_lastId = 0;
    Questions m_asked;
    Readings m_readings;
};

}  // namespace texelscope
