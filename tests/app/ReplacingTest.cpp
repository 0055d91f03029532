#include "core/io/Save.h"
#include "tests/support/Commands.h"

#include <QJsonArray>

#include <set>

namespace texelscope::test {
namespace {

namespace fs = std::filesystem;

/// Every file at or below a path, with its content.
std::map<fs::path, std::string> filesAt(const fs::path& path) {
    std::map<fs::path, std::string> files;
    if (is_regular_file(path)) return {{path, readFile(path)}};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path))
        files[entry.path()] = entry.is_regular_file() ? readFile(entry.path()) : "";
    return files;
}

/// Fails at its first read.
class FailingSource final : public Source {
public:
    void read(const Subresource& /*subresource*/, const Region& /*region*/,
              WritableBytes /*out*/) const override {
        throw BadData("the disk is gone.");
    }
};

}  // namespace

/// What each writer does to the files that are there already.
class ReplacingTest : public QObject {
    Q_OBJECT

    /// Three channels of a type that the format holds, so that every writer takes it.
    static Dataset datasetFor(const Writer& writer, double value) {
        const ScalarType type =
            writer.holdsType(ScalarType::Float32) ? ScalarType::Float32 : ScalarType::UInt8;
        return datasetOf({{6, 5, 1}, 3, type}, Values(90, value));
    }

    /// Runs `check` for each extension of each writer, with a path in an empty folder.
    static void forEachWriter(const std::function<void(const Writer&, const fs::path&)>& check) {
        for (const Format& format : formats())
            for (const std::string_view extension :
                 format.writer ? format.writer->extensions : std::vector<std::string_view>()) {
                const fs::path folder = fmt::format("{}-{}", QTest::currentTestFunction(), extension);
                create_directory(folder);
                check(*format.writer, folder / fmt::format("out.{}", extension));
                QVERIFY2(!QTest::currentTestFailed(), std::string(extension).c_str());
            }
    }

    static void expectSpared(const QString& line, const fs::path& path, const QString& cause) {
        const auto before = filesAt(path);
        VERIFY_CONTAINS(refusalOf(line), cause);
        QVERIFY(filesAt(path) == before);
    }

private Q_SLOTS:
    void initTestCase() { python("np.save('a', np.arange(210, dtype='u2').reshape(5, 6, 7))"); }

    void everyWriterKnowsWhatItReplacesAndKeepsItsPermissions() {
        forEachWriter([](const Writer& writer, const fs::path& path) {
            QVERIFY(filesReplacedBy(datasetFor(writer, 1), path, {}).empty());
            save(datasetFor(writer, 1), path, {});
            std::set<fs::path> written;
            for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path())) {
                written.insert(canonical(entry.path()));
                permissions(entry.path(), fs::perms::group_all | fs::perms::others_all,
                            fs::perm_options::remove);
            }
            const std::vector<fs::path> replaced = filesReplacedBy(datasetFor(writer, 2), path, {});
            QVERIFY(std::set(replaced.begin(), replaced.end()) == written);
            VERIFY_CONTAINS(errorFrom([&] { save(datasetFor(writer, 2), path, {}); }), "--force");

            save(datasetFor(writer, 2), path, {.replace = true});
            QCOMPARE(valuesOf(opened(path)), Values(90, 2));
            for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path())) {
                QVERIFY(written.contains(canonical(entry.path())));
                QVERIFY((entry.status().permissions() & (fs::perms::group_all | fs::perms::others_all)) ==
                        fs::perms::none);
            }
        });
    }

    void noWriterReplacesWhatIsReadOnlyOrAnInput() {
        forEachWriter([](const Writer& writer, const fs::path& path) {
            save(datasetFor(writer, 1), path, {});
            const auto before = filesAt(path.parent_path());
            for (const fs::path& file : filesReplacedBy(datasetFor(writer, 2), path, {})) {
                VERIFY_CONTAINS(errorFrom([&] {
                                    save(datasetFor(writer, 2), path, {.replace = true, .inputs = {file}});
                                }),
                                "would destroy");
                const fs::perms writing =
                    fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
                permissions(file, writing, fs::perm_options::remove);
                VERIFY_CONTAINS(errorFrom([&] { save(datasetFor(writer, 2), path, {.replace = true}); }),
                                "read-only");
                permissions(file, fs::perms::owner_write, fs::perm_options::add);
            }
            QVERIFY(filesAt(path.parent_path()) == before);
        });
    }

    void aFailedWriteLeavesTheOldFilesAndNothingElse() {
        forEachWriter([](const Writer& writer, const fs::path& path) {
            save(datasetFor(writer, 1), path, {});
            const auto before = filesAt(path.parent_path());
            Dataset failing = datasetFor(writer, 2);
            failing.source = std::make_shared<FailingSource>();
            VERIFY_CONTAINS(errorFrom([&] { save(failing, path, {.replace = true}); }), "the disk is gone");
            QVERIFY(filesAt(path.parent_path()) == before);
        });
    }

    void everyWriterGoesThroughALinkOrLeavesItsPairWhole() {
        forEachWriter([](const Writer& writer, const fs::path& path) {
            save(datasetFor(writer, 1), path, {});
            const fs::path link = "link-" + path.filename().string();
            create_symlink(path, link);
            const QString error = errorFrom([&] { save(datasetFor(writer, 2), link, {.replace = true}); });
            const bool isPair = writer.dataFile && writer.dataFile(path, false);
            QCOMPARE(error.contains("it is a link"), isPair);
            QVERIFY(is_symlink(link));
            QCOMPARE(valuesOf(opened(path)), Values(90, isPair ? 1 : 2));
        });
    }

    void everyWriterMayReplaceItsOwnInput() {
        forEachWriter([](const Writer& writer, const fs::path& path) {
            save(datasetFor(writer, 1), path, {});
            jsonFrom(QString("filter %1 %1 scale:gain=3 --force").arg(path.c_str()));
            QCOMPARE(valuesOf(opened(path)), Values(90, 3));
        });
    }

    void aResultCanBeWrittenAgainOverItself() {
        python("np.save('frames', np.ones((3, 2, 6, 7), 'f4'))");
        for (const QString extension : {"exr", "nc", "zarr", "tif", "mhd"})
            for (int run = 0; run < 2; ++run)
                jsonFrom("convert frames.npy --axes tzyx --force again." + extension);
        QCOMPARE(opened("again.zarr").layout.frames, 3);
    }

    void forceSparesInputsAndFurtherContent() {
        python(R"(
import zarr, netCDF4, os
from PIL import Image
a = np.load('a.npy'); a.tofile('scan.raw'); a.tofile('other.raw')
open('other.nhdr', 'w').write('NRRD0004\ntype: ushort\ndimension: 3\nsizes: 7 6 5\nendian: little\nencoding: raw\ndata file: other.raw\n')
group = zarr.open_group('two.zarr', 'w'); group['image'] = a; group['labels/cells'] = a
zarr.open_group('one.zarr', 'w')['image'] = a
zarr.save('notes.zarr', a); open('notes.zarr/protocol.pdf', 'w').write('mine')
with netCDF4.Dataset('two.nc', 'w') as file:
    file.createDimension('y', 6); file.createDimension('x', 7)
    for name in 'humidity', 'pressure': file.createVariable(name, 'f4', ('y', 'x'))[:] = a[0]
with netCDF4.Dataset('mean.nc', 'w') as file:
    file.createDimension('y', 6); file.createDimension('x', 7)
    file.createVariable('field', 'f4', ('y', 'x'))[:] = a[0]; file.createVariable('zonal_mean', 'f4', ('y',))[:] = 1
    file.createVariable('global_mean', 'f4', ())[:] = 1
os.mkdir('slices')
for z in range(3): Image.new('L', (4, 4), z).save(f'slices/s{z}.png')
)");
        expectSpared("convert scan.raw scan.mhd --raw uint16:7x6x5 --region 0:2,:,: --force", "scan.raw",
                     "scan.raw");
        expectSpared("convert a.npy other.mhd --force", "other.raw", "belongs to other.nhdr");
        expectSpared("filter two.zarr two.zarr gaussian --dataset image --force", "two.zarr", "labels/cells");
        expectSpared("filter one.zarr/image one.zarr gaussian --force", "one.zarr", "one.zarr/image");
        expectSpared("convert a.npy notes.zarr --force", "notes.zarr", "protocol.pdf");
        expectSpared("filter two.nc two.nc gaussian --dataset humidity --force", "two.nc", "pressure");
        expectSpared("filter mean.nc mean.nc gaussian --force", "mean.nc", "_mean");
        expectSpared("convert slices slices/s1.png --region :,:,0:1 --force", "slices", "s1.png");
        expectSpared("render slices/s1.png slices/s1.png --force", "slices", "s1.png");
        QCOMPARE(jsonFrom("convert two.nc two.nc --type float64 --force")["warnings"].toArray().size(), 0);
        QCOMPARE(openPath("two.nc").datasets.size(), 2);
    }

    void blocksWritesOnlyIntoTheStoreOfItsJob() {
        jsonFrom("convert a.npy mine.zarr");
        expectSpared("blocks a.npy mine.zarr abs --write 0", "mine.zarr", "not prepared for this job");

        jsonFrom("convert a.npy pair.mhd");
        writeFile("own.cu", "PARAMETER(gain, 1, 0, 2)");
        const auto job = [](const QString& options) {
            return jsonFrom("blocks pair.mhd job.zarr --plan " + options).value("job");
        };
        const QJsonValue first = job("kernel:file=own.cu");
        QCOMPARE(job("kernel:file=own.cu --host-memory 1G"), first);
        QVERIFY(job("kernel:file=own.cu --spacing 1x1x2") != first &&
                job("kernel:file=own.cu,gain=2") != first);
        writeFile("own.cu", "PARAMETER(gain, 1, 0, 3)");
        QVERIFY(job("kernel:file=own.cu") != first);

        jsonFrom("blocks pair.mhd job.zarr abs");
        VERIFY_CONTAINS(refusalOf("blocks pair.mhd job.zarr abs --finish"), "have not been written");
        jsonFrom("blocks pair.mhd job.zarr abs --write 0");
        QCOMPARE(valuesOf(opened("job.zarr")), ramp(210));
        fs::last_write_time("pair.raw", fs::last_write_time("pair.raw") + std::chrono::seconds(1));
        expectSpared("blocks pair.mhd job.zarr abs --write 0", "job.zarr", "has changed");
    }

    void aTraceCannotTakeTheResultsPlace() {
        for (const QString line :
             {"convert a.npy t.nrrd --trace ./t.nrrd", "filter a.npy t.mhd abs --trace t.raw",
              "render a.npy t.png --trace t.png"})
            VERIFY_CONTAINS(refusalOf(line), "--trace");
        QVERIFY(!fs::exists("t.nrrd") && !fs::exists("t.mhd") && !fs::exists("t.png"));
    }

    void aSignalLeavesNoLitter() {
        QCOMPARE(withPackage(R"(
import glob, os, signal, subprocess, time
np.lib.format.open_memmap('large.npy', 'w+', 'u1', (2000, 2000, 2000)); os.mkdir('cut')
for name, sent in ('out.tif', signal.SIGINT), ('out.zarr', signal.SIGTERM), ('out.mhd', signal.SIGHUP):
    run = subprocess.Popen([os.environ['TEXELSCOPE_PROGRAM'], 'convert', 'large.npy', 'cut/' + name, '--host-memory', '64M'],
                           preexec_fn=lambda: signal.signal(sent, signal.SIG_DFL))
    while run.poll() is None and not glob.glob('cut/.*/new'): time.sleep(0.002)
    run.send_signal(sent)
    print(run.wait() == -sent, os.listdir('cut'), end=' ')
os.remove('large.npy')
)"),
                 "True [] True [] True []");
    }

    void aFullFileIsNamedAsTheCause() {
        python("np.save('cube', np.random.default_rng(1).integers(0, 9999, (64, 64, 64), 'u2'))");
        const QString program = QCoreApplication::applicationDirPath() + "/texelscope";
        for (const QString extension : {"nrrd", "mhd", "nii.gz", "tif", "zarr", "nc", "exr", "ktx2"})
            VERIFY_CONTAINS(runProgram("prlimit",
                                       {"--fsize=65536", program, "convert", "cube.npy", "full." + extension},
                                       withDecimalCommas())
                                .errors,
                            "File too large");
    }
};

const bool replacingTestRegistered = registerTest<ReplacingTest>(Runs::Once);

}  // namespace texelscope::test

#include "ReplacingTest.moc"
