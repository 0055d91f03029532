#include "tests/support/Fixtures.h"

#include <latch>

namespace texelscope::test {
namespace {

/// A worker whose first job waits, so that the test can fill the queue behind it.
class HeldWorker {
public:
    /// Once released, the first job passes one checkpoint, and logs "]" or, if cancelled, "!".
    explicit HeldWorker(JobTerms terms = {.priority = Priority::View}) {
        m_worker.post(std::move(terms), [this](const Task& task) {
            m_started.count_down();
            m_released.wait();
            m_log += failureOf([&] { task.checkpoint(0, 1); }) ? '!' : ']';
        });
        m_started.wait();
    }

    void post(JobTerms terms, char name) {
        m_worker.post(std::move(terms), [this, name](const Task&) { m_log += name; });
    }

    /// The jobs in the order in which they ended.
    std::string finish() {
        m_worker.post({}, [this](const Task&) { m_drained.count_down(); });
        m_released.count_down();
        m_drained.wait();
        return m_log;
    }

private:
    std::latch m_started{1};
    std::latch m_released{1};
    std::latch m_drained{1};
    std::string m_log;
    Worker m_worker;
};

}  // namespace

class WorkerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void viewsComeBeforeStatisticsAndThoseBeforeTheRest() {
        HeldWorker worker;
        worker.post({Priority::Background}, 'b');
        worker.post({Priority::Statistics}, 's');
        worker.post({Priority::View}, 'v');
        worker.post({Priority::View}, 'w');
        QCOMPARE(worker.finish(), "]vwsb");
    }

    void aJobThatIsDueWaitsForNoViewAndKeepsItsTimeWhenReplaced() {
        const auto now = std::chrono::steady_clock::now();
        HeldWorker worker;
        worker.post({.priority = Priority::Statistics, .due = now + std::chrono::hours(1)}, 'l');
        worker.post({.priority = Priority::Statistics, .key = "table", .due = now}, '1');
        worker.post({.priority = Priority::Statistics, .key = "table", .due = now + std::chrono::hours(1)},
                    '2');
        worker.post({Priority::View}, 'v');
        QVERIFY(worker.finish().ends_with("2vl"));
    }

    void aNewerRequestReplacesAQueuedOne() {
        HeldWorker worker;
        worker.post({.key = "left"}, '1');
        worker.post({.key = "right"}, '2');
        worker.post({.key = "left"}, '3');
        QCOMPARE(worker.finish(), "]23");
    }

    void aNewerRequestCancelsARunningOneUnlessItLetsThatFinish() {
        for (const bool lets : {false, true}) {
            HeldWorker worker({.key = "edit"});
            worker.post({.key = "edit", .letsRunningFinish = lets}, 'n');
            QCOMPARE(worker.finish(), lets ? "]n" : "!n");
        }
    }

    void urgentWorkCutsIntoLongWorkAtItsCheckpoints() {
        HeldWorker worker({Priority::Statistics});
        worker.post({Priority::Statistics}, 's');
        worker.post({Priority::View}, 'v');
        QCOMPARE(worker.finish(), "v]s");
    }

    void shuttingDownCancelsWhatIsRunning() {
        std::exception_ptr ending;
        std::latch started(1);
        {
            Worker worker;
            worker.post({}, [&](const Task& task) {
                started.count_down();
                ending = failureOf([&] {
                    while (true) task.checkpoint(0, 1);
                });
            });
            started.wait();
        }
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::rethrow_exception(ending));
    }

    void aFailureReachesTheCallerAndTheEngineGoesOn() {
        Engine engine(engineOptions());
        QVERIFY_THROWS_EXCEPTION(
            DeviceError, engine.call([](DeviceContext&, const Task&) { throw DeviceError("planted"); }));
        QCOMPARE(engine.call(
                     [](DeviceContext& context, const Task&) { return context.backend().identity().name; }),
                 "cpu");
    }
};

const bool workerTestRegistered = registerTest<WorkerTest>(Runs::Once);

}  // namespace texelscope::test

#include "WorkerTest.moc"
