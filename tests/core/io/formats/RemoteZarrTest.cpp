#include "core/base/Chores.h"
#include "core/data/sources/Selection.h"
#include "core/io/Save.h"
#include "tests/support/Reading.h"
#include "tests/support/StoreServer.h"

#include <QScopeGuard>

namespace texelscope::test {

class RemoteZarrTest : public QObject {
    Q_OBJECT

    /// Dates files back, since what has only just been written is not cached.
    static void age(const QString& path, int days) {
        QCOMPARE(
            runProgram("find", {path, "-exec", "touch", "-d", QString("%1 days ago").arg(days), "{}", "+"})
                .status,
            0);
    }

    static void forgetAws() {
        for (const QString& name : QProcessEnvironment::systemEnvironment().keys())
            if (name.startsWith("AWS_")) qunsetenv(qPrintable(name));
        qputenv("AWS_SHARED_CREDENTIALS_FILE", "credentials");
        qputenv("AWS_CONFIG_FILE", "config");
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import json, os, struct, zarr
a = np.arange(8 * 12 * 16, dtype='u2').reshape(8, 12, 16)
group = zarr.open_group('group.zarr', 'w')
group.array('dotted', a, chunks=(4, 4, 4))
group.array('in here/é', a, chunks=(4, 6, 8), dimension_separator='/')
group.create('holes', shape=(2, 2), chunks=(1, 2), dtype='u2', fill_value=7)[0] = 1
zarr.copy_store(group.store, zarr.DirectoryStore('listed.zarr'))
zarr.consolidate_metadata('listed.zarr')
zarr.array(a, store='unsaid.zarr', chunks=(4, 6, 8), dimension_separator='/')
description = json.load(open('unsaid.zarr/.zarray'))
json.dump({key: value for key, value in description.items() if key != 'dimension_separator'}, open('unsaid.zarr/.zarray', 'w'))
os.makedirs('shards.zarr/c/0/0'), os.makedirs('shards.zarr/c/1/0')
for shard in 0, 1:
    chunks = [a[4 * shard + z].tobytes() for z in range(4)]
    index = b''.join(struct.pack('<2q', 384 * z, 384) for z in range(4))
    open(f'shards.zarr/c/{shard}/0/0', 'wb').write(b''.join(chunks) + index)
json.dump({'zarr_format': 3, 'shape': a.shape, 'data_type': 'uint16', 'fill_value': 0, 'chunk_key_encoding': {'name': 'default'},
           'chunk_grid': {'configuration': {'chunk_shape': [4, 12, 16]}},
           'codecs': [{'name': 'sharding_indexed', 'configuration': {'chunk_shape': [1, 12, 16], 'codecs': ['bytes'], 'index_codecs': ['bytes']}}]},
          open('shards.zarr/zarr.json', 'w'))
)");
        save(datasetOf({{1200, 900, 1}, 1, ScalarType::Float32}, ramp(1'080'000)), "image.zarr", {});
        python(R"(
import json, os, shutil
shutil.copytree('image.zarr', 'cells'), os.mkdir('image.zarr/labels'), os.rename('cells', 'image.zarr/labels/cells')
json.dump({'labels': ['cells']}, open('image.zarr/labels/.zattrs', 'w'))
json.dump({'zarr_format': 2}, open('image.zarr/labels/.zgroup', 'w'))
)");
        age(".", 2);
    }

    void init() {
        finishChores();
        std::filesystem::remove_all("texelscope/remote");
        forgetAws();
    }

    void aStoreReadsAsItDoesFromDisk_data() {
        QTest::addColumn<QString>("store");
        QTest::addColumn<QByteArray>("settings");
        QTest::newRow("an index page") << "group.zarr" << QByteArray(R"({"lists": true})");
        QTest::newRow("consolidated") << "listed.zarr/" << QByteArray("{}");
        QTest::newRow("a pyramid with labels") << "image.zarr/.zattrs" << QByteArray("{}");
        QTest::newRow("no stated separator") << "unsaid.zarr" << QByteArray("{}");
        QTest::newRow("403 for what is missing") << "unsaid.zarr" << QByteArray(R"({"missing": 403})");
        QTest::newRow("shards") << "shards.zarr" << QByteArray("{}");
        QTest::newRow("no ranges") << "shards.zarr" << QByteArray(R"({"ranges": false})");
        for (const char* const fault : {"500", "429", "403", R"("cut")", R"("drop")"})
            QTest::addRow("twice %s", fault)
                << "shards.zarr" << QByteArray(R"({"where": "/c/", "times": 2, "fault": )") + fault + '}';
    }
    void aStoreReadsAsItDoesFromDisk() {
        QFETCH(const QString, store);
        QFETCH(const QByteArray, settings);
        StoreServer server;
        server.set(settings);
        const std::vector<Dataset> local = openPath(store.toStdString()).datasets;
        const std::vector<Dataset> remote = openPath(server.url(store.toStdString())).datasets;
        QCOMPARE(remote.size(), local.size());
        for (std::size_t index = 0; index < local.size(); ++index) {
            QCOMPARE(remote[index].name, local[index].name);
            QVERIFY(remote[index].layout == local[index].layout && remote[index].kind == local[index].kind);
            QVERIFY(allValuesOf(remote[index]) == allValuesOf(local[index]));
        }
    }

    void httpsNeedsATrustedCertificate() {
        QCOMPARE(
            runProgram("openssl",
                       QString("req -x509 -newkey rsa:2048 -nodes -keyout own.pem -out own.pem -subj /CN=own "
                               "-addext subjectAltName=IP:127.0.0.1")
                           .split(' '))
                .status,
            0);
        const StoreServer server({"own.pem"});
        VERIFY_CONTAINS(errorFromReading(server.url("shards.zarr")), "certificate");
        qputenv("CURL_CA_BUNDLE", "own.pem");
        const auto restore = qScopeGuard([] { qunsetenv("CURL_CA_BUNDLE"); });
        QCOMPARE(valuesOf(opened(server.url("shards.zarr"))), ramp(1536));
    }

    void onlyA404IsTheFillValue() {
        StoreServer server;
        QCOMPARE(valuesOf(opened(server.url("group.zarr/holes"))), (Values{1, 1, 7, 7}));
        server.set(R"({"where": "1.0$", "times": 99, "fault": 503})");
        VERIFY_CONTAINS(errorFromReading(server.url("group.zarr/holes")),
                        "\"1.0\" could not be fetched in 6 attempts (HTTP 503)");
        server.set(R"({"fault": 403})");
        VERIFY_CONTAINS(errorFromReading(server.url("group.zarr/holes")), "access to \"1.0\" is denied");
    }

    void whatIsNoStoreSaysWhy() {
        const StoreServer server;
        VERIFY_CONTAINS(errorFromReading(server.url("nothing.png")),
                        "there is no Zarr store at this address");
        VERIFY_CONTAINS(errorFromReading(server.url("group.zarr")), "Add an array's name to the URL");
        const QString error = errorFromReading(server.url("a.zarr?key=secret").insert(7, "me:secret@"));
        QVERIFY2(error.contains("may not hold a user") && !error.contains("secret"), qPrintable(error));
    }

    void aPlaneOfAShardTakesTheIndexAndOneRange() {
        StoreServer server;
        const Dataset shards = opened(server.url("shards.zarr?key=1"));
        server.set();
        QCOMPARE(valuesOf(selected(shards, {.region = Region{{0, 0, 5}, {16, 12, 7}}})), ramp(384, 960));
        QCOMPARE(server.set(), (QStringList{"GET /shards.zarr/c/1/0/0?key=1 bytes=-64 ",
                                            "GET /shards.zarr/c/1/0/0?key=1 bytes=384-1151 "}));
    }

    void manyWholeShardsTakeOneRequestEach() {
        python(R"(
import json, os, struct
os.makedirs('many.zarr/c')
for shard in range(8):
    second = struct.pack('<2q', -1, -1) if shard == 3 else struct.pack('<2q', 33, 1)
    open(f'many.zarr/c/{shard}', 'wb').write(struct.pack('<2q', 32, 1) + second + bytes([2 * shard, 2 * shard + 1]))
codec = {'chunk_shape': [1], 'codecs': ['bytes'], 'index_codecs': ['bytes'], 'index_location': 'start'}
json.dump({'zarr_format': 3, 'shape': [18], 'data_type': 'uint8', 'fill_value': 99, 'chunk_key_encoding': {'name': 'default'},
           'chunk_grid': {'configuration': {'chunk_shape': [2]}}, 'codecs': [{'name': 'sharding_indexed', 'configuration': codec}]},
          open('many.zarr/zarr.json', 'w'))
)");
        StoreServer server;
        const Dataset many = opened(server.url("many.zarr"));
        server.set();
        Values expected = ramp(18);
        expected[7] = expected[16] = expected[17] = 99;
        QCOMPARE(valuesOf(many), expected);
        QCOMPARE(server.set().size(), 9);
        std::filesystem::resize_file("many.zarr/c/5", 33);
        VERIFY_CONTAINS(errorFromReading(server.url("many.zarr")), "the shard is truncated");
    }

    void theCacheServesOnlyWhatHasNotChanged() {
        StoreServer server;
        python("import zarr; zarr.array(np.arange(8, dtype='u1'), store='changing.zarr', chunks=4, "
               "compressor=None)");
        age("changing.zarr", 2);
        QCOMPARE(valuesOf(opened(server.url("changing.zarr"))), ramp(8));
        server.set();
        // The new chunk has the same size, and is older.
        writeFile("changing.zarr/1", "\1\1\1\1");
        age("changing.zarr/1", 3);
        QCOMPARE(valuesOf(opened(server.url("changing.zarr"))), (Values{0, 1, 2, 3, 1, 1, 1, 1}));
        QCOMPARE(server.set().filter(QRegularExpression(R"(GET \S*/\d )")),
                 QStringList{"GET /changing.zarr/1  "});
    }

    void aShardThatChangesWhileOpenIsAnError() {
        const StoreServer server;
        const Dataset shards = opened(server.url("shards.zarr"));
        shards.valuesAt({}, {});
        age("shards.zarr/c/0", 1);
        VERIFY_CONTAINS(errorFrom([&] { shards.valuesAt({}, {0, 0, 2}); }),
                        "has changed since it was opened");
    }

    void aStoreCannotLeadOutOfItself() {
        StoreServer server;
        std::filesystem::create_directory("leading.zarr");
        writeFile("leading.zarr/.zattrs", R"({"multiscales": [{"datasets": [{"path": "../unsaid.zarr"}]}]})");
        VERIFY_CONTAINS(errorFromReading(server.url("leading.zarr")), "outside the store");
        QVERIFY(server.set().filter("unsaid").isEmpty());
    }

    void credentialsGoOnlyToTheirEndpoint() {
        StoreServer server;
        qputenv("AWS_ACCESS_KEY_ID", "someone");
        qputenv("AWS_SECRET_ACCESS_KEY", "secret");
        qputenv("AWS_ENDPOINT_URL", server.url().c_str());
        opened(server.url("unsaid.zarr"));
        QVERIFY(server.set(R"({"where": ".", "times": 99, "fault": 307})").filter("AWS4").isEmpty());
        VERIFY_CONTAINS(errorFromReading("s3://unsaid.zarr"), "HTTP 307");
        const QStringList requests = server.set();
        QVERIFY(!requests.filter("Credential=someone/").isEmpty() && requests.filter("elsewhere").isEmpty());
    }

    void aRealS3ServerIsReadWithAProfile() {
        const QString weed = TEXELSCOPE_PEERS "/s3/bin/weed";
        if (!QFile::exists(weed))
            QSKIP("SeaweedFS is missing. With micromamba on the PATH, tests/run installs it.");
        const QStringList ports = python(R"(
import socket
sockets = [socket.create_server(('127.0.0.1', 0)) for _ in range(8)]
print(*(each.getsockname()[1] for each in sockets))
)")
                                      .split(' ');
        writeFile(
            "s3.json",
            R"({"identities": [{"name": "tester", "actions": ["Admin"], "credentials": [{"accessKey": "key", "secretKey": "se/cret"}]}]})");
        std::filesystem::create_directory("weed");
        QStringList arguments{"server",
                              "-s3",
                              "-dir=weed",
                              "-s3.config=s3.json",
                              "-ip=127.0.0.1",
                              "-ip.bind=127.0.0.1",
                              "-s3.port.iceberg=0",
                              "-master.telemetry=false",
                              "-master.raftHashicorp",
                              "-master.volumeSizeLimitMB=16"};
        for (qsizetype index = 0; const QString service : {"s3", "master", "volume", "filer"})
            for (const char* const kind : {"port", "port.grpc"})
                arguments << QString("-%1.%2=%3").arg(service, kind, ports[index++]);
        QProcess server;
        server.setStandardErrorFile("weed.log");
        server.start(weed, arguments);
        const QScopeGuard stop([&] {
            server.kill();
            server.waitForFinished();
        });
        const std::string endpoint = "http://127.0.0.1:" + ports.front().toStdString();
        python(QString(R"(
import boto3, pathlib, time
s3 = boto3.client('s3', 'us-east-1', endpoint_url='%1', aws_access_key_id='key', aws_secret_access_key='se/cret')
for attempt in range(100):
    try:
        s3.create_bucket(Bucket='data')
        break
    except Exception:
        time.sleep(0.2)
for path in [*pathlib.Path('group.zarr').rglob('*'), *pathlib.Path('shards.zarr').rglob('*')]:
    if path.is_file():
        s3.put_object(Bucket='data', Key=f'a+b/{path}', Body=path.read_bytes())
)")
                   .arg(endpoint.c_str()));
        writeFile("config", "[profile lab]\r\nregion = eu-west-1\r\nservices = own\r\n[services own]\r\ns3 "
                            "=\r\n  endpoint_url = " +
                                endpoint);
        writeFile("credentials", "[lab]\n# Ours\naws_access_key_id=key\naws_secret_access_key = se/cret\n");
        qputenv("AWS_PROFILE", "lab");
        QCOMPARE(valuesOf(opened("s3://data/a+b/shards.zarr")), ramp(1536));
        QCOMPARE(valuesOf(opened("s3://data/a+b/group.zarr", "in here/é", {})), ramp(1536));
        QCOMPARE(valuesOf(opened("s3://data/a+b/group.zarr/holes")), (Values{1, 1, 7, 7}));
        VERIFY_CONTAINS(errorFromReading("s3://other/a.zarr"), "there is no bucket");
        qputenv("AWS_ACCESS_KEY_ID", "key");
        qputenv("AWS_SECRET_ACCESS_KEY", "wrong");
        const QString error = errorFromReading("s3://data/a+b/shards.zarr");
        QVERIFY2(error.contains("SignatureDoesNotMatch") && !error.contains("wrong"), qPrintable(error));
    }
};

const bool remoteZarrTestRegistered = registerTest<RemoteZarrTest>(Runs::Once);

}  // namespace texelscope::test

#include "RemoteZarrTest.moc"
