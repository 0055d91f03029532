#include "core/data/sources/Selection.h"
#include "core/io/Save.h"
#include "tests/support/Fixtures.h"

#include <QRandomGenerator>

namespace texelscope::test {

class NumpyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(R"(
a = np.arange(5 * 6 * 4 * 1).reshape(4, 5, 6)
for name in 'uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64'.split():
    np.save(name, a.astype(name))
    np.save(name + '-big-fortran', np.asfortranarray(a.astype(np.dtype(name).newbyteorder('>'))))
np.save('bool', a % 2 == 1)
np.save('complex', np.array([[1 + 2j, 3 + 4j]], 'c8'))
np.save('object', np.array([{}], object))
np.save('large', np.asfortranarray(np.arange(70 * 80 * 90 * 3, dtype='i4').reshape(70, 80, 90, 3)))
for shape in [(6, 5, 3), (3, 4, 3), (7, 6, 5, 2), (2, 7, 6, 5), (9,)]:
    np.save('x'.join(map(str, shape)), np.arange(np.prod(shape), dtype='f4').reshape(shape))
np.savez('plain', small=a[0], b=a, a=a + 1)
np.savez_compressed('packed', small=a[0], b=a, a=a + 1)
)");
    }

    void everyTypeReadsTheSameInEitherOrder() {
        for (const ScalarTraits& traits : scalarTypes)
            for (const char* variant : {".npy", "-big-fortran.npy"}) {
                const Dataset dataset = opened(std::string(traits.name) + variant);
                QCOMPARE(dataset.layout.image, (ImageShape{{6, 5, 4}, 1, traits.type}));
                QCOMPARE(valuesOf(dataset), ramp(120));
            }
    }

    void anyRegionOfATransposedArrayIsRight() {
        const Dataset dataset = opened("large.npy");
        QRandomGenerator random(2);
        for (int trial = 0; trial < 20; ++trial) {
            const Index3 begin{random.bounded(60), random.bounded(50), random.bounded(40)};
            const Region region{
                begin, begin + Index3{random.bounded(1, 30), random.bounded(1, 30), random.bounded(1, 30)}};
            Values expected;
            for (const Region& texel : splitIntoSlabs(region, 1))
                for (const double value :
                     ramp(3, 3 * static_cast<double>(dataset.layout.image.region().offsetOf(texel.begin))))
                    expected.push_back(value);
            QCOMPARE(valuesOf(selected(dataset, {.region = region})), expected);
        }
    }

    void axesAreGuessedOrNamed() {
        QCOMPARE(opened("6x5x3.npy").axes, "yxc");
        QCOMPARE(opened("3x4x3.npy").axes, "zyx");
        QCOMPARE(opened("7x6x5x2.npy").axes, "zyxc");
        QCOMPARE(opened("2x7x6x5.npy").layout.frames, 2);
        QCOMPARE(valuesOf(opened("2x7x6x5.npy"), {.frame = 1}), ramp(210, 210));
        QCOMPARE(opened("9.npy").layout.image.size, (Index3{9, 1, 1}));
        QCOMPARE(opened("2x7x6x5.npy", {.axes = "czyx"}).valuesAt({}, {1, 0, 0}),
                 (std::vector<Number>{1.0F, 211.0F}));
        VERIFY_CONTAINS(errorFromReading("9.npy", {.axes = "yx"}), "do not fit");
    }

    void unusualTypesOpenOrAreRefusedByName() {
        QCOMPARE(opened("bool.npy").layout.image.type, ScalarType::UInt8);
        QCOMPARE(valuesOf(opened("bool.npy"))[7], 1);
        QCOMPARE(valuesOf(opened("complex.npy")), ramp(4, 1));
        VERIFY_CONTAINS(errorFromReading("object.npy"), "object array");
    }

    void anArchivePrefersItsLargestArrayAndThenTheAlphabet() {
        for (const char* name : {"plain.npz", "packed.npz"}) {
            const Contents contents = openPath(name);
            QCOMPARE(contents.datasets[contents.preferred()].name, "a");
            QCOMPARE(valuesOf(contents.datasets[contents.preferred()]), ramp(120, 1));
            QCOMPARE(valuesOf(contents.datasets[contents.indexOf("small")]), ramp(30));
        }
    }

    void numpyReadsBackWhatIsWritten() {
        for (const std::string name : {"float16", "int64-big-fortran", "7x6x5x2", "2x7x6x5"})
            save(opened(name + ".npy"), "out-" + name + ".npy", {});
        QCOMPARE(python(R"(
for name in 'float16 int64-big-fortran 7x6x5x2 2x7x6x5'.split():
    a, b = np.load(name + '.npy'), np.load('out-' + name + '.npy')
    print(np.array_equal(a, b) and a.dtype.name == b.dtype.name, end=' ')
)"),
                 "True True True True");
    }
};

const bool numpyTestRegistered = registerTest<NumpyTest>(Runs::Once);

}  // namespace texelscope::test

#include "NumpyTest.moc"
