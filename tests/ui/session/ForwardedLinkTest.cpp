#include "core/engine/graph/Graph.h"
#include "tests/support/Driver.h"

namespace texelscope::test {

/// A relay between two sockets stands in for `ssh -R`, which copies bytes in the same way.
class ForwardedLinkTest : public QObject {
    Q_OBJECT

    /// In the script, `forward()` makes the package go through the relay, and `ask` sends a bare request.
    static QString runBeside(Driver& driver, const QString& script) {
        return driver.runClient(R"(
import contextlib, json, socket, struct, threading
from texelscope import fetch
def connected(path):
    connection = socket.socket(socket.AF_UNIX); connection.connect(path); return connection
def forward(passes_descriptors=False):
    window, listener = os.environ['TEXELSCOPE_SOCKET'], socket.socket(socket.AF_UNIX)
    os.environ['TEXELSCOPE_SOCKET'] = f'relay-{os.getpid()}'
    listener.bind(os.environ['TEXELSCOPE_SOCKET']); listener.listen()
    def copy(source, target):
        with contextlib.suppress(OSError):
            while (received := socket.recv_fds(source, 4096, 1))[0]:
                socket.send_fds(target, [received[0]], received[1] if passes_descriptors else [])
                for descriptor in received[1]: os.close(descriptor)
            target.shutdown(socket.SHUT_WR)
    def serve():
        while ends := (listener.accept()[0], connected(window)):
            for pair in ends, ends[::-1]: threading.Thread(target=copy, args=pair, daemon=True).start()
    threading.Thread(target=serve, daemon=True).start()
def ask(kind, header, payload=b''):
    connection, text = connected(os.environ['TEXELSCOPE_SOCKET']), json.dumps(header).encode()
    connection.sendall(struct.pack('<4sHHQQ', b'TXSC', 1, kind, len(text), len(payload)) + text + payload)
    return struct.unpack('<4sHHQQ', connection.recv(24, socket.MSG_WAITALL))[2]
def refusal(call, *arguments):
    try: call(*arguments)
    except texelscope.TexelscopeError as error: return str(error)
)" + script);
    }

private Q_SLOTS:
    void initTestCase() {
        python("np.save('private', np.full((5, 6, 7), 9, 'u1'))\nnp.save('closed', np.ones((5, 6), 'u1'))");
    }

    void aForwardedClientShowsAndFetchesLiveItemsAlone_data() {
        QTest::addColumn<QString>("relay");
        QTest::newRow("bytes") << "forward()";
        QTest::newRow("bytes and descriptors") << "forward(True)";
    }

    void aForwardedClientShowsAndFetchesLiveItemsAlone() {
        QFETCH(const QString, relay);
        Driver driver;
        driver.bench.live.listen();
        driver.drop({"private.npy"});
        QCOMPARE(runBeside(driver, "print(fetch('private.npy').sum())\n" + relay + R"(
show(np.eye(6), 'eye'); print(fetch('eye').trace())
opened, absent = refusal(fetch, 'private.npy'), refusal(fetch, 'absent.npy')
print('no live item' in str(opened), str(opened).replace('private', 'absent') == absent))"),
                 "1890\n6.0\nTrue True");
        QCOMPARE(driver.item().dataset->name, "eye");
    }

    void onlyALocalProgramHasFilesOpened() {
        Driver driver;
        driver.bench.live.listen();
        const QString request =
            QString("request = {'desktop': '%1', 'paths': [os.path.abspath('closed.npy')]}\n")
                .arg(QString::fromStdString(desktopOfProcess()));
        QCOMPARE(runBeside(driver, request + R"(
forward(); print(ask(3, request), refusal(texelscope._link.ask, 3, request)))"),
                 "129 only a program on the window's machine can have it open files.");
        QCOMPARE(driver.bench.document.rowCount(), 0);
        QVERIFY(handOver(linkSocketPath(), {"closed.npy"}));
        QTRY_COMPARE(driver.bench.document.rowCount(), 1);
    }

    void anOverlayDoesNotTellWhichFilesAreOpen() {
        Driver driver;
        driver.bench.live.listen();
        driver.drop({"private.npy"});
        QCOMPARE(
            runBeside(driver, "forward(); print(show(np.ones((5, 6, 7), bool), 'a', over='private.npy'))"),
            "True");
        QCOMPARE(driver.item().view.layers.size(), 1);
        QCOMPARE(
            runBeside(driver, "forward(); print(show(np.ones((5, 6, 7), bool), 'b', over='absent.npy'))"),
            "True");
        QCOMPARE(driver.item().dataset->name, "b");
        VERIFY_CONTAINS(driver.messages(), "no item called absent.npy is open");
    }

    void aRequestWithoutProofStillShowsButNeverByAHandle() {
        Driver driver;
        driver.bench.live.listen();
        QCOMPARE(runBeside(driver, R"(
array = {'name': 'a', 'type': 'uint8', 'shape': [1, 3]}
print(ask(1, array | {'device': {'gpu': '00' * 16, 'handle': '00' * 64, 'offset': 0, 'strides': [3, 1]}}))
print(ask(1, array, bytes([4, 5, 6])), ask(2, {'name': 'a'}), fetch('a').tolist()))"),
                 "130\n128 128 [[4, 5, 6]]");
    }

    void aLiveItemIsWithheldWhileItsStepsReadAFile() {
        writeFile("secret.cu", "PARAMETER(gain, 1, 0, 2)\n");
        Driver driver;
        driver.bench.live.listen();
        runBeside(driver, "show(np.eye(6, dtype='f4'), 'a')");
        driver.bench.stacks.add(Step::parse("scale:gain=2"));
        driver.settle();
        QCOMPARE(runBeside(driver, "forward(); print(fetch('a').trace())"), "12.0");

        const std::shared_ptr<const Dataset> live = driver.item().original;
        python("np.save('square', np.eye(6, dtype='f4'))");
        const NamedNodes others{{"file", sourceNode(std::make_shared<const Dataset>(opened("square.npy")))}};
        for (const Step& step : {Step::parse("kernel:file=secret.cu"), Step::parse("calc:expr=v+file")}) {
            LinkService service(driver.engine, [] {});
            const Server server(ListeningSocket::claim("other"),
                                std::bind_front(&LinkService::serve, &service));
            service.setOpenItems({ImageRequest(Graph(live, {step}, others).result())});
            VERIFY_CONTAINS(runBeside(driver, "os.environ['TEXELSCOPE_SOCKET'] = 'other'; forward()\n"
                                              "show(np.eye(6, dtype='f4'), 'a'); print(refusal(fetch, 'a'))"),
                            "its filters read a file");
        }
    }
};

const bool forwardedLinkTestRegistered = registerTest<ForwardedLinkTest>(Runs::Once);

}  // namespace texelscope::test

#include "ForwardedLinkTest.moc"
