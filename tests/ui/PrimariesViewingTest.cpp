#include "core/data/Primaries.h"
#include "core/io/Save.h"
#include "core/scene/looks/Shading.h"
#include "tests/support/Driver.h"
#include "tests/support/Textures.h"

namespace texelscope::test {

class PrimariesViewingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// The CIE XYZ of sRGB's red is in IEC 61966-2-1.
    void aPictureInXyzIsShownInItsTrueColours() {
        const Values red{0.4124, 0.2126, 0.0193};
        Dataset picture =
            textureOf({{{64, 64, 1}, 3, ScalarType::Float32}},
                      [&](const Subresource&, const Index3&, int channel) { return red.at(channel); });
        picture.encoding.primaries = xyzPrimaries;
        save(picture, "xyz.exr", {});
        QVERIFY(largestDifference(valuesOf(opened("xyz.exr")), valuesOf(picture)) == 0);

        Driver driver;
        driver.drop({"xyz.exr"});
        const SliceRequest request(driver.item(), 2);
        const QColor exported = shadingOf(driver.item(), request, false)({0.4124F, 0.2126F, 0.0193F, 1});
        for (const QColor& seen : {driver.colourOf({10, 10, 0}), exported})
            QVERIFY2(seen.red() >= 254 && seen.green() <= 1 && seen.blue() <= 1, qPrintable(seen.name()));
    }
};

const bool primariesViewingTestRegistered = registerTest<PrimariesViewingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "PrimariesViewingTest.moc"
