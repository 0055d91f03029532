#include "core/data/Selection.h"
#include "core/engine/Filtered.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

class GaussianTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    Dataset resultOf(const ImageRequest& image) {
        return filtered(m_engine, image.dataset, image.steps).dataset;
    }

private Q_SLOTS:
    void equalsScipy_data() {
        const QString cases = python(R"(
from scipy.ndimage import gaussian_filter
random = np.random.default_rng(8)
modes = dict(clamp='nearest', wrap='grid-wrap', mirror='reflect', border='grid-constant')
cases = [((21, 45, 70, 1), 'f4', (radius / 4,) * 3, 'clamp') for radius in range(18)]
cases += [((9, 35, 67, 1), kind, (1.5,) * 3, 'clamp') for kind in 'u1 i1 u2 i2 u4 i4 u8 i8 f2 f8'.split()]
cases += [((5, 9, 11, count), kind, (1, 0.5, 2), 'mirror') for count in (2, 3, 4, 7) for kind in ('u1', 'f8')]
cases += [(shape + (1,), 'f4', sigma, border) for border in modes for shape, sigma in
          [((1, 1, 1), (2, 2, 2)), ((1, 1, 50), (3, 3, 3)), ((1, 40, 2500), (2, 1, 1)), ((6, 1, 5), (1, 1, 1)), ((3, 4, 5), (9, 7, 8)), ((37, 70, 33), (0, 2, 1.2))]]
for index, (shape, kind, sigma, border) in enumerate(cases):
    a = random.uniform(0 if kind[0] == 'u' else -100, 100, shape).astype(kind)
    sigmas = [s * (length > 1) for s, length in zip(sigma[::-1] + (0,), shape)]
    np.save(f'{index}-in', a)
    np.save(f'{index}-out', gaussian_filter(a.astype('f8'), sigmas, mode=modes[border], cval=30, truncate=4))
    print(f'{index} {shape} {kind};gaussian:sigma={"x".join(map(str, sigma))},border={border},fill=30')
)");
        QTest::addColumn<QString>("step");
        for (const QString& line : cases.split('\n')) QTest::newRow(qPrintable(line)) << line.section(';', 1);
    }
    void equalsScipy() {
        QFETCH(const QString, step);
        const std::string index = QString(QTest::currentDataTag()).section(' ', 0, 0).toStdString();
        const Dataset result =
            resultOf(imageOf(opened(index + "-in.npy", {.axes = "zyxc"}), {step.toStdString()}));
        QCOMPARE(result.layout.image.type, ScalarType::Float32);
        const double difference =
            largestDifference(valuesOf(result), valuesOf(opened(index + "-out.npy", {.axes = "zyxc"})));
        QVERIFY2(difference < 1e-4, qPrintable(QString::number(difference)));
    }

    void nanReachesExactlyAsFarAsInScipy() {
        python(R"(
from scipy.ndimage import gaussian_filter
a = np.ones((20, 30, 40), 'f4'); a[10, 3, 20] = np.nan; a[1, 25, 35] = np.inf
np.save('holes', a); np.save('spread', gaussian_filter(gaussian_filter(a.astype('f8'), 0.7, mode='nearest'), (0, 0.3, 0.5), mode='nearest'))
)");
        const Dataset result =
            resultOf(imageOf(opened("holes.npy"), {"gaussian:sigma=0.7", "gaussian:sigma=0.5x0.3x0"}));
        QVERIFY(largestDifference(valuesOf(result), valuesOf(opened("spread.npy"))) < 1e-6);
    }

    void rescaleAppliesBeforeFloatsLoseDigits() {
        Dataset dataset = datasetOf({{3, 3, 3}, 1, ScalarType::UInt32}, Values(27, 4e9 + 3));
        dataset.rescale = {0.5, -2e9};
        for (const char* step : {"gaussian", "gaussian:border=wrap"})
            QVERIFY(largestDifference(valuesOf(resultOf(imageOf(dataset, {step}))), Values(27, 1.5)) < 1e-6);
    }

    void aRegionAloneEqualsThatPartOfTheWhole() {
        python("np.save('noise', np.random.default_rng(9).random((40, 50, 90), 'f4'))");
        for (const char* text :
             {"gaussian", "gaussian:border=wrap", "gaussian:border=mirror", "gaussian:border=border"}) {
            const ImageRequest image = imageOf(opened("noise.npy"), {text});
            const Step& step = image.steps.front();
            for (const Region& region : {Region{{0, 0, 2}, {90, 50, 3}},
                                         {{0, 49, 0}, {90, 50, 40}},
                                         {{45, 0, 0}, {46, 50, 40}},
                                         {{3, 17, 11}, {77, 41, 29}}}) {
                std::vector<std::byte> part(region.texels() * sizeof(float));
                m_engine.call([&](Pipeline& pipeline, const Task& task) {
                    const auto out = pipeline.backend().allocate(image.shape(), "part");
                    step.filter->run(step.arguments, pipeline.backend(),
                                     std::array{pipeline.residency().whole(image.input(), task).operand()},
                                     region, *out, task);
                    pipeline.backend().download(*out, region, part);
                });
                const Values expected = valuesOf(selected(resultOf(image), {.region = region}));
                QVERIFY2(
                    largestDifference(valuesOf(datasetOfBytes({region.size(), 1, ScalarType::Float32}, part)),
                                      expected) < 1e-6,
                    text);
            }
        }
    }

    void aVolumeOfSeveralSlabsHasNoSeams() {
        const QString step = "gaussian:sigma=0.5x1x0.3,border=wrap";
        python(R"(
from scipy.ndimage import gaussian_filter
a = np.random.default_rng(10).integers(0, 256, (100, 330, 300), 'u1')
np.save('large', a); np.save('column', gaussian_filter(a[:, :, :12].astype('f8'), (0.3, 1, 0.5), mode='grid-wrap')[:, :, 5:6])
)");
        const Dataset result = resultOf(imageOf(opened("large.npy"), {step.toStdString()}));
        QVERIFY(largestDifference(valuesOf(selected(result, {.region = Region{{5, 0, 0}, {6, 330, 100}}})),
                                  valuesOf(opened("column.npy"))) < 1e-3);
    }

    void aBadStepIsRefusedWithWhatIsAllowed() {
        VERIFY_CONTAINS(errorFrom([] { Step::parse("gaussian:sigma=-1"); }), "from 0 to 128");
        VERIFY_CONTAINS(errorFrom([] { Step::parse("gaussian:sigma=nan"); }), "finite");
        VERIFY_CONTAINS(errorFrom([] { Step::parse("gaussian:sigma=1,5"); }), "decimals with a point");
        VERIFY_CONTAINS(errorFrom([] { Step::parse("gaussian:radius=1"); }), "sigma, border, fill");
        VERIFY_CONTAINS(errorFrom([] { Step::parse("gaussian:border=edge"); }),
                        "clamp, wrap, mirror, border");
        VERIFY_CONTAINS(errorFrom([] { Step::parse("blur"); }), "gaussian");
    }
};

const bool gaussianTestRegistered = registerTest<GaussianTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "GaussianTest.moc"
