#include "core/data/sources/ReadCache.h"
#include "core/data/sources/Selection.h"
#include "core/io/Save.h"
#include "tests/support/Dicom.h"

namespace texelscope::test {

class LargeFileTest : public QObject {
    Q_OBJECT

    static constexpr std::int64_t budget = 400'000;

    static void addFiles() {
        QTest::addColumn<QString>("name");
        for (const QString& name : QDir("files").entryList(QDir::AllEntries | QDir::NoDotAndDotDot))
            QTest::newRow(qPrintable(name)) << "files/" + name;
    }

private Q_SLOTS:
    void initTestCase() {
        withPydicom(R"(
import bz2, gzip, h5py, mrcfile, nibabel, tifffile, zarr
from PIL import Image
a = np.random.default_rng(1).integers(0, 999, (70, 80, 90), 'u2'); np.save('all', a); np.save('part', a[33:68, 5:77, 60:])
head = b'NRRD0005\ntype: ushort\ndimension: 3\nsizes: 90 80 70\nendian: little\nencoding: '
open('whole.nrrd', 'wb').write(head + b'bzip2\n\n' + bz2.compress(a.tobytes()))
os.makedirs('files/slices'); os.mkdir('planes'); os.chdir('files')
np.save('a', a); np.save('fortran', np.asfortranarray(a)); np.savez_compressed('a', a=a); mrcfile.new('a.mrc', a).close()
open('a.nrrd', 'wb').write(head + b'gzip\n\n' + gzip.compress(a[:9].tobytes()) + gzip.compress(a[9:].tobytes()))
for kind in ['raw', 'gz']: open(kind + '.nhdr', 'wb').write(head + f'{kind}\ndata file: ../planes/%d.{kind} 0 69 1\n'.encode())
nibabel.Nifti1Image(a.T, np.eye(4)).to_filename('a.nii.gz'); tifffile.imwrite('a.tif', a, tile=(32, 48), compression='zlib')
h5py.File('a.h5', 'w').create_dataset('a', data=a, chunks=(16, 20, 32), compression='gzip').file.close()
zarr.save_array('a.zarr', a, chunks=(16, 20, 32))
for z, plane in enumerate(a):
    Image.fromarray(plane).save(f'slices/{z}.png'); dicom(f'series/{z}.dcm', plane, z)
    plane.tofile(f'../planes/{z}.raw'); open(f'../planes/{z}.gz', 'wb').write(gzip.compress(plane.tobytes()))
)");
    }

    void aFileOverTheBudgetIsReadByRegion_data() { addFiles(); }

    void aFileOverTheBudgetIsReadByRegion() {
        QFETCH(const QString, name);
        const ScopedHostBudget tight(budget);
        const Dataset dataset = opened(name.toStdString());
        QCOMPARE(valuesOf(selected(dataset, {.region = Region{{60, 5, 33}, {90, 77, 68}}})),
                 valuesOf(opened("part.npy")));
        QVERIFY(ReadCache::bytesHeld() <= budget / 4);
        QCOMPARE(valuesOf(dataset), valuesOf(opened("all.npy")));
    }

    void writingInBricksGivesWhatOtherReadersExpect() {
        const ScopedHostBudget tight(budget / 4);
        for (const char* name : {"out.npy", "out.nii", "out.nii.gz", "out.tif"})
            save(opened("files/a.zarr"), name, {});
        {
            const ScopedHostBudget oneChunk(1 << 20);
            save(opened("files/a.zarr"), "out.zarr", {});
        }
        python("np.save('channels', np.load('all.npy')[:6].reshape(3, 80, 90, 2))");
        save(opened("channels.npy"), "channels.tif", {});
        QCOMPARE(python(R"(
import nibabel, tifffile, zarr
a = np.load('all.npy'); means = np.rint(a.reshape(35, 2, 40, 2, 45, 2).mean((1, 3, 5)))
print(*[np.array_equal(a, b) for b in [np.load('out.npy'), nibabel.load('out.nii').get_fdata().T, nibabel.load('out.nii.gz').get_fdata().T, tifffile.imread('out.tif'), zarr.open('out.zarr/0')[0, 0]]],
      np.array_equal(means, zarr.open('out.zarr/1')[0, 0]), np.array_equal(np.load('channels.npy'), np.moveaxis(tifffile.imread('channels.tif'), 1, 3))))"),
                 "True True True True True True True");
    }

    void whatCannotBeReadInPartsSaysWhatItNeeds() {
        const ScopedHostBudget tight(budget);
        VERIFY_CONTAINS(errorFromReading("whole.nrrd"),
                        "must be decoded whole, which needs 984 KiB of memory");
    }

    void aTiffsPyramidIsItsLevels() {
        python(R"(
import tifffile
a = np.load('all.npy')
with tifffile.TiffWriter('below.ome.tif') as file:
    file.write(a[:5], tile=(32, 32), subifds=2, metadata={'axes': 'ZYX'})
    for step in [2, 4]: file.write(a[:5, ::step, ::step], tile=(16, 16), subfiletype=1)
with tifffile.TiffWriter('after.tif') as file:
    for step in [1, 2, 4]: file.write(a[0, ::step, ::step], tile=(16, 16), subfiletype=int(step > 1), metadata=None)
np.save('below', a[:5, ::4, ::4]); np.save('after', a[0, ::4, ::4])
)");
        QCOMPARE(valuesOf(opened("below.ome.tif"), {.level = 2}), valuesOf(opened("below.npy")));
        QCOMPARE(valuesOf(opened("after.tif"), {.level = 2}), valuesOf(opened("after.npy")));
    }

    void aFileThatChangesWhileOpenNeverGivesOtherValues_data() { addFiles(); }

    void aFileThatChangesWhileOpenNeverGivesOtherValues() {
        QFETCH(const QString, name);
        if (name.endsWith("nhdr")) return;  // The next test covers this header's data files.
        namespace fs = std::filesystem;
        const ScopedHostBudget tight(budget);
        const Values expected = valuesOf(opened("all.npy"));
        const fs::path copy = fs::path(name.toStdString()).filename();
        const std::array<std::function<void(const fs::path&)>, 3> changes{
            [](const fs::path& file) { fs::remove(file); },
            [](const fs::path& file) { fs::resize_file(file, file_size(file) / 2); },
            [](const fs::path& file) { writeFile(file, std::string(file_size(file), 'x')); }};
        for (const auto& change : changes) {
            fs::remove_all(copy);
            fs::copy(name.toStdString(), copy, fs::copy_options::recursive);
            const Dataset dataset = opened(copy);
            QTest::qSleep(15);  // A file's time has steps of some milliseconds.
            std::vector<fs::path> files{copy};
            if (is_directory(copy)) files = {fs::directory_iterator(copy), fs::directory_iterator()};
            std::ranges::for_each(files, change);
            const QString error = errorFrom([&] { QCOMPARE(valuesOf(dataset), expected); });
            // An open file can still be read once it is deleted.
            if (!error.isEmpty() || &change != changes.data()) VERIFY_CONTAINS(error, "since it was opened");
        }
    }

    void soDoesOneOfAHeadersManyFiles() {
        const Dataset dataset = opened("files/raw.nhdr");
        std::filesystem::remove("planes/40.raw");
        VERIFY_CONTAINS(errorFrom([&] { valuesOf(dataset); }), "40.raw: the file has been deleted");
    }
};

const bool largeFileTestRegistered = registerTest<LargeFileTest>(Runs::Once);

}  // namespace texelscope::test

#include "LargeFileTest.moc"
