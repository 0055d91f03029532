#include "core/data/TypedText.h"
#include "core/data/sources/Conversion.h"
#include "core/data/sources/Selection.h"
#include "tests/support/Fixtures.h"

#include <QRandomGenerator>

namespace texelscope::test {

class DataModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void slabsCoverARegionOnceInStorageOrder() {
        QRandomGenerator random(1);
        for (int trial = 0; trial < 300; ++trial) {
            const Index3 begin{random.bounded(5), random.bounded(5), random.bounded(5)};
            const Region region{
                begin, begin + Index3{random.bounded(1, 9), random.bounded(1, 9), random.bounded(1, 9)}};
            const std::int64_t most = random.bounded(1, 100);
            std::int64_t next = 0;
            for (const Region& slab : splitIntoSlabs(region, most)) {
                QVERIFY(region.contains(slab) && slab.texels() <= most);
                QCOMPARE(region.offsetOf(slab.begin), next);
                next += slab.texels();
                QCOMPARE(region.offsetOf(slab.end - Index3{1, 1, 1}), next - 1);
            }
            QCOMPARE(next, region.texels());
        }
    }

    void sizesThatOverflowAreRefused() {
        const Layout layout{.image = {{1 << 28, 1 << 28, 1 << 28}}};
        VERIFY_CONTAINS(errorFrom([&] { layout.checkedBytes(); }), "more bytes than any file");
    }

    void conversionRoundsToEvenAndSaturates() {
        const auto losses = std::make_shared<ConversionLosses>();
        const Dataset floats =
            datasetOf({{7, 1, 1}, 1, ScalarType::Float32}, {0.5, 1.5, 2.5, -1, 255.4, 300, NAN});
        QCOMPARE(valuesOf(converted(floats, ScalarType::UInt8, losses)), (Values{0, 2, 2, 0, 255, 255, 0}));
        QCOMPARE(losses->clipped.load(), 2);
        QCOMPARE(losses->nanAsZero.load(), 1);
    }

    void conversionKeepsEveryBitOfLongIntegers() {
        const std::array<std::int64_t, 1> odd{(std::int64_t{1} << 62) + 1};
        const Dataset dataset = datasetOfBytes({.type = ScalarType::Int64}, std::as_bytes(std::span(odd)));
        QCOMPARE(toText(converted(dataset, ScalarType::UInt64).valuesAt({}, {}).front()),
                 "4611686018427387905");
    }

    void fillIsTestedBeforeRescale() {
        Dataset dataset = datasetOf({{3, 1, 1}, 1, ScalarType::Int16}, {-1, 0, 4});
        dataset.fill = -1;
        dataset.rescale = {0.25, -1};
        QCOMPARE(largestDifference(valuesOf(dataset), {NAN, -1, 0}), 0);
        QCOMPARE(toText(dataset.storedAt({}, {}).front()), "-1");
        QCOMPARE(toText(dataset.valuesAt({}, {}).front()), "NaN");
    }

    void aCropStaysInItsPlaceInTheWorld() {
        Dataset dataset = datasetOf({{4, 3, 2}}, ramp(24));
        dataset.geometry = {.spacing = {2, 3, 4}, .origin = {10, 20, 30}};
        const Dataset part = selected(dataset, {.region = parseRegion("1:3,2:,1:2")});
        QCOMPARE(valuesOf(part), (Values{21, 22}));
        QCOMPARE(part.geometry.origin, (Real3{12, 26, 34}));
        VERIFY_CONTAINS(errorFrom([&] { selected(dataset, {.region = parseRegion("0:5")}); }), "0:4");
    }

    void typedSizesAndPositionsAreRead() {
        QCOMPARE(parseByteSize("512M"), 512 << 20);
        QCOMPARE(parseByteSize("1.5 GiB"), std::int64_t{3} << 29);
        QCOMPARE(parseIndices("(57, 80, +64)"), (Index3{57, 80, 64}));
        QCOMPARE(parseRange("-1e3:400"), (ValueRange{-1000, 400}));
        VERIFY_CONTAINS(errorFrom([] { parseByteSize("lots"); }), "512M");
        VERIFY_CONTAINS(errorFrom([] { parseSpacing("0,5x0,5"); }), "decimal comma");
    }
};

const bool dataModelTestRegistered = registerTest<DataModelTest>(Runs::Once);

}  // namespace texelscope::test

#include "DataModelTest.moc"
