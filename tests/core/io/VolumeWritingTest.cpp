#include "core/io/Save.h"
#include "tests/support/Reading.h"
#include "tests/support/Textures.h"

namespace texelscope::test {
namespace {

/// Two frames of two channels, whose values count up in NumPy's order for (t, z, y, x, c).
Dataset series() {
    const Layout layout{{{5, 4, 3}, 2, ScalarType::Int16}, 2};
    Dataset dataset = textureOf(layout, [&](const Subresource& image, const Index3& at, int channel) {
        return static_cast<double>((120 * image.frame) + (2 * layout.image.region().offsetOf(at)) + channel);
    });
    dataset.geometry = {
        .spacing = {0.5, 0.25, 2}, .origin = {1, 2, 3}, .unit = "mm", .spacingAssumed = false};
    dataset.channelNames = {"<DAPI> & \"é\"", "GFP"};
    dataset.frameTimes = {1, 2.5};
    dataset.timeUnit = "s";
    return dataset;
}

Dataset tilted() {
    Dataset dataset = series();
    dataset.geometry.direction = {{0, 1, 0}, {-0.8, 0, 0.6}, {0, 0, 1}};
    dataset.geometry.oriented = true;
    return dataset;
}

QString check(const QString& script) {
    return python("expected = np.arange(240).reshape(2, 3, 4, 5, 2)\n" + script);
}

QString saved(const Dataset& dataset, const char* name) {
    return warningsOf({.warnings = save(dataset, name, {.replace = true})});
}

}  // namespace

class VolumeWritingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void colourOfFiveChannelsIsWrittenAsPlainChannels() {
        Dataset dataset = datasetOf({{6, 5, 1}, 5, ScalarType::UInt8}, ramp(150));
        dataset.isColour = true;
        for (const char* name : {"five.nii", "five.nrrd", "five.ome.tif"}) {
            saved(dataset, name);
            QCOMPARE(valuesOf(opened(name)), ramp(150));
        }
        QCOMPARE(python("import tifffile; print(tifffile.imread('five.ome.tif').shape)"), "(5, 5, 6)");
    }

    void nibabelReadsNiftiWithItsRescaleAndShear() {
        Dataset dataset = tilted();
        dataset.rescale = {2, -1024};
        for (const char* name : {"out.nii", "out.nii.gz"}) {
            QCOMPARE(saved(dataset, name), "Left out, because NIfTI cannot hold it: the channels' names.\n");
            QCOMPARE(check(QString(R"(
import nibabel
image = nibabel.load('%1')
print(np.array_equal(image.get_fdata(), 2 * expected.transpose(3, 2, 1, 0, 4) - 1024), image.get_data_dtype(), image.header.get_xyzt_units(), image.header.get_zooms()[3],
      np.allclose(image.affine[:3], [[0, 0.2, 0, -1], [-0.5, 0, 0, -2], [0, 0.15, 2, 3]]))
)")
                               .arg(name)),
                     "True int16 ('mm', 'sec') 1.5 True");
        }
        dataset.geometry.direction.z = dataset.geometry.direction.y.cross(dataset.geometry.direction.x);
        saved(dataset, "square.nii");
        saved(datasetOf({{40000, 1, 1}}, Values(40000, 3)), "long.nii");
        QCOMPARE(python("import nibabel as nb\ni = nb.load('square.nii'); print(np.allclose(i.get_qform(), "
                        "i.get_sform(), atol=1e-6), nb.load('long.nii').get_fdata().sum())"),
                 "True 120000.0");
    }

    void tifffileReadsOmeTiff() {
        QCOMPARE(saved(series(), "out.ome.tif"), "");
        QCOMPARE(check(R"(
import tifffile
with tifffile.TiffFile('out.ome.tif') as tiff:
    pixels = tifffile.xml2dict(tiff.ome_metadata)['OME']['Image']['Pixels']
    print(tiff.series[0].axes, np.array_equal(tiff.asarray(), expected.transpose(0, 1, 4, 2, 3)), *[pixels[key] for key in ['PhysicalSizeY', 'PhysicalSizeZUnit', 'TimeIncrement']], pixels['Channel'][0]['Name'])
)"),
                 "TZCYX True 0.25 mm 1.5 <DAPI> & \"é\"");
    }

    void netCdf4ReadsNetCdfWithItsPacking() {
        Dataset dataset = series();
        dataset.rescale = {0.1, 5};
        dataset.fill = 7;
        QCOMPARE(saved(dataset, "out.nc"), "");
        saved(datasetOf({{3, 1, 1}}, {1, 2, 255}), "bytes.nc");
        QCOMPARE(check(R"(
import netCDF4
file = netCDF4.Dataset('out.nc'); values = file['texture'][:]
print(np.allclose(values, 0.1 * expected + 5), np.flatnonzero(values.mask), file['texture'].dtype, file['z'][:], file['z'].units, file['time'][:], netCDF4.Dataset('bytes.nc')['test'][:].data)
)"),
                 "True [7] int16 [3. 5. 7.] mm [1.  2.5] [[  1   2 255]]");
    }

    void zarrReadsOmeZarrAndItsPyramidIsOfMeans() {
        QCOMPARE(saved(series(), "out.zarr"), "");
        Dataset wide = noiseTexture({{{261, 130, 4}, 1, ScalarType::Float32}}, {0, 1});
        wide.geometry.setSpacing(2, 2);
        saved(wide, "wide.zarr");
        QCOMPARE(
            check(R"(
import zarr
group, wide = zarr.open('out.zarr'), zarr.open('wide.zarr')
print(np.array_equal(group['0'], expected.transpose(0, 4, 1, 2, 3)), group.attrs['multiscales'][0]['datasets'][0]['coordinateTransformations'][0]['scale'],
      [wide[n].shape[2:] for n in wide], np.allclose(wide['1'][0, 0], wide['0'][0, 0, :, :, :260].reshape(4, 65, 2, 130, 2).mean((2, 4))))
)"),
            "True [1.5, 1, 2.0, 0.25, 0.5] [(4, 130, 261), (4, 65, 130), (2, 32, 65), (1, 16, 32)] True");
        QCOMPARE(valuesOf(opened("wide.zarr")), valuesOf(wide));
        QCOMPARE(saved(opened("wide.zarr"), "again.zarr"), "");
        VERIFY_CONTAINS(saved(opened("wide.zarr"), "wide.nrrd"), "only level 0");
    }

    void everyFormatReadsBackWhatItSaysItKeeps() {
        for (const char* name :
             {"back.nii.gz", "back.mha", "back.mhd", "back.ome.tif", "back.nc", "back.zarr"})
            for (const Dataset& dataset : {series(), tilted()}) {
                const QString warnings = saved(dataset, name);
                const Dataset read = opened(name);
                QCOMPARE(read.layout.image, dataset.layout.image);
                QCOMPARE(allValuesOf(read), ramp(240));
                QCOMPARE(read.frameTimes, dataset.frameTimes);
                QVERIFY2((read.geometry.oriented == dataset.geometry.oriented) !=
                             warnings.contains("orientation"),
                         name);
                QVERIFY2((read.channelNames == dataset.channelNames) != warnings.contains("names"), name);
                const Real3 moved =
                    read.geometry.worldPosition({1, 2, 2}) - dataset.geometry.worldPosition({1, 2, 2});
                QVERIFY2(moved.dot(moved) < 1e-10 || warnings.contains("orientation") ||
                             warnings.contains("origin"),
                         name);
            }
    }

    void nothingElseIsReplacedAndAFailureLeavesNothing() {
        std::filesystem::create_directory("photos.zarr");
        VERIFY_CONTAINS(errorFrom([] { saved(series(), "photos.zarr"); }), "folder");
        VERIFY_CONTAINS(errorFrom([] { save(series(), "out.zarr", {}); }), "--force");
        writeFile("mine.raw", "precious");
        VERIFY_CONTAINS(errorFrom([] { save(series(), "mine.mhd", {}); }), "mine.raw already exists");

        const QStringList before = QDir().entryList(QDir::AllEntries | QDir::Hidden);
        const Task cancelled;
        cancelled.cancel();
        for (const char* name : {"out.zarr", "never.tif", "never.mhd"})
            QVERIFY_THROWS_EXCEPTION(Cancelled, save(series(), name, {.replace = true}, cancelled));
        QCOMPARE(QDir().entryList(QDir::AllEntries | QDir::Hidden), before);
        QCOMPARE(allValuesOf(opened("out.zarr")), ramp(240));
    }
};

const bool volumeWritingTestRegistered = registerTest<VolumeWritingTest>(Runs::Once);

}  // namespace texelscope::test

#include "VolumeWritingTest.moc"
