#include "tests/support/Driver.h"

#include "ui/controls/ExpressionField.h"
#include "ui/panels/filters/StepCard.h"

#include <QMenuBar>

namespace texelscope::test {

/// The ramp is 10 x, the offset is 3, and the series is x + 100 t over four frames.
/// The crosshair starts at x = 20.
class SeveralInputsTest : public QObject {
    Q_OBJECT

    static int idOf(const Driver& driver, const std::string& name) {
        for (const Item& item : driver.bench.document.items())
            if (item.original->name == name) return item.id;
        throw std::runtime_error("no item is called " + name);
    }

    static void show(Driver& driver, const std::string& name) {
        driver.bench.loader.show(idOf(driver, name));
        driver.settle();
    }

    static void add(Driver& driver, std::string_view step) {
        driver.bench.stacks.add(Step::parse(step));
        driver.settle();
    }

    static StepCard& lastCard(const Driver& driver) {
        QList<StepCard*> cards = driver.window.findChildren<StepCard*>();
        cards.removeIf([](const StepCard* card) { return card->isHidden(); });
        return *cards.back();
    }

    static ExpressionField& fieldOf(const Driver& driver) {
        return *lastCard(driver).findChild<ExpressionField*>();
    }

    static void enter(Driver& driver, const QString& expression) {
        fieldOf(driver).selectAll();
        QTest::keyClicks(&fieldOf(driver), expression);
        QTest::keyClick(&fieldOf(driver), Qt::Key_Return);
        driver.settle();
    }

    static void calculate(Driver& driver, const QString& expression) {
        add(driver, "calc");
        enter(driver, expression);
    }

    static void chooseOnLastCard(Driver& driver, const QString& text) {
        for (QAction* const action : lastCard(driver).findChildren<QAction*>())
            if (action->text().remove('&') == text) action->trigger();
        driver.settle();
    }

    static void pickOnLastCard(Driver& driver, const QString& name, const QString& choice) {
        for (QComboBox* const box : lastCard(driver).findChildren<QComboBox*>()) {
            if (box->accessibleName() != name) continue;
            box->setCurrentIndex(box->findText(choice));
            Q_EMIT box->activated(box->currentIndex());
        }
        driver.settle();
    }

    static void pickInputOfLastCard(Driver& driver, const QString& choice) {
        chooseOnLastCard(driver, "Input and Name");
        pickOnLastCard(driver, "Input of the step", choice);
    }

    static QString faultOfExpression(const Driver& driver) {
        for (const QLabel* const label : lastCard(driver).findChildren<QLabel*>())
            if (label->accessibleName() == "Fault of the expression") return label->text();
        return {};
    }

    static bool isWhollyInSight(const QWidget& widget) {
        return widget.visibleRegion().boundingRect() == widget.rect();
    }

    static QString copiedCommand(Driver& driver) {
        QApplication::clipboard()->clear();
        driver.choose("Copy as Command");
        return QApplication::clipboard()->text();
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
ramp = np.tile(np.arange(40, dtype='f4') * 10, (20, 30, 1))
np.save('ramp', ramp)
np.save('offset', np.full_like(ramp, 3))
import nibabel as nb
for name, values, step in (('fine', ramp, 1), ('coarse', ramp[::2, ::2, ::2] * 0, 2)):
    image = nb.Nifti1Image(values.T, np.diag([step, step, step, 1]))
    image.header.set_xyzt_units('mm'); image.header['descrip'] = 'private'; image.to_filename(name + '.nii')
np.save('series', ramp / 10 + 100 * np.arange(4, dtype='f4').reshape(4, 1, 1, 1))
)");
    }

    void anExpressionReadsAnUnseenItemAndFollowsItsSteps() {
        Driver driver;
        driver.drop({"ramp.npy", "offset.npy"});
        calculate(driver, "v - offset");
        QCOMPARE(driver.label("Value"), "197");
        QVERIFY(!driver.bench.document.find(idOf(driver, "offset.npy"))->ready);
        show(driver, "offset.npy");
        add(driver, "scale:gain=10");
        show(driver, "ramp.npy");
        QCOMPARE(driver.label("Value"), "170");
        driver.choose("Undo");
        driver.choose("Undo");
        QCOMPARE(driver.label("Value"), "200");
        QVERIFY(driver.item().work.bindings.empty());
    }

    void aWrongExpressionKeepsTheLastResultAndARunOfTypingIsOneEdit() {
        Driver driver;
        driver.drop({"ramp.npy"});
        add(driver, "calc");
        fieldOf(driver).end(false);
        QTest::keyClicks(&fieldOf(driver), "*2");
        QTRY_COMPARE(driver.label("Value"), "400");
        QTest::keyClicks(&fieldOf(driver), "+");
        QTRY_VERIFY(!faultOfExpression(driver).isEmpty());
        QCOMPARE(fieldOf(driver).text(), "v*2+");
        QCOMPARE(driver.label("Value"), "400");
        QTest::keyClicks(&fieldOf(driver), "1");
        QTRY_COMPARE(driver.label("Value"), "401");
        driver.choose("Undo");
        QCOMPARE(fieldOf(driver).text(), "v");
        QCOMPARE(driver.messages(), "");
    }

    void namesAreCompleted() {
        Driver driver;
        driver.drop({"ramp.npy", "offset.npy"});
        driver.raise("filters");
        add(driver, "calc");
        ExpressionField& field = fieldOf(driver);
        field.selectAll();
        for (const char* const start : {"hyp", "4, off"}) {
            QTest::keyClicks(&field, start);
            QVERIFY(field.findChild<QCompleter*>()->popup()->isVisible());
            QTest::keyClick(&field, Qt::Key_Tab);
        }
        QTest::keyClicks(&field, ")");
        QCOMPARE(field.text(), "hypot(4, offset)");
        QTRY_COMPARE(driver.label("Value"), "5");
    }

    void halfANameIsNoFaultWhileItIsCompleted() {
        Driver driver;
        driver.drop({"ramp.npy", "offset.npy"});
        add(driver, "calc");
        fieldOf(driver).selectAll();
        QTest::keyClicks(&fieldOf(driver), "v - off");
        QTest::qWait(600);
        QCOMPARE(faultOfExpression(driver), "");
        fieldOf(driver).findChild<QCompleter*>()->popup()->hide();
        QTRY_VERIFY(faultOfExpression(driver).startsWith("There is no image called \"off\"."));
    }

    void faultsAndWarningsSpeakOfTheWindow() {
        Driver driver;
        driver.drop({"fine.nii", "coarse.nii"});
        calculate(driver, "v - nothing");
        VERIFY_CONTAINS(faultOfExpression(driver), "offered as you type");
        enter(driver, "v - coarse");
        QVERIFY(faultOfExpression(driver).startsWith("coarse and v"));
        QVERIFY(faultOfExpression(driver).endsWith("with a Regrid step."));
        std::filesystem::remove("fine.nrrd");
        driver.exportCurrent("fine.nrrd");
        driver.settle();
        QTRY_VERIFY(driver.label("Message").endsWith("another format: descrip."));
    }

    void theMenusOfStepsFitALaptop() {
        const Driver driver;
        const QMenu* const steps = driver.find<QPushButton>("Add filter").menu();
        QVERIFY(steps->sizeHint().height() < 400);
        for (const QAction* const title : driver.window.menuBar()->actions())
            QVERIFY2(QMenu::menuInAction(title)->sizeHint().height() < 740, qPrintable(title->text()));
    }

    void aNewCardComesIntoSightReadyForTyping() {
        Driver driver;
        driver.window.resize(1366, 768);
        driver.drop({"ramp.npy"});
        for (int count = 0; count < 6; ++count) add(driver, "scale");
        driver.choose("Calculate");
        QTRY_VERIFY(isWhollyInSight(lastCard(driver)));
        QVERIFY(isWhollyInSight(driver.find<QPushButton>("Add filter")));
        QCOMPARE(driver.window.focusWidget(), &fieldOf(driver));
        QCOMPARE(fieldOf(driver).selectedText(), "v");
        enter(driver, "sqr(v)");
        QTRY_VERIFY(isWhollyInSight(lastCard(driver)));
    }

    void aCardRegridsOntoAnotherItem() {
        Driver driver;
        driver.drop({"fine.nii", "coarse.nii"});
        driver.choose("Regrid");
        pickOnLastCard(driver, "Like", "coarse.nii");
        QCOMPARE(driver.item().size(), (Index3{20, 15, 10}));
        std::filesystem::remove("regridded.nii");
        driver.exportCurrent("regridded.nii");
        driver.settle();
        QCOMPARE(toDouble(opened("regridded.nii").valuesAt({}, {7, 1, 1}).front()), 140);
    }

    void theComparePanelRegridsOntoItsReference() {
        Driver driver;
        driver.drop({"fine.nii", "coarse.nii"});
        driver.pick("Reference", "coarse.nii");
        QVERIFY(!driver.item().view.comparing.reference);
        auto& button = driver.find<QPushButton>("Regrid onto the reference");
        button.click();
        driver.settle();
        QCOMPARE(driver.item().size(), (Index3{20, 15, 10}));
        QVERIFY(driver.item().view.comparing.reference && button.isHidden());
    }

    void aSeriesOfMapsIsFirstProjectedInTime() {
        python("np.save('maps', np.mgrid[:3, :1, :6, :8][0].astype('f4'))");
        Driver driver;
        driver.drop({"maps.npy"});
        driver.choose("Project");
        QCOMPARE(driver.label("Value"), "1");
    }

    void aStepFollowsALiveItem() {
        Driver driver;
        driver.bench.live.listen();
        driver.drop({"ramp.npy"});
        const auto showDark = [&](int value) {
            withPackage(
                QString("texelscope.show(np.full((20, 30, 40), %1, 'f4'), 'dark', strict=True)").arg(value));
            QTest::qWait(40);
            driver.settle();
            show(driver, "ramp.npy");
        };
        showDark(5);
        calculate(driver, "v - dark");
        QCOMPARE(driver.label("Value"), "195");
        showDark(8);
        QCOMPARE(driver.label("Value"), "192");
    }

    void aPickedStepGetsANameThatItsReadersFollow() {
        Driver driver;
        driver.drop({"ramp.npy"});
        for (const char* const step : {"scale:gain=2", "clamp:high=1", "scale:gain=3"}) add(driver, step);
        QCOMPARE(driver.label("Value"), "3");
        pickInputOfLastCard(driver, "Step 1: Scale");
        QCOMPARE(driver.label("Value"), "1200");
        driver.type("Name of the result", "twice");
        QCOMPARE(driver.item().work.stack.back().step.inputName, "twice");
        QCOMPARE(driver.label("Value"), "1200");
    }

    void aCycleIsRefused() {
        Driver driver;
        driver.drop({"ramp.npy", "offset.npy"});
        calculate(driver, "v - offset");
        show(driver, "offset.npy");
        add(driver, "scale");
        pickInputOfLastCard(driver, "ramp.npy");
        VERIFY_CONTAINS(driver.messages(), "cycle");
        QCOMPARE(driver.label("Value"), "3");
        pickOnLastCard(driver, "Input of the step", "The original");
        QCOMPARE(driver.messages(), "");
    }

    void aStepWaitsForAClosedItemUntilThatIsReopened() {
        Driver driver;
        driver.drop({"ramp.npy", "offset.npy"});
        calculate(driver, "v - offset");
        driver.bench.closed.close({idOf(driver, "offset.npy")});
        driver.settle();
        VERIFY_CONTAINS(driver.label("Fault of the step"), "offset is missing");
        QVERIFY(driver.item().work.stack.back().enabled);
        driver.exportCurrent("never.nrrd");
        driver.settle();
        QVERIFY(!std::filesystem::exists("never.nrrd"));
        driver.choose("Reopen Closed Items");
        QCOMPARE(driver.label("Value"), "197");
    }

    void aResultFollowsItsStepThroughEditsAndAWorkspace() {
        {
            Driver driver;
            driver.drop({"ramp.npy", "offset.npy"});
            calculate(driver, "v - offset");
            chooseOnLastCard(driver, "Open This Result as an Item");
            const int result = driver.item().id;
            QCOMPARE(driver.label("Value"), "197");
            VERIFY_CONTAINS(driver.label("Origin of the item"), "step 1 of ramp.npy");
            add(driver, "scale:gain=2");
            show(driver, "ramp.npy");
            enter(driver, "v + offset");
            add(driver, "clamp:high=1");
            driver.bench.loader.show(result);
            driver.settle();
            QCOMPARE(driver.label("Value"), "406");
            std::filesystem::remove("study.texelscope");
            driver.bench.workspaces.saveAs("study.texelscope");
            driver.settle();
        }
        Driver driver;
        driver.drop({"study.texelscope"});
        QCOMPARE(driver.messages(), "");
        QVERIFY(driver.item().origin && driver.item().isComplete());
        QCOMPARE(driver.label("Value"), "406");
    }

    void theCopiedCommandWritesOutAnotherItemsSteps() {
        Driver driver;
        driver.drop({"offset.npy", "ramp.npy"});
        add(driver, "scale:gain=10");
        show(driver, "ramp.npy");
        add(driver, "scale:gain=2");
        calculate(driver, "v - offset");
        const QString command = copiedCommand(driver);
        VERIFY_CONTAINS(command, "--with=offset_file=");
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
        std::filesystem::remove("ramp-filtered.nrrd");
        const Outcome outcome = runProgram("/bin/sh", {"-c", command}, environment);
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QCOMPARE(toDouble(opened("ramp-filtered.nrrd").valuesAt({}, {7, 0, 0}).front()), 110);
    }

    void theCommandLineBindsItsOtherInputs() {
        Driver driver;
        driver.bench.loader.open({"ramp.npy"}, {},
                                 {.steps = {Step::parse("calc:expr=v*k")}, .others = {{"k", "offset.npy"}}});
        driver.settle();
        QCOMPARE(driver.bench.document.rowCount(), 2);
        QCOMPARE(driver.label("Value"), "600");
    }

    void aProjectionOverTimeStopsThePlayer() {
        Driver driver;
        driver.bench.loader.open({"series.npy"}, {.options = {.axes = "tzyx"}, .selection = {.frame = 3}});
        driver.settle();
        driver.bench.player.setPlaying(true);
        add(driver, "project:axis=t,mode=mean,as=usual");
        QVERIFY(!driver.bench.player.isPlaying());
        QCOMPARE(driver.item().view.subresource.frame, 0);
        QCOMPARE(driver.label("Value"), "170");
        calculate(driver, "input - usual");
        QCOMPARE(driver.item().dataset->layout.frames, 4);
        QCOMPARE(driver.label("Value"), "-150");
    }

    void anErrorMapIsExported() {
        Driver driver;
        driver.drop({"offset.npy", "ramp.npy"});
        driver.pick("Reference", "ramp.npy");
        driver.pick("Comparison", "Signed error");
        std::filesystem::remove("error.nrrd");
        driver.choose("Export the Error Map…");
        driver.answerDialog("error.nrrd");
        QCOMPARE(toDouble(opened("error.nrrd").valuesAt({}, {7, 0, 0}).front()), -67);
    }
};

const bool severalInputsTestRegistered = registerTest<SeveralInputsTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "SeveralInputsTest.moc"
