#include "core/data/sources/Mips.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Textures.h"
#include <QTest>
#include <numeric>

namespace texelscope::test {

class MipsTest : public QObject {
    Q_OBJECT

    static Values secondLevelOf(std::int64_t channels, const Values& texels, TextureContent content,
                                ScalarType type = ScalarType::UInt8) {
        return valuesOf(withMips(datasetOf({{2, 1, 1}, channels, type}, texels), content, false, {}),
                        {.level = 1});
    }

private Q_SLOTS:
    void colourIsAveragedInLinearLightAndDataAsItIs() {
        QCOMPARE(secondLevelOf(3, {0, 0, 0, 255, 255, 254}, TextureContent::Colour), Values({188, 188, 187}));
        QCOMPARE(secondLevelOf(3, {0, 0, 0, 254, 254, 100}, TextureContent::Data), Values({127, 127, 50}));
    }

    void aClearTexelLendsNoColourUnlessAllAreClear() {
        QCOMPARE(secondLevelOf(4, {200, 0, 0, 254, 0, 255, 0, 0}, TextureContent::Colour),
                 Values({200, 0, 0, 127}));
        QCOMPARE(secondLevelOf(4, {90, 60, 30, 0, 90, 60, 30, 0}, TextureContent::Colour),
                 Values({90, 60, 30, 0}));
    }

    void normalsGetUnitLength() {
        QCOMPARE(secondLevelOf(3, {127, 0, 0, 0, 0, 127}, TextureContent::Normals, ScalarType::Int8),
                 Values({90, 0, 90}));
        // With two channels, z is rebuilt before the mean is taken.
        QCOMPARE(secondLevelOf(2, {127, 0, 0, 0}, TextureContent::Normals, ScalarType::Int8),
                 Values({90, 0}));
    }

    void everyLevelOfAnOddVolumeKeepsItsMean() {
        const Dataset mips = withMips(noiseTexture({{{13, 7, 5}, 1, ScalarType::Float32}, 1, 2}, {0, 1}),
                                      TextureContent::Data, false, {});
        QCOMPARE(mips.layout.levels, 4);
        const auto meanOf = [&](const Subresource& image) {
            const Values values = valuesOf(mips, image);
            return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
        };
        for (const Subresource& image : mips.layout.subresources())
            QCOMPARE_LT(std::abs(meanOf(image) - meanOf({.layer = image.layer})), 1e-6);
    }
};

const bool mipsTestRegistered = registerTest<MipsTest>(Runs::Once);

}  // namespace texelscope::test

#include "MipsTest.moc"
