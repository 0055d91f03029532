#include "tests/support/Commands.h"

#include "core/io/Save.h"

#include <QJsonArray>

namespace texelscope::test {

class DiffCommandTest : public QObject {
    Q_OBJECT

    /// The JSON, with the exit status as a further key.
    static QJsonObject diffOf(const QString& arguments) {
        const Outcome outcome = texelscope("diff --json " + arguments);
        QJsonObject report = QJsonDocument::fromJson(outcome.out.toUtf8()).object();
        report["status"] = outcome.status;
        return report;
    }

    static QString verdictOf(const QString& arguments) {
        const QJsonObject report = diffOf(arguments);
        return QString("%1 %2 %3")
            .arg(report["status"].toInt())
            .arg(report["differing"].toInt())
            .arg(report["geometry"].toString());
    }

    /// 8 × 8 texels, whose channels are `valueOf(texel, channel)`.
    static Dataset renderOf(const std::string& name, const std::vector<std::string>& channels,
                            const std::function<double(int, int)>& valueOf) {
        Values values;
        for (int texel = 0; texel < 64; ++texel)
            for (int channel = 0; channel < std::ssize(channels); ++channel)
                values.push_back(valueOf(texel, channel));
        Dataset dataset = datasetOf({{8, 8, 1}, std::ssize(channels), ScalarType::Float32}, values);
        dataset.name = name;
        dataset.channelNames = channels;
        return dataset;
    }

private Q_SLOTS:
    void allFortyEightAxisOrdersAreTheSameScan() {
        python(R"(
import itertools, nibabel as nb
from scipy.spatial.transform import Rotation
affine = nb.affines.from_matvec(Rotation.from_euler('xyz', [5, -8, 11], degrees=True).as_matrix() * [0.7, 1.1, 2.5], [-90, 31, 250])
scan = nb.Nifti1Image(np.arange(210, dtype='i2').reshape(5, 6, 7), affine); scan.to_filename('scan.nii')
orders = itertools.product(itertools.permutations(range(3)), itertools.product([1, -1], repeat=3))
for index, (axes, signs) in enumerate(orders): scan.as_reoriented(np.transpose([axes, signs])).to_filename(f'{index}.nii')
)");
        for (int index = 0; index < 48; ++index)
            QCOMPARE(verdictOf(QString("scan.nii %1.nii").arg(index)),
                     index == 0 ? "0 0 same" : "0 0 reordered");
        QCOMPARE(verdictOf("scan.nii 47.nii --region 1:3,0:2,4:"), "0 0 reordered");
        QCOMPARE(verdictOf("scan.nii 7.nii --by-index"), "1 210 reordered");
    }

    void aScanThatIsMovedStretchedTurnedOrMirroredDiffers() {
        python(R"(
import nibabel as nb, tifffile
a = np.arange(252, dtype='i2').reshape(6, 6, 7)
c, s = np.cos(0.01), np.sin(0.01)
for name, matrix, origin in [('plain', np.eye(3), [0, 0, 0]), ('moved', np.eye(3), [0, 0.3, 0]), ('stretched', np.diag([1, 1, 1.01]), [0, 0, 0]),
                             ('turned', [[c, -s, 0], [s, c, 0], [0, 0, 1]], [0, 0, 0]), ('mirrored', np.diag([-1, 1, 1]), [5, 0, 0])]:
    image = nb.Nifti1Image(a, nb.affines.from_matvec(np.array(matrix, float), origin)); image.header.set_xyzt_units('mm'); image.to_filename(name + '.nii')
np.save('bare', a.T)
for name, origin in ('here', 0), ('there', 3):
    open(name + '.vtk', 'w').write(f'# vtk DataFile Version 3.0\nv\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 1\nORIGIN {origin} 0 0\nSPACING 1 1 1\nPOINT_DATA 2\nSCALARS v float\nLOOKUP_TABLE default\n1 2\n')
)");
        for (const QString name : {"moved", "stretched", "turned"}) {
            QCOMPARE(verdictOf("plain.nii " + name + ".nii"), "1 0 different");
            QCOMPARE(diffOf("plain.nii " + name + ".nii --by-index")["status"], 0);
        }
        QCOMPARE(verdictOf("plain.nii mirrored.nii"), "1 252 reordered");
        QCOMPARE(verdictOf("moved.nii bare.npy"), "0 0 unknown");
        QCOMPARE(verdictOf("here.vtk there.vtk"), "1 0 different");
    }

    void aConvertedScanIsTheSameAsItsSource() {
        for (const QString extension : {"nrrd", "mha", "nii.gz", "tif", "zarr", "nc", "npy"}) {
            jsonFrom("convert scan.nii copy." + extension);
            QCOMPARE(extension + verdictOf("scan.nii copy." + extension).left(3), extension + "0 0");
        }
    }

    void datasetsPairByName() {
        python(R"(
a = np.arange(6.).reshape(2, 3)
np.savez('uv', u=a, v=a + 1); np.savez('vu', v=a + 1, u=a); np.savez('later', u=a, v=a + 3); np.savez('uvw', u=a, v=a + 1, w=a); np.save('u', a)
)");
        QCOMPARE(verdictOf("uv.npz vu.npz"), "0 0 unknown");
        const QJsonObject later = diffOf("uv.npz later.npz");
        QCOMPARE(std::tuple(later["status"].toInt(), later["differing"].toInt(), later["texels"].toInt()),
                 std::tuple(1, 6, 12));
        QCOMPARE(later["max_at"]["dataset"], "v");
        QCOMPARE(later["rmse"].toDouble(), std::sqrt(2.0));
        for (const QString pair : {"uv.npz uvw.npz", "uvw.npz uv.npz"}) {
            QCOMPARE(diffOf(pair)["unpaired"].toArray(), QJsonArray{"w"});
            QCOMPARE(diffOf(pair)["status"], 1);
        }
        QCOMPARE(verdictOf("uv.npz u.npy --dataset u"), "0 0 unknown");
    }

    void channelsPairByName() {
        const auto ones = [](int, int) { return 1; };
        save(renderOf("a", {"albedo.R", "albedo.G", "albedo.B"}, ones), "albedo.exr", {});
        save(renderOf("a", {"normal.X", "normal.Y", "normal.Z"}, ones), "normal.exr", {});
        QCOMPARE(diffOf("albedo.exr normal.exr")["unpaired"].toArray().size(), 6);
        QCOMPARE(diffOf("albedo.exr normal.exr")["status"], 1);
        save(renderOf("a", {"albedo.R", "albedo.G"}, ones), "lost.exr", {});
        QCOMPARE(diffOf("lost.exr albedo.exr --max-rmse 9")["breaches"].toArray(),
                 QJsonArray{"Only one side has albedo.B"});

        save(renderOf("a", {"DAPI", "GFP"}, [](int, int channel) { return channel; }), "stains.zarr", {});
        save(renderOf("a", {"GFP", "DAPI"}, [](int, int channel) { return 1 - channel; }), "swapped.zarr",
             {});
        QCOMPARE(diffOf("stains.zarr swapped.zarr")["status"], 0);
    }

    void eachGroupHasTheReferencesPeak() {
        const std::vector<std::string> names{"R", "G", "B", "depth.Z"};
        const auto clean = [](int texel, int channel) {
            return channel < 3 ? texel / 63.0 : 1 + (1e10 * (texel % 2));
        };
        save(renderOf("a", names, clean), "clean.exr", {});
        save(
            renderOf("a", names,
                     [&](int texel, int channel) { return clean(texel, channel) + (channel < 3 ? 0.1 : 0); }),
            "noisy.exr", {});
        const QJsonObject noisy = diffOf("noisy.exr clean.exr");
        QVERIFY(std::abs(noisy["psnr"].toDouble() - 20) < 1e-4);
        QCOMPARE(noisy["groups"][0]["name"], "RGB");
        QCOMPARE(noisy["groups"][1]["name"], "depth.Z");
        QCOMPARE(noisy["groups"][1]["psnr"], "inf");

        save(renderOf("a", names,
                      [&](int texel, int channel) {
                          return texel == 9 && channel == 0 ? 3000 : clean(texel, channel) + 0.1;
                      }),
             "firefly.exr", {});
        const QJsonObject firefly = diffOf("firefly.exr clean.exr");
        QCOMPARE(firefly["peak"], 1);
        QVERIFY(firefly["psnr"].toDouble() < 0);
    }

    void onlyAPicturesPeakIsThatOfItsType() {
        python(R"(
from PIL import Image
a = np.arange(64, dtype='u1').reshape(8, 8); np.save('grey', a); Image.fromarray(a).save('grey.png')
)");
        QCOMPARE(diffOf("grey.png grey.npy")["peak"], 63);
        QCOMPARE(diffOf("grey.npy grey.png")["peak"], 255);
    }
};

const bool diffCommandTestRegistered = registerTest<DiffCommandTest>(Runs::Once);

}  // namespace texelscope::test

#include "DiffCommandTest.moc"
