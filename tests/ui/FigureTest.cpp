#include "core/view/figures/Contours.h"
#include "core/view/figures/Ticks.h"
#include "core/view/pictures/Picture.h"
#include "tests/support/Commands.h"
#include "tests/support/Driver.h"
#include "tests/support/Renders.h"
#include "ui/dialogs/PictureDialog.h"
#include <numbers>

namespace texelscope::test {

class FigureTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(QString(ocioScript) + R"(
z, y, x = np.ogrid[-8:8, -12:12, -16:16]; np.save('ball', np.sqrt(x * x + y * y + z * z).astype('f4')); np.save('core', (x * x + y * y + z * z < 20).astype('u1'))
for name, gain in ('light', 1), ('dim', .7): np.save(name, (gain * np.random.default_rng(1).random((40, 60, 3)) * 4).astype('f4'))
)");
        for (const std::string name : {"light", "dim"}) saveAsExr(name + ".npy", name + ".exr");
    }

    void ticksAreRound() {
        QCOMPARE(Ticks::within({0.211, 10.036}, 6).labels.join(' '), "2 4 6 8 10");
        QCOMPARE(Ticks::within({-0.31, 0.3}, 4).labels.join(' '), "−0.2 0.0 0.2");
        QCOMPARE(Ticks::within({-0.5, 2.5}, 9, Ticks::Measure::Whole).labels.join(' '), "0 1 2");
        QCOMPARE(Ticks::within({-1, 359}, 4, Ticks::Measure::Longitude).labels.join(' '),
                 "0° 90°E 180° 90°W");
        const Ticks small = Ticks::within({0, 3e-5}, 3);
        QCOMPARE(small.labels.join(' ') + ' ' + small.factor, "0 1 2 3 × 10⁻⁵");
        QCOMPARE(Ticks::of({.range = {0.003, 200}, .isLogarithmic = true}, 6).labels.join(' '),
                 "10⁻² 10⁻¹ 10⁰ 10¹ 10²");
        QCOMPARE(Ticks::of({.range = {3, 60}, .isLogarithmic = true}, 6).labels.join(' '), "5 10 20 50");
    }

    void contoursOfDistancesAreCircles() {
        std::vector<float> values;
        for (int y = 0; y < 60; ++y)
            for (int x = 0; x < 80; ++x)
                values.push_back(
                    static_cast<float>(std::min(std::hypot(x - 25.3, y - 30.1), std::hypot(x - 79, y - 30))));
        const std::vector<QPolygonF> lines = contoursOf(values, {80, 60}, 20.5);
        QCOMPARE(lines.size(), 2);
        for (const QPolygonF& line : lines) {
            QPainterPath path;
            path.addPolygon(line);
            QVERIFY(std::abs(path.length() - ((line.isClosed() ? 2 : 1) * std::numbers::pi * 20.5)) < 0.1);
        }
        QVERIFY(lines.front().isClosed() != lines.back().isClosed());
    }

    void theDialogPreviewsWhatItSaves() {
        Driver driver;
        driver.drop({"ball.npy"});
        driver.choose("Export a Picture…");
        const auto* const dialog = driver.window.findChild<PictureDialog*>();
        driver.pick("View", "All panes");
        driver.find<QSpinBox>("Width").setValue(127);
        driver.find<QSpinBox>("Resolution").setValue(100);
        driver.settle();
        const QImage plain = dialog->preview();
        driver.find<QCheckBox>("Show: Contours").click();
        driver.settle();
        const QImage previewed = dialog->preview();
        QVERIFY(previewed != plain);
        driver.find<QAbstractButton>("Save the picture").click();
        driver.answerDialog("ball.png");
        QCOMPARE(previewed.width(), 500);
        QCOMPARE(QImage("ball.png"), previewed);
    }

    void theWindowMakesMovies() {
        Driver driver;
        driver.drop({"ball.npy"});
        driver.choose("Export a Movie…");
        driver.pick("View", "All panes");
        driver.pick("Motion", "Through the slices");
        driver.find<QSpinBox>("Width").setValue(320);
        driver.find<QAbstractButton>("Save the movie").click();
        driver.answerDialog("ball.mp4");
        QCOMPARE(runProgram("ffprobe", {"-v", "error", "-count_frames", "-show_entries",
                                        "stream=width,nb_read_frames", "-of", "csv=p=0", "ball.mp4"})
                     .out.trimmed(),
                 "320,16");
    }

    void aMovieOfOneSliceHasItsShapeAndNoCrosshair() {
        Driver driver;
        driver.drop({"ball.npy"});
        driver.choose("Export a Movie…");
        driver.pick("View", "z slice");
        driver.pick("File format", "WebP");
        driver.find<QSpinBox>("Width").setValue(684);
        driver.find<QAbstractButton>("Save the movie").click();
        driver.answerDialog("slices.webp");
        QCOMPARE(python(R"(
from PIL import Image
picture = np.int16(Image.open('slices.webp').convert('RGB'))
print(picture.shape[:2], np.ptp(picture[60:-70, 30:-30], axis=2).max() < 20)
)"),
                 "(544, 684) True");
    }

    void renderGivesTheWindowsPictureOfAWorkspace() {
        Driver driver;
        const auto requireSamePicture = [&](const std::string& name) {
            driver.bench.workspaces.saveAs(name + ".texelscope", doNothing);
            driver.settle();
            jsonFrom(QString("render %1.texelscope %1-seen.png").arg(name.c_str()));
            std::vector<Shot> shots = driver.window.views().shots();
            for (Shot& shot : shots)
                std::tie(shot.size, shot.isAnnotated, shot.background) =
                    std::tuple(shots.front().size, false, Qt::black);
            QCOMPARE(QImage(QString("%1-seen.png").arg(name.c_str())),
                     imageOfPanes(driver.engine, shots, {}));
        };
        driver.drop({"light.exr"});
        driver.drop({"dim.exr"});
        driver.pick("Tone mapping", "ACES");
        driver.bench.stacks.add(Step::parse("lut:file=film.cube"));
        driver.raise("compare");
        driver.pick("Reference", "light.exr");
        driver.pick("Comparison", "Wipe");
        driver.turnWheel(driver.pointOf({10, 10, 0}), 3);
        requireSamePicture("wiped");
        driver.drop({"ball.npy", "core.npy"});
        driver.overlay("core.npy");
        driver.bench.document.edit([](ViewState& view) { view.framing.orbit.yaw = 77; });
        requireSamePicture("scene");
        QCOMPARE(jsonFrom("render scene.texelscope one.png --view 3d --size 90x70")["size"],
                 QJsonArray({90, 70}));

        std::filesystem::remove("core.npy");
        VERIFY_CONTAINS(refusalOf("render scene.texelscope other.png"), "core.npy is missing");
        jsonFrom("render wiped.texelscope other.svg");
    }
};

const bool figureTestRegistered = registerTest<FigureTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "FigureTest.moc"
