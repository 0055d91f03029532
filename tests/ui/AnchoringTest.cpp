#include "tests/support/Driver.h"

#include <QTest>
#include <QTreeWidget>

namespace texelscope::test {

/// What the user has placed stays where it is in the world when a file changes. Each file holds a ramp whose
/// value tells the position: x + 10 y + 100 z, in steps of 1 × 2 × 3 mm.
class AnchoringTest : public QObject {
    Q_OBJECT

    /// Writes the slices from `first` up to `end`, each in its own place.
    static void writeSlices(const QString& name, int first, int end, bool isFlipped = false) {
        python(QString("import nibabel as nb; x, y, z = np.mgrid[:10, :8, %2:%3]\n"
                       "affine = np.diag([-1., -2, 3, 1]); affine[2, 3] = 3 * %2\n"
                       "image = nb.Nifti1Image((x + 10 * y + 100 * z).astype('f4'), affine); "
                       "image.header.set_xyzt_units('mm')\n"
                       "if %4: image = image.as_reoriented(np.array([[2, -1], [0, -1], [1, 1]]))\n"
                       "image.to_filename('%1')")
                   .arg(name)
                   .arg(first)
                   .arg(end)
                   .arg(isFlipped ? 1 : 0));
    }

    static void place(Driver& driver, const QString& name) {
        writeSlices(name, 4, 10);
        driver.bench.watcher.setEnabled(false);
        driver.drop({name});
        const Item& item = driver.item();
        driver.bench.measurer.add(Measurement::Kind::Ruler,
                                  {item.fractionOf({2.5, 1.5, 0.5}), item.fractionOf({2.5, 1.5, 4.5})});
        driver.bench.measurer.add(Measurement::Kind::Box,
                                  {item.fractionOf({1, 2, 3}), item.fractionOf({4, 4, 5})});
        driver.bench.document.editItem([](Item& shown) {
            shown.view.framing.crosshair = {3, 2, 1};
            shown.view.framing.rotations[2] = Transform::rotation({1, 0, 0}, 0.2);
            shown.view.rendering.cropLow = shown.fractionOf({0, 0, 2});
        });
        driver.settle();
    }

    /// The unit normal of the slice that was turned, in the world.
    static Values rotatedNormalOf(const Item& item) {
        const int axis = PaneAxes::paneOrder(item.dataset->geometry).front();
        const Real3 normal =
            normalised(planeOf(item, axis).through(sceneOf(*item.dataset, item.size())).normal());
        return {std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
    }

    /// Every row of the list of measurements, whichever is selected.
    static QString listOf(const Driver& driver) {
        const auto& list = driver.find<QTreeWidget>("Measurements");
        QString text;
        for (int row = 0; row < list.topLevelItemCount(); ++row)
            text += list.topLevelItem(row)->text(0) + '\t' + list.topLevelItem(row)->text(1) + '\n';
        return text;
    }

    static void verifyPlaced(Driver& driver) {
        const Item& item = driver.item();
        driver.bench.measurer.select(item.work.measurements.at(1).id);
        driver.leave();
        QCOMPARE(driver.label("Value"), "523");
        VERIFY_CONTAINS(listOf(driver), "Ruler 1\t12 mm");
        VERIFY_CONTAINS(driver.table("Statistics of the region"),
                        "Count\t12\nVolume\t72 mm³\nMinimum\t721\nMaximum\t833");
    }

    static Region cropBoxOf(const Item& item) {
        return item.texelsBetween(item.view.rendering.cropLow, item.view.rendering.cropHigh);
    }

    static void reload(Driver& driver) {
        driver.bench.loader.reload();
        driver.settle();
    }

private Q_SLOTS:
    void nothingMovesWhenAFileGainsSlicesOrIsReordered() {
        Driver driver;
        place(driver, "growing.nii");
        verifyPlaced(driver);
        const Values normal = rotatedNormalOf(driver.item());

        writeSlices("growing.nii", 1, 20);
        reload(driver);
        verifyPlaced(driver);
        QCOMPARE(cropBoxOf(driver.item()), (Region{{0, 0, 5}, {10, 8, 19}}));
        QVERIFY(largestDifference(rotatedNormalOf(driver.item()), normal) < 1e-9);

        writeSlices("growing.nii", 1, 20, true);
        reload(driver);
        verifyPlaced(driver);
        QVERIFY(largestDifference(rotatedNormalOf(driver.item()), normal) < 1e-9);

        driver.choose("Undo");
        QCOMPARE(listOf(driver), "Ruler 1\t12 mm\n");
    }

    void aWorkspaceFindsItsPlacesInAFileThatHasGrown() {
        {
            Driver driver;
            place(driver, "saved.nii");
            writeWorkspace(driver.bench.workspaces.snapshot(), "saved.texelscope");
        }
        QCOMPARE(python("import json; w = json.load(open('saved.texelscope'))\n"
                        "print(w['version'], np.round(w['items'][0]['view']['measurements'][0]['points'], "
                        "9).tolist())")
                     .trimmed(),
                 "2 [[2.0, 2.0, 12.0], [2.0, 2.0, 24.0]]");
        writeSlices("saved.nii", 1, 20);
        Driver driver;
        driver.drop({"saved.texelscope"});
        verifyPlaced(driver);
        QCOMPARE(cropBoxOf(driver.item()), (Region{{0, 0, 5}, {10, 8, 19}}));
    }

    /// The file had 6 slices when the workspace was saved, and its box covers the first 3 of them.
    void fractionsOfVersion1BecomeWorldCoordinates() {
        writeFile("first.texelscope", resourceText("version-1.texelscope").toStdString());
        for (const int slices : {6, 15}) {
            python(QString("import os; os.makedirs('data', exist_ok=True); z, y, x = np.mgrid[:%1, :8, :10]\n"
                           "for name in 'ramp', 'other', 'mask': np.save('data/' + name, (x + 10 * y + 100 * "
                           "z).astype('f4'))\n"
                           "np.zeros(480, 'i2').tofile('data/plain.raw')")
                       .arg(slices));
            Driver driver;
            for (const char* name : {"first.texelscope", "second.texelscope"}) {
                driver.drop({name});
                const Item& item = driver.item();
                QCOMPARE(listOf(driver), "Box 1\t4 × 4 × 9 mm\nAngle 1\t90.0°\n");
                QCOMPARE(areaOf(item, item.work.measurements.front()).box, (Region{{2, 2, 0}, {6, 4, 3}}));
                QCOMPARE(item.view.framing.crosshair, (Index3{3, 2, 1}));
                QCOMPARE(cropBoxOf(item), (Region{{1, 0, 0}, {10, 7, slices}}));
                writeWorkspace(driver.bench.workspaces.snapshot(), "second.texelscope");
            }
        }
    }

    void aRegionThatItsFileHasLostHasNoStatistics() {
        Driver driver;
        place(driver, "shrinking.nii");
        writeSlices("shrinking.nii", 4, 6);
        reload(driver);
        QCOMPARE(listOf(driver), "Ruler 1\t12 mm\nBox 1\toutside the image\n");
        QCOMPARE(driver.table("Statistics of the region"), "");
        const std::vector<float>& profile =
            driver.bench.measurer.readingOf(driver.item().work.measurements.front())->profiles.front();
        QCOMPARE(profile.front(), 412);
        QVERIFY(std::isnan(profile.back()));
    }

    void aSpacingThatIsGivenByHandLeavesMeasurementsOnTheirTexels() {
        Driver driver;
        place(driver, "calibrated.nii");
        driver.bench.loader.reload(OpenOptions{.spacing = Real3{2, 4, 6}});
        driver.settle();
        VERIFY_CONTAINS(driver.table("Statistics of the region"), "Minimum\t721\nMaximum\t833");
        driver.choose("Undo");
        QCOMPARE(listOf(driver), "Ruler 1\t24 mm\n");
    }
};

const bool anchoringTestRegistered = registerTest<AnchoringTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "AnchoringTest.moc"
