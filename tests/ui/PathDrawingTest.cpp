#include "tests/support/Driver.h"

#include <QOpenGLDebugLogger>

namespace texelscope::test {

class PathDrawingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void streamlinesAreDrawnWithoutAnOpenGlError() {
        python("np.save('steady', np.broadcast_to(np.float32([4, 3, 0]), (12, 16, 20, 3)))");
        Driver driver;
        driver.drop({"steady.npy"});
        SliceCanvas& canvas = driver.canvas(2);
        canvas.makeCurrent();
        QOpenGLDebugLogger logger;
        QVERIFY(logger.initialize());
        QStringList errors;
        connect(&logger, &QOpenGLDebugLogger::messageLogged, this, [&](const QOpenGLDebugMessage& message) {
            if (message.type() == QOpenGLDebugMessage::ErrorType) errors << message.message();
        });
        logger.startLogging(QOpenGLDebugLogger::SynchronousLogging);
        const QImage withLines = canvas.grabFramebuffer();
        canvas.makeCurrent();
        logger.stopLogging();
        QCOMPARE(errors, QStringList());

        driver.choose("Streamlines");
        QVERIFY(canvas.grabFramebuffer() != withLines);
        QCOMPARE(driver.messages(), "");
    }
};

const bool pathDrawingTestRegistered = registerTest<PathDrawingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "PathDrawingTest.moc"
