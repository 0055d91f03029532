#include "core/io/Save.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class ChangedSourceTest : public QObject {
    Q_OBJECT

    static bool isStale(const Dataset& dataset) {
        try {
            allValuesOf(dataset);
        } catch (const StaleFile&) {
            return true;
        }
        return false;
    }

private Q_SLOTS:
    void aZarrChunkThatIsRewrittenAddedOrRemovedIsStale() {
        for (const char* change :
             {"a[0] = 2", "a[2] = 2", "os.remove('a.zarr/1/0')", "shutil.rmtree('a.zarr/1')"}) {
            python("import zarr; zarr.open('a.zarr', 'w', shape=(3, 2), chunks=(1, 2), "
                   "dimension_separator='/')[:2] = 1");
            const Dataset before = opened("a.zarr");
            QCOMPARE(valuesOf(before), (Values{1, 1, 1, 1, 0, 0}));
            python(QString("import os, shutil, zarr; a = zarr.open('a.zarr', 'r+'); ") + change);
            QVERIFY2(isStale(before), change);
            QVERIFY2(!isStale(opened("a.zarr")), change);
        }
    }

    void anHdf5DatasetIsStaleOnceItsOtherFileChanges() {
        const QString write =
            "import h5py\nnp.full(4, %1, 'u1').tofile('texels.bin')\n"
            "with h5py.File('real.h5', 'w') as file: file['%2'] = np.full((2, 2), %1, 'u1')\n";
        python(write.arg(1).arg("counts") + R"(
with h5py.File('all.h5', 'w') as file:
    file['link'] = h5py.ExternalLink('real.h5', 'counts'); file.create_dataset('raw', (2, 2), 'u1', external=[('texels.bin', 0, 4)])
    layout = h5py.VirtualLayout((2, 2), 'u1'); layout[:] = h5py.VirtualSource('real.h5', 'counts', (2, 2)); file.create_virtual_dataset('virtual', layout)
)");
        const Contents before = openPath("all.h5");
        QCOMPARE(before.datasets.size(), 3);
        for (const Dataset& dataset : before.datasets) QCOMPARE(valuesOf(dataset), Values(4, 1));
        QVERIFY(std::ranges::count(before.files, std::filesystem::absolute("real.h5")) > 0);
        python(write.arg(2).arg("counts"));
        for (const Dataset& dataset : before.datasets) QVERIFY2(isStale(dataset), dataset.name.c_str());

        python(write.arg(3).arg("renamed"));
        QCOMPARE(openPath("all.h5").datasets.size(), 1);
        VERIFY_CONTAINS(warningsOf(opened("all.h5")), "its virtual data is \"counts\"");
    }

    void anOmeSetAndASeriesOfFramesAreStaleOnceAFileChanges() {
        const QString write = "import tifffile; tifffile.imwrite('b.tif', np.array([[%1]], 'u1')); "
                              "np.save('frames/4', np.full((2, 2), %1))\n";
        python("import os; os.mkdir('frames')\n" + write.arg(1) + R"(
for n in range(4): np.save(f'frames/{n}', np.ones((2, 2), int))
tifffile.imwrite('a.tif', np.array([[1]], 'u1'), metadata=None, description='<OME><Image><Pixels SizeZ="2"><TiffData IFD="0"/>'
                 '<TiffData FirstZ="1" IFD="0"><UUID FileName="b.tif">2</UUID></TiffData></Pixels></Image></OME>')
)");
        const std::array before{opened("a.tif"), opened("frames", {.asFrames = true})};
        python(write.arg(2));
        for (const Dataset& dataset : before) QVERIFY2(isStale(dataset), dataset.name.c_str());
    }

    void aFileIsReadWhileItsSwmrWriterAppends() {
        QProcess writer;
        writer.start(qEnvironmentVariable("TEXELSCOPE_PYTHON", TEXELSCOPE_PYTHON), {"-c", R"(
import h5py, numpy, sys
with h5py.File('live.h5', 'w', libver='latest') as file:
    file['dark'] = numpy.full((2, 2), 7); a = file.create_dataset('a', (0, 2), 'i2', maxshape=(None, 2), chunks=(1, 2)); file.swmr_mode = True
    while sys.stdin.readline():
        a.resize(len(a) + 1, 0); a[-1] = len(a); file.flush(); print(flush=True)
)"});
        const auto append = [&] { return writer.write("\n") == 1 && writer.waitForReadyRead(120'000); };
        QVERIFY(append());
        const Contents before = openPath("live.h5");
        QVERIFY(append());
        QCOMPARE(valuesOf(before.datasets.at(0)), (Values{1, 1}));
        QCOMPARE(valuesOf(before.datasets.at(1)), Values(4, 7));
        QCOMPARE(valuesOf(opened("live.h5", "a", {})), (Values{1, 1, 2, 2}));
        writer.closeWriteChannel();
        QVERIFY(writer.waitForFinished());
    }
};

const bool changedSourceTestRegistered = registerTest<ChangedSourceTest>(Runs::Once);

}  // namespace texelscope::test

#include "ChangedSourceTest.moc"
