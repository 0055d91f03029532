#include "core/data/RenderPass.h"
#include "tests/support/Driver.h"
#include "tests/support/Renders.h"
#include "ui/controls/Plot.h"
#include "ui/panels/display/HistogramView.h"

namespace texelscope::test {

class RenderViewingTest : public QObject {
    Q_OBJECT

    /// The largest difference between the window and a picture, at the middles of the texels.
    static int gapTo(const Driver& driver, const QString& picture) {
        const QImage expected(picture);
        const QImage shown = driver.canvas(2).grabFramebuffer();
        int gap = 0;
        for (int x = 0; x < expected.width(); ++x)
            for (int y = 0; y < expected.height(); ++y)
                for (const auto partOf : std::array<int (*)(QRgb), 3>{qRed, qGreen, qBlue})
                    gap = std::max(gap, std::abs(partOf(shown.pixel(driver.pointOf({x, y, 0}))) -
                                                 partOf(expected.pixel(x, y))));
        return gap;
    }

    static void showPass(Driver& driver, const std::string& channel) {
        driver.bench.document.editItem([&](Item& item) {
            const auto group = std::ranges::find(item.groups, channel, &ChannelGroup::name);
            const std::vector<std::string>& names = item.dataset->channelNames;
            item.view.group = group - item.groups.begin();
            item.showAlone(group != item.groups.end()
                               ? std::nullopt
                               : std::optional<int>(std::ranges::find(names, channel) - names.begin()));
        });
        driver.settle();
    }

private Q_SLOTS:
    void initTestCase() {
        python(QString(ocioScript) + R"(
import os
from PIL import Image
random = np.random.default_rng(8)
wide = (2 ** random.uniform(-9, 5, (20, 30, 3))).astype('f4'); np.save('wide', wide)
Image.fromarray(aces(wide)).save('aces.png'); Image.fromarray(viewed(wide, 'ACEScg', 'Film')).save('film.png')
y, x = np.mgrid[:40, :48]; inside = x < 30
passes = [x / 48] * 3 + [np.where(inside, 50 + y, 1e10), x // 8 + 700, -.6 + 0 * x, 0 * x, .8 + 0 * x, (x - 24) * 2, 0 * x]
np.save('passes', np.stack(passes, -1).astype('f4')); passes[5] = -.5 + 0 * x; np.save('turned', np.stack(passes, -1).astype('f4'))
os.mkdir('frames')
for frame in range(3):
    light = np.full((40, 48, 3), .25 + frame / 8, 'f4'); light[:, 24:] *= 50
    light[7, 9, 1] = 90; light[30, 40, 2] = 40; light[20, 5, 0] = np.nan; np.save(f'frame{frame}', light)
)");
        saveAsExr("wide.npy", "wide.exr");
        for (const std::string name : {"passes", "turned"})
            saveAsExr(name + ".npy", name + ".exr",
                      {"R", "G", "B", "Z", "objectId", "N.X", "N.Y", "N.Z", "motion.U", "motion.V"});
        for (int frame = 0; frame < 3; ++frame)
            saveAsExr(fmt::format("frame{}.npy", frame),
                      fmt::format("frames/shot.{}.exr", 1001 + (2 * frame)));
    }

    void theWindowTonesLightAsOpenColorIoDoes() {
        Driver driver;
        driver.drop({"wide.exr"});
        const QString values = driver.bench.probe.values();
        driver.pick("Tone mapping", "ACES");
        QVERIFY(gapTo(driver, "aces.png") <= 1);
        driver.pick("Tone mapping", "OpenColorIO configuration…");
        driver.answerDialog(QDir().absoluteFilePath("look.ocio"));
        driver.pick("Tone mapping", "Screen / Film");
        QVERIFY(gapTo(driver, "film.png") <= 1);
        QCOMPARE(driver.bench.probe.values(), values);
        QCOMPARE(driver.messages(), "");
    }

    void passesAreKnownByTheirNames() {
        using Kind = RenderPass::Kind;
        for (const auto& [names, kind] : std::vector<std::pair<std::vector<std::string>, Kind>>{
                 {{"diffuse.R", "diffuse.G", "diffuse.B"}, Kind::Light},
                 {{"fluid.R", "fluid.G", "fluid.B"}, Kind::Light},
                 {{"ViewLayer.Depth.Z"}, Kind::Depth},
                 {{"ViewLayer.IndexOB.X"}, Kind::Ids},
                 {{"materialID"}, Kind::Ids},
                 {{"CryptoObject00.r", "CryptoObject00.g", "CryptoObject00.b"}, Kind::Ids},
                 {{"normals.R", "normals.G", "normals.B"}, Kind::Normals},
                 {{"ViewLayer.Vector.X", "ViewLayer.Vector.Y", "ViewLayer.Vector.Z"}, Kind::Motion},
                 {{"P.X", "P.Y", "P.Z"}, Kind::Other}}) {
            Dataset render = opened("wide.exr");
            render.channelNames = names;
            QVERIFY2(renderPassOf(render, 0).kind == kind, names.front().c_str());
        }
    }

    void eachPassHasALookOfItsOwn() {
        Driver driver;
        driver.drop({"passes.exr"});
        driver.type("Exposure", "1");
        showPass(driver, "Z");
        QCOMPARE(driver.item().view.valueTone.range, (ValueRange{50, 89}));
        showPass(driver, "objectId");
        QCOMPARE(driver.colourOf({10, 30, 0}).rgb(), colourOfLabel(701));
        showPass(driver, "N.XYZ");
        const QColor normal = driver.colourOf({10, 30, 0});
        QVERIFY(normal.red() == 51 && std::abs(normal.green() - 127.5) < 1 &&
                std::abs(normal.blue() - 229.5) < 1);
        showPass(driver, "motion.UV");
        QCOMPARE(driver.item().view.valueTone.range, (ValueRange{-48, 48}));
        showPass(driver, "RGB");
        QCOMPARE(driver.item().view.valueTone.range, (ValueRange{0, 0.5}));
    }

    void lightHasALogarithmicHistogramAndRange() {
        Driver driver;
        driver.drop({"wide.exr"});
        const auto& histogram = driver.find<HistogramView>("Histogram");
        QVERIFY(std::abs((histogram.xOf(8) - histogram.xOf(1)) - (histogram.xOf(1) - histogram.xOf(0.125))) <
                1e-6);
        QCOMPARE(driver.bench.analysis.summary()->octaves->total(), 1800);
        driver.find<QCheckBox>("Logarithmic range").click();
        driver.settle();
        driver.type("Low end of the range", "0.001");
        driver.type("High end of the range", "100");
        const double red = valuesOf(opened("wide.exr")).at(3L * ((4 * 30) + 5));
        QVERIFY(std::abs(driver.colourOf({5, 4, 0}).red() - (255 * (std::log10(red) + 3) / 5)) <= 1);
    }

    void measuresFollowThePassOnScreen() {
        Driver driver;
        driver.drop({"passes.exr"});
        driver.drop({"turned.exr"});
        driver.raise("compare");
        driver.pick("Reference", "passes.exr");
        QCOMPARE(driver.bench.comparer.result()->differing, 0);
        QCOMPARE(driver.bench.comparer.result()->flip, 0);
        showPass(driver, "N.XYZ");
        QVERIFY(std::abs(driver.bench.comparer.result()->rootMeanSquare - (0.1 / std::sqrt(3))) < 1e-6);
        VERIFY_CONTAINS(driver.table("Differences"), "N.XYZ");
    }

    void numberedFilesAreFramesWithAnErrorForEach() {
        Driver driver;
        driver.drop({"frames/shot.1001.exr"});
        for (const QStringList& paths :
             {QStringList{"frames/shot.1003.exr", "frames/shot.1005.exr"}, {"frames", "wide.exr"}}) {
            driver.drop(paths);
            QCOMPARE(driver.item().dataset->frameTimes.back(), 1005);
        }
        driver.raise("compare");
        driver.pick("Reference", "shot.1001.exr");
        driver.pick("Comparison", "FLIP error");
        const Values errors = driver.find<Plot>("Error over the frames").series().front().values;
        QVERIFY(errors.size() == 3 && errors[0] == 0 && errors[1] > 0 && errors[2] > errors[1]);
        const QColor none = driver.colourOf({15, 30, 0});
        driver.press(Qt::Key_Period);
        QVERIFY(driver.colourOf({15, 30, 0}).lightness() > none.lightness());
        QVERIFY(!driver.messages().contains("cannot"));
    }

    void firefliesAreListedAndSteppedThrough() {
        Driver driver;
        driver.drop({"frames/shot.1001.exr"});
        for (const Index3& texel : {Index3{5, 20, 0}, Index3{9, 7, 0}, Index3{40, 30, 0}, Index3{5, 20, 0}}) {
            driver.choose("To the Next Extreme Texel");
            QCOMPARE(driver.item().view.framing.crosshair, texel);
        }
        driver.press(QKeySequence("Ctrl+J"));
        VERIFY_CONTAINS(driver.table("List of extreme texels"), "9, 7  G\t90\t0.25");
    }
};

const bool renderViewingTestRegistered = registerTest<RenderViewingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "RenderViewingTest.moc"
