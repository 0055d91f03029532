#include "core/engine/paint/PaintedSource.h"
#include "tests/support/Layers.h"
#include "tests/support/Questions.h"

namespace texelscope::test {

/// The scan has texels of 1 × 1 × 2 mm, and is brighter from x = 20 on. Its labels are two boxes of 4 × 4 × 2
/// texels.
class LabelPaintingTest : public QObject {
    Q_OBJECT

    static void openWithLabels(Driver& driver) {
        driver.drop({"scan.nii.gz", "labels.nii.gz"});
        driver.overlay("labels.nii.gz");
    }
    static const Item& layerOf(const Driver& driver) {
        return *driver.bench.document.find(driver.item().view.layers.back().itemId);
    }
    static std::int64_t countOf(const Driver& driver, double label) {
        return std::ranges::count(valuesOf(*layerOf(driver).input->source()), label);
    }
    static void stroke(Driver& driver, const Index3& from, const Index3& to, int axis = 2) {
        driver.drag(driver.canvas(axis), Qt::LeftButton, driver.pointOf(from, axis),
                    driver.pointOf(to, axis));
    }
    static void takeBrush(Driver& driver, const QString& width) {
        driver.press(Qt::Key_Z);
        driver.type("Width of the brush", width);
        driver.window.views().focusMainPane();
    }

private Q_SLOTS:
    void init() {
        python(R"(
import nibabel as nib
affine = np.diag([-1., 1, 2, 1]); affine[:3, 3] = 5, -7, 11
x = np.indices((32, 24, 9))[0]
nib.save(nib.Nifti1Image((np.where(x < 20, 100, 300) + x % 2).astype('i2'), affine), 'scan.nii.gz')
labels = np.zeros(x.shape, 'u1'); labels[2:6, 2:6, 4:6] = 1; labels[10:14, 2:6, 4:6] = 2
nib.save(nib.Nifti1Image(labels, affine), 'labels.nii.gz'))");
    }

    void aNewLayerIsPaintedMeasuredUndoneAndExportedInTheScansGeometry() {
        Driver driver;
        driver.drop({"scan.nii.gz"});
        const QColor before = driver.colourOf({12, 9, 4});
        takeBrush(driver, "0.5");
        QCOMPARE(rowsOf(driver), (QStringList{"scan.nii.gz", " scan-labels"}));
        stroke(driver, {10, 9, 4}, {24, 9, 4});
        QCOMPARE(countOf(driver, 1), 15);
        QVERIFY(driver.colourOf({12, 9, 4}) != before);
        VERIFY_CONTAINS(driver.label("Totals of the objects"), "1 object · 30 mm³");

        driver.find<QCheckBox>("Within").click();
        driver.type("Range to paint within", "250:");
        stroke(driver, {10, 12, 2}, {24, 12, 2}, 1);
        QCOMPARE(countOf(driver, 1), 20);
        driver.window.views().focusMainPane();
        driver.press({"Ctrl+Z"});
        QCOMPARE(countOf(driver, 1), 15);
        driver.press({"Ctrl+Shift+Z"});
        driver.choose("Export the Layer…");
        driver.answerDialog("painted.nii.gz");
        QCOMPARE(python(R"(
import nibabel as nib
own = nib.load('painted.nii.gz'); labels = np.asarray(own.dataobj)
print(np.allclose(own.affine, nib.load('scan.nii.gz').affine), labels.sum(), labels[10:25, 9, 4].sum(), labels[20:25, 12, 2].sum()))")
                     .trimmed(),
                 "True 20 15 5");
    }

    void objectsArePickedErasedFilledMergedAndDeleted() {
        Driver driver;
        openWithLabels(driver);
        driver.press({"Shift+I"});
        stroke(driver, {11, 3, 4}, {11, 3, 4});
        QCOMPARE(driver.bench.painter.settings().label, 2);
        takeBrush(driver, "0.5");
        driver.press({"Shift+Z"});
        stroke(driver, {11, 1, 4}, {11, 7, 4});
        QCOMPARE(countOf(driver, 2), 28);
        driver.press({"Shift+H"});
        driver.press({"Shift+F"});
        stroke(driver, {13, 3, 4}, {13, 3, 4});
        QCOMPARE(countOf(driver, 3), 8);

        for (const Index3& texel : {Index3{3, 3, 4}, {13, 3, 4}}) {
            QTest::mouseClick(&driver.canvas(2), Qt::LeftButton, Qt::ControlModifier, driver.pointOf(texel));
            driver.settle();
        }
        driver.press({"Ctrl+M"});
        QCOMPARE(countOf(driver, 1), 40);
        driver.press(Qt::Key_V);
        stroke(driver, {10, 3, 4}, {10, 3, 4});
        driver.press({"Shift+Del"});
        VERIFY_CONTAINS(driver.label("Totals of the objects"), "1 object · 80 mm³");
        QCOMPARE(std::ranges::count(valuesOf(opened("labels.nii.gz")), 2), 32);
    }

    void slicesBetweenPaintedOnesAreFilled() {
        Driver driver;
        driver.drop({"scan.nii.gz"});
        takeBrush(driver, "9");
        stroke(driver, {12, 12, 4}, {12, 12, 4});
        const std::int64_t disc = countOf(driver, 1);
        driver.choose("Fill between Painted Slices");
        VERIFY_CONTAINS(driver.messages(), "Nothing was filled");
        driver.turnWheel(driver.pointOf({12, 12, 4}), 3);
        stroke(driver, {12, 12, 7}, {12, 12, 7});
        driver.choose("Fill between Painted Slices");
        QCOMPARE(countOf(driver, 1), 4 * disc);
    }

    void theObjectsOfStepsBecomeALayerToCorrect() {
        Driver driver;
        driver.drop({"scan.nii.gz"});
        driver.choose("Threshold");
        driver.choose("New Label Layer from the Objects");
        QCOMPARE(countOf(driver, 1), 12 * 24 * 9);
        QVERIFY(!driver.item().view.objects.isVisible);
    }

    void strokesAreKeptAtOnceAndSurviveAnotherDeviceAClosingAndAWorkspace() {
        const QDir kept(qEnvironmentVariable("XDG_DATA_HOME") + "/texelscope");
        Driver driver;
        driver.bench.autosave.start();
        openWithLabels(driver);
        takeBrush(driver, "0.5");
        driver.type("Label to paint", "300");
        stroke(driver, {10, 9, 4}, {14, 9, 4});
        // This is all that a killed window would leave.
        QVERIFY(QFile::copy(kept.filePath(kept.entryList({"open-*.texelscope"}).value(0)),
                            kept.filePath("open-killed.texelscope")));
        const QColor colour = driver.colourOf({12, 9, 4});
        driver.bench.hardware.use(std::nullopt);
        driver.settle();
        QCOMPARE(driver.colourOf({12, 9, 4}), colour);
        driver.choose("New Label Layer");
        stroke(driver, {3, 20, 4}, {4, 20, 4});
        driver.choose("Close All");
        VERIFY_CONTAINS(questionOf(driver), "labels.nii.gz: painted labels");
        answer(driver, "Discard");
        driver.press({"Ctrl+Z"});
        driver.press({"Ctrl+S"});
        driver.answerDialog("painted");

        Driver later;
        later.drop({kept.filePath("open-killed.texelscope")});
        QCOMPARE(countOf(later, 300), 5);
        later.drop({"painted.texelscope"});
        answer(later, "Discard");
        QCOMPARE(countOf(later, 1), 2);
        QCOMPARE(layerOf(later).dataset->geometry, later.item().dataset->geometry);
        QCOMPARE(later.colourOf({12, 9, 4}), colour);

        const QString text = QString::fromStdString(readFile("painted.texelscope"));
        writeFile("broken.texelscope",
                  QString(text).replace(QRegularExpression("(runs.: .{13}).{6}"), "\\1AAAAAA").toStdString());
        VERIFY_CONTAINS(errorFrom([] { readWorkspace("broken.texelscope"); }), "painted.runs should be");
    }

    void anExportMayReplaceTheLayersOwnFileAndNoOther() {
        Driver driver;
        openWithLabels(driver);
        takeBrush(driver, "0.5");
        stroke(driver, {10, 9, 4}, {14, 9, 4});
        driver.bench.exporter.exportItem(layerOf(driver), "scan.nii.gz");
        driver.settle();
        VERIFY_CONTAINS(driver.messages(), "which an open item is read from");
        driver.bench.exporter.exportItem(layerOf(driver), "labels.nii.gz");
        driver.settle();
        answer(driver, "Replace");
        QCOMPARE(std::ranges::count(valuesOf(opened("labels.nii.gz")), 1), 37);
        QTRY_VERIFY(layerOf(driver).work.painting.isEmpty());
        QCOMPARE(countOf(driver, 1), 37);
    }

    void aFileOfAnotherSizeKeepsThePaintingAside() {
        Driver driver;
        openWithLabels(driver);
        takeBrush(driver, "0.5");
        stroke(driver, {10, 9, 4}, {14, 9, 4});
        python("import nibabel as nib; nib.save(nib.Nifti1Image(np.ones((4, 4, 4), 'u1'), np.eye(4)), "
               "'labels.nii.gz')");
        QTRY_VERIFY_WITH_TIMEOUT(!layerOf(driver).isComplete(), 30'000);
        VERIFY_CONTAINS(qt(layerOf(driver).inputFault), "painted on one channel of 32");
        init();
        QTRY_VERIFY_WITH_TIMEOUT(layerOf(driver).isComplete(), 30'000);
        QCOMPARE(countOf(driver, 1), 37);
    }
};

const bool labelPaintingTestRegistered = registerTest<LabelPaintingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "LabelPaintingTest.moc"
