#include "core/data/sources/Selection.h"
#include "core/engine/graph/Filtered.h"
#include "tests/support/Fixtures.h"

#include <QFile>

namespace texelscope::test {

class FilterTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    Dataset resultOf(const Dataset& dataset, const std::vector<std::string>& steps) {
        return filtered(m_engine, graphOf(dataset, steps)).dataset;
    }

    static Dataset rowOf(const Values& values, ScalarType type = ScalarType::Float32) {
        return datasetOf({{std::ssize(values), 1, 1}, 1, type}, values);
    }

private Q_SLOTS:
    void equalsScipy_data() {
        QFile script(":/filter_cases.py");
        QVERIFY(script.open(QIODevice::ReadOnly));
        QTest::addColumn<QString>("line");
        for (const QString& line : python(script.readAll()).split('\n'))
            QTest::newRow(qPrintable(line.section(';', 0, 1))) << line;
    }
    void equalsScipy() {
        QFETCH(const QString, line);
        const std::string index = line.section(' ', 0, 0).toStdString();
        const Dataset expected = opened(index + "-out.npy", {.axes = "zyxc"});
        const Dataset result =
            resultOf(opened(index + "-in.npy", {.axes = "zyxc"}), {line.section(';', 1, 1).toStdString()});
        QCOMPARE(result.layout, expected.layout);
        const double difference = largestDifference(valuesOf(result), valuesOf(expected));
        QVERIFY2(difference <= line.section(';', 2).toDouble(), qPrintable(QString::number(difference)));
    }

    void nanSpreadsThroughSumsAsFarAsTheirWindows() {
        python(R"(
from scipy import ndimage as n
a = np.ones((20, 30, 40)); a[10, 13, 20] = np.nan
np.save('holes', a.astype('f4')); hole = np.isnan(a)
np.save('sobel', n.generic_gradient_magnitude(a, n.sobel)); np.save('laplace', n.laplace(a))
for name, size in ('gaussian:sigma=0.7', 7), ('gaussian:sigma=0.5x0.3x0', (1, 3, 5)), ('gaussian:sigma=1.5x1.5x0.5', (5, 13, 13)), ('unsharp:sigma=1x1x0.7', (7, 9, 9)), ('box', 5), ('unsharp', 17), ('bilateral', 13), ('dilate', 3), ('close', 1), ('rotate', 1):
    np.save(name + '.npy', np.where(n.maximum_filter(hole, size), np.nan, 1))
for name in 'median', 'erode', 'open': np.save(name, np.ones_like(a))
)");
        for (const std::string step :
             {"sobel", "laplace", "gaussian:sigma=0.7", "gaussian:sigma=0.5x0.3x0",
              "gaussian:sigma=1.5x1.5x0.5", "unsharp:sigma=1x1x0.7", "box", "unsharp", "bilateral", "dilate",
              "close", "rotate", "median", "erode", "open"})
            QVERIFY2(largestDifference(valuesOf(resultOf(opened("holes.npy"), {step})),
                                       valuesOf(opened(step + ".npy"))) < 1e-5,
                     step.c_str());
    }

    void rankStepsPutNanAboveInfinityWhateverItsSign() {
        const double nan = std::nan("");
        const double inf = std::numeric_limits<double>::infinity();
        for (const ScalarType type : {ScalarType::Float16, ScalarType::Float32, ScalarType::Float64}) {
            const Dataset row = rowOf({-inf, -nan, inf, nan, -2, -1}, type);
            QCOMPARE(largestDifference(valuesOf(resultOf(row, {"median"})), {-inf, inf, nan, inf, -1, -1}),
                     0);
            QCOMPARE(largestDifference(valuesOf(resultOf(row, {"erode"})), {-inf, -inf, inf, -2, -2, -2}), 0);
        }
        QCOMPARE(valuesOf(resultOf(rowOf({nan, inf}), {"threshold"})), (Values{0, 1}));
        QCOMPARE(largestDifference(valuesOf(resultOf(rowOf({nan, inf}), {"clamp:high=2"})), {nan, 2}), 0);
    }

    void rankStepsKeepEveryBitOfWideIntegers() {
        const std::array<std::int64_t, 3> wide{(1LL << 62) + 1, (1LL << 62) + 3, (1LL << 62) + 2};
        const Dataset row = datasetOfBytes({{3, 1, 1}, 1, ScalarType::Int64}, std::as_bytes(std::span(wide)));
        QCOMPARE(toText(resultOf(row, {"median"}).valuesAt({}, {1, 0, 0}).front()), "4611686018427387906");
        QCOMPARE(toText(resultOf(row, {"dilate"}).valuesAt({}, {0, 0, 0}).front()), "4611686018427387907");
    }

    void stepsSeeValuesAfterTheRescale() {
        Dataset dataset = datasetOf({{3, 3, 3}, 1, ScalarType::UInt32}, Values(27, 4e9 + 3));
        dataset.rescale = {0.5, -2e9};
        for (const char* step : {"gaussian", "gaussian:sigma=1x2x3"})
            QVERIFY(largestDifference(valuesOf(resultOf(dataset, {step})), Values(27, 1.5)) < 1e-6);

        Dataset row = rowOf({1, 5, 2, 3}, ScalarType::UInt8);
        row.rescale = {-2, 100};
        QCOMPARE(valuesOf(resultOf(row, {"dilate"})), (Values{98, 98, 96, 96}));
        QCOMPARE(valuesOf(resultOf(row, {"erode:border=border,fill=80"})), (Values{80, 90, 90, 80}));
        QCOMPARE(valuesOf(resultOf(row, {"median:size=2"})), (Values{98, 98, 96, 96}));
        QCOMPARE(valuesOf(resultOf(row, {"bin"})), (Values{94, 96}));
    }

    void sobelHoldsForValuesWhoseSquaresLeaveAFloat() {
        for (const double unit : {1e-30, 1e30}) {
            Values values = ramp(27);
            for (double& value : values) value = std::fmod(value, 3) * unit;
            const Dataset result =
                resultOf(datasetOf({{3, 3, 3}, 1, ScalarType::Float32}, values), {"sobel"});
            QVERIFY(std::abs((valuesOf(result).at(13) / unit) - 32) < 1e-4);
        }
    }

    void theGeometryFollowsANewGrid() {
        Dataset dataset = datasetOf({{4, 6, 2}, 1, ScalarType::Float32}, ramp(48));
        dataset.geometry = {.spacing = {1, 2, 4}, .origin = {10, 20, 30}};
        const Dataset resampled = resultOf(dataset, {"resample:spacing=2"});
        QCOMPARE(resampled.layout.image.size, (Index3{2, 6, 4}));
        QCOMPARE(resampled.geometry.spacing, (Real3{2, 2, 2}));
        QCOMPARE(resampled.geometry.origin, (Real3{10.5, 20, 29}));
        QCOMPARE(resultOf(dataset, {"bin:size=2x3x1"}).geometry.origin, (Real3{10.5, 22, 30}));
    }

    void aQuarterTurnTakesXToYInPhysicalSpace() {
        Values spike(45);
        spike[(2 * 9) + 8] = 1;  // 4 mm along x from the centre.
        Dataset dataset = datasetOf({{9, 5, 1}, 1, ScalarType::Float32}, spike);
        dataset.geometry.spacing = {1, 2, 1};
        QCOMPARE(valuesOf(resultOf(dataset, {"rotate:z=90"})).at((4 * 9) + 4), 1);
    }

    void aRegionAloneEqualsThatPartOfTheWhole() {
        python("np.save('noise', np.random.default_rng(9).random((40, 50, 90), 'f4'))");
        for (const std::string name :
             {"gaussian:", "unsharp:sigma=2x2x1,", "unsharp:sigma=1x2x0,", "median:size=6,",
              "erode:size=5,shape=ball,", "box:size=4x2x6,", "median:", "median:size=2,",
              "close:", "sobel:", "rotate:x=50,z=20,", "rotate:y=30,interpolation=cubic,"})
            for (const std::string_view border : addressNames) {
                const std::string text = fmt::format("{}border={}", name, border);
                const ImageRequest image = imageOf(opened("noise.npy"), {text});
                const Dataset whole = resultOf(*image.node->source(), {text});
                for (const Region& region : {Region{{0, 0, 2}, {90, 50, 3}},
                                             {{0, 49, 0}, {90, 50, 40}},
                                             {{45, 0, 0}, {46, 50, 40}},
                                             {{3, 17, 11}, {77, 41, 29}}}) {
                    std::vector<std::byte> part(region.texels() * sizeof(float));
                    m_engine.call([&](DeviceContext& context, const Task& task) {
                        // Only what the operation says that it reads is there.
                        Backend& backend = context.backend();
                        const ImageRequest before = image.imageOf(image.node->inputs().front());
                        const Operation operation = image.node->operation({});
                        const ImageShape shape = before.shape();
                        const Resident input = context.residency().whole(before, task);
                        const Region reach = footprintOf(operation).reachOf(region, shape.size);
                        const HostBuffer texels = input.image->onHost(task);
                        const auto in = backend.memory().allocate(shape, "reach");
                        backend.memory().upload(
                            *in, shape.region(), [&](const Region& piece, WritableBytes out) {
                                std::ranges::fill(out, std::byte{0x7f});
                                for (const Region& row :
                                     splitIntoSlabs(reach.intersected(piece), reach.size().x))
                                    copyRegion(shape, texels.bytes(), row,
                                               out.subspan(4 * piece.offsetOf(row.begin), 4 * row.texels()));
                            });
                        const auto out = backend.memory().allocate(image.shape(), "part");
                        backend.filters().apply(operation, {{Operand{in.get()}}, region, out.get(), task});
                        backend.memory().download(*out, region, part);
                    });
                    QVERIFY2(largestDifference(
                                 valuesOf(datasetOfBytes({region.size(), 1, ScalarType::Float32}, part)),
                                 valuesOf(selected(whole, {.region = region}))) < 1e-5,
                             text.c_str());
                }
            }
    }

    void aVolumeOfSeveralSlabsHasNoSeams() {
        python(R"(
from scipy import ndimage as n
a = np.random.default_rng(10).integers(0, 256, (190, 330, 300), 'u1'); np.save('large', a)
np.save('smooth', n.gaussian_filter(a[:12].astype('f8'), (0.3, 1, 0.5), mode='grid-wrap')[5:6])
np.save('median', n.median_filter(a[:, :, :3], 3, mode='nearest')[:, :, 1:2])
)");
        const auto partOf = [&](const char* step, const Region& region) {
            return valuesOf(selected(resultOf(opened("large.npy"), {step}), {.region = region}));
        };
        QVERIFY(largestDifference(partOf("gaussian:sigma=0.5x1x0.3,border=wrap", {{0, 0, 5}, {300, 330, 6}}),
                                  valuesOf(opened("smooth.npy"))) < 1e-3);
        QCOMPARE(
            largestDifference(partOf("median", {{1, 0, 0}, {2, 330, 190}}), valuesOf(opened("median.npy"))),
            0);
    }

    void aHeavyOperationIsCutIntoSlabsWithinTheBudget() {
        const Region region = Region::whole({16384, 4096, 64});
        const Operation median = Median{Window::centred({13, 13, 13})};
        m_engine.call([&](DeviceContext& context, const Task&) {
            std::int64_t texels = 0;
            std::int64_t largest = 0;
            for (const Region& slab : slabsFor(context.backend(), median, region, 1)) {
                texels += slab.texels();
                largest = std::max(largest, slab.texels());
            }
            QCOMPARE(texels, region.texels());
            QVERIFY(largest * costOf(median) <= context.backend().slabTexels());
        });
    }

    void aBilateralFilterHoldsForAnyRangeAndOffset() {
        Values steps(48, 1e6);
        for (std::size_t index = 0; index < steps.size(); ++index) steps[index] += index % 8 < 4 ? 0 : 64;
        const Dataset edge = datasetOf({{8, 6, 1}, 1, ScalarType::Float32}, steps);
        for (const char* step : {"bilateral:range=1e-30", "bilateral:range=0.003", "bilateral:range=3"})
            QCOMPARE(largestDifference(valuesOf(resultOf(edge, {step})), steps), 0);
    }

    void aStepIsWrittenAsItIsRead() {
        for (const char* text : {"gaussian", "box:size=1x2x3,border=border,fill=-0.1", "threshold:high=1e-07",
                                 "rotate:y=33.3,interpolation=cubic"})
            QCOMPARE(Step::parse(text).text(), text);
    }

    void aBadStepIsRefusedWithWhatIsAllowed() {
        for (const auto& [text, message] : {std::pair("gaussian:sigma=-1", "from 0 to 128"),
                                            {"gaussian:sigma=nan", "finite"},
                                            {"gaussian:sigma=1,5", "decimals with a point"},
                                            {"gaussian:radius=1", "sigma, border, fill"},
                                            {"gaussian:border=edge", "clamp, wrap, mirror, border"},
                                            {"median:size=2.5", "a whole number from 1 to 33"},
                                            {"scale:gain=nan", "should be from"},
                                            {"clamp:low=2,high=1", "at most high"},
                                            {"resample:size=2,spacing=1", "size or spacing"},
                                            {"abs:x=1", "no parameters"},
                                            {"kernel", "needs a file"},
                                            {"blur", "gaussian"}})
            VERIFY_CONTAINS(errorFrom([each = text] { Step::parse(each); }), message);
        VERIFY_CONTAINS(errorFrom([this] { resultOf(rowOf({1, 2}), {"resample:spacing=1e-20"}); }),
                        "the limit is");
    }
};

const bool filterTestRegistered = registerTest<FilterTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "FilterTest.moc"
