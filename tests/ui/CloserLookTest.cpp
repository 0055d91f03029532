#include "core/io/Save.h"
#include "core/view/pictures/Picture.h"
#include "tests/support/Driver.h"
#include "tests/support/Textures.h"
#include <ImfEnvmap.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

namespace texelscope::test {

class CloserLookTest : public QObject {
    Q_OBJECT

    /// An environment map whose colours are the directions that OpenEXR gives its texels, from 0 to 1.
    static void writeDirections(const char* name, Imf::Envmap kind, int width, int height) {
        Imf::Header header(width, height);
        Imf::addEnvmap(header, kind);
        const Imath::Box2i& window = header.dataWindow();
        std::vector<Imf::Rgba> texels(std::size_t{1} * width * height);
        const auto put = [&](const Imath::V2f& pixel, const Imath::V3f& direction) {
            const Imath::V3f colour = (direction.normalized() + Imath::V3f(1)) / 2;
            texels.at((std::lround(pixel.y) * width) + std::lround(pixel.x)) = {colour.x, colour.y, colour.z,
                                                                                1};
        };
        for (int index = 0; index < width * height; ++index) {
            const auto face = static_cast<Imf::CubeMapFace>(index / width / width);
            const Imath::V2f at(
                Imath::V2i(index % width, kind == Imf::ENVMAP_CUBE ? index / width % width : index / width));
            if (kind == Imf::ENVMAP_CUBE)
                put(Imf::CubeMap::pixelPosition(face, window, at), Imf::CubeMap::direction(face, window, at));
            else
                put(at, Imf::LatLongMap::direction(window, at));
        }
        Imf::RgbaOutputFile file(name, header, Imf::WRITE_RGB);
        file.setFrameBuffer(texels.data(), 1, width);
        file.writePixels(height);
    }

    static int distanceOf(const QColor& one, const QColor& other) {
        return std::max({std::abs(one.red() - other.red()), std::abs(one.green() - other.green()),
                         std::abs(one.blue() - other.blue())});
    }

    /// The colour of a pixel of the pane in an exported picture.
    static QColor exportedAt(Driver& driver, const QPoint& point) {
        return driver.engine
            .call([&, size = driver.canvas(2).size()](DeviceContext& context, const Task& task) {
                return Picture({driver.item(), 2, size}, context, task).finished({});
            })
            .pixelColor(point);
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import struct
from PIL import Image
y, x = np.indices((32, 32)); Image.fromarray(np.dstack([x * 7, y * 5 + 40 * (x > y), x * y % 64]).astype('u1')).save('ramp.png')
Image.new('RGBA', (8, 8), (128, 204, 20, 230)).save('leaning.png')
def dds(name, number, data):
    open(name, 'wb').write(b'DDS ' + struct.pack('<7I44x2I4s20x5I5I', 124, 0x1007, 4, 4, 0, 0, 1, 32, 4, b'DX10', 0x1000, 0, 0, 0, 0, number, 3, 0, 1, 0) + data)
dds('signed.dds', 31, bytes([129, 0, 127, 127]) * 16)
# Mode 1 with shape 13, a red of 63 in its second endpoint, and all indices 0.
dds('block.dds', 98, (2 | 13 << 2 | 63 << 14).to_bytes(16, 'little'))
)");
    }

    void compressingShowsItsCostAndExportsWhatItShows() {
        Driver driver;
        driver.drop({"ramp.png"});
        driver.choose("Compress");
        driver.pick("Format", "BC1");
        QCOMPARE(driver.label("Compressed size"), "512 B, or 12% of 4.0 KiB");
        const QString quality = driver.label("Quality of the compression");
        driver.find<QAbstractButton>("Map of the compression's error").click();
        driver.settle();
        QVERIFY(driver.item().view.comparing.showsError());

        driver.choose("Export a Texture…");
        driver.pick("File format", "DDS");
        driver.find<QAbstractButton>("Save the texture").click();
        driver.answerDialog("ramp.dds");
        QCOMPARE(opened("ramp.dds").layout.levels, 6);
        save(opened("ramp.dds"), "decoded.png", {});
        QCOMPARE(quality.section(' ', 0, 0), python(R"(
from PIL import Image
error = np.array(Image.open('decoded.png'))[..., :3] - np.array(Image.open('ramp.png'), float); print(f'{10 * np.log10(255 ** 2 / (error ** 2).mean()):.2f}')
)")
                                                 .trimmed());

        // A format of fewer channels is compared with those channels.
        driver.pick("Format", "BC4");
        QVERIFY(driver.item().view.comparing.showsError());
        driver.raise("block");
        VERIFY_CONTAINS(driver.table("Block"), "Mode of R");
    }

    void theBlockUnderTheCursorIsTakenApart() {
        Driver driver;
        driver.drop({"block.dds"});
        driver.raise("block");
        driver.find<QAbstractButton>("Copy the block").click();
        for (const char* line : {"Mode\t1\n", "2 subsets, shape 13", "0 to\t253 0 0\n", "Bytes\t36c00f00"})
            VERIFY_CONTAINS(QApplication::clipboard()->text(), line);
        driver.drop({"ramp.png"});
        QVERIFY(driver.window.findChild<QDockWidget*>("block")->isHidden());
    }

    void channelsAreSwizzledAndShownAsNormals() {
        Driver driver;
        driver.drop({"leaning.png"});
        const auto shows = [&](const QColor& colour) {
            return distanceOf(driver.colourOf({1, 1, 0}), colour) <= 1 &&
                   distanceOf(exportedAt(driver, driver.pointOf({1, 1, 0})), colour) <= 1;
        };
        driver.type("Swizzle", "a1r");
        QVERIFY(shows({230, 255, 128}));
        driver.type("Swizzle", "y");
        QVERIFY(shows({204, 204, 204}));
        // The normal is (0, 0.6, 0.8) once z is rebuilt.
        driver.type("Swizzle", "rg");
        driver.pick("View of normals", "Normals");
        QVERIFY(shows({128, 204, 229}));
        driver.find<QAbstractButton>("Flip green").click();
        driver.pick("View of normals", "Lit normals");
        driver.bench.document.edit([](ViewState& view) {
            std::tie(view.normals.lightRight, view.normals.lightUp) = std::pair(0, -0.6);
        });
        QVERIFY(shows({245, 245, 245}));
        // With blue as z the length is 1.035, which is 35% of the way to red.
        driver.type("Swizzle", "rgb");
        driver.pick("View of normals", "Length error");
        QVERIFY(shows({109, 47, 38}));
        driver.type("Swizzle", "rgq");
        VERIFY_CONTAINS(driver.messages(), "r, g, b, a, 0 and 1");
    }

    void aSignedTextureFirstShowsItsNegatives() {
        Driver driver;
        driver.drop({"signed.dds"});
        QCOMPARE_LE(distanceOf(driver.colourOf({0, 0, 0}), {0, 128, 255}), 1);
    }

    void environmentMapsOpenAsPanoramasThatAreNotMirrored() {
        writeDirections("flat.exr", Imf::ENVMAP_LATLONG, 300, 150);
        writeDirections("strip.exr", Imf::ENVMAP_CUBE, 64, 6 * 64);
        Driver driver;
        for (const QString name : {"flat.exr", "strip.exr"}) {
            driver.drop({name});
            QCOMPARE(driver.item().view.framing.arrangement, Arrangement::Panorama);
            driver.press(Qt::Key_L);
            const QPoint middle = driver.canvas(2).rect().center();
            // OpenEXR's axes are right-handed, so whoever looks along its z has its x on the left.
            for (const Real3& seen : {Real3{0.3, 0.2, 1},
                                      {1, -0.4, 0.2},
                                      {-1, 0.3, -0.5},
                                      {0.3, 1, 0.5},
                                      {-0.4, -1, 0.2},
                                      {0.4, 0.1, -1}}) {
                driver.bench.document.edit(
                    [&](ViewState& view) { view.framing.panoramaCamera = panoramaCameraTowards(seen, 60); });
                driver.settle();
                const Float3 unit = (seen * (0.5 / lengthOf(seen))).as<float>();
                const QColor expected = QColor::fromRgbF(0.5F - unit.x, 0.5F + unit.y, 0.5F + unit.z);
                QCOMPARE_LE(distanceOf(driver.colourAt(middle), expected), 5);
                QCOMPARE_LE(distanceOf(exportedAt(driver, middle), expected), 5);
                const ImagePoint point = imagePointTowards(driver.item(), seen);
                QCOMPARE_LT(
                    std::abs(toDouble(driver.item().dataset->valuesAt({}, *driver.item().texelAt(point))[0]) -
                             expected.redF()),
                    0.02);
                QCOMPARE_GT(directionOf(driver.item(), point).dot(seen) /
                                lengthOf(directionOf(driver.item(), point)) / lengthOf(seen),
                            0.9999);
            }
        }
    }
};

const bool closerLookTestRegistered = registerTest<CloserLookTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "CloserLookTest.moc"
