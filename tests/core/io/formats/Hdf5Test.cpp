#include "tests/support/Reading.h"

namespace texelscope::test {

class Hdf5Test : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyStorageAndTypeGivesItsValues() {
        python(R"(
import h5py
a = np.arange(7 * 9 * 11).reshape(7, 9, 11)
with h5py.File('all.h5', 'w', userblock_size=512) as file:
    for n, options in enumerate([{}, dict(chunks=(2, 4, 5)), dict(chunks=(3, 9, 4), compression='gzip', shuffle=True), dict(compression='lzf'),
                                 dict(chunks=(4, 4, 4), compression='gzip', fletcher32=True), dict(compression='lzf', shuffle=True, chunks=(1, 1, 3))]):
        for kind in '<u2', '>i4', '<f2', '>f8': file.create_dataset(f'group {n}/{kind}', data=a.astype(kind), **options)
    layout = h5py.VirtualLayout(a.shape, 'u2'); layout[:] = h5py.VirtualSource('.', 'group 0/<u2', a.shape); file.create_virtual_dataset('virtual', layout)
    file['words'] = ['not', 'numbers']; file['group 0'].attrs['note'] = 'é'; file['gain'] = 2.5
)");
        const Contents contents = openPath("all.h5");
        QCOMPARE(contents.datasets.size(), 25);
        for (const Dataset& dataset : contents.datasets)
            QVERIFY2(valuesOf(dataset) == ramp(693), dataset.name.c_str());
        const std::vector<MetadataEntry>& metadata = contents.datasets.front().metadata;
        QCOMPARE(std::ranges::find(metadata, "file/group 0/note", &MetadataEntry::key)->value, "é");
        QCOMPARE(std::ranges::find(metadata, "file/gain", &MetadataEntry::key)->value, "2.5");
        QCOMPARE(silentCutOf("all.h5"), 0);
    }

    void masksComplexNumbersAndUnwrittenChunksOpen() {
        python(R"(
import h5py
with h5py.File('odd.h5', 'w') as file:
    file['mask'] = np.eye(2, dtype=bool); file['wave'] = np.full((5, 5), 1 + 2j, 'c8')
    file.create_dataset('sparse', (2, 2), 'i2', chunks=(1, 2), fillvalue=7, compression='gzip')[0] = 1
    file['sparse'].attrs['element_size_um'] = [3, 2]
)");
        QCOMPARE(valuesOf(opened("odd.h5", "mask", {})), (Values{1, 0, 0, 1}));
        QCOMPARE(opened("odd.h5", "wave", {}).layout.image.channels, 2);
        QCOMPARE(valuesOf(opened("odd.h5", "sparse", {})), (Values{1, 1, 7, 7}));
        QCOMPARE(opened("odd.h5", "sparse", {}).geometry.spacing, (Real3{2, 3, 1}));
    }

    void otherFilesAreFollowedUnlessTheyArePipesOrMissing() {
        python(R"(
import h5py, os
os.mkdir('sub'); os.mkfifo('sub/pipe'); open('sub/texels.bin', 'wb').write(bytes([1, 2, 3, 4]))
with h5py.File('sub/real.h5', 'w') as file: file['data'] = np.array([[1, 2], [3, 4]], 'u1')
for name in 'real', 'pipe', 'absent':
    with h5py.File(f'sub/link-{name}.h5', 'w') as file: file['data'] = h5py.ExternalLink(name.replace('real', 'real.h5'), 'data')
    with h5py.File(f'sub/raw-{name}.h5', 'w') as file: file.create_dataset('data', (2, 2), 'u1', external=[(name.replace('real', 'texels.bin'), 0, 4)])
    with h5py.File(f'sub/virtual-{name}.h5', 'w') as file:
        layout = h5py.VirtualLayout((2, 2), 'u1'); layout[:] = h5py.VirtualSource(name.replace('real', 'real.h5'), 'data', (2, 2)); file.create_virtual_dataset('data', layout)
)");
        for (const std::string kind : {"sub/link", "sub/raw", "sub/virtual"}) {
            QCOMPARE(valuesOf(opened(kind + "-real.h5")), ramp(4, 1));
            VERIFY_CONTAINS(errorFromReading(kind + "-pipe.h5"), "not a regular file");
            VERIFY_CONTAINS(errorFromReading(kind + "-absent.h5"), "no such file");
        }
    }

    void aFileThatIsOpenCanBeRewrittenAndIsThenSeenAfresh() {
        const QString write = "import h5py\nwith h5py.File('live.h5', 'w') as file: file.create_dataset('a', "
                              "data=np.full((2, %1), %1), compression='gzip')";
        python(write.arg(1));
        const Dataset before = opened("live.h5");
        QCOMPARE(valuesOf(before), (Values{1, 1}));
        python(write.arg(2));
        QCOMPARE(valuesOf(opened("live.h5")), (Values{2, 2, 2, 2}));
    }
};

const bool hdf5TestRegistered = registerTest<Hdf5Test>(Runs::Once);

}  // namespace texelscope::test

#include "Hdf5Test.moc"
