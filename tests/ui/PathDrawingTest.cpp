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

    /// The lines are green to yellow, and the volume is blue.
    void aVolumeHidesTheStreamlinesInsideIt() {
        python("np.save('steady', np.broadcast_to(np.float32([4, 3, 0]), (12, 16, 20, 3)))");
        Driver driver;
        driver.drop({"steady.npy"});
        const auto greenAt = [&](double opacity) {
            driver.bench.document.edit(
                [&](ViewState& view) { view.transfer = {{{0, opacity, 0x0000ff}, {1, opacity, 0x0000ff}}}; });
            driver.settle();
            const QImage picture = driver.window.views().canvas(volumePane).grabFramebuffer();
            int count = 0;
            for (int y = 0; y < picture.height(); ++y)
                for (int x = 0; x < picture.width(); ++x) count += qGreen(picture.pixel(x, y)) > 100 ? 1 : 0;
            return count;
        };
        QVERIFY(greenAt(0) > 10 * greenAt(0.9));
    }
};

const bool pathDrawingTestRegistered = registerTest<PathDrawingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "PathDrawingTest.moc"
