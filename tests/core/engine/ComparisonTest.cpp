#include "core/engine/analysis/comparison/Comparison.h"
#include "tests/support/Textures.h"

namespace texelscope::test {

class ComparisonTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    static Comparison compareOn(Engine& engine, const Dataset& own, const Dataset& reference,
                                const ComparisonOptions& options = {}) {
        return texelscope::compare(engine, sourceNode(std::make_shared<const Dataset>(own)),
                                   sourceNode(std::make_shared<const Dataset>(reference)), options, {});
    }
    Comparison compare(const Dataset& own, const Dataset& reference, const ComparisonOptions& options = {}) {
        return compareOn(m_engine, own, reference, options);
    }

private Q_SLOTS:
    void theMeasuresAreThoseOfScikitImage() {
        const QStringList expected = python(R"(
from skimage.metrics import peak_signal_noise_ratio as psnr, structural_similarity as ssim
random = np.random.default_rng(8)
for n, (shape, kind, axis) in enumerate([((90, 41, 3), 'u1', 2), ((12, 40, 13), 'f4', None), ((33, 20), 'i2', None), ((2200, 2000), 'f4', None)]):
    a = random.uniform(20, 200, shape).astype(kind); b = (a + random.normal(0, 5, shape)).astype(kind)
    np.save(f'a{n}', a); np.save(f'b{n}', b)
    peak = 255.0 if axis else float(b.max()) - float(b.min())
    a, b = a.astype('f8'), b.astype('f8')
    print(abs(a - b).max(), abs(a - b).mean(), ((a - b) ** 2).mean() ** 0.5, psnr(a, b, data_range=peak), ssim(a, b, data_range=peak, channel_axis=axis))
)")
                                         .split('\n');
        QCOMPARE(expected.size(), 4);
        for (int index = 0; index < expected.size(); ++index) {
            const Comparison found =
                compare(opened(fmt::format("a{}.npy", index)), opened(fmt::format("b{}.npy", index)));
            Values theirs;
            for (const QString& word : expected[index].split(' ')) theirs.push_back(word.toDouble());
            QVERIFY(largestDifference({found.largest, found.meanAbsolute, found.rootMeanSquare, found.psnr,
                                       found.ssim.value()},
                                      theirs) < 1e-8);
        }
    }

    void imagesBeyondTheBudgetGiveTheSameMeasures() {
        const QStringList expected = python(R"(
from skimage.metrics import structural_similarity as ssim
random = np.random.default_rng(9)
a = random.integers(0, 99, (70, 90, 110, 2)).astype('f4'); b = (a + random.integers(-3, 4, a.shape)).astype('i2')
a[65, 2, 3, 0] = a[40, 80, 100, 1] = 500; b[65, 2, 3, 0] = b[40, 80, 100, 1] = 0
np.save('own', a); np.save('other', b)
a, b = a.astype('f8'), b.astype('f8')
print(abs(a - b).mean(), ssim(a, b, data_range=100, channel_axis=3), (abs(a - b) > 1).any(3).sum())
)")
                                         .split(' ');
        const std::int64_t usual = hostBudget();
        const auto restore = qScopeGuard([usual] { setHostBudget(usual); });
        Engine small(engineOptions());
        small.call([](DeviceContext& context, const Task&) { context.setBudget(4 << 20); });
        for (Engine* const engine : {&m_engine, &small}) {
            const Comparison found = compareOn(*engine, opened("own.npy", {.axes = "zyxc"}),
                                               opened("other.npy", {.axes = "zyxc"}), {1, 100});
            QVERIFY(largestDifference(
                        {found.meanAbsolute, found.ssim.value(), static_cast<double>(found.differing)},
                        {expected[0].toDouble(), expected[1].toDouble(), expected[2].toDouble()}) < 1e-9);
            QCOMPARE(std::tuple(found.largest, found.largestAt.channel), std::tuple(500.0, 1));
            QCOMPARE(found.largestAt.texel, (Index3{100, 80, 40}));
        }
    }

    void theLargestErrorIsFoundInAnyImage() {
        const Layout layout{{{8, 8, 1}, 2}, 1, 2, 6, 3};
        const Subresource place{0, 1, 4, 1};
        const Dataset plain = textureOf(layout, [](const Subresource&, const Index3&, int) { return 5; });
        const Dataset marked = textureOf(layout, [&](const Subresource& part, const Index3& at, int channel) {
            return part == place && at.y == 2 ? 5 + (channel * static_cast<int>(at.x)) : 5;
        });
        const Comparison found = compare(plain, marked, {.tolerance = 1});
        QCOMPARE(std::tuple(found.largest, found.differing, found.largestAt.channel), std::tuple(3.0, 2, 1));
        QVERIFY(found.largestAt.subresource == place && found.largestAt.texel == (Index3{3, 2, 0}));
    }

    void aNanOnOneSideOnlyIsADifference() {
        const auto row = [](const Values& values) {
            return datasetOf({{3, 1, 1}, 1, ScalarType::Float32}, values);
        };
        QCOMPARE(compare(row({NAN, HUGE_VAL, 1}), row({NAN, HUGE_VAL, 1})).differing, 0);
        const Comparison found = compare(row({0, 2, 1}), row({0, NAN, 1}), {.tolerance = 1e30});
        QCOMPARE(std::tuple(found.differing, found.largest, found.largestAt.texel.x),
                 std::tuple(1, HUGE_VAL, 1));
    }

    void largeIntegersAreToldApart() {
        const auto one = [](std::uint64_t value) {
            return datasetOfBytes({.type = ScalarType::UInt64}, std::as_bytes(std::span(&value, 1)));
        };
        QCOMPARE(compare(one(~0ULL), one(~0ULL - 1)).largest, 1);
    }

    void differentShapesAreNamed() {
        VERIFY_CONTAINS(
            errorFrom([this] { compare(datasetOf({{2, 1, 1}}, {1, 2}), datasetOf({{1, 2, 1}}, {1, 2})); }),
            "2 × 1 texels and test is 1 × 2");
        VERIFY_CONTAINS(
            errorFrom([this] { compare(datasetOf({}, {1}), datasetOf({.channels = 2}, {1, 2})); }),
            "has 1 channel and test has 2");
    }
};

const bool comparisonTestRegistered = registerTest<ComparisonTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "ComparisonTest.moc"
#include "core/base/HostBudget.h"
#include <QScopeGuard>
