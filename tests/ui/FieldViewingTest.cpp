#include "core/view/pictures/Arrows.h"
#include "tests/support/Driver.h"
#include "ui/controls/Plot.h"

namespace texelscope::test {

class FieldViewingTest : public QObject {
    Q_OBJECT

    static QLineF middleArrow(const Driver& driver, int axis) {
        const std::vector<QLineF> arrows = arrowsOf(driver.item(), *driver.canvas(axis).frame());
        return arrows.at(arrows.size() / 2);
    }

    /// Where the 3D view is clearly brighter than its background.
    static QRect litIn3d(const Driver& driver) {
        const QImage picture = driver.window.views().canvas(volumePane).grabFramebuffer();
        QRect lit;
        for (int y = 0; y < picture.height(); ++y)
            for (int x = 0; x < picture.width(); ++x)
                if (qGray(picture.pixel(x, y)) > 50) lit |= QRect(x, y, 1, 1);
        return lit;
    }

    /// The frames that a pane paints while the player runs, until it has painted so many or stops.
    static std::vector<std::int64_t> framesPlayed(Driver& driver, std::size_t count) {
        std::vector<std::int64_t> seen{driver.item().view.subresource.frame};
        const QObject connections;
        connect(&driver.canvas(2), &QOpenGLWidget::frameSwapped, &connections, [&] {
            if (const std::int64_t frame = driver.canvas(2).paintedFrame().value(); frame != seen.back())
                seen.push_back(frame);
        });
        driver.find<QAbstractButton>("Play or pause").click();
        if (!QTest::qWaitFor([&] { return seen.size() >= count || !driver.bench.player.isPlaying(); },
                             60'000))
            return {};
        driver.bench.player.setPlaying(false);
        seen.resize(std::min(seen.size(), count));
        return seen;
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
open('steady.wind', 'w').write('20 16 12 1\n' + '4 3 1\n' * (20 * 16 * 12))
t = np.arange(6, dtype='f4')[:, None, None, None]; np.save('rising', 10 * t + np.arange(64, dtype='f4') / 64 + np.zeros((6, 48, 64, 64), 'f4'))
for name, value in ('east', 3), ('north', 4): np.save(name, np.full((5, 6, 7), value, 'i2'))
np.savez('both', u10=np.ones((6, 7)), v10=np.zeros((6, 7)))
for n in (1, 2, 3): np.save(f'part{n}', np.full((5, 6, 7), n, 'f4'))
)");
    }

    void arrowsHaveYUpwardAndFollowTheExaggeration() {
        Driver driver;
        driver.drop({"steady.wind"});
        const auto slopeOf = [&](int axis) {
            return -middleArrow(driver, axis).dy() / middleArrow(driver, axis).dx();
        };
        QVERIFY(middleArrow(driver, 2).dx() > 0 && std::abs(slopeOf(2) - 0.75) < 1e-4 &&
                std::abs(slopeOf(1) - 0.25) < 1e-4);
        driver.type("Vertical exaggeration", "4");
        QVERIFY(std::abs(slopeOf(2) - 0.75) < 1e-4 && std::abs(slopeOf(1) - 1) < 1e-4);
    }

    /// Both fields have a speed of 13, of which 5 and all 13 lie in their one plane.
    void anArrowInAFieldOfOnePlaneIsThePartInThatPlane() {
        python(
            R"(open('steep.wind', 'w').write('20 16 1 1\n' + '4 3 12\n' * 320); open('flat.wind', 'w').write('20 16 1 1\n' + '12 5 0\n' * 320))");
        Driver driver;
        driver.drop({"flat.wind"});
        const double whole = middleArrow(driver, 2).length();
        driver.drop({"steep.wind"});
        const QLineF arrow = middleArrow(driver, 2);
        QVERIFY(std::abs((arrow.length() / whole) - (5.0 / 13)) < 1e-4);
        QVERIFY(std::abs((arrow.dy() / arrow.dx()) + 0.75) < 1e-4);
    }

    void theColourIsTheMagnitudeTheDirectionOrAComponent() {
        Driver driver;
        driver.drop({"steady.wind"});
        driver.choose("Streamlines");
        QCOMPARE(driver.label("Value"), "5.0990195    u: 4  v: 3  w: 1");
        driver.pick("Colour of the field", "Direction");
        const QColor colour = driver.colourOf({3, 3, 6});
        QVERIFY(lengthOf(Real3{colour.redF(), colour.greenF(), colour.blueF()} -
                         ((normalised({4, 3, 1}) + Real3{1, 1, 1}) / 2)) < 0.005);
        driver.pick("Colour of the field", "Component v");
        QCOMPARE(driver.item().shownChannels(), std::vector{1});
        QCOMPARE(driver.item().view.tone().range, (ValueRange{0, 3}));
    }

    void pathsStartInTheSeedsAndReachTheScreenThroughVertexBuffers() {
        Driver driver;
        driver.drop({"steady.wind"});
        driver.pick("3D mode", "Isosurface");
        driver.choose("Above");
        driver.pick("Seeds", "A new box");
        const QRect before = litIn3d(driver);
        QVERIFY(before.width() > 100);
        const Tile tile = driver.canvas(2).layoutOf(driver.item()).currentTile();
        const Region seeds = areaOf(driver.item(), *driver.bench.measurer.selected()).box;
        const Real3 edge{10.5, static_cast<double>(seeds.end.y), 0};
        driver.drag(driver.canvas(2), Qt::LeftButton, tile.pixelAt(edge).toPoint(),
                    tile.pixelAt(edge + Real3{-7, 5, 0}).toPoint());
        QVERIFY(litIn3d(driver).right() < before.right() - 30);

        driver.choose("Streamlines");
        QVERIFY(litIn3d(driver).isEmpty());
        driver.bench.document.edit([](ViewState& view) { view.field.showsParticles = true; });
        QTRY_VERIFY_WITH_TIMEOUT(
            driver.bench.flow.particles() && driver.bench.flow.particles()->request.paths.tick > 10, 60'000);
        QVERIFY(!litIn3d(driver).isEmpty());
        QCOMPARE(driver.bench.flow.particles()->report.path, driver.bench.renderer.report()->path);
        const auto path = static_cast<int>(driver.bench.flow.particles()->report.path);
        qInfo("vertices by %s", std::string(displayPathNames.at(path)).c_str());
    }

    void scalarsAreCombinedAndAFileOffersItsField() {
        Driver driver;
        driver.drop({"east.npy", "north.npy"});
        driver.raise("field");
        driver.find<QAbstractButton>("Combine").click();
        driver.settle();
        QCOMPARE(driver.label("Value"), "5    east.npy: 3  north.npy: 4");
        driver.press(Qt::Key_F5);
        QCOMPARE(driver.messages() + driver.label("Value").left(1), "5");
        driver.drop({"both.npz"});
        driver.find<QAbstractButton>("Show the field").click();
        driver.settle();
        QCOMPARE(driver.label("Value"), "1    u10: 1  v10: 0");
    }

    void numberedVolumesOfferToBeFrames() {
        Driver driver;
        driver.drop({"part2.npy", "part1.npy", "part3.npy"});
        driver.find<QAbstractButton>("Open as frames").click();
        driver.settle();
        driver.press(Qt::Key_Period);
        QCOMPARE(driver.label("Value"), "2");
        QCOMPARE(driver.bench.document.rowCount(), 1);
    }

    void noFrameIsSkippedWithinABudgetOfAFewFrames() {
        EngineOptions options = engineOptions();
        options.gpuBudget = 16 << 20;
        const ScopedHostBudget budget(onGpu() ? hostBudget() : 5 << 20);
        Driver driver(options);
        driver.drop({"rising.npy"});
        driver.press(QKeySequence("Ctrl+1"));
        driver.bench.stacks.add(Step::parse("scale:gain=2"));
        driver.settle();
        driver.type("Rate", "1000");
        QCOMPARE(framesPlayed(driver, 14),
                 (std::vector<std::int64_t>{0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5, 0, 1}));
        driver.settle();
        QCOMPARE(driver.label("Value").toDouble(), (20 * driver.item().view.subresource.frame) + 1);
        driver.choose("Loop");
        QCOMPARE(framesPlayed(driver, 20).back(), 5);
        QCOMPARE(driver.messages(), "");
    }

    void theRangeAndThePlotCoverEveryFrame() {
        Driver driver;
        driver.drop({"rising.npy"});
        driver.choose("Range over All Frames");
        QCOMPARE(driver.item().view.tone().range, (ValueRange{0, 50 + (63 / 64.0)}));
        driver.raise("measure");
        QCOMPARE(driver.find<Plot>("Values over time").series().at(0).values,
                 (Values{0.5, 10.5, 20.5, 30.5, 40.5, 50.5}));
        driver.bench.stacks.add(Step::parse("scale:gain=2"));
        driver.choose("Export the Values over Time…");
        driver.answerDialog("course.csv");
        QCOMPARE(python("print(np.loadtxt('course.csv', delimiter=',', skiprows=1)[-2:].tolist())"),
                 "[[4.0, 81.0], [5.0, 101.0]]");
    }
};

const bool fieldViewingTestRegistered = registerTest<FieldViewingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "FieldViewingTest.moc"
