#include "tests/support/Commands.h"

namespace texelscope::test {

class ClusterTest : public QObject {
    Q_OBJECT

    /// `watching(count, act)` acts once so many blocks are written.
    static QString onCluster(const QString& script) {
        return withPackage(R"(
import signal, threading, time
from pathlib import Path
from distributed import Client, LocalCluster
client = Client(LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None, host='127.0.0.1', local_directory='.'))
def run(target, steps=['median', 'gaussian:sigma=1.5,border=wrap'], **more):
    return texelscope.cluster.filter('in.zarr', target, steps, client, block=(128, 128, 64), **more)
def watching(target, count, act):
    def watch():
        while len(list(Path(target + '.partial/written').glob('*'))) < count: time.sleep(0.002)
        act()
    threading.Thread(target=watch, daemon=True).start()
)" + script);
    }

private Q_SLOTS:
    void initTestCase() {
        python("import zarr; zarr.save_array('in.zarr', np.random.default_rng(1).integers(0, 999, (150, 260, "
               "270), 'u2'), chunks=(50, 64, 64))");
        jsonFrom("filter in.zarr one.zarr median gaussian:sigma=1.5,border=wrap");
    }

    void aKilledWorkerChangesNothing() {
        QCOMPARE(onCluster(R"(
before = list(client.run(os.getpid).values())
watching('killed.zarr', 3, lambda: os.kill(before[0], signal.SIGKILL))
report = run('killed.zarr')
print(report.resumed, sum(report.written.values()), before[0] in client.run(os.getpid).values()))"),
                 "0 37 False");
        QCOMPARE(runProgram("diff", {"-r", "one.zarr", "killed.zarr"}).status, 0);
    }

    void blocksShareProjectionsAndOtherInputs() {
        QCOMPARE(onCluster(R"(
import zarr
random = np.random.default_rng(2)
a, gain = random.integers(0, 999, (70, 140, 150, 3), 'u2'), random.random((140, 150), 'f4')
np.save('stack', a); np.savez('flat#1.npz', gain=gain, other=a[0])
steps = ['project:axis=z,mode=mean,as=usual', 'calc:expr=(input - usual) * gain + x', 'tophat:size=3,shape=ball']
report = texelscope.cluster.filter('stack.npy', 'graph.zarr', steps, client, block=(128, 128, 64),
                                   inputs={'gain': 'flat#1.npz#gain'}, channels=[1], options=['--axes', 'zyxc'])
from scipy import ndimage
v = a[..., 1] - a[..., 1].mean(0)
right = ndimage.white_tophat(v * gain + np.arange(150), footprint=ndimage.generate_binary_structure(3, 1), mode='nearest')
print(sum(report.written.values()) > 2, abs(zarr.open('graph.zarr')['0'][:].squeeze() - right).max() < 1e-3))"),
                 "True True");
    }

    void objectsAreJoinedAcrossBlocksAndMeasured() {
        const QString steps = "threshold:method=otsu label objects:min=3";
        python("from scipy import ndimage; np.save('foam', "
               "ndimage.gaussian_filter(np.random.default_rng(3).random((70, 140, 90), 'f4'), 1) ** 20)");
        jsonFrom("filter foam.npy labels.zarr " + steps);
        jsonFrom("measure foam.npy --csv one.csv --filter " + steps.split(' ').join(" --filter "));
        QCOMPARE(onCluster(QString(R"(
steps = '%1'.split()
filtering = texelscope.cluster.filter('foam.npy', 'shared.zarr', steps, client, block=(128, 64, 64))
measuring = texelscope.cluster.measure('foam.npy', 'shared.csv', steps, client, block=(50, 128, 64))
print(sum(filtering.written.values()) > 9, sum(measuring.written.values()) > 9, list(Path().glob('shared.*.partial'))))")
                               .arg(steps)),
                 "True True []");
        QCOMPARE(runProgram("diff", {"-r", "labels.zarr", "shared.zarr"}).status, 0);
        QVERIFY(std::ranges::count(readFile("one.csv"), '\n') > 100 &&
                readFile("one.csv") == readFile("shared.csv"));
    }

    void anInterruptedRunGoesOnWhereItStopped() {
        QCOMPARE(onCluster(R"(
def interrupted(steps):
    watching('resumed.zarr', 5, lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))
    try: run('resumed.zarr', steps)
    except KeyboardInterrupt: return not os.path.exists('resumed.zarr')
signal.signal(signal.SIGINT, signal.default_int_handler)
print(interrupted(['median', 'gaussian:sigma=1.5,border=wrap']))
report = run('resumed.zarr')
print(5 <= report.resumed < 27, report.resumed + sum(report.written.values()), os.path.exists('resumed.zarr.partial'))
for arguments in [('resumed.zarr',), ('bad.zarr', 'gausian')]:
    try: run(*arguments)
    except (FileExistsError, texelscope.TexelscopeError) as error: print(type(error).__name__))"),
                 "True\nTrue 37 False\nFileExistsError\nTexelscopeError");
        QCOMPARE(runProgram("diff", {"-r", "one.zarr", "resumed.zarr"}).status, 0);
    }
};

const bool clusterTestRegistered = registerTest<ClusterTest>(Runs::Once);

}  // namespace texelscope::test

#include "ClusterTest.moc"
