#include "tests/support/Driver.h"

#include <QTest>

namespace texelscope::test {

/// The scan is 5 × 7 × 9 texels of 1 × 2 × 3 mm, and texel (x, y, z) holds x + 5 y + 35 z.
class PairingTest : public QObject {
    Q_OBJECT

    /// Three tests share these out. Each takes every third, which has every permutation and every set of
    /// flips.
    static constexpr int storageOrders = 48;
    static constexpr Index3 changedTexel{1, 2, 7};
    static constexpr Index3 otherTexel{4, 1, 7};

    static void closeNewest(Driver& driver) {
        driver.bench.loader.close(driver.bench.document.items().back().id);
        driver.settle();
    }

    static void showScan(Driver& driver) {
        driver.bench.loader.show(driver.bench.document.items().front().id);
        driver.settle();
    }

    static void moveCrosshair(Driver& driver, const Index3& texel) {
        driver.bench.document.edit([&](ViewState& view) { view.framing.crosshair = texel; });
        driver.leave();
    }

    /// The world coordinates of what two pixels of each pane show.
    static Values sightOf(const Driver& driver) {
        const Item& item = driver.item();
        Values coordinates;
        for (const int axis : PaneAxes::paneOrder(item.dataset->geometry)) {
            const PaneLayout layout(item, axis, {400, 300}, {});
            for (const QPointF& pixel : {QPointF(20, 30), QPointF(350, 250)}) {
                const Real3 index = layout.imagePointAt(pixel).value().position - Real3{0.5, 0.5, 0.5};
                const auto [x, y, z] = item.dataset->geometry.worldPosition(index);
                coordinates.insert(coordinates.end(), {x, y, z});
            }
        }
        return coordinates;
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import itertools, nibabel as nb
from PIL import Image
x, y, z = np.mgrid[:5, :7, :9]; a = (x + 5 * y + 35 * z).astype('i2')
changed = a.copy(); changed[1, 2, 7] -= 200
affine = np.array([[1, 0, 0, -7.3], [0, 2, 0, 11.1], [0, 0, 3, 40], [0, 0, 0, 1]])
def save(name, values, affine=affine, order=[[0, 1], [1, 1], [2, 1]]):
    image = nb.Nifti1Image(values, affine).as_reoriented(np.array(order)); image.header['cal_max'] = 340; image.to_filename(name)
save('scan.nii', a)
for n, (order, flips) in enumerate(itertools.product(itertools.permutations(range(3)), itertools.product([1, -1], repeat=3))):
    save(f'{n}.nii', changed, order=np.array([order, flips]).T)
moved = affine.copy(); moved[2, 3] += 6; save('moved.nii', a, moved, [[0, -1], [1, 1], [2, 1]])
ramp = np.arange(256, dtype='u1').reshape(16, 16); np.save('array', ramp.astype('f4') * 1.5); np.save('twin', ramp.astype('f4') * 1.4)
Image.fromarray(np.dstack([ramp] * 3)).save('picture.png')
)");
    }

    void aReferenceInAnyAxisOrderIsComparedByPosition() {
        Driver driver;
        driver.drop({"scan.nii"});
        driver.raise("compare");
        for (int storage = 1; storage < storageOrders; storage += 3) {
            const QString name = QString("%1.nii").arg(storage);
            driver.drop({name});
            showScan(driver);
            moveCrosshair(driver, changedTexel);
            driver.pick("Reference", name);
            VERIFY_CONTAINS(driver.table("Differences"),
                            "Differing\t1 of 315 texels\nLargest error\t200\nAt\t(1, 2, 7)");
            QVERIFY(!driver.label("Remark on the comparison").contains("index"));

            driver.pick("Comparison", "Side by side");
            QCOMPARE(driver.label("Value").simplified(), "256 reference 56");
            driver.pick("Comparison", "Signed error");
            QCOMPARE(driver.label("Value"), "200");
            QCOMPARE(driver.item().view.tone().range, (ValueRange{-200, 200}));
            closeNewest(driver);
        }
    }

    void everyModeShowsAReorderedReferenceAsItShowsAPlainOne() {
        Driver driver;
        driver.drop({"scan.nii"});
        driver.raise("compare");
        const auto coloursWith = [&](const QString& name) {
            driver.drop({name});
            showScan(driver);
            moveCrosshair(driver, {2, 3, 7});
            driver.pick("Reference", name);
            std::vector<QColor> colours;
            for (const char* mode : {"Toggle", "Wipe", "Signed error", "Absolute error", "Relative error"}) {
                driver.pick("Comparison", mode);
                driver.bench.document.edit([](ViewState& view) {
                    view.comparing.showsReference = view.comparing.mode == CompareMode::Toggle;
                    view.comparing.wipe = 0.01;
                });
                driver.settle();
                for (const Index3& texel : {changedTexel, otherTexel})
                    colours.push_back(driver.colourOf(texel));
            }
            closeNewest(driver);
            return colours;
        };
        const std::vector<QColor> plain = coloursWith("0.nii");
        QVERIFY(std::abs(plain.front().red() - (56 * 255 / 340)) <= 1);
        for (const int storage : {4, 13, 22, 27, 39, 47})
            QCOMPARE(coloursWith(QString("%1.nii").arg(storage)), plain);
    }

    /// The reference's x is the scan's y, so a step along its x spreads along the scan's y.
    void aReorderedReferenceIsFilteredAlongItsOwnAxes() {
        Driver driver;
        driver.drop({"scan.nii"});
        driver.bench.stacks.add(Step::parse("dilate:size=1x3x1"));
        driver.drop({"20.nii"});
        driver.bench.stacks.add(Step::parse("dilate:size=3x1x1"));
        showScan(driver);
        moveCrosshair(driver, otherTexel);
        driver.raise("compare");
        driver.pick("Reference", "20.nii");
        driver.pick("Comparison", "Wipe");
        QCOMPARE(driver.label("Value").simplified(), "259 reference 259");
    }

    void linkedItemsInAnyAxisOrderLookAtOnePlace() {
        Driver driver;
        driver.drop({"scan.nii"});
        for (int storage = 2; storage < storageOrders; storage += 3) {
            moveCrosshair(driver, otherTexel);
            driver.bench.document.edit([&](ViewState& view) {
                view.framing.cameras = {{{0.5, -1}, 20}, {{1, 2}, 30}, {{-1.5, 0.25}, 50}};
                view.framing.rotations = {};
                if (storage % 2 == 1) view.framing.rotations[0] = Transform::rotation({0, 0, 1}, 0.3);
            });
            const Values sight = sightOf(driver);
            driver.drop({QString("%1.nii").arg(storage)});
            QCOMPARE(driver.label("Value"), "254");
            QVERIFY(largestDifference(sightOf(driver), sight) < 0.07);

            const int axial = PaneAxes::paneOrder(driver.item().dataset->geometry).front();
            QTest::keyClick(&driver.canvas(axial), Qt::Key_Right);
            showScan(driver);
            QCOMPARE(driver.item().view.framing.crosshair, (Index3{3, 1, 7}));
            closeNewest(driver);
        }
    }

    void anOverlayInAnyAxisOrderLiesInItsPlace() {
        Driver driver;
        driver.drop({"scan.nii"});
        std::vector<QColor> plain;
        for (int storage = 0; storage < storageOrders; storage += 3) {
            const QString name = QString("%1.nii").arg(storage);
            driver.drop({name});
            showScan(driver);
            moveCrosshair(driver, changedTexel);
            driver.raise("compare");
            driver.overlay(name);
            QCOMPARE(driver.bench.probe.values().simplified(), "256 " + name + " 56");
            const std::vector colours{driver.colourOf(changedTexel), driver.colourOf(otherTexel)};
            if (storage == 0) plain = colours;
            QCOMPARE(colours, plain);
            closeNewest(driver);
        }
    }

    void aMovedScanIsLinkedByPositionAndSaysThatItIsComparedByIndex() {
        Driver driver;
        driver.drop({"scan.nii"});
        moveCrosshair(driver, otherTexel);
        driver.drop({"moved.nii"});
        QCOMPARE(driver.item().view.framing.crosshair, (Index3{0, 1, 5}));
        driver.raise("compare");
        driver.pick("Reference", "scan.nii");
        VERIFY_CONTAINS(driver.label("Remark on the comparison"), "compared by index");
    }

    void channelsInAnotherOrderAreNotSetAgainstEachOther() {
        python(R"(
import tifffile
for names in ['DAPI', 'GFP'], ['GFP', 'DAPI']:
    tifffile.imwrite(names[0] + '.ome.tif', np.ones((2, 8, 8), 'u2'), metadata={'axes': 'CYX', 'Channel': {'Name': names}})
)");
        Driver driver;
        driver.drop({"DAPI.ome.tif"});
        const QString reference = QString::fromStdString(driver.item().dataset->name);
        driver.drop({"GFP.ome.tif"});
        driver.raise("compare");
        driver.pick("Reference", reference);
        VERIFY_CONTAINS(driver.label("Remark on the comparison"), "in different places");
        QVERIFY(!driver.item().view.comparing.reference);
    }

    void aPictureKeepsItsRangeBesideAnArrayOfItsSize() {
        Driver driver;
        driver.drop({"array.npy"});
        driver.drop({"picture.png"});
        QCOMPARE(driver.item().view.tone().range, (ValueRange{0, 255}));
        driver.drop({"twin.npy"});
        driver.bench.document.edit([](ViewState& view) { view.tone().range = {3, 4}; });
        const std::vector<Item>& items = driver.bench.document.items();
        QCOMPARE(items.at(0).view.tone().range, (ValueRange{3, 4}));
        QCOMPARE(items.at(1).view.tone().range, (ValueRange{0, 255}));
    }
};

const bool pairingTestRegistered = registerTest<PairingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "PairingTest.moc"
