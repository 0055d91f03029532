#include "tests/support/Budgets.h"
#include "tests/support/Listener.h"
#include "tests/support/Requests.h"

#include <QTest>
#include <random>

namespace texelscope::test {

class LinkTest : public QObject {
    Q_OBJECT

    /// Runs a script as a client, in which `refusal(array, …)` gives the reason why an array cannot be shown.
    static QString asClient(const QString& script) {
        return withPackage(R"(
import functools, json, socket, struct, warnings
from texelscope import fetch
show = functools.partial(texelscope.show, strict=True)
def same(one, other): return one.dtype == other.dtype and one.shape == other.shape and one.tobytes() == other.tobytes()
def refusal(*arguments, **more):
    try: show(*arguments, **more)
    except texelscope.TexelscopeError as error: return str(error)
def sent(data):
    connection = socket.socket(socket.AF_UNIX); connection.connect(os.environ['TEXELSCOPE_SOCKET']); connection.sendall(data)
    return connection
def message(header, payload=0, kind=1, version=1):
    return struct.pack('<4sHHQQ', b'TXSC', version, kind, len(header), payload) + header
)" + script);
    }

private Q_SLOTS:
    void everyTypeShapeAndStrideComesBackBitForBit() {
        const Listener listener;
        QCOMPARE(asClient(R"(
random = np.random.default_rng(1)
for kind in '? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16'.split():
    for shape in (7,), (5, 6), (5, 6, 3), (5, 6, 7), (2, 5, 6, 7), (2, 3, 5, 6, 2):
        if kind[0] == 'c' and len(shape) == 5: continue
        whole = np.frombuffer(random.bytes(np.prod(shape) * np.dtype(kind).itemsize), kind).reshape(shape)
        if kind == '?': whole = whole.view('u1') > 99
        for array in whole, whole[..., ::-2], np.asfortranarray(whole):
            show(array, 'a')
            if not same(fetch('a'), array): print(kind, array.shape)
show(np.arange(6, dtype='>i2').reshape(2, 3), 'big'); print(fetch('big').tolist())
show(np.ma.masked_equal([[1, 2]], 2), 'masked'); print(fetch('masked').tolist()))"),
                 "[[0, 1, 2], [3, 4, 5]]\n[[1.0, nan]]");
    }

    void anUnusualTypeIsWidenedOrWarnsAndRaisesOnlyIfStrict() {
        const Listener listener;
        QCOMPARE(asClient(R"(
for kind in np.longdouble, np.clongdouble:
    show(np.full((2, 2), 1.5, kind), 'a'); print(fetch('a').dtype, fetch('a').sum().real)
others = [np.array([['a']]), np.zeros((2, 2), 'M8[s]'), np.zeros((2, 2), 'f4,i2'), np.array([[None]]), [[1], [2, 3]]]
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter('always')
    print(any(texelscope.show(array) for array in others), len(caught), all('arrays of numbers' in refusal(array) for array in others)))"),
                 "float64 6.0\ncomplex128 6.0\nFalse 5 True");
    }

    void aRegionChangesAndAFrameIsAppended() {
        const Listener listener;
        QCOMPARE(asClient(R"(
a = np.arange(5 * 6 * 7, dtype='f4').reshape(5, 6, 7); show(a, 'a')
for at in (1, 2, 3), (0, 0, 0):
    show(np.full((2, 3, 4), -1, 'f4'), 'a', at=at); a[at[0]:at[0] + 2, at[1]:at[1] + 3, at[2]:at[2] + 4] = -1
    print(same(fetch('a'), a))
show(a + 1, 'a', append=True); show(a + 2, 'a', append=True)
print(same(fetch('a'), np.stack([a, a + 1, a + 2])))
print(refusal(a[:2], 'a', append=True), refusal(a, 'a', at=(1, 0, 0)) is not None, refusal(a, 'b', at=(0, 0, 0)), sep='\n')
print(fetch('a').shape))"),
                 "True\nTrue\nTrue\n"
                 "a: its frames are 7 × 6 × 5 texels, and this one is 7 × 6 × 2.\nTrue\n"
                 "b: it is not open, so no region of it can change. Show all of it first.\n(3, 5, 6, 7)");
    }

    void aFastProducerQueuesNothingAndItsHistoryIsBounded() {
        Listener listener;
        asClient("for value in range(1000): show(np.full((64, 64, 64), value, 'f4'), 'a')");
        const std::vector<LinkService::Shown> shown = listener.service.takeNews().shown;
        QCOMPARE(shown.size(), 1);
        QVERIFY(listener.engine.ledger()->usage(poolUnderTest()).peak < (onGpu() ? 300 : 210) << 20);
        QCOMPARE(valuesOf(*shown.front().dataset).front(), 999);
    }

    void whatIsLargerThanTheGpusBudgetStaysWhole() {
        EngineOptions options = engineOptions();
        options.gpuBudget = 2 << 20;
        const Listener listener(options);
        QCOMPARE(asClient(R"(
arrays = [np.random.default_rng(side).random((side, 64, 64), 'f4') for side in (40, 41, 42, 43, 200)]
for index, array in enumerate(arrays): show(array, str(index))
print([same(fetch(str(index)), array) for index, array in enumerate(arrays)].count(True)))"),
                 "5");
    }

    void aBadMessageCostsItsConnectionAlone_data() {
        QTest::addColumn<QString>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("foreign") << R"(b'GET / HTTP/1.1\r\n' * 2)" << "not a message";
        QTest::newRow("newer") << "message(b'{}', version=2)" << "version 2";
        QTest::newRow("unknown") << "message(b'{}', kind=77)" << "kind of request";
        QTest::newRow("long") << "struct.pack('<4sHHQQ', b'TXSC', 1, 1, 2**40, 0)" << "too long";
        QTest::newRow("no JSON") << "message(b'{')" << "JSON";
        QTest::newRow("no shape") << R"(message(b'{"name":"a","type":"uint8"}'))" << "shape";
        QTest::newRow("short") << R"(message(b'{"name":"a","type":"int16","shape":[4,4]}', 16))"
                               << "make 32 bytes";
        QTest::newRow("vast")
            << R"(message(b'{"name":"a","type":"uint8","shape":[20000,20000,20000]}', 8 * 10**12))"
            << "memory";
    }

    void aBadMessageCostsItsConnectionAlone() {
        QFETCH(const QString, bytes);
        QFETCH(const QString, cause);
        const Listener listener;
        const QString said = asClient("show(np.eye(2), 'a'); connection = sent(" + bytes + R"()
_, _, kind, length, _ = struct.unpack('<4sHHQQ', connection.recv(24))
print(kind, fetch('a').tolist(), connection.recv(length).decode()))");
        VERIFY_CONTAINS(said, "129 [[1.0, 0.0], [0.0, 1.0]]");
        VERIFY_CONTAINS(said, cause);
    }

    void aClientThatStallsOrDiesHoldsUpNoOther() {
        const Listener listener;
        QCOMPARE(asClient(R"(
show(np.ones((4, 4), 'u1'), 'a')
half = message(b'{"name":"a","type":"uint8","shape":[4,4]}', 16) + bytes(8)
stalled = [sent(half[:length]) for length in (0, 10, 30, len(half))]
sent(half).close()
show(np.eye(2), 'b'); print(fetch('a').sum(), fetch('b').sum()))"),
                 "16 2.0");
    }

    void mutatedRequestsAreAnsweredOrRefused() {
        Engine engine(engineOptions());
        std::mt19937 random(1);
        for (const std::string& seed : requestSeeds()) {
            QVERIFY(answersTo(seed, engine).find(R"("type":"float32")") != std::string::npos);
            for (int round = 0; round < 200; ++round) {
                std::string bytes = seed;
                bytes[random() % bytes.size()] = "0129-.,[\"\xff"[random() % 10];
                const std::string answers =
                    answersTo(round % 8 == 0 ? bytes.substr(0, random() % bytes.size()) : bytes, engine);
                QVERIFY(answers.empty() || answers.starts_with("TXSC"));
            }
        }
    }

    void theSocketIsTheUsersAloneAndAStaleOneIsReplaced() {
        python("import os, socket; socket.socket(socket.AF_UNIX).bind(os.environ['TEXELSCOPE_SOCKET'])");
        std::shared_ptr<ListeningSocket> socket = ListeningSocket::claim(linkSocketPath());
        QVERIFY(socket && !ListeningSocket::claim(linkSocketPath()));
        QCOMPARE(static_cast<int>(status(linkSocketPath()).permissions()), 0600);
        socket.reset();
        QVERIFY(!exists(linkSocketPath()));

        writeFile("notes", "kept");
        VERIFY_CONTAINS(errorFrom([] { ListeningSocket::claim("notes"); }), "TEXELSCOPE_SOCKET");
        QCOMPARE(readFile("notes"), "kept");
    }

    void withoutAWindowShowWarnsOnceAndGoesOn() {
        QCOMPARE(asClient(R"(
os.environ['TEXELSCOPE_PROGRAM'] = 'false'
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter('always')
    print([texelscope.show(np.eye(2)) for _ in range(3)], len(caught), 'could not be started' in refusal(np.eye(2))))"),
                 "[False, False, False] 1 True");
    }
};

const bool linkTestRegistered = registerTest<LinkTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "LinkTest.moc"
