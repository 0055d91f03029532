#pragma once

#include "core/engine/analysis/Statistics.h"
#include "ui/controllers/RangeFinder.h"

namespace texelscope {

/// Keeps the statistics and the histogram of what is on screen up to date.
class Analysis : public QObject {
    Q_OBJECT

public:
    struct StepFacts {

        /// The step's compute time, or nothing for an image that does not fit in memory, of which only parts
        /// are filtered.
        std::optional<double> milliseconds;
        std::int64_t bytes = 0;
        /// Only found for a step with a parameter in the unit of its input.
        std::optional<ValueRange> inputRange;
        /// Only found for a threshold, which also has a level if it has a method and the image fits in
        /// memory.
        Histogram inputHistogram;
        std::optional<Number> level;
        bool hasWholeValues = false;
        /// The key of the node that `inputRange` was found in, and which of its images that was.
        std::string inputKey;
        Subresource inputImage;
        int stepId = 0;
    };

    struct Summary {
        /// The channels that the range applies to.
        std::vector<int> channels;
        std::vector<ChannelStatistics> statistics;
        /// The values that the histogram covers. Its bins may reach a little further.
        ValueRange extent;
        Histogram histogram;
        /// One for each step that ran.
        std::vector<StepFacts> steps;
        /// The fraction of the texels that these figures cover. 0 for a sample.
        double counted = 1;
        /// The robust range of the sample, which the histogram is built around.
        ValueRange robust;
        /// The histogram of the logarithms to the base 2, for light or a logarithmic range, of the same
        /// texels as the sample.
        std::optional<Histogram> octaves;
    };

    struct Clipping : Histogram {
        bool isExact = true;
    };

    Analysis(Document& document, RangeFinder& ranges, Jobs& jobs);

    /// While a filter is edited, these are those of the edit before.
    const std::optional<Summary>& summary() const { return m_summary; }
    NonFiniteKinds nonFiniteKinds() const;
    /// A single bin over the display range.
    const std::optional<Clipping>& clipping() const { return m_clipping; }

    /// Counts every texel. A filtered image that does not fit in memory is otherwise only sampled.
    void countAll();
    bool canCountAll() const;

    /// While frames play, it follows them a few times a second.
    void setHurried(bool hurried);
    /// Measures again, although the image is the same.
    void restart();

Q_SIGNALS:
    void changed();

private:
    struct Counts {
        std::vector<ChannelStatistics> statistics;
        Histogram histogram;
        double fraction = 0;
    };

    struct Subject {
        ImageRequest image;
        std::vector<int> channels;
        /// All six faces of a cube map are on screen, so the histogram counts them all.
        bool wholeCube = false;
        Derivation derivation;
        int itemId = 0;
        /// The steps behind the image. There are none while they are set aside.
        ItemGraph graph;
        bool wantsOctaves = false;

        bool operator==(const Subject& other) const {
            return std::tie(image, channels, wholeCube, derivation, itemId, graph.applied, wantsOctaves) ==
                   std::tie(other.image, other.channels, other.wholeCube, other.derivation, other.itemId,
                            other.graph.applied, other.wantsOctaves);
        }
    };

    static Clipping histogramOf(DeviceContext& context, const Subject& subject, const ValueRange& range,
                                int bins, const Task& task);
    static std::optional<Histogram> octavesIn(DeviceContext& context, Subject subject, const Task& task);
    static Summary summarise(DeviceContext& context, const Subject& subject,
                             const std::vector<StepFacts>& earlier, const Task& task);
    void follow();
    void findSummary();
    void findClipping();
    /// Counting goes through an image that does not fit in memory.
    void countSummary(const ValueRange& range, bool mayWiden);
    void countClipping();
    void count(const StatisticsPass::Query& query, const std::string& key,
               const std::function<void(const Counts&)>& take);

    Document* m_document;
    RangeFinder* m_ranges;
    Jobs* m_jobs;
    bool m_hurried = false;
    QElapsedTimer m_sinceFollowed;
    std::optional<Subject> m_subject;
    ValueRange m_range;
    std::optional<Summary> m_summary;
    std::optional<Clipping> m_clipping;
    bool m_countsAll = false;
};

}  // namespace texelscope
