#include "core/engine/analysis/NonFinite.h"
#include "core/engine/analysis/Statistics.h"
#include "core/engine/graph/Filtered.h"
#include "core/engine/sampling/ExactTexels.h"
#include "core/engine/streaming/ProgressiveSlice.h"
#include "core/engine/streaming/Streamer.h"
#include "core/io/store/DiskCache.h"
#include "tests/support/Budgets.h"
#include "tests/support/Textures.h"

#include <QDir>

namespace texelscope::test {

class StreamingTest : public QObject {
    Q_OBJECT

    static constexpr std::int64_t budget = 2 << 20;
    static constexpr Index3 size{130, 110, 90};

    static Values filteredValues(Engine& engine, const Graph& graph) {
        return valuesOf(filtered(engine, graph).dataset);
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
from scipy.ndimage import gaussian_filter
a = np.random.default_rng(1).normal(1000, 50, (90, 110, 130)).astype('f4')
np.save('large', a); np.save('smooth', gaussian_filter(a.astype('f8'), 1, mode='nearest'))
a[70, 3, 129] = np.nan; a[70, 100, 2] = a[80, 0, 0] = np.inf; np.save('holes', a)
z, y, x = np.mgrid[:90, :110, :130]; np.save('slope', (x + 2 * y + 3 * z).astype('f4'))
)");
    }

    // FilterTest checks the result in memory against SciPy's.
    void bricksGiveTheSameBitsAsTheWhole_data() {
        QTest::addColumn<QString>("stack");
        for (const char* step :
             {"gaussian:sigma=1,", "box:size=4x3x2,", "median:", "open:", "sobel:", "unsharp:sigma=0.7,",
              "bilateral:sigma=0.6,", "rotate:x=20,z=33,", "rotate:y=100,interpolation=nearest,",
              "resample:size=50x17x31,interpolation=cubic,"})
            for (const std::string_view border : addressNames) {
                const QString text = QString::fromStdString(fmt::format("{}fill=7,border={}", step, border));
                QTest::newRow(qPrintable(text)) << text;
            }
        for (const char* stack : {"bin:size=3x2x5", "argmax", "curl", "divergence",
                                  "gaussian:sigma=1,border=wrap laplace:border=mirror threshold:low=0"})
            QTest::newRow(stack) << stack;
    }

    void bricksGiveTheSameBitsAsTheWhole() {
        QFETCH(const QString, stack);
        static const Dataset field = noiseTexture({{{35, 22, 19}, 3, ScalarType::Int16}}, {-99, 99});
        static const Dataset volume = noiseTexture({{{41, 30, 27}, 1, ScalarType::Float32}}, {0, 99});
        std::vector<std::string> steps;
        for (const QString& step : stack.split(' ')) steps.push_back(step.toStdString());
        Engine engine(engineOptions());
        for (const Dataset& dataset : {field, volume}) {
            if (failureOf([&] { graphOf(dataset, steps); })) continue;
            const Graph graph = graphOf(dataset, steps);
            const ImageRequest image(graph.result());
            const ImageShape shape = image.shape();
            std::vector<std::byte> whole(shape.bytes());
            filtered(engine, graph).dataset.source->read({}, shape.region(), whole);
            const bool reachesFar = stack.contains("cubic");
            Streamer streamer(engine, (reachesFar ? 100'000 : 12'000) * dataset.layout.image.channels, {});
            QVERIFY(std::ranges::equal(streamer.read(image, shape.region()).bytes(), whole));
        }
    }

    void aStackOverTheBudgetIsStreamedWithinIt() {
        const TightBudget tight(budget);
        Engine engine(tight.options);
        QVERIFY(largestDifference(filteredValues(engine, graphOf(opened("large.npy"), {"gaussian:sigma=1"})),
                                  valuesOf(opened("smooth.npy"))) < 1e-3);
        QVERIFY(engine.ledger()->usage(poolUnderTest()).peak <= budget);
    }

    void aStepThatCannotBeStreamedSaysWhatItNeeds() {
        const TightBudget tight(budget);
        Engine engine(tight.options);
        const QString error =
            errorFrom([&] { filteredValues(engine, graphOf(opened("large.npy"), {"gaussian:sigma=30"})); });
        VERIFY_CONTAINS(error, "gaussian cannot be streamed");
        VERIFY_CONTAINS(error, "would need a budget of 19.6 MiB");
    }

    void statisticsProbesAndSearchesAreExactOverTheBudget() {
        const QStringList expected = python(R"(
a = np.load('holes.npy').astype('f8'); v = a[np.isfinite(a)]
print(v.min(), v.max(), v.mean(), v.std(), a[89, 109, 129], a[0, 50, 3], *np.histogram(v, 4, (900, 1100))[0]))")
                                         .split(' ');
        const TightBudget tight(budget);
        const ImageRequest image = imageOf(opened("holes.npy"));
        Engine(tight.options).call([&](DeviceContext& context, const Task& task) {
            QVERIFY(!context.budget().fits(image));
            StatisticsPass tally(context, {.image = image, .channels = {0}, .range = {900, 1100}, .bins = 4},
                                 BrickIterator::Order::Spread);
            QVERIFY(tally.advance(context, task, 0).fraction() < 0.5);
            const ChannelStatistics found = tally.advance(context, task).statistics().front();
            const std::vector<Number> probed =
                valuesAt(context, image, 0, std::array{Int3{129, 109, 89}, Int3{3, 50, 0}}, task);
            Values all{toDouble(found.minimum), toDouble(found.maximum), found.mean,
                       found.deviation,         toDouble(probed[0]),     toDouble(probed[1])};
            std::ranges::copy(tally.histogram().bins, std::back_inserter(all));
            for (int index = 0; index < expected.size(); ++index)
                QCOMPARE(all.at(index), expected[index].toDouble());
            QCOMPARE(found.nan, 1);
            QCOMPARE(nextNonFinite(context, image, {}, task).value().texel, (Index3{129, 3, 70}));
            QCOMPARE(nextNonFinite(context, image, {129, 3, 70}, task).value().texel, (Index3{2, 100, 70}));
        });
    }

    void straightAndObliqueSlicesAreExactOverTheBudget() {
        const TightBudget tight(budget);
        Engine engine(tight.options);
        for (const auto& [right, down] : {std::pair<Float3, Float3>{{1, 0, 0}, {0, 1, 0}},
                                          {{0, 1, 0}, {0, 0, 1}},
                                          {{0.9F, 0.2F, 0.3F}, {0.1F, 0.7F, 0.5F}}}) {
            const Slice slice{.corner = {{3, 4, 5}, {0.5F, 0.5F, 0.5F}},
                              .right = right,
                              .down = down,
                              .width = 95,
                              .height = 80,
                              .sampler = {Interpolation::Linear}};
            const std::vector<float> pixels = engine.call([&](DeviceContext& context, const Task& task) {
                return texelscope::valuesOf({imageOf(opened("slope.npy"), {"box:size=3"}), slice}, context,
                                            task);
            });
            for (const Region& pixel : splitIntoSlabs(Region::whole({95, 80, 1}), 1)) {
                const Real3 place = pixel.begin.as<double>() + Real3{0.5, 0.5, 0};
                const Real3 texel =
                    Real3{3, 4, 5} + (right.as<double>() * place.x) + (down.as<double>() * place.y);
                QVERIFY(std::abs(pixels[(pixel.begin.y * 95) + pixel.begin.x] - texel.dot({1, 2, 3})) < 1e-3);
            }
        }
    }

    void aVolumeBeyondTheLimitsOfTexturesIsStreamed() {
        python("np.save('long', np.broadcast_to(np.arange(40000, dtype='u2'), (5, 6, 40000)))");
        const Graph graph = graphOf(opened("long.npy"), {"dilate:size=3"});
        const ImageRequest image(graph.result());
        Engine engine(engineOptions());
        QCOMPARE(filteredValues(engine, graph).at(30000), 30001);
        engine.call([&](DeviceContext& context, const Task& task) {
            QCOMPARE(context.budget().fits(image), !onGpu());
            QCOMPARE(statistics(context, ImageRequest(graph.inputOf(0)), 0, task).mean, 19999.5);
        });
    }

    void theReducedCopyFillsInIncrementsAndIsKeptUntilItsFileChanges() {
        const TightBudget tight(budget);
        const auto proxyOf = [&](double milliseconds) {
            const ImageRequest image = imageOf(opened("slope.npy"));
            return Engine(tight.options).call([&](DeviceContext& context, const Task& task) {
                return context.proxies().of(context, image, task, milliseconds);
            });
        };
        const double first = proxyOf(1e-9).fraction;
        QVERIFY(first > 0 && first < 0.5);
        proxyOf(untilDone);
        const ProxyImage kept = proxyOf(0);
        QCOMPARE(kept.fraction, 1);
        QVERIFY(kept.approximation.shape().bytes() <= budget / 8);
        for (const Index3& texel : {Index3{0, 0, 0}, {7, 30, 11}, {40, 2, 28}}) {
            const Real3 middle =
                ((texel.as<double>() + Real3{0.5, 0.5, 0.5}) / kept.scale) - Real3{0.5, 0.5, 0.5};
            QCOMPARE(toDouble(kept.approximation.node->source()->valuesAt({}, texel).front()),
                     middle.dot({1, 2, 3}));
        }
        writeFile("slope.npy", readFile("slope.npy"));
        QCOMPARE(proxyOf(0).fraction, 0);
    }

    void theDiskCacheDropsWhatWasUsedLeastRecently() {
        const DiskCache cache("cache", 300);
        std::vector<std::byte> bytes(100);
        for (const std::string key : {"first", "second", "third"}) {
            cache.store(key, bytes);
            QTest::qSleep(15);
            QVERIFY(cache.load("first", bytes));
        }
        QVERIFY(!cache.load("second", bytes) && cache.load("third", bytes));
    }

    void aFailureOfAnyOneAllocationChangesNoResult() {
        const Graph graph = graphOf(noiseTexture({{{40, 30, 20}, 3, ScalarType::Float32}}, {0, 99}),
                                    {"unsharp:sigma=5x1x1", "median"});
        const ImageRequest image(graph.result());
        const auto resultsOf = [&](Engine& engine) {
            Values values = filteredValues(engine, graph);
            values.push_back(engine.call([&](DeviceContext& context, const Task& task) {
                return toDouble(statistics(context, image, 1, task).maximum);
            }));
            return values;
        };
        Engine ample(engineOptions());
        const Values expected = resultsOf(ample);
        int failing = 0;
        for (int count = 1; failing < count; ++failing) {
            Engine engine(engineOptions());
            count = 0;
            engine.ledger()->setVeto([&](const Allocation&) { return count++ == failing; });
            QCOMPARE(resultsOf(engine), expected);
        }
        QVERIFY(failing > 4);
    }

    void withNoMemoryAtAllTheErrorSaysSo() {
        Engine engine(engineOptions());
        engine.ledger()->setVeto(
            [](const Allocation& allocation) { return poolOf(allocation.kind) == poolUnderTest(); });
        VERIFY_CONTAINS(errorFrom([&] { filteredValues(engine, graphOf(opened("large.npy"), {"abs"})); }),
                        QRegularExpression("^large.npy.* needs .* of .* memory"));
    }
};

const bool streamingTestRegistered = registerTest<StreamingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "StreamingTest.moc"
