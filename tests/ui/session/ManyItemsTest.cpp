#include "tests/support/Questions.h"

namespace texelscope::test {

/// The benchmark times the window with many items. These tests count what it does, which must not grow with
/// them.
class ManyItemsTest : public QObject {
    Q_OBJECT

    static constexpr int count = 1500;
    static constexpr int patience = 120'000;

    /// The dataset u<n> holds n + `shift`.
    static void writeMany(int shift) {
        python(QString("import h5py, os\n"
                       "with h5py.File('next.h5', 'w') as file:\n"
                       "    for n in range(%1): file[f'u{n:04}'] = np.full((8, 10), n + %2, 'f4')\n"
                       "os.replace('next.h5', 'many.h5')")
                   .arg(count)
                   .arg(shift));
    }

private Q_SLOTS:
    void initTestCase() { writeMany(0); }

    void openingSavingAndClosingTellOfAllItemsAtOnce() {
        Driver driver;
        const QSignalSpy insertions(&driver.bench.document, &Document::rowsInserted);
        const QSignalSpy removals(&driver.bench.document, &Document::rowsRemoved);
        driver.drop({"many.h5"});
        driver.drop({"./many.h5"});
        QCOMPARE(driver.bench.document.rowCount(), count);
        QCOMPARE(insertions.size(), 1);
        driver.pick("Reference", "u1499");
        QCOMPARE(driver.item().view.comparing.reference.value().described().name, "u1499");

        driver.press({"Ctrl+S"});
        driver.answerDialog("many");
        QCOMPARE_LT(QFileInfo("many.texelscope").size(), 100 * count);
        driver.drop({"many.texelscope"});
        driver.choose("Close All");
        driver.press({"Ctrl+Z"});
        QCOMPARE(driver.bench.document.rowCount(), count);
        QCOMPARE(insertions.size(), 3);
        QCOMPARE(removals.size(), 2);
        QCOMPARE(driver.find<QComboBox>("Reference").currentText(), "u1499");
    }

    void anOverlayIsFoundByItsName() {
        Driver driver;
        driver.drop({"many.h5"});
        driver.overlay("Another Item…");
        QCOMPARE_LT(driver.window.findChild<QMenu*>("otherItems")->actions().size(), 50);
        driver.type("Search the items", "u1234");
        QCOMPARE(driver.item().layerItems.begin()->second->dataset->name, "u1234");
    }

    void aChangeOfTheFileRenewsAllItsItemsTogether() {
        Driver driver;
        driver.drop({"many.h5"});
        const QSignalSpy changes(&driver.bench.document, &Document::dataChanged);
        writeMany(5);
        QTRY_COMPARE_WITH_TIMEOUT(driver.label("Value"), "5", patience);
        driver.settle();
        QCOMPARE_LT(changes.size(), 10);
        driver.press(Qt::Key_9);
        QCOMPARE(driver.label("Value"), "13");
    }

    void anUnwatchedItemIsReadAnewWhenItIsFirstShown() {
        python("for name in 'ab': np.save(name, np.full((8, 10), 1, 'u1'))");
        Driver driver;
        driver.choose("Reload Files When They Change");
        driver.drop({"a.npy", "b.npy"});
        python("np.save('b', np.full((9, 10), 2, 'u1'))");
        driver.press(Qt::Key_2);
        QCOMPARE(driver.messages(), "");
        QCOMPARE(driver.label("Value"), "2");
    }
};

const bool manyItemsTestRegistered = registerTest<ManyItemsTest>(Runs::Once);

}  // namespace texelscope::test

#include "ManyItemsTest.moc"
