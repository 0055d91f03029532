#include "tests/support/Commands.h"

#include <QImage>
#include <QJsonArray>

namespace texelscope::test {
namespace {

QString compact(const QJsonValue& array) {
    return QJsonDocument(array.toArray()).toJson(QJsonDocument::Compact);
}

}  // namespace

class CommandLineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import nibabel as nb
a = np.arange(2 * 5 * 6 * 7, dtype='f4').reshape(2, 5, 6, 7)
np.save('série 1', a); np.save('holes', np.array([[np.nan, np.inf, -np.inf, 0.1]])); np.savez('two', u=a[0], v=-a[0])
np.save('long', np.ones(200000, 'u1'))
image = nb.Nifti1Image(np.array([[[0, 50.5, 300]]]), np.diag([2, 3, 4, 1.])); image.set_data_dtype('i2'); image.to_filename('scaled.nii')
)");
    }

    void infoHasEveryKeyOfTheContract() {
        const QJsonObject info = jsonFrom("info \"série 1.npy\" --spacing 1x2x3 --origin -1,0,5 --unit um");
        for (const QString& key :
             QString("format datasets size channels channel_names frames layers faces levels type value_type "
                     "rescale fill spacing unit origin direction oriented metadata warnings")
                 .split(' '))
            QVERIFY2(info.contains(key), qPrintable(key));
        QCOMPARE(compact(info["size"]) + compact(info["spacing"]) + compact(info["origin"]),
                 "[7,6,5][1,2,3][-1,0,5]");
        QCOMPARE(info["frames"], 2);
        QCOMPARE(compact(jsonFrom("info scaled.nii")["direction"]), "[-1,0,0,0,-1,0,0,0,1]");
    }

    void statsFollowTheSelection() {
        const QJsonObject stats = jsonFrom("stats \"série 1.npy\" --frame 1 --region 0:2,0:1,:1");
        QCOMPARE(compact(stats["channels"]),
                 R"([{"inf":0,"max":211,"mean":210.5,"min":210,"name":"value","nan":0,"std":0.5}])");
        QCOMPARE(stats["backend"], onGpu() ? "cuda" : "cpu");
        QCOMPARE(jsonFrom("stats two.npz --dataset v")["channels"][0]["min"], -209);
    }

    void probeSpellsWhatJsonCannot() {
        QCOMPARE(compact(jsonFrom("probe holes.npy --at 0,0,0 --at 1,0 --at=2,0,0 --at 3,0,0")["values"]),
                 R"([["nan"],["inf"],["-inf"],[0.1]])");
        QVERIFY(std::abs(jsonFrom("probe scaled.nii --at 0,0,2")["values"][0][0].toDouble() - 300) < 0.01);
        QCOMPARE(jsonFrom("probe scaled.nii --at 0,0,2 --stored")["values"][0][0], 32767);
    }

    void sampleTakesEveryState() {
        QCOMPARE(compact(jsonFrom(
                     "sample two.npz --at 1,1,1 --at -0.5,0.5,0.5 --address wrap,clamp,clamp")["values"]),
                 "[[25],[6]]");
        QCOMPARE(compact(jsonFrom("sample two.npz --at 0.99,0,0 --at 1.5,0,0 --coordinates normalized "
                                  "--interpolation nearest --address border --fill -4")["values"]),
                 "[[6],[-4]]");
    }

    void sampleReachesACubesFacesAndLevels() {
        QCOMPARE(jsonFrom("sample demo:cube --direction 0,-1,0 --lod 8")["values"],
                 jsonFrom("probe demo:cube --face 3 --level 8 --at 0,0")["values"]);
        VERIFY_CONTAINS(refusalOf("sample two.npz --direction 1,0,0"), "not a cube map");
    }

    void theHardwareReportsTheStateThatApplied() {
        const QString line = "sample two.npz --at -0.5,0.5,0.5 --address wrap --memory pitched --hardware";
        if (!onGpu()) {
            VERIFY_CONTAINS(refusalOf(line), "needs an NVIDIA GPU");
            return;
        }
        const QJsonObject report = jsonFrom(line);
        QCOMPARE(compact(report["values"]) + compact(report["applied"]["address"]),
                 R"([[0]]["clamp","clamp","clamp"])");
        QCOMPARE(report["applied"]["memory"], "array");
    }

    void diffGivesStatusOneForADifference() {
        python("b = np.load('série 1.npy'); b[1, 2, 3, 4] += 0.5; np.save('other', b)");
        const Outcome outcome = texelscope("diff \"série 1.npy\" other.npy --json");
        const QJsonObject report = QJsonDocument::fromJson(outcome.out.toUtf8()).object();
        QCOMPARE(outcome.status, 1);
        QCOMPARE(compact(QJsonArray{report["max_abs"], report["differing"], report["max_at"]}),
                 R"([0.5,1,{"at":[4,3,2],"channel":0,"face":0,"frame":1,"layer":0,"level":0}])");
        QCOMPARE(jsonFrom("diff \"série 1.npy\" other.npy --tolerance 0.5")["differing"], 0);
        QCOMPARE(jsonFrom("diff \"série 1.npy\" other.npy --frame 0")["psnr"], "inf");
        VERIFY_CONTAINS(refusalOf("diff other.npy holes.npy"), "cannot be compared");
    }

    void aCubeIsConvertedWhole() {
        for (const QString name : {"cube.dds", "cube.ktx2"})
            QCOMPARE(texelscope("convert demo:cube " + name).status, 0);
        QCOMPARE(jsonFrom("diff demo:cube cube.ktx2")["texels"], 6 * ((1 << 18) - 1) / 3);
        QCOMPARE(jsonFrom("info cube.dds")["levels"], 9);
    }

    void filterWritesEveryFrame() {
        const QJsonObject report =
            jsonFrom("filter \"série 1.npy\" smooth.npy gaussian:sigma=1 gaussian:sigma=0.5x0x0");
        QCOMPARE(report["steps"][1]["step"], "gaussian:sigma=0.5x0x0");
        QVERIFY(report["steps"][0]["milliseconds"].toDouble() > 0);
        QCOMPARE(python(R"(
from scipy.ndimage import gaussian_filter as g
print(np.allclose(np.load('smooth.npy'), g(g(np.load('série 1.npy').astype('f8'), (0, 1, 1, 1), mode='nearest'), (0, 0, 0, 0.5), mode='nearest'), atol=1e-3))
)"),
                 "True");
    }

    void aTraceHoldsEveryCopyAndKernelAndReplacesOnlyATrace() {
        for (int run = 0; run < 2; ++run)
            jsonFrom("filter \"série 1.npy\" traced.npy laplace --frame 0 --force --trace t.json");
        QMap<QString, QJsonObject> ofKind;
        for (const QJsonValue event :
             QJsonDocument::fromJson(QByteArray::fromStdString(readFile("t.json")))["traceEvents"].toArray())
            if (event["ph"] == "X" && event["dur"].toDouble() > 0)
                ofKind[event["cat"].toString()] = event["args"].toObject();
        QVERIFY(ofKind.contains("read"));
        QCOMPARE(ofKind["kernel"]["bytes"].toInt(), 2 * 4 * 5 * 6 * 7);
        if (onGpu()) {
            for (const char* const kind : {"upload", "download"})
                QCOMPARE(ofKind[kind]["bytes"].toInt(), 4 * 5 * 6 * 7);
            for (const char* const key : {"registers", "occupancy", "bandwidth_share"})
                QVERIFY(ofKind["kernel"][key].toDouble() > 0);
            QCOMPARE(compact(ofKind["kernel"]["block"]), "[256,1,1]");
        }
        VERIFY_CONTAINS(refusalOf("info holes.npy --trace holes.npy"), "is not a trace");
        writeFile("empty", "");
        QCOMPARE(texelscope("info holes.npy --trace empty").status, 0);
    }

    void convertWarnsOfClippingAndReplacesOnlyByForce() {
        VERIFY_CONTAINS(texelscope("convert \"série 1.npy\" bytes.nrrd --type uint8").errors,
                        "clipped to the range of uint8: 164");
        VERIFY_CONTAINS(refusalOf("convert holes.npy bytes.nrrd"), "--force");
        QCOMPARE(opened("bytes.nrrd").layout.frames, 2);
        QCOMPARE(texelscope("convert holes.npy bytes.nrrd --force").status, 0);
        QCOMPARE(opened("bytes.nrrd").layout.frames, 1);
    }

    void devicesSaysWhatIsUsableOrWhyNot() {
        const QJsonObject report = jsonFrom("devices");
        QVERIFY(report.contains("driver") && report.contains("runtime"));
        QCOMPARE(report["reason"].toString().toStdString(), describeDevices().reason);
        if (!onGpu()) return;
        const QJsonValue device = report["devices"][0];
        QVERIFY(device["usable"].toBool() && device["compute_capability"].toString().contains('.'));
        QVERIFY(device["memory_free"].toDouble() > 0 &&
                device["memory_free"].toDouble() <= device["memory_total"].toDouble());
    }

    void autoStartsTheGpuOnlyForWorkThatPaysForIt() {
        for (const QString command : {"stats two.npz", "diff two.npz two.npz",
                                      "filter long.npy light.npy gaussian", "render two.npz light.png"})
            QCOMPARE(jsonFrom(command + " --backend auto")["backend"], "cpu");
        if (!onGpu()) return;
        python("np.save('heavy', np.random.default_rng(1).random((256, 256, 256), 'f4'))");
        QCOMPARE(jsonFrom("filter heavy.npy ranked.npy median:size=11 --backend auto")["backend"], "cuda");
    }

    void whatTheGpuCannotTakeGoesToTheCpuUnlessCudaWasAskedFor() {
        QCOMPARE(jsonFrom("stats long.npy --backend auto --gpu-memory 1G")["backend"],
                 onGpu() ? "cuda" : "cpu");
        QCOMPARE(jsonFrom("stats two.npz --backend auto --gpu-memory 100")["backend"], "cpu");
        VERIFY_CONTAINS(refusalOf("stats two.npz --backend cuda --device 99"), "CUDA cannot be used");
    }

    void everyErrorIsOneMessageAndStatusTwo() {
        writeFile("blob.bin", "no header");
        VERIFY_CONTAINS(refusalOf("stats absent.nrrd"), "absent.nrrd: there is no such file");
        VERIFY_CONTAINS(refusalOf("stats blob.bin"), "--raw");
        VERIFY_CONTAINS(refusalOf("probe two.npz --at 7,0,0"), "two.npz: x = 7 is out of range. Use 0 to 6");
        VERIFY_CONTAINS(refusalOf("sample two.npz --at 1,1"), "needs 3 coordinates");
        VERIFY_CONTAINS(refusalOf("stats two.npz --dataset w"), "u, v");
        VERIFY_CONTAINS(refusalOf("stats two.npz --frame 1"), "frame 1 is out of range");
        VERIFY_CONTAINS(refusalOf("stats two.npz --colour"), "--help");
        VERIFY_CONTAINS(refusalOf("convert two.npz out.doc"), ".nrrd");
        VERIFY_CONTAINS(refusalOf("two.npz"), "needs a display");
        VERIFY_CONTAINS(refusalOf("absent.png --screenshot never.png", true), "no such file");
        QVERIFY(!std::filesystem::exists("never.png"));
    }

    void everyCommandHasHelpWithAnExample() {
        for (const QString command : {"info", "stats", "probe", "sample", "filter", "convert", "diff",
                                      "render", "measure", "mesh", "audit", "devices"})
            VERIFY_CONTAINS(texelscope(command + " --help").out, ":\n  texelscope " + command);
    }

    void aScreenshotWaitsForItsViews() {
        const QJsonObject report = jsonFrom("two.npz --screenshot shot.png --size 1000x700 --view z --index "
                                            "0 --range 500:600 --colormap viridis --filter gaussian",
                                            true);
        QCOMPARE(report["backend"], onGpu() ? "cuda" : "cpu");
        QVERIFY(report["first_slice_ms"].toDouble() > 0);
        const QImage picture("shot.png");
        QCOMPARE(picture.size(), QSize(1000, 700));
        QCOMPARE(picture.pixelColor(470, 300).name(), "#440154");  // Where viridis begins.
    }
};

const bool commandLineTestRegistered = registerTest<CommandLineTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "CommandLineTest.moc"
