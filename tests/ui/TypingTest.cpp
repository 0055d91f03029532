#include "tests/support/Driver.h"

namespace texelscope::test {

class TypingTest : public QObject {
    Q_OBJECT

    /// Opens two items, and leaves the second on screen with a step whose field has the focus and the
    /// text 40.
    static QLineEdit& typeWithoutReturn(Driver& driver) {
        driver.drop({"first.npy"});
        driver.drop({"second.npy"});
        driver.choose("Scale");
        auto& field = driver.find<QLineEdit>("Gain");
        QTest::mouseClick(&field, Qt::LeftButton);
        field.selectAll();
        driver.press(Qt::Key_4);
        driver.press(Qt::Key_0);
        return field;
    }

    static void clickTab(Driver& driver, const QString& title) {
        for (QTabBar* const bar : driver.window.findChildren<QTabBar*>())
            for (int tab = 0; tab < bar->count(); ++tab)
                if (bar->isVisible() && bar->tabText(tab) == title)
                    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
        driver.settle();
    }

    static bool showsAllOfItsText(const QLineEdit& field) {
        // The style's border, padding and margin take 8 pixels on each side.
        return field.fontMetrics().horizontalAdvance(field.text()) <= field.width() - 16;
    }

private Q_SLOTS:
    void initTestCase() {
        python("for name in 'first', 'second': np.save(name, np.ones((6, 8, 10), 'f4'))\n"
               "np.save('series', np.ones((3, 6, 8, 10), 'f4'))");
    }

    void keysLeaveAFieldThatGoesOutOfSight_data() {
        QTest::addColumn<QString>("how");
        for (const char* how : {"another tab", "a closed dock", "scrolled away"}) QTest::newRow(how) << how;
    }

    void keysLeaveAFieldThatGoesOutOfSight() {
        QFETCH(const QString, how);
        Driver driver;
        const QLineEdit& field = typeWithoutReturn(driver);
        QCOMPARE(field.text(), "40");
        QCOMPARE(driver.item().dataset->name, "second.npy");
        auto* const dock = driver.window.findChild<QDockWidget*>("filters");
        if (how == "another tab") clickTab(driver, "3D");
        if (how == "a closed dock") dock->close();
        if (how == "scrolled away") {
            auto* const area = dock->findChild<QScrollArea*>();
            area->widget()->setMinimumHeight(3000);
            driver.settle();
            area->verticalScrollBar()->setValue(2000);
        }
        driver.press(Qt::Key_1);
        QCOMPARE(driver.item().dataset->name, "first.npy");
        driver.press(Qt::Key_2);
        QCOMPARE(driver.item().work.stack.at(0).step.text(), "scale:gain=40");
        QCOMPARE(driver.messages(), "");
    }

    void keysLeaveASearchBehindAnotherTab() {
        Driver driver;
        driver.drop({"first.npy"});
        driver.drop({"second.npy"});
        driver.raise("info");
        driver.find<QTabWidget>("Facts or metadata").setCurrentIndex(1);
        auto& search = driver.find<QLineEdit>("Search the metadata");
        QTest::mouseClick(&search, Qt::LeftButton);
        driver.press(Qt::Key_3);
        clickTab(driver, "Memory");
        driver.press(Qt::Key_1);
        QCOMPARE(search.text(), "3");
        QCOMPARE(driver.item().dataset->name, "first.npy");
    }

    void aFieldGrowsWithItsText() {
        Driver driver;
        driver.drop({"series.npy"});
        driver.choose("Gaussian");
        for (const char* text : {"2x2x0.4", "1.25x1.25x0.375"}) {
            driver.type("Sigma", text);
            QCOMPARE(driver.find<QLineEdit>("Sigma").text(), text);
            QVERIFY2(showsAllOfItsText(driver.find<QLineEdit>("Sigma")), text);
        }
        driver.type("Rate", "29.97");
        for (const QLineEdit* const field : driver.window.findChildren<QLineEdit*>())
            QVERIFY2(!field->isVisible() || showsAllOfItsText(*field), qPrintable(field->accessibleName()));
    }
};

const bool typingTestRegistered = registerTest<TypingTest>(Runs::Once);

}  // namespace texelscope::test

#include "TypingTest.moc"
