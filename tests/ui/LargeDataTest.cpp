#include "core/data/sources/ReadCache.h"
#include "tests/support/Budgets.h"
#include "tests/support/Driver.h"

#include "core/base/Timeline.h"
#include <malloc.h>

namespace texelscope::test {

class LargeDataTest : public QObject {
    Q_OBJECT

    static constexpr std::int64_t budget = 40 << 20;

    static std::int64_t ownedBytes(const Driver& driver) {
        std::int64_t bytes = ReadCache::bytesHeld();
        for (const Allocation& allocation : driver.engine.ledger()->allocations())
            if (allocation.owner.find(".npy") != std::string::npos) bytes += allocation.bytes;
        return bytes;
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import tifffile
z, y, x = np.ogrid[:200, :300, :400]; a = (x + 2 * y + 3 * z).astype('u2'); np.save('large', a)
for name in 'abc': np.save(name, a[:50])
np.save('small', a[:8, :16, :16])
a = np.broadcast_to(np.arange(6000, dtype='u2'), (5000, 6000))
with tifffile.TiffWriter('pyramid.tif') as file:
    for step in [1, 2, 4]: file.write(a[::step, ::step], tile=(256, 256), subfiletype=int(step > 1), metadata=None)
)");
    }

    void freeingMemoryKeepsTheItemsAndANewBudgetTheChosenOne() {
        Driver driver;
        driver.drop({"a.npy", "small.npy"});
        QVERIFY(ownedBytes(driver) >= 12'000'000);
        driver.find<QPushButton>("Free up memory").click();
        driver.settle();
        QCOMPARE(ownedBytes(driver), 0);
        driver.type("Budget", "1G");
        QCOMPARE(driver.item().original->name, "a.npy");
        QCOMPARE(driver.label("Value"), "575");
    }

    void aVolumeOverTheBudgetIsExactAndItsThirdDimensionReduced() {
        const TightBudget tight(budget);
        Driver driver(tight.options);
        driver.drop({"large.npy"});
        QCOMPARE(driver.messages(), "");
        QCOMPARE(driver.label("Value"), "800");
        for (int axis = 0; axis < 3; ++axis) {
            QVERIFY(!driver.bench.renderer.frame(driver.item().id, axis)->progressiveSlices.empty());
            QCOMPARE(driver.bench.renderer.frame(driver.item().id, axis)->exactFraction, 1);
            const ValueRange range = driver.item().view.tone().range;
            QVERIFY(std::abs(driver
                                 .colourOf({200 + (axis != 0 ? 30 : 0), 150 + (axis != 1 ? 20 : 0),
                                            100 + (axis != 2 ? 10 : 0)},
                                           axis)
                                 .red() -
                             (255 * (900 - std::array{30, 40, 30}.at(axis) - range.low) / range.width())) <
                    3);
        }
        const Analysis::Summary summary = driver.bench.analysis.summary().value();
        QCOMPARE(summary.counted, 1);
        QCOMPARE(summary.statistics.front().mean, 797.0);
        QCOMPARE(summary.histogram.total(), 24'000'000);
        QVERIFY(driver.bench.analysis.clipping()->isExact);
        QCOMPARE(driver.bench.volumeRenderer.frame()->reduction.value().fraction, 1);
        QVERIFY(driver.engine.ledger()->usage(poolUnderTest()).peak <= budget);

        driver.bench.stacks.add(Step::parse("dilate:size=5"));
        driver.settle();
        QCOMPARE(driver.label("Value"), "812");
        VERIFY_CONTAINS(driver.label("Clipped"), "So far");
        driver.find<QPushButton>("Count all").click();
        driver.settle();
        QCOMPARE(driver.bench.analysis.summary()->statistics.front().minimum, Number(std::int64_t{12}));
        QCOMPARE(driver.messages(), "");
    }

    void zoomedOutAPyramidsSmallerLevelIsRead() {
        const TightBudget tight(budget);
        Driver driver(tight.options);
        driver.drop({"pyramid.tif"});
        QCOMPARE(driver.bench.renderer.frame(driver.item().id, 2)->smallerLevel, 2);
        QCOMPARE(driver.label("Value"), "3000");
        driver.press(QKeySequence("Ctrl+0"));
        QVERIFY(!driver.bench.renderer.frame(driver.item().id, 2)->smallerLevel);
    }

    void aSmallerBudgetEvictsTheOldestAndThePanelSaysSo() {
        const TightBudget ample(1 << 30);
        Driver driver(ample.options);
        for (const char* name : {"a.npy", "b.npy", "c.npy"}) driver.drop({name});
        driver.type("Budget",
                    QString::number(driver.engine.ledger()->usage(poolUnderTest()).current - (1 << 20)));
        QTRY_VERIFY(driver.table("Allocations").contains("a.npy\tEvicted\t11.4 MiB"));
        QVERIFY(!driver.table("Allocations").contains("c.npy\tEvicted"));
        driver.press(Qt::Key_1);
        QCOMPARE(driver.label("Value"), "575");
        QTRY_VERIFY(!driver.table("Allocations").contains("a.npy\tEvicted"));
        QCOMPARE(driver.messages(), "");
    }

    void closingOrQuittingDuringWorkLeavesNothingBehind() {
        const TightBudget tight(budget);
        for (const int delay : {0, 10, 40, 150, 400}) {
            Driver driver(delay % 20 == 0 ? tight.options : engineOptions());
            for (const bool closes : {true, false}) {
                driver.bench.loader.open({delay % 20 == 0 ? "large.npy" : "a.npy"}, {},
                                         {.steps = {Step::parse("median:size=7")}});
                QTRY_VERIFY(driver.bench.loader.chosen() != 0);
                QTest::qWait(delay);
                if (driver.bench.document.current() != nullptr) driver.exportCurrent("never.nrrd");
                if (!closes) break;
                driver.bench.loader.close(driver.bench.loader.chosen());
                for (const auto& [id, job] : driver.bench.jobs.running())
                    if (job.order.label.startsWith("Exporting")) job.order.terms.task.cancel();
                driver.settle();
                QCOMPARE(driver.messages().remove(QRegularExpression("Exported.*")), "");
                QCOMPARE(ownedBytes(driver), 0);
            }
        }
    }

    void aThousandRoundsLeaveTheLedgerAndTheHeapAsTheyWere() {
        Engine engine(engineOptions());
        Workbench bench(engine, DisplayPath::Interop, false);
        const auto settle = [&] {
            while (!bench.jobs.running().empty())
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        };
        const auto rounds = [&](int count) {
            for (int round = 0; round < count; ++round) {
                bench.loader.open({"small.npy"}, {}, {.steps = {Step::parse("gaussian:sigma=1")}});
                settle();
                QCOMPARE(bench.analysis.summary().value().steps.size(), 1U);
                bench.loader.close(bench.loader.chosen());
                settle();
            }
        };
        rounds(20);
        // The timeline keeps its latest entries, and would pass for a leak until it is full.
        const auto heapInUse = [] {
            for (std::size_t count = 0; count < 3 * Timeline::capacity; ++count) Timeline::instance().add({});
            return static_cast<std::int64_t>(mallinfo2().uordblks);
        };
        const std::vector<Allocation> ledger = engine.ledger()->allocations();
        const std::int64_t heap = heapInUse();
        rounds(1000);
        QCOMPARE(engine.ledger()->allocations(), ledger);
        const std::int64_t growth = heapInUse() - heap;
        QVERIFY2(growth < 300'000, qPrintable(QString::number(growth)));
    }
};

const bool largeDataTestRegistered = registerTest<LargeDataTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "LargeDataTest.moc"
