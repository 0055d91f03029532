#include "core/io/textures/TexelFormat.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include <QTest>

namespace texelscope::test {

/// The files come from a writer in Python that follows the same specifications.
class BasisTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(resourceText("basis.py") + R"(
for name, images in answers.items(): np.save(name + '.npy', np.concatenate([image.ravel() for image in images]))
basis('sizes.basis', [(0, 0, 0, 8, 8, etc1s(8, 8)[0]), (1, 0, 0, 4, 12, etc1s(4, 12)[0])], flags=1 | 2 | 16)
basis('cube.basis', [(face, 0, 0, 4, 4, uastc(8)[0]) for face in range(6)], kind=2, texture=1)
basis('later.basis', [(0, 0, 0, 4, 4, bytes(16))], texture=7)
)");
    }

    void everyImageHasTheTexelsThatWereEncoded_data() {
        QTest::addColumn<QString>("format");
        for (const auto& [name, format] : {std::pair("etc1s.ktx2", "ETC1S_RGBA_SRGB"),
                                           {"etc1s-rg.ktx2", "ETC1S_RG_SRGB"},
                                           {"etc1s-swizzled.ktx2", "ETC1S_RG_SRGB"},
                                           {"etc1s.basis", "ETC1S_RGBA_UNORM"},
                                           {"video.basis", "ETC1S_RGB_UNORM"},
                                           {"uastc.ktx2", "UASTC_RGBA_SRGB"},
                                           {"uastc.basis", "UASTC_RGBA_UNORM"}})
            QTest::newRow(name) << format;
    }
    void everyImageHasTheTexelsThatWereEncoded() {
        QFETCH(const QString, format);
        const Dataset dataset = opened(QTest::currentDataTag());
        QCOMPARE(dataset.encoding.name, format.toStdString());
        Values all;
        for (const Subresource& image : dataset.layout.subresources())
            std::ranges::copy(valuesOf(dataset, image), std::back_inserter(all));
        QCOMPARE(all, valuesOf(opened(std::string(QTest::currentDataTag()) + ".npy")));
    }

    void aBasisFileSaysHowItsImagesBelongTogether() {
        QCOMPARE(opened("video.basis").frameTimes, Values({0, 40}));
        QVERIFY(opened("cube.basis").layout.isCube());
        const std::vector<Dataset> pictures = openPath("sizes.basis").datasets;
        QCOMPARE(pictures.size(), 2U);
        QCOMPARE(pictures[1].layout.image.size, Index3({4, 12, 1}));
        QVERIFY(pictures[1].encoding.srgb);
        QCOMPARE(pictures[1].geometry.direction.y.y, -1);
        VERIFY_CONTAINS(errorFromReading("later.basis"), "XUASTC");
    }

    void aGpuHoldsTheTranscodedBlocks() {
        QCOMPARE(gpuBytesOf(opened("etc1s.ktx2")), 16 * ((7 * 6) + (4 * 3)));
        QCOMPARE(gpuBytesOf(opened("video.basis")), 8 * 5 * 4 * 2);
    }
};

const bool basisTestRegistered = registerTest<BasisTest>(Runs::Once);

}  // namespace texelscope::test

#include "BasisTest.moc"
