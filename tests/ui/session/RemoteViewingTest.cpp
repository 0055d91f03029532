#include "core/io/Save.h"
#include "tests/support/Commands.h"
#include "tests/support/Driver.h"
#include "tests/support/StoreServer.h"

namespace texelscope::test {

class RemoteViewingTest : public QObject {
    Q_OBJECT

    static void openUrl(Driver& driver, const std::string& url) {
        driver.choose("Open URL…");
        auto* const dialog = driver.window.findChild<QInputDialog*>();
        dialog->setTextValue(QString::fromStdString(url));
        dialog->accept();
        driver.settle();
    }

private Q_SLOTS:
    void initTestCase() {
        python("np.save('wide.npy', np.tile(np.arange(8192, dtype='u2'), (4096, 1)))");
        save(opened("wide.npy"), "wide.zarr", {});
    }

    void aPyramidIsShownWithoutDownloadingItsFinestLevel() {
        StoreServer server;
        Driver driver;
        openUrl(driver, server.url("wide.zarr"));
        QCOMPARE(driver.messages(), "");
        QVERIFY(driver.colourOf({1000, 1000, 0}).red() < 50 && driver.colourOf({7000, 1000, 0}).red() > 200);
        const Index3 chunk = driver.item().dataset->source->chunkSize();
        const std::int64_t chunks = (driver.item().size() / chunk).product();
        QStringList finest = server.set().filter("GET /wide.zarr/0/0");
        finest.removeDuplicates();
        QVERIFY2(finest.size() < chunks / 4, qPrintable(finest.join('\n')));
    }

    void aCommandLeavesAllItsDownloadsInTheCache() {
        QCOMPARE(runProgram("find", {"wide.zarr", "-exec", "touch", "-d", "yesterday", "{}", "+"}).status, 0);
        StoreServer server;
        for (const bool isFirst : {true, false}) {
            QCOMPARE(texelscope("stats " + QString::fromStdString(server.url("wide.zarr"))).status, 0);
            QCOMPARE(server.set().filter("GET /wide.zarr/0/0").isEmpty(), !isFirst);
        }
    }

    void aWorkspaceAsksBeforeItConnectsAndKeepsNoSecret() {
        StoreServer server;
        {
            Driver driver;
            openUrl(driver, server.url("wide.zarr?signature=secret"));
            driver.choose("Save the Workspace");
            driver.answerDialog("far.texelscope");
        }
        QVERIFY(readFile("far.texelscope").find("secret") == std::string::npos);
        server.set();
        VERIFY_CONTAINS(refusalOf("render far.texelscope far.png"), "--connect");
        Driver driver;
        driver.drop({"far.texelscope"});
        VERIFY_CONTAINS(driver.messages(),
                        "wants to read " + QString::fromStdString(server.url("wide.zarr")));
        QCOMPARE(server.set(), QStringList());

        driver.find<QAbstractButton>("Connect").click();
        driver.settle();
        QCOMPARE(driver.item().size(), (Index3{8192, 4096, 1}));
        QCOMPARE(texelscope("render far.texelscope far.png --connect").status, 0);
    }

    void commandsAndPythonReadAUrl() {
        const StoreServer server;
        const QString url = QString::fromStdString(server.url("wide.zarr"));
        QCOMPARE(texelscope("diff --level 0 wide.npy " + url).status, 0);
        QCOMPARE(texelscope(
                     QString("filter wide.npy none.npy calc:expr=v-w --with w=%1 --region 0:9,0:9").arg(url))
                     .status,
                 0);
        QCOMPARE(withPackage(QString("print(np.array_equal(texelscope.read('%1').array.squeeze(), "
                                     "np.load('wide.npy')), np.load('none.npy').any())")
                                 .arg(url)),
                 "True False");
    }
};

const bool remoteViewingTestRegistered = registerTest<RemoteViewingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "RemoteViewingTest.moc"
