#include "core/engine/graph/Filtered.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

/// Steps lose no digits of wide types, and invent no labels.
class ResultTypesTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    Dataset resultOf(const Dataset& dataset, const std::vector<std::string>& steps) {
        return filtered(m_engine, graphOf(dataset, steps)).dataset;
    }

    template <class T>
    std::vector<T> filteredRow(ScalarType type, const std::vector<T>& values, const std::string& step) {
        const Dataset result = resultOf(
            datasetOfBytes({{std::ssize(values), 1, 1}, 1, type}, std::as_bytes(std::span(values))), {step});
        std::vector<T> out(result.layout.image.size.x);
        if (result.layout.image.type != type) return {};
        result.source->read({}, result.layout.image.region(), std::as_writable_bytes(std::span(out)));
        return out;
    }

private Q_SLOTS:
    void float64KeepsItsThousandthsBesideAMillion() {
        const QStringList steps = python(R"(
from scipy import ndimage as n
small = np.random.default_rng(2).random((9, 20, 40)) / 1000; a = 1e6 + small; small = a - 1e6; np.save('wide', a)
blur = n.gaussian_filter(small, 1, mode='nearest')
for index, (step, right) in enumerate({
        'gaussian:sigma=1': 1e6 + blur, 'box:size=3': 1e6 + n.uniform_filter(small, 3, mode='nearest'), 'unsharp:sigma=1': 1e6 + 2 * small - blur,
        'laplace': n.laplace(small, mode='nearest'), 'sobel': n.generic_gradient_magnitude(small, n.sobel, mode='nearest'), 'scale:offset=1': a + 1,
        'resample:size=60x30x9': 1e6 + n.zoom(small, (1, 1.5, 1.5), order=1, grid_mode=True, mode='nearest'),
        'resample:size=60x30x9,interpolation=cubic,border=wrap': 1e6 + n.zoom(small, (1, 1.5, 1.5), order=3, grid_mode=True, mode='grid-wrap')}.items()):
    np.save(f'wide{index}', right); print(step)
)")
                                      .split('\n');
        for (int index = 0; index < steps.size(); ++index) {
            const Dataset result = resultOf(opened("wide.npy"), {steps[index].toStdString()});
            QCOMPARE(result.layout.image.type, ScalarType::Float64);
            QVERIFY2(largestDifference(valuesOf(result), valuesOf(opened(fmt::format("wide{}.npy", index)))) <
                         1e-8,
                     qPrintable(steps[index]));
        }
    }

    void aLargeOffsetIsNotLostInAFloat() {
        Dataset counts = datasetOf({{8, 8, 8}, 1, ScalarType::Int16}, Values(512, 7));
        counts.rescale = {0.001, 1e6};
        QVERIFY(largestDifference(valuesOf(resultOf(counts, {"gaussian:sigma=1"})),
                                  Values(512, 1e6 + 0.007)) < 1e-8);
    }

    void aFieldOfFloat64KeepsItsDigits() {
        const Dataset field = datasetOf({{2, 1, 1}, 2, ScalarType::Float64}, {3e9, 4e9 + 5, 0, 1e-200});
        QCOMPARE(valuesOf(resultOf(field, {"magnitude"})).front(), std::hypot(3e9, 4e9 + 5));
    }

    void sixtyFourBitIntegersStayExact() {
        constexpr std::int64_t big = (std::int64_t{1} << 60) + 1;
        constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
        using Row = std::vector<std::int64_t>;
        QVERIFY(filteredRow(ScalarType::Int64, Row{-5, big, most}, "clamp:low=0") == (Row{0, big, most}));
        QVERIFY(filteredRow(ScalarType::Int64, Row{-big, 9, big}, "clamp:high=2.5") == (Row{-big, 2, 2}));
        QVERIFY(filteredRow(ScalarType::Int64, Row{-big, 0, -most - 1}, "abs") == (Row{big, 0, most}));
        QVERIFY(filteredRow(ScalarType::Int64, Row{big, -big}, "resample:size=4x0x0,interpolation=nearest") ==
                (Row{big, big, -big, -big}));
        const std::vector<std::uint64_t> huge{~std::uint64_t{0}, 3};
        QVERIFY(filteredRow(ScalarType::UInt64, huge, "abs") == huge);
    }

    void clampGivesIntegersWithinItsBounds() {
        const Dataset bytes = datasetOf({{3, 1, 1}}, {0, 5, 200});
        QCOMPARE(valuesOf(resultOf(bytes, {"clamp:low=0.5,high=99.5"})), Values({1, 5, 99}));
        VERIFY_CONTAINS(errorFrom([&] { resultOf(bytes, {"clamp:low=0.2,high=0.8"}); }), "no uint8 lies");
        VERIFY_CONTAINS(errorFrom([&] { resultOf(bytes, {"clamp:low=256"}); }), "no uint8 lies");
    }

    void masksAndLabelsGainNoValuesBetweenTheirOwn() {
        Dataset labels = datasetOf({{4, 2, 1}, 1, ScalarType::UInt16}, {0, 700, 700, 3, 3, 0, 700, 3});
        labels.kind = ValueKind::Labels;
        for (const std::string step : {"resample:size=9x5x0", "rotate:z=20", "bin", "median"}) {
            const Dataset result = resultOf(labels, {step});
            QVERIFY(result.kind == ValueKind::Labels && result.layout.image.type == ScalarType::UInt16);
            for (const double value : valuesOf(result))
                QVERIFY2(value == 0 || value == 3 || value == 700, step.c_str());
        }
        const Dataset mask = resultOf(datasetOf({{2, 1, 1}, 1, ScalarType::Float32}, {1, 9}),
                                      {"threshold:low=5", "resample:size=4x0x0"});
        QVERIFY(mask.kind == ValueKind::Mask && mask.layout.image.type == ScalarType::UInt8);
        QCOMPARE(valuesOf(mask), Values({0, 0, 1, 1}));

        const Dataset blended = resultOf(labels, {"resample:size=8x0x0,interpolation=linear"});
        QCOMPARE(blended.kind, ValueKind::Quantity);
        QCOMPARE(valuesOf(blended).at(1), 175);
    }
};

const bool resultTypesTestRegistered = registerTest<ResultTypesTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "ResultTypesTest.moc"
