#include "tests/support/Reading.h"

namespace texelscope::test {

class TiffTest : public QObject {
    Q_OBJECT

    static void make(const QString& script) {
        python("from tifffile import imwrite, TiffWriter\nfrom PIL import Image\n" + script);
    }

private Q_SLOTS:
    void everyWayOfStoringPagesGivesTheSameValues() {
        make(R"(
a = np.arange(3 * 37 * 41 * 3, dtype='u2').reshape(3, 37, 41, 3)
for n, options in enumerate([{}, dict(bigtiff=True, byteorder='>'), dict(tile=(16, 32)), dict(rowsperstrip=5, compression='zlib', predictor=True),
                             dict(tile=(16, 16), compression='zlib', byteorder='>')]):
    imwrite(f'{n}.tif', a, photometric='rgb', metadata=None, **options)
    imwrite(f'{n}p.tif', a.transpose(0, 3, 1, 2), photometric='rgb', planarconfig='separate', **options)
)");
        for (int index = 0; index < 10; ++index) {
            const std::string name = fmt::format("{}{}.tif", index / 2, index % 2 == 0 ? "" : "p");
            QCOMPARE(opened(name).layout, (Layout{{{41, 37, 3}, 3, ScalarType::UInt16}}));
            QVERIFY2(valuesOf(opened(name)) == ramp(std::int64_t{3} * 37 * 41 * 3), name.c_str());
            QVERIFY2(silentCutOf(name) == 0, name.c_str());
            QCOMPARE(toText(opened(name).valuesAt({}, {40, 20, 1}).back()), "7133");
        }
    }

    void picturesAreThoseThatPillowReads() {
        make(R"(
noise = Image.fromarray(np.random.default_rng(3).integers(0, 256, (19, 21, 3), 'u1'))
for name, image, mode, compression in [('lzw', noise, 'RGB', 'tiff_lzw'), ('jpeg', noise.convert('YCbCr'), 'RGB', 'jpeg'), ('bits', noise.convert('1'), 'L', 'group4'),
                                       ('palette', noise.quantize(9), 'RGB', 'packbits'), ('float', noise.convert('F'), 'F', None)]:
    image.save(name + '.tif', compression=compression); np.save(name, np.array(Image.open(name + '.tif').convert(mode)))
)");
        for (const std::string name : {"lzw", "jpeg", "bits", "palette", "float"})
            QVERIFY2(largestDifference(valuesOf(opened(name + ".tif")), valuesOf(opened(name + ".npy"))) <=
                         (name == "jpeg" ? 2 : 0),
                     name.c_str());
    }

    void hyperstacksKeepTheirAxesAndVoxelSizes() {
        make(R"(
a = np.arange(2 * 3 * 5 * 6 * 4, dtype='f4').reshape(2, 3, 5, 6, 4)
imwrite('ij.tif', a.transpose(0, 1, 4, 2, 3), imagej=True, resolution=(4, 2), metadata=dict(axes='TZCYX', spacing=3, unit='micron', finterval=1.5))
imwrite('x.ome.tif', a.transpose(4, 0, 1, 2, 3), photometric='minisblack', metadata=dict(axes='CTZYX', PhysicalSizeX=0.25, PhysicalSizeY=500, PhysicalSizeYUnit='nm', PhysicalSizeZ=3,
        TimeIncrement=1.5, Channel=dict(Name=['DAPI', 'GFP', 'c', 'd'], Color=[65535, 16711935, -1, -1])))
imwrite('shaped.tif', a.transpose(4, 0, 1, 2, 3), photometric='minisblack', metadata=dict(axes='CTZYX'))
)");
        for (const char* name : {"ij.tif", "x.ome.tif", "shaped.tif"}) {
            QCOMPARE(opened(name).layout, (Layout{{{6, 5, 3}, 4, ScalarType::Float32}, 2}));
            QCOMPARE(allValuesOf(opened(name)), ramp(720));
            QVERIFY2(silentCutOf(name) == 0 || name == std::string_view("x.ome.tif"), name);
        }
        for (const char* name : {"ij.tif", "x.ome.tif"}) {
            QCOMPARE(opened(name).geometry.spacing, (Real3{0.25, 0.5, 3}));
            QCOMPARE(opened(name).geometry.unit, "µm");
            QCOMPARE(opened(name).frameTimes, (Values{0, 1.5}));
        }
        QCOMPARE(opened("x.ome.tif").channelNames.at(1), "GFP");
        QCOMPARE(opened("x.ome.tif").channelDisplays.at(0).colour, 0x0000ffU);
        QCOMPARE(opened("ij.tif", {.axes = "ztcyx"}).layout.frames, 3);
    }

    void anImageJFileWithOneDirectoryHasThePlanesOfItsDescription() {
        make("imwrite('one.tif', np.arange(5 * 6 * 7, dtype='u2').reshape(5, 6, 7), imagej=True, "
             "truncate=True, byteorder='>', metadata=dict(axes='ZYX'))");
        QCOMPARE(valuesOf(opened("one.tif")), ramp(210));
        QCOMPARE(silentCutOf("one.tif"), 0);
    }

    void pagesOfAnotherSizeAreAnotherDatasetAndThumbnailsAreNone() {
        make(R"(
with TiffWriter('mixed.tif') as tiff:
    for side, kind in (8, 0), (2, 1), (5, 0), (8, 0): tiff.write(np.zeros((side, side), 'u1'), subfiletype=kind, metadata=None)
)");
        QCOMPARE(openPath("mixed.tif").datasets.size(), 2);
        QCOMPARE(opened("mixed.tif").layout.image.size, (Index3{8, 8, 2}));
    }

    void anOmeSetSpreadsOverFilesButNeverIntoAPipe() {
        make(R"(
import os
def xml(other): return f'''<OME><Image><Pixels DimensionOrder="XYZCT" SizeX="1" SizeY="1" SizeZ="2" SizeC="1" SizeT="1">
    <TiffData FirstZ="1" IFD="0"/><TiffData FirstZ="0" IFD="0"><UUID FileName="{other}">urn:uuid:2</UUID></TiffData></Pixels></Image></OME>'''
for name, value, other in ('a', 1, 'b.tif'), ('b', 2, ''), ('piped', 3, 'pipe'): imwrite(name + '.tif', np.array([[value]], 'u1'), description=xml(other), metadata=None)
os.mkfifo('pipe')
)");
        QCOMPARE(valuesOf(opened("a.tif")), (Values{2, 1}));
        VERIFY_CONTAINS(errorFromReading("piped.tif"), "not a regular file");
    }
};

const bool tiffTestRegistered = registerTest<TiffTest>(Runs::Once);

}  // namespace texelscope::test

#include "TiffTest.moc"
