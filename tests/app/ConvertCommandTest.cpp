#include "tests/support/Commands.h"
#include "tests/support/Dicom.h"

#include <QJsonArray>

namespace texelscope::test {

/// What becomes of colours, metadata and positions in another format.
class ConvertCommandTest : public QObject {
    Q_OBJECT

    static Values firstTexelOf(const std::filesystem::path& path) {
        Values values;
        for (const Number& number : opened(path).valuesAt({}, {})) values.push_back(toDouble(number));
        return values;
    }

    static QString warningsFrom(const QString& line) {
        return jsonFrom(line)["warnings"].toVariant().toStringList().join('\n');
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
from PIL import Image
Image.new('RGBA', (8, 8), (255, 188, 0, 51)).save('glass.png')
Image.fromarray(np.repeat(np.arange(256, dtype='u1'), 3).reshape(16, 16, 3)).save('greys.png')
open('light.pfm', 'wb').write(b'PF\n8 8\n-1\n' + np.array([1, 0.5, 0.002] * 64, '<f4').tobytes())
open('deep.ppm', 'wb').write(b'P6 8 8 65535\n' + np.array([65535, 32896, 2570] * 64, '>u2').tobytes())
)");
    }

    // The answers are those of IEC 61966-2-1.
    void linearLightBecomesSrgbInEveryPictureFormat() {
        for (const QString name : {"out.png", "out.dds", "out.ktx2", "out.tif"}) {
            VERIFY_CONTAINS(warningsFrom("convert light.pfm --type uint8 " + name), "--keep-values");
            Values colour = firstTexelOf(name.toStdString());
            colour.resize(3);
            QCOMPARE(colour, Values({255, 188, 7}));
        }
        jsonFrom("convert light.pfm plain.png");
        QCOMPARE(firstTexelOf("plain.png"), Values({255, 188, 7}));
        jsonFrom("filter light.pfm blurred.png gaussian");
        QCOMPARE(firstTexelOf("blurred.png"), Values({255, 188, 7}));
    }

    void srgbBecomesPremultipliedLightAndComesBack() {
        jsonFrom("convert glass.png glass.exr");
        QVERIFY(largestDifference(firstTexelOf("glass.exr"), {0.2, 0.2 * 0.502886, 0, 0.2}) < 1e-6);
        jsonFrom("convert glass.exr back.png");
        QCOMPARE(firstTexelOf("back.png"), Values({255, 188, 0, 51}));
        jsonFrom("convert greys.png greys.exr --type float16");
        jsonFrom("convert greys.exr greys-again.png");
        QCOMPARE(valuesOf(opened("greys-again.png")), valuesOf(opened("greys.png")));
    }

    void integersKeepTheirPlaceInTheRange() {
        jsonFrom("convert deep.ppm eight.png --type uint8");
        QCOMPARE(firstTexelOf("eight.png"), Values({255, 128, 10}));
        jsonFrom("convert eight.png sixteen.png --type uint16");
        QCOMPARE(firstTexelOf("sixteen.png"), Values({65535, 32896, 2570}));
    }

    void arraysAndKeptValuesKeepTheirNumbers() {
        jsonFrom("convert glass.png kept.exr --keep-values");
        jsonFrom("convert glass.png array.npy --type float32");
        jsonFrom("filter glass.png scaled.exr scale");
        for (const char* const name : {"kept.exr", "array.npy", "scaled.exr"})
            QCOMPARE(firstTexelOf(name), Values({255, 188, 0, 51}));
    }

    void aTypeDecodesBlocks() {
        python(R"(
import struct
header = struct.pack('<4s7I44xII4s20xI16x', b'DDS ', 124, 0x81007, 8, 8, 32, 0, 1, 32, 4, b'DXT1', 0x1000)
open('bc1.dds', 'wb').write(header + bytes(range(32, 0, -1)))
)");
        for (const std::string extension : {"dds", "ktx2"}) {
            jsonFrom(QString::fromStdString("convert bc1.dds blocks." + extension));
            QVERIFY(opened("blocks." + extension).encoding.name.starts_with("BC1"));
            jsonFrom(QString::fromStdString("convert bc1.dds plain." + extension + " --type uint8"));
            QCOMPARE(opened("plain." + extension).encoding.name, "R8G8B8A8_UNORM");
            QCOMPARE(valuesOf(opened("plain." + extension)), valuesOf(opened("bc1.dds")));
        }
    }

    void freeFormMetadataStaysInItsFormatUnlessAskedFor() {
        writeFile("named.nrrd", "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\nencoding: "
                                "raw\nPatientName:=Anonymous^Case\n\nabcd");
        for (const QString extension : {"mha", "nc", "exr", "ktx2", "png", "nii", "tif"}) {
            VERIFY_CONTAINS(warningsFrom("convert named.nrrd named." + extension), "PatientName");
            QVERIFY(readFile("named." + extension.toStdString()).find("Anonymous") == std::string::npos);
        }
        jsonFrom("convert named.nrrd same.nrrd");
        jsonFrom("convert named.nrrd asked.mha --keep-metadata");
        for (const char* const name : {"same.nrrd", "asked.mha"})
            QVERIFY(readFile(name).find("Anonymous^Case") != std::string::npos);
    }

    void anUnmarkedMaskIsResampledAsOneButASmoothPictureIsNot() {
        python(R"(
np.save('blocks', np.pad(np.full((8, 8), 7, 'u1'), 4)); np.save('slope', np.tile(np.arange(400) // 8, (8, 1)).astype('u1'))
)");
        VERIFY_CONTAINS(warningsFrom("filter blocks.npy kept.npy resample:size=24x24x0"), "look like labels");
        jsonFrom("filter blocks.npy blended.npy resample:size=24x24x0 --kind quantity");
        QCOMPARE(warningsFrom("filter blocks.npy asked.nrrd resample:size=24x24x0,interpolation=linear"), "");
        jsonFrom("filter slope.npy smooth.npy resample:size=600x8x0");
        QCOMPARE(python("print(np.unique(np.load('kept.npy')), *(np.load(name + '.npy').dtype for name in "
                        "('kept', 'blended', 'smooth')))"),
                 "[0 7] uint8 float32 float32");
    }

    void unevenSlicesAreEvenedOutByPositionOrRefused() {
        withPydicom("for z in 0, 2, 4, 6, 8, 20, 22, 24: dicom(f'gap/{z}.dcm', flat(10 * z), z)");
        for (const QString extension : {"nii", "nrrd", "mha", "tif", "zarr"}) {
            VERIFY_CONTAINS(texelscope("convert gap gap." + extension).errors, "holds only one spacing");
            QVERIFY(!std::filesystem::exists("gap." + extension.toStdString()));
        }
        VERIFY_CONTAINS(texelscope("filter gap turned.npy rotate:x=10").errors, "rotate needs evenly spaced");

        // Each slice holds ten times its own z, and so must each new one. Flat slices look like labels.
        for (const QString budget : {"", " --host-memory 100K --gpu-memory 100K"}) {
            jsonFrom("filter gap even.nii resample:spacing=0x0x0.5 --kind quantity --force" + budget);
            QCOMPARE(python(R"(
import nibabel as nb
image = nb.load('even.nii'); z = image.affine[2, 3] + image.affine[2, 2] * np.arange(image.shape[2])
print(abs(image.affine[2, 2] - 0.5) < 0.01, np.allclose(image.get_fdata()[0, 0], 10 * z.clip(0, 24), atol=1e-3))
)"),
                     "True True");
        }
        jsonFrom("filter gap nearest.nii resample:spacing=0x0x1,interpolation=nearest");
        jsonFrom("filter gap cubic.nii resample:spacing=0x0x1,interpolation=cubic");
        QCOMPARE(python(R"(
import nibabel as nb
from scipy import ndimage
own = np.array([0, 2, 4, 6, 8, 20, 22, 24.])
for name, order in ('nearest', 0), ('cubic', 3):
    image = nb.load(name + '.nii'); z = image.affine[2, 3] + image.affine[2, 2] * np.arange(image.shape[2]); inside = (z >= 0) & (z <= 24)
    right = ndimage.map_coordinates(10 * own, [np.interp(z, own, np.arange(8))], order=order, mode='nearest')
    print(np.allclose(image.get_fdata()[0, 0][inside], right[inside], atol=1e-2), end=' ')
)"),
                 "True True");
    }
};

const bool convertCommandTestRegistered = registerTest<ConvertCommandTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "ConvertCommandTest.moc"
