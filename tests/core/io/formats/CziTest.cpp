#include "core/data/sources/Selection.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class CziTest : public QObject {
    Q_OBJECT

    /// Runs a script that has czi.py, Zeiss's library as `zeiss`, and `expect`. That saves what the library
    /// reads of a scene, for each frame, z and channel.
    static void withZeiss(const QString& script) {
        python("__name__ = 'czi'\n" + resourceText("czi.py") +
               "import sys\nsys.path.append('" TEXELSCOPE_PEERS "')\n" + R"(
from pylibCZIrw import czi as zeiss
random = np.random.default_rng(3)
def expect(path, scene=None):
    with zeiss.open_czi(path) as file:
        t, z, c = (range(*file.total_bounding_box[letter]) for letter in 'TZC')
        planes = [[np.dstack([file.read(plane=dict(T=i, Z=j, C=k), scene=scene)[..., ::-1] for k in c]) for j in z] for i in t]
    np.save('expected.npy', np.array(planes, 'f8').ravel())
)" + script);
    }

private Q_SLOTS:
    void aFileOfZeissesWriterHasItsValuesAndDescription_data() {
        QTest::addColumn<QString>("compression");
        for (const char* const compression : {"uncompressed:", "zstd0:", "zstd1:PreProcess=HiLoByteUnpack"})
            QTest::newRow(compression) << compression;
    }
    void aFileOfZeissesWriterHasItsValuesAndDescription() {
        QFETCH(const QString, compression);
        withZeiss(QString(R"(
with zeiss.create_czi('a.czi', exist_ok=True, compression_options='%1') as file:
    for scene, t, z, c, tile in np.ndindex(2, 2, 3, 2, 2):
        file.write(random.integers(0, 60000, (20, 30, 1), 'u2'), (100 * scene + 25 * tile - 40, 7 * tile), dict(T=t, Z=z, C=c), scene=scene)
    shown = {c: zeiss.ChannelDisplaySettingsDataClass(True, zeiss.TintingMode.Color, zeiss.Rgb8Color(*np.uint8([255 * c, 128, 0])), 0.25, 0.5) for c in (0, 1)}
    file.write_metadata(channel_names={0: 'DAPI', 1: 'µ-GFP'}, scale_x=2e-7, scale_y=3e-7, scale_z=1e-6, display_settings=shown)
expect('a.czi', 1)
)")
                      .arg(compression));
        const Dataset scene = openPath("a.czi").datasets.at(1);
        QVERIFY(scene.layout == (Layout{{{55, 27, 3}, 2, ScalarType::UInt16}, 2}));
        QVERIFY(allValuesOf(scene) == valuesOf(opened("expected.npy")));
        QCOMPARE(scene.channelNames, (std::vector<std::string>{"DAPI", "µ-GFP"}));
        QCOMPARE(scene.channelDisplays.at(1).colour, 0xff8000U);
        QCOMPARE(scene.channelDisplays.at(1).window.value_or(ValueRange()).high, 65535 / 2.0);
        QCOMPARE(scene.geometry.unit, "µm");
        QVERIFY(lengthOf(scene.geometry.spacing - Real3{0.2, 0.3, 1}) +
                    lengthOf(scene.geometry.origin - Real3{12, 0, 0}) <
                1e-9);
    }

    void everyKindOfPixelReadsAsInZeissesLibrary_data() {
        QTest::addColumn<QString>("pixels");
        QTest::addColumn<QString>("compression");
        for (const char* const pixels : {"'u1', ()", "'u2', ()", "'u1', (3,)", "'u2', (3,)"})
            for (const char* const compression : {"None", "'jxr'"})
                QTest::addRow("%s, %s", pixels, compression) << pixels << compression;
    }
    void everyKindOfPixelReadsAsInZeissesLibrary() {
        QFETCH(const QString, pixels);
        QFETCH(const QString, compression);
        // The tile with the higher number is on top, whatever the order in the file.
        withZeiss(QString(R"(
kind, samples = %1
write_czi('b.czi', [(random.integers(0, 250, (33, 40, *samples), kind), dict(X=30 * m, Y=-5 * m, M=m, compression=%2)) for m in (1, 0)])
expect('b.czi')
)")
                      .arg(pixels, compression));
        const Dataset mosaic = opened("b.czi");
        QCOMPARE(mosaic.isColour, pixels.contains('3'));
        QVERIFY(valuesOf(mosaic) == valuesOf(opened("expected.npy")));
    }

    void channelsOfDifferentTypesShareTheWidest() {
        withZeiss(R"(
write_czi('c.czi', [(random.integers(0, 250, (4, 5, 3), 'u1'), dict(C=0)), (random.random((4, 5), 'f4'), dict(C=1))])
expect('c.czi')
)");
        QCOMPARE(opened("c.czi").channelNames, (std::vector<std::string>{"0.R", "0.G", "0.B", "1"}));
        QVERIFY(valuesOf(opened("c.czi")) == valuesOf(opened("expected.npy")));
    }

    void aPyramidHasItsLevelsPhasesAndTimes() {
        withZeiss(R"(
a = np.arange(36 * 54, dtype='u2').reshape(36, 54)
write_czi('d.czi', [(a[::zoom, x:x + 27:zoom] + 2000 * (2 * h + t), dict(X=x - 9, T=t, H=h, zoom=zoom, compression='zstd1'))
                    for zoom in (1, 3, 9) for x in (0, 27) for t in (0, 1) for h in (0, 1)], stamps=[100, 102.5])
)");
        const Dataset slide = opened("d.czi");
        QVERIFY(
            slide.layout ==
            (Layout{
                {{54, 36, 1}, 1, ScalarType::UInt16}, 2, 2, 1, 3, {{54, 36, 1}, {18, 12, 1}, {6, 4, 1}}}));
        QCOMPARE(slide.frameTimes, (Values{0, 2.5}));
        QCOMPARE(valuesOf(selected(
                     slide, {.frame = 1, .layer = 1, .level = 2, .region = Region{{2, 1, 0}, {4, 2, 1}}})),
                 (Values{6000 + (9 * 54) + 18, 6000 + (9 * 54) + 27}));
    }
};

const bool cziTestRegistered = registerTest<CziTest>(Runs::Once);

}  // namespace texelscope::test

#include "CziTest.moc"
