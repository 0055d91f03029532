#include "core/io/Save.h"
#include "core/view/looks/Theme.h"
#include "tests/support/Driver.h"
#include "tests/support/Textures.h"

#include <set>

namespace texelscope::test {
namespace {

/// Red says the face and the layer, green the level, and blue the quarter of the image.
QColor colourFor(const Subresource& image, int quarter) {
    return {static_cast<int>((40 * image.face) + (5 * image.layer)), static_cast<int>(60 * image.level),
            50 * quarter};
}

/// Away from the middle, where values are written.
QColor colourInTile(const Driver& driver, const Tile& tile, const QPointF& fraction) {
    const QPointF pixel =
        tile.image.topLeft() + QPointF(fraction.x() * tile.image.width(), fraction.y() * tile.image.height());
    return driver.colourAt(pixel.toPoint());
}

}  // namespace

class TextureViewingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        Dataset cubes = textureOf(
            {{{8, 8, 1}, 3}, 1, 2, 6, 3}, [](const Subresource& image, const Index3& at, int channel) {
                const std::int64_t half = 4 >> image.level;
                const QColor colour = colourFor(image, static_cast<int>((at.x / half) + (2 * (at.y / half))));
                return std::array{colour.red(), colour.green(), colour.blue()}.at(channel);
            });
        cubes.encoding.normalised = true;
        save(cubes, "cubes.ktx2", {});
        const Dataset light = textureOf({{{4, 1, 1}, 4, ScalarType::Float32}}, [](const Subresource&,
                                                                                  const Index3& at,
                                                                                  int channel) {
            return std::array<double, 16>{0.2, 0.2, 0.2, 1, 1, 0, 0, 0, -0.5, 0.5, 0.5, 1, 2, 0.5, 0.5, 1}.at(
                (4 * at.x) + channel);
        });
        save(light, "light.exr", {});
        python(R"(
from PIL import Image
np.save('ramp', np.arange(5 * 6 * 8, dtype='u1').reshape(5, 6, 8))
Image.fromarray(np.arange(24, dtype='u1').reshape(2, 12) * 10).save('strip.png')
Image.new('RGBA', (2, 2), (255, 0, 0, 0)).save('clear.png')
)");
    }

    void pickersChooseTheImageAndTheCrosshairKeepsItsPlace() {
        Driver driver;
        driver.drop({"cubes.ktx2"});
        driver.pick("Arrangement", "One image");
        driver.pick("Face", "−Y");
        driver.find<QSlider>("Layer").setValue(1);
        driver.drag(driver.canvas(2), Qt::LeftButton, driver.pointOf({6, 1, 0}), driver.pointOf({6, 1, 0}));
        driver.leave();
        driver.press(Qt::Key_M);
        QCOMPARE(driver.label("Position"), "(3, 0) layer 1, face −Y, mip 1");
        QCOMPARE(driver.colourOf({3, 0, 0}), colourFor({0, 1, 3, 1}, 1));
        driver.pick("Channel", "G");
        QCOMPARE(driver.colourOf({3, 0, 0}), QColor(60, 60, 60));
    }

    void everySheetShowsEveryImageOfItsKind() {
        Driver driver;
        driver.drop({"cubes.ktx2"});
        for (const auto& [sheet, count] :
             {std::pair("All mips", 3), {"All faces", 6}, {"All layers", 2}, {"Cross", 6}}) {
            driver.pick("Arrangement", sheet);
            std::set<Subresource> seen;
            for (const Tile& tile : driver.canvas(2).frame()->request.tiles) {
                QCOMPARE(colourInTile(driver, tile, {0.1, 0.9}), colourFor(tile.subresource, 2));
                seen.insert(tile.subresource);
            }
            QCOMPARE(std::ssize(seen), count);
        }
        driver.drop({"ramp.npy"});
        driver.type("Low end of the range", "0");
        driver.type("High end of the range", "255");
        driver.press(Qt::Key_S);
        const std::vector<Tile> tiles = driver.canvas(2).frame()->request.tiles;
        QCOMPARE(tiles.size(), 5);
        QCOMPARE(colourInTile(driver, tiles[4], {0.99, 0.99}).red(), 239);
        QTest::mouseDClick(driver.window.windowHandle(), Qt::LeftButton, {},
                           driver.canvas(2).mapTo(&driver.window, tiles[3].covered().center()));
        driver.settle();
        QVERIFY(driver.item().showsSlices() && driver.item().view.framing.crosshair.z == 3);
    }

    void theFacesOfACrossMeetWhereTheyDoOnTheCube() {
        Driver driver;
        driver.drop({"cubes.ktx2"});
        const PaneLayout layout = driver.canvas(2).layoutOf(driver.item());
        int seams = 0;
        for (const Tile& tile : layout.tiles())
            for (const QPointF& outwards : {QPointF(1, 0), QPointF(0, 1)}) {
                const QPointF edge = tile.image.center() + (outwards * tile.image.width() / 2) +
                                     (outwards.transposed() * tile.image.width() / 3);
                const std::optional<ImagePoint> beyond = layout.imagePointAt(edge + outwards);
                if (!beyond) continue;
                const Real3 gap =
                    directionOf(driver.item(), *beyond) - directionOf(driver.item(), tile.imagePointAt(edge));
                QVERIFY(gap.dot(gap) < 1e-3);
                ++seams;
            }
        QCOMPARE(seams, 5);
    }

    void aPanoramaShowsEachFaceAndMipWhereItsDirectionIs() {
        Driver driver;
        driver.drop({"cubes.ktx2"});
        driver.press(Qt::Key_C);
        const QPoint middle = driver.canvas(2).rect().center();
        for (int level = 0; level < 3; ++level, driver.press(Qt::Key_M))
            for (int face = 0; face < 6; ++face) {
                driver.pick("Face", QString::fromUtf8(faceNames.at(face).data()));
                for (const QPoint& offset : {QPoint(-90, -70), QPoint(80, 60)}) {
                    const ImagePoint imagePoint =
                        driver.canvas(2).layoutOf(driver.item()).imagePointAt(middle + offset).value();
                    const Index3 quarter = (imagePoint.position * (1.0 / (4 >> level))).as<std::int64_t>();
                    QCOMPARE(driver.colourAt(middle + offset),
                             colourFor({0, 0, face, level}, static_cast<int>(quarter.x + (2 * quarter.y))));
                }
            }
        driver.pick("Face", "+Z");
        driver.drag(driver.canvas(2), Qt::LeftButton, middle,
                    middle - QPoint(driver.canvas(2).height() * 3 / 4, 0));
        driver.hover(middle);
        VERIFY_CONTAINS(driver.label("Position"), "face +X");
        QCOMPARE(driver.colourAt(middle).red(), 0);
    }

    void linearLightIsEncodedExposedAndMarked() {
        Driver driver;
        driver.drop({"light.exr"});
        QCOMPARE(driver.colourOf({0, 0, 0}).red(), 124);
        driver.press(Qt::Key_L);
        QCOMPARE(driver.colourOf({0, 0, 0}).red(), 51);
        for (int half = 0; half < 2; ++half) driver.press(Qt::Key_E);
        QCOMPARE(driver.colourOf({0, 0, 0}).red(), 102);
        driver.type("Exposure", "0");
        driver.choose("Mark Negative Values");
        driver.choose("Mark Clipped Values");
        QCOMPARE((std::array{driver.colourOf({2, 0, 0}), driver.colourOf({3, 0, 0})}),
                 (std::array{negativeColour, aboveRangeColour}));
    }

    void colourUnderZeroAlphaGlowsOnlyWhenPremultiplied() {
        Driver driver;
        driver.drop({"light.exr"});
        QCOMPARE(driver.colourOf({1, 0, 0}).red(), 255);
        driver.drop({"clear.png"});
        QCOMPARE(driver.colourOf({0, 0, 0}).red(), driver.colourOf({0, 0, 0}).green());
        driver.press(Qt::Key_K);
        QCOMPARE(driver.colourOf({0, 0, 0}), QColor(255, 0, 0));
    }

    void nGoesToEachNanOfTheDemoInTurn() {
        Driver driver;
        driver.choose("HDR cube map");
        QSet<QString> places;
        for (int step = 0; step < 8; ++step) {
            driver.press(Qt::Key_N);
            QVERIFY(driver.label("Value").contains("nan", Qt::CaseInsensitive) ||
                    driver.label("Value").contains("inf", Qt::CaseInsensitive));
            const QColor colour = driver.colourOf(driver.item().view.framing.crosshair);
            QVERIFY(colour == nanColour || colour == plusInfinityColour);
            places << driver.label("Position");
        }
        QVERIFY(places.size() >= 3 && !places.values().filter(QRegularExpression("mip [1-9]")).isEmpty());
        driver.drop({"light.exr"});
        driver.press(Qt::Key_N);
        VERIFY_CONTAINS(driver.messages(), "light.exr has no NaN");
    }

    void theTableOfTexelsCopiesDecimalsOrBits() {
        Driver driver;
        driver.drop({"light.exr"});
        driver.raise("texels");
        driver.hover(driver.pointOf({3, 0, 0}));
        driver.find<QPushButton>("Copy the texels").click();
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "\t2\t3\n0 R\t");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "\t-0.5\t2\n0 G\t");
        driver.pick("Notation", "Hexadecimal");
        auto& table = driver.find<QTableWidget>("Texels");
        table.setCurrentCell(0, table.columnCount() - 1);
        table.setFocus();
        driver.press({"Ctrl+C"});
        QCOMPARE(QApplication::clipboard()->text(), "0x40000000\n");
    }

    void aStripBecomesAVolume() {
        Driver driver;
        driver.drop({"strip.png"});
        driver.type("Tiles", "3x1");
        QCOMPARE(driver.label("Position") + driver.label("Value"), "(2, 1, 1)180");
        driver.type("Tiles", "5x1");
        VERIFY_CONTAINS(driver.messages(), "strip.png");
        QCOMPARE(driver.item().size(), (Index3{4, 2, 3}));
    }
};

const bool textureViewingTestRegistered = registerTest<TextureViewingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "TextureViewingTest.moc"
