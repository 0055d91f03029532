#include "tests/support/Commands.h"

#include <QJsonArray>

namespace texelscope::test {

class MeasureCommandTest : public QObject {
    Q_OBJECT

    /// Runs a script in which `objects` has the rows that a command gives.
    static QString withObjects(const QString& line, const QString& script) {
        writeFile("objects.json",
                  QJsonDocument(jsonFrom("measure " + line)["objects"].toArray()).toJson().toStdString());
        return python("import json\nobjects = json.load(open('objects.json'))\n" + script);
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import nibabel, os, tifffile
from scipy import ndimage
random = np.random.default_rng(5)
labels = ndimage.label(ndimage.gaussian_filter(random.normal(size=(50, 44, 30)), 1.5) > 0.08)[0] * 1000003
affine = np.array([[0, -0.8, 0.1, 20], [0.5, 0, 0, -7], [0, 0.2, 2.5, 3], [0, 0, 0, 1]])
values = random.normal(size=labels.shape) * 10.0 ** random.integers(-9, 9, labels.shape)
values[random.random(labels.shape) < 0.01] = np.nan
for name, array in ('labels', labels.astype('i4')), ('values', values.astype('f4')), ('far', 1e9 + random.random(labels.shape)):
    image = nibabel.Nifti1Image(array, affine); image.header.set_xyzt_units('mm'); image.to_filename(name + '.nii')
nibabel.load('values.nii').as_reoriented([[1, -1], [0, 1], [2, -1]]).to_filename('turned.nii')
nibabel.Nifti1Image(values, affine + np.eye(4, k=3) * 9).to_filename('moved.nii')
series = np.zeros((2, 1, 6, 8, 1), 'u1'); series[0, 0, 1:3, 1:4] = 255; series[1, 0, 0, :2] = 255
np.save('series', series)
os.mkdir('wells')
for name, count in ('=a,1', 2), ('b', 3):
    stains = np.zeros((2, 20, 40), 'u2')
    for index in range(count): stains[:, 5:9, 3 + 10 * index:8 + 10 * index] = np.array([900, 10 * index])[:, None, None]
    tifffile.imwrite(f'wells/{name}.ome.tif', stains, metadata={'axes': 'CYX', 'PhysicalSizeX': 0.5, 'PhysicalSizeY': 0.5, 'Channel': {'Name': ['DAPI', '@cmd']}})
)");
    }

    void everyMeasureEqualsNumPys() {
        for (const QString values : {"values", "far"})
            QCOMPARE(withObjects(QString("labels.nii --values %1.nii").arg(values), QString(R"(
import math, nibabel
image = nibabel.load('labels.nii'); labels, values = np.asarray(image.dataobj), nibabel.load('%1.nii').get_fdata()
world = np.diag([-1, -1, 1, 1]) @ image.affine
assert [row['label'] for row in objects] == list(np.unique(labels)[1:])
for row in objects:
    at = np.argwhere(labels == row['label']); own = values[labels == row['label']]; own = own[~np.isnan(own)]
    places = at @ world[:3, :3].T + world[:3, 3]; volume = len(at) * abs(np.linalg.det(world))
    axes = np.sqrt(20 * np.linalg.eigvalsh(np.cov(places.T, bias=True)).clip(0))[::-1] if len(at) > 1 else np.zeros(3)
    assert row['count'] == len(at) and row['box'] == np.stack([at.min(0), at.max(0) + 1], 1).tolist()
    assert row['touches_edge'] == bool((at == 0).any() or (at == np.array(labels.shape) - 1).any())
    assert np.allclose(np.r_[row['volume'], row['diameter'], row['centroid'], row['position'], row['axes']],
                       np.r_[volume, (6 * volume / np.pi) ** (1 / 3), at.mean(0), places.mean(0), axes], 1e-6, 1e-5)
    found = row['channels'][0]
    assert np.allclose([found['min'], found['max']], [own.min(), own.max()], 1e-7, 0)
    assert np.allclose([found['sum'], found['mean']], [math.fsum(own), math.fsum(own) / len(own)], 1e-14, 0)
    assert np.allclose(found['std'], (own - own[0]).std(), 1e-9, 0), (found, own.std())
print(len(objects) > 30))")
                                                                                        .arg(values)),
                     "True");
    }

    void bricksOtherAxisOrdersAndBackEndsGiveTheSameDigits() {
        const QString line =
            "measure labels.nii --filter label:connectivity=2 --filter objects:min=3 --values ";
        const QJsonArray whole = jsonFrom(line + "values.nii --backend cpu")["objects"].toArray();
        QVERIFY(whole.size() > 20);
        for (const QString rest :
             {"values.nii", "turned.nii", "values.nii --host-memory 200K --gpu-memory 200K"})
            QVERIFY2(jsonFrom(line + rest)["objects"].toArray() == whole, qPrintable(rest));
    }

    void labelsBeyondWhatAFloatCountsAreAllDifferent() {
        python("np.save('board', np.indices((4100, 8192), 'i2').sum(0, 'u1') % 2)");
        for (const QString budget : {"", " --host-memory 64M --gpu-memory 64M"}) {
            QCOMPARE(texelscope("filter board.npy many.npy label --force" + budget).status, 0);
            QCOMPARE(python(R"(
board, found = np.load('board.npy'), np.load('many.npy').squeeze()
print(found.max() > 2 ** 24, np.array_equal(found, board.cumsum(dtype='u4').reshape(board.shape) * board)))"),
                     "True True");
        }
    }

    void aMaskIsOneObjectInEveryFrame() {
        QCOMPARE(withObjects("series.npy --axes tzyxc --spacing 2x3x5",
                             "print([(o['label'], o['frame'], o['count'], o['volume'], o['touches_edge'], "
                             "o['channels']) for o in objects])"),
                 "[(255, 0, 6, 36, False, []), (255, 1, 2, 12, True, [])]");
    }

    void aFolderMakesOneTableWithUnitsInWhichNamesStayText() {
        writeFile("wells/broken.tif", "II*");
        const QString line = "measure wells --each --csv wells.csv --filter channel:index=DAPI --filter "
                             "threshold:method=otsu --filter label";
        QCOMPARE(texelscope(line).status, 2);
        QCOMPARE(
            python(R"(
import csv
rows = list(csv.DictReader(open('wells.csv', encoding='utf-8')))
print([(r['file'][6:-8], r['label'], r['area (µm²)'], r['DAPI mean'], r[chr(39) + '@cmd max']) for r in rows[1:4]]))"),
            "[('=a,1', '2', '5', '900', '10'), ('b', '1', '5', '900', '0'), ('b', '2', '5', '900', '10')]");
        VERIFY_CONTAINS(refusalOf(line), "--force");
        VERIFY_CONTAINS(texelscope("measure labels.nii --values far.nii --csv far.nii --force").errors,
                        "being read");
    }

    void theDemoHasAsManyNucleiAsItSays() {
        const QString line =
            "measure demo:cells --filter gaussian:sigma=0.5um --filter threshold:method=otsu --filter ";
        QCOMPARE(jsonFrom(line + "label")["objects"].toArray().size(), 80);
        QCOMPARE(jsonFrom(line + "split")["objects"].toArray().size(), 120);
    }

    void aThresholdReportsItsLevels() {
        QCOMPARE(
            jsonFrom("filter wells/b.ome.tif mask.npy threshold:method=otsu")["steps"][0]["levels"].toArray(),
            QJsonArray({0, 0}));
    }

    void whatCannotBeMeasuredIsRefusedWithItsCause() {
        VERIFY_CONTAINS(texelscope("measure values.nii").errors, "not all whole numbers");
        VERIFY_CONTAINS(texelscope("measure labels.nii --values moved.nii").errors, "regrid");
        VERIFY_CONTAINS(refusalOf("measure wells/b.ome.tif"), "2 channels");
    }
};

const bool measureCommandTestRegistered = registerTest<MeasureCommandTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "MeasureCommandTest.moc"
