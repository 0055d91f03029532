#include "tests/support/Commands.h"

#include <QJsonArray>

namespace texelscope::test {

/// A command says which files, datasets and images it has covered, and refuses where that would be a guess.
class CoverageTest : public QObject {
    Q_OBJECT

    static QStringList namesIn(const QString& folder) {
        return jsonFrom("info " + folder)["datasets"].toVariant().toStringList();
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import os, tifffile
from PIL import Image
for folder, names in dict(mixed=['rock_01', 'rock_02', 'leaves'], stack=['s1', 's2', 's3'], both=['a1', 'a2', 'a3', 'b1', 'b2', 'b3'],
                          grid=[f'z{z}_c{c}' for z in range(3) for c in range(2)]).items():
    os.mkdir(folder); open(folder + '/README.txt', 'w').write('Some notes on these files.')
    for value, name in enumerate(names): Image.new('L', (8, 8), value).save(f'{folder}/{name}.png')
os.mkdir('stacks')
for name, depth in ('control.ome', 5), ('treated', 9): tifffile.imwrite(f'stacks/{name}.tif', np.full((depth, 6, 7), depth, 'u2'), photometric='minisblack')
frames = np.random.default_rng(3).normal(1e6, [[[[1]]], [[[5]]], [[[2]]]], (3, 5, 6, 7)); frames[1, 0, 0, 0] = np.nan; np.save('frames', frames)
np.savez('two', density=np.ones((5, 6, 7)), albedo=np.ones((6, 7)))
)");
    }

    void aFolderListsItsStacksAndItsOtherFiles() {
        QCOMPARE(namesIn("stack"), QStringList{"stack"});
        QCOMPARE(namesIn("mixed"), QStringList({"mixed", "leaves.png"}));
        QCOMPARE(namesIn("both"), QStringList({"a1.png … a3.png", "b1.png … b3.png"}));
        QCOMPARE(namesIn("grid"), QStringList({"grid", "z0_c0.png … z2_c0.png", "z0_c1.png … z2_c1.png"}));
        QCOMPARE(jsonFrom("probe grid --at 0,0,2 --dataset \"z0_c1.png … z2_c1.png\"")["values"][0][0], 5);
        QCOMPARE(jsonFrom("probe both --at 0,0 --dataset b2.png")["values"][0][0], 4);
    }

    void aCommandThatNeedsOneDatasetNamesTheCandidates() {
        for (const QString line :
             {"stats mixed", "convert mixed o.npy", "filter mixed o.npy abs", "probe mixed --at 0,0",
              "sample mixed --at 0,0,0", "render mixed o.png", "blocks mixed o.zarr abs"})
            for (const QString part : {"rock_01.png", "leaves.png", "--dataset", "--each"})
                VERIFY_CONTAINS(refusalOf(line), part);
        QCOMPARE(jsonFrom("stats stacks --dataset treated.tif")["channels"][0]["max"], 9);
    }

    void eachTakesEveryFileAndGoesOnAfterABadOne() {
        jsonFrom("filter stacks {name}-twice.npy scale:gain=2 --each");
        QCOMPARE(valuesOf(opened("control-twice.npy")), Values(210, 10));
        QCOMPARE(valuesOf(opened("treated-twice.npy")), Values(378, 18));
        QCOMPARE(jsonFrom("diff stacks stacks --each")["files"][1]["texels"], 378);

        writeFile("stacks/broken.tif", "II*");
        const Outcome outcome = texelscope("stats stacks --each --json");
        const QJsonValue files = QJsonDocument::fromJson(outcome.out.toUtf8())["files"];
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(files[0]["error"].toString(), "broken.tif");
        QCOMPARE(files[2]["file"], "stacks/treated.tif");
        QCOMPARE(files[2]["channels"][0]["mean"], 9);
        QCOMPARE(jsonFrom("info frames.npy two.npz")["files"][1]["dataset"], "density");
        VERIFY_CONTAINS(texelscope("convert stack same.npy --each").errors, "{name}");
    }

    void theNameOfACompressedFileLosesBothExtensions() {
        python(R"(import mrcfile, nibabel, os
os.mkdir('packed')
with mrcfile.new('packed/map.mrc.bz2', compression='bzip2') as file: file.set_data(np.ones((2, 3, 4), 'f4'))
nibabel.save(nibabel.Nifti1Image(np.ones((2, 3, 5), 'f4'), np.eye(4)), 'packed/scan.nii.gz'))");
        jsonFrom("convert packed {name}.npy --each");
        QCOMPARE(valuesOf(opened("map.npy")), Values(24, 1));
        QCOMPARE(valuesOf(opened("scan.npy")), Values(30, 1));
    }

    void statsNamesWhatItCoveredAndPoolsAll() {
        const QJsonObject one = jsonFrom("stats frames.npy --frame 1");
        QCOMPARE(QJsonArray({one["dataset"], one["frame"], one["layer"], one["face"], one["level"]}),
                 QJsonArray({"frames.npy", 1, 0, 0, 0}));
        VERIFY_CONTAINS(texelscope("stats frames.npy").out, "frame 0 of 3");

        const QJsonObject all = jsonFrom("stats frames.npy --frame all");
        QCOMPARE(all["frame"], "all");
        QCOMPARE(all["channels"][0]["nan"], 1);
        const QStringList numpy =
            python(
                "a = np.load('frames.npy'); print(np.nanmin(a), np.nanmax(a), np.nanmean(a), np.nanstd(a))")
                .split(' ');
        for (int index = 0; const char* const key : {"min", "max", "mean", "std"})
            QVERIFY2(std::abs(all["channels"][0][key].toDouble() - numpy[index++].toDouble()) < 1e-8, key);
        VERIFY_CONTAINS(refusalOf("probe frames.npy --at 0,0,0 --frame all"), "one frame");
    }

    void datasetsThatAreLeftOutAreNamed() {
        VERIFY_CONTAINS(jsonFrom("convert two.npz one.nrrd")["warnings"][0].toString(), "albedo");
        VERIFY_CONTAINS(jsonFrom("filter two.npz one.npy abs")["warnings"][0].toString(), "albedo");
        QCOMPARE(jsonFrom("convert two.npz chosen.npy --dataset density")["warnings"].toArray().size(), 0);
    }

    void everyJsonHasTheWarnings() {
        writeFile("a.bin", std::string(100, 'x'));
        for (const QString line :
             {"info a.bin", "stats a.bin", "probe a.bin --at 0,0,0", "sample a.bin --at 0,0,0",
              "diff a.bin a.bin", "render a.bin w.png", "convert a.bin w.npy", "filter a.bin w.nrrd abs",
              "blocks a.bin w.zarr abs"})
            VERIFY_CONTAINS(jsonFrom(line + " --raw uint8:4x4x4")["warnings"][0].toString(), "bytes");
        QVERIFY(jsonFrom("devices")["warnings"].isArray());
    }

    void aVolumeBeyondTheBudgetIsApproximatedOnlyIfAsked() {
        python("a = np.zeros((256, 256, 256), 'u2'); a[100, 120, 140] = 1000; np.save('peak', a)");
        const QString line = "render peak.npy peak.png --force --mode mip --range 0:1000 --colormap gray "
                             "--backend cpu --host-memory 16M";
        VERIFY_CONTAINS(refusalOf(line + " --view 3d --size 32x32"), "--approximate");
        VERIFY_CONTAINS(jsonFrom(line + " --view 3d --size 32x32 --approximate")["warnings"][0].toString(),
                        "approximate");
        jsonFrom(line + " --view z");
        QCOMPARE(opened("peak.png").valuesAt({}, {140, 120, 0}).front(), Number(std::int64_t{255}));
    }

    void mistakesAreRefusedByName() {
        VERIFY_CONTAINS(refusalOf("stats two.npz --dataset density --axes yx"), "--axes yx does not fit");
        for (const auto& [typed, meant] :
             {std::pair("inof", "info"), {"stat", "stats"}, {"Convert", "convert"}, {"rendre", "render"}})
            VERIFY_CONTAINS(refusalOf(QString("%1 two.npz").arg(typed), true),
                            QString("nearest command is %1.").arg(meant));
    }

    void aFilesTextCannotSteerTheTerminal() {
        writeFile("note.nrrd", "NRRD0004\ntype: uchar\ndimension: 1\nsizes: 1\nencoding: raw\nnote:=a\x1b"
                               "b\xc2\x9b"
                               "c\xe2\x80\xae"
                               "d\xe2\x80\xac"
                               "é\n\nx");
        VERIFY_CONTAINS(texelscope("info note.nrrd").out, "a b c d é");
    }
};

const bool coverageTestRegistered = registerTest<CoverageTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "CoverageTest.moc"
