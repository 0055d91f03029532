#include "core/engine/analysis/Statistics.h"
#include "core/engine/analysis/FittingRange.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

class StatisticsTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    ChannelStatistics statisticsOf(const Dataset& dataset, int channel = 0) {
        return m_engine.call([&, image = imageOf(dataset)](DeviceContext& context, const Task& task) {
            return statistics(context, image, channel, task);
        });
    }

    FittingRange firstRangeOf(const Dataset& dataset) {
        return m_engine.call([image = imageOf(dataset)](DeviceContext& context, const Task& task) {
            return firstRange(context, image, std::array{0}, task);
        });
    }

private Q_SLOTS:
    void aRampOfAnyTypeHasItsKnownMoments() {
        for (const ScalarTraits& traits : scalarTypes) {
            const ChannelStatistics found =
                statisticsOf(datasetOf({{5, 4, 2}, 3, traits.type}, ramp(120)), 2);
            QCOMPARE(toDouble(found.minimum), 2.0);
            QCOMPARE(toDouble(found.maximum), 119.0);
            QCOMPARE(found.mean, 60.5);
            QCOMPARE(found.deviation, 3 * std::sqrt(((40.0 * 40) - 1) / 12));
        }
    }

    void valuesFarFromZeroEqualNumpy() {
        const QStringList expected = python(R"(
a = 1e9 + np.random.default_rng(6).normal(size=(40, 130, 150))
a.flat[[5, 70001]] = np.nan; a.flat[[0, 9, -1]] = np.inf, -np.inf, np.inf
np.save('far', a); b = a[np.isfinite(a)]
print(b.min(), b.max(), b.mean(), b.std())
)")
                                         .split(' ');
        const ChannelStatistics found = statisticsOf(opened("far.npy"));
        QCOMPARE(toDouble(found.minimum) - expected[0].toDouble(), 0.0);
        QCOMPARE(toDouble(found.maximum) - expected[1].toDouble(), 0.0);
        QVERIFY(std::abs(found.mean - expected[2].toDouble()) < 1e-5);
        QVERIFY(std::abs(found.deviation - expected[3].toDouble()) < 1e-7);
        QCOMPARE(found.nan, 2);
        QCOMPARE(found.infinite, 3);
    }

    void longIntegersKeepTheirExtremes() {
        const std::array<std::int64_t, 3> values{INT64_MAX - 1, INT64_MIN + 1, INT64_MAX - 2};
        const ChannelStatistics found =
            statisticsOf(datasetOfBytes({{3, 1, 1}, 1, ScalarType::Int64}, std::as_bytes(std::span(values))));
        QCOMPARE(toText(found.minimum), "-9223372036854775807");
        QCOMPARE(toText(found.maximum), "9223372036854775806");
    }

    void aNegativeSlopeSwapsTheExtremes() {
        Dataset dataset = datasetOf({{2, 1, 1}}, {1, 5});
        dataset.rescale = {-2, 1};
        const ChannelStatistics found = statisticsOf(dataset);
        QCOMPARE((Values{toDouble(found.minimum), toDouble(found.maximum), found.mean, found.deviation}),
                 (Values{-9, -1, -5, 4}));
    }

    void withoutFiniteValuesThereIsNoMean() {
        const ChannelStatistics found =
            statisticsOf(datasetOf({{2, 1, 1}, 1, ScalarType::Float16}, {NAN, INFINITY}));
        QVERIFY(std::isnan(found.mean) && std::isnan(toDouble(found.minimum)));
        QCOMPARE(found.nan + (10 * found.infinite), 11);
    }

    void theHistogramEqualsNumpys() {
        const QString outside = python(R"(
a = np.random.default_rng(7).normal(size=(30, 70, 90)).astype('f4')
a.flat[:5] = np.nan, np.inf, -np.inf, -2, 2
np.save('normal', a); np.save('counts', np.histogram(a[np.isfinite(a)].astype('f8'), 64, (-2, 2))[0])
print((a < -2).sum(), (a > 2).sum(), 1)
)");
        const Histogram found =
            m_engine.call([image = imageOf(opened("normal.npy"))](DeviceContext& context, const Task& task) {
                return histogram(context, image, std::array{0}, {-2, 2}, 64, task);
            });
        QCOMPARE(Values(found.bins.begin(), found.bins.end()), valuesOf(opened("counts.npy")));
        QCOMPARE(QString("%1 %2 %3").arg(found.below).arg(found.above).arg(found.nan), outside);
    }

    void theFirstRangeFitsTheData() {
        Values withOutlier = ramp(1001);
        withOutlier.back() = 1e30;
        Dataset dataset = datasetOf({{1001, 1, 1}, 1, ScalarType::Float32}, withOutlier);
        QCOMPARE(firstRangeOf(dataset).range, (ValueRange{5, 995}));
        dataset.isColour = true;
        QCOMPARE(firstRangeOf(dataset).range, (ValueRange{0, 1}));
        dataset.window = {{-3, 4}};
        QCOMPARE(firstRangeOf(dataset).range, (ValueRange{-3, 4}));

        const FittingRange field =
            firstRangeOf(datasetOf({{1001, 1, 1}, 1, ScalarType::Float32}, ramp(1001, -400)));
        QVERIFY(field.diverges);
        QCOMPARE(field.range, (ValueRange{-595, 595}));

        Values mask(100'000);
        mask[777] = 3;
        QCOMPARE(firstRangeOf(datasetOf({{100, 100, 10}}, mask)).range, (ValueRange{0, 3}));
    }
};

const bool statisticsTestRegistered = registerTest<StatisticsTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "StatisticsTest.moc"
