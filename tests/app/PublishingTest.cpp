#include "tests/support/Commands.h"
#include <QDir>
#include <QImage>
#include <QJsonArray>
#include <QRegularExpression>

namespace texelscope::test {

class PublishingTest : public QObject {
    Q_OBJECT

    /// The texts of an SVG file, by an XML parser.
    static QStringList textsIn(const QString& svg) {
        return python(QString("import xml.etree.ElementTree as T\nfor e in "
                              "T.parse('%1').findall('.//{*}text'): print(e.text)")
                          .arg(svg))
            .split('\n');
    }

    static QString streamOf(const QString& movie) {
        return runProgram("ffprobe", {"-v", "error", "-count_frames", "-show_entries",
                                      "stream=width,height,nb_read_frames", "-of", "csv=p=0", movie})
            .out.trimmed();
    }

    static QStringList filesIn(const QString& folder) {
        return QDir(folder).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

    /// Starts a movie with a script in the place of ffmpeg, or with none at all.
    static void startWith(QProcess& process, const std::string& script) {
        std::filesystem::remove_all("tools");
        for (const char* const folder : {"tools", "out"}) std::filesystem::create_directory(folder);
        if (!script.empty()) {
            writeFile("tools/ffmpeg",
                      "#!/bin/sh\nfor last; do :; done\necho half > \"${last#file:}\"\n" + script);
            std::filesystem::permissions("tools/ffmpeg", std::filesystem::perms::owner_all);
        }
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QDir("tools").absolutePath());
        process.setProcessEnvironment(environment);
        process.start(
            QCoreApplication::applicationDirPath() + "/texelscope",
            QString("render map.nc out/m.mp4 --movie frames --size 600x400 --backend cpu").split(' '));
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import netCDF4, nibabel
with netCDF4.Dataset('map.nc', 'w') as f:
    for name, unit, values in ('time', 'days since 2001-03-01', range(5)), ('lat', 'degrees_north', range(85, -90, -10)), ('lon', 'degrees_east', range(-175, 180, 10)):
        f.createDimension(name, len(values)); v = f.createVariable(name, 'f8', name); v[:] = values; v.units = unit
    v = f.createVariable('w', 'f4', ('time', 'lat', 'lon')); v.units = 'm s-1'; v.long_name = 'Speed <of> "wind" & more'
    speeds = np.zeros((5, 18, 36)) + np.arange(5)[:, None, None]; speeds[0, 5:7, 23:25] = 10; speeds[0, 12:, :6] = np.nan; v[:] = speeds
z, y, x = np.ogrid[-12:12, -16:16, -20:20]
nibabel.Nifti1Image(np.where(x * x + y * y + 2 * z * z < 150, 900, -1000).astype('i2').T, np.diag([2, 2, 3, 1])).to_filename('scan.nii')
)");
    }

    void aMapHasDegreesRoundTicksAndItsUnit() {
        jsonFrom("render map.nc map.svg --range 0.211:10.036 --show contours");
        const QStringList texts = textsIn("map.svg");
        for (const QString text : {"Speed <of> \"wind\" & more", "2001-03-01", "Latitude", "Longitude",
                                   "60°E", "120°W", "30°S", "0°", "2", "10"})
            QVERIFY2(texts.contains(text), qPrintable(text + " in " + texts.join('|')));
        QCOMPARE(texts.filter("(m s⁻¹)").size(), 1);
        jsonFrom("render map.nc map.pdf --width 90");
        VERIFY_CONTAINS(runProgram("pdftotext", {"map.pdf", "-"}).out, "Longitude");
        VERIFY_CONTAINS(runProgram("pdfinfo", {"map.pdf"}).out, "255 x");
    }

    void anAnomalyHasItsOwnQuantityAndDashedNegativeContours() {
        const QString render = "render map.nc --show contours --range -4:4 --quantity <b>w&amp; ";
        jsonFrom(render + "above.svg");
        jsonFrom(render + "around.svg --filter calc:expr=v-5");
        QVERIFY(textsIn("around.svg").contains("<b>w&amp;"));
        QVERIFY(readFile("around.svg").find("stroke-dasharray") != std::string::npos);
        QVERIFY(readFile("above.svg").find("stroke-dasharray") == std::string::npos);
    }

    /// The one bright patch is centred on 60° east and 30° north.
    void ticksAreWhereTheirValuesAre() {
        jsonFrom("render map.nc ticks.svg --range 0:10 --colormap gray");
        QCOMPARE(python(R"(
import base64, io, xml.etree.ElementTree as T
from PIL import Image
root = T.parse('ticks.svg'); image = root.find('.//{*}image'); x, y, width, height = (float(image.get(key)) for key in ('x', 'y', 'width', 'height'))
pixels = np.array(Image.open(io.BytesIO(base64.b64decode(image.get('{http://www.w3.org/1999/xlink}href').split(',')[1]))).convert('L'))
rows, columns = np.nonzero(pixels[:len(pixels) // 2] > 128)
middle = x + width * (columns.mean() + .5) / pixels.shape[1], y + height * (rows.mean() + .5) / pixels.shape[0]
marks = [e for e in root.iter() if e.tag.endswith(('polyline', 'text'))]
foot = lambda label: [float(v) for v in marks[[e.text for e in marks].index(label) - 1].get('points').split()[0].split(',')]
print(abs(foot('60°E')[0] - middle[0]) < 3, abs(foot('30°N')[1] - middle[1]) < 3, round(width / height, 2)))")
                     .trimmed(),
                 "True True 2.0");
    }

    void aFigureHasItsWidthAndItsGround() {
        for (const auto& [ground, colour] :
             {std::pair("white", QColor(Qt::white)), {"black", Qt::black}, {"clear", QColor(0, 0, 0, 0)}}) {
            jsonFrom(QString("render map.nc g.png --force --width 127 --dpi 100 --hide "
                             "title,time,axes,colorbar --ground %1")
                         .arg(ground));
            const QImage figure("g.png");
            QCOMPARE(figure.width(), 500);
            QCOMPARE(figure.dotsPerMeterX(), 3937);
            QVERIFY(std::abs(figure.height() - 256) <= 1);
            // The second place has no values.
            for (const QPoint& pixel : {QPoint(1, 1), QPoint(40, 220)})
                QCOMPARE(figure.pixelColor(pixel), colour);
        }
        VERIFY_CONTAINS(refusalOf("render map.nc big.png --width 1000 --dpi 2400"), "8192");
        VERIFY_CONTAINS(refusalOf("render map.nc big.png --show grid"), "contours");
    }

    void aScanHasScaleBarsAndNoCrosshair() {
        jsonFrom("render scan.nii scan.svg --panes z,y,x,3d --dpi 60 --title Head");
        const QStringList texts = textsIn("scan.svg");
        QCOMPARE(texts.filter(QRegularExpression("^\\d+ mm$")).size(), 3);
        for (const QString text : {"Head", "Axial, z = 36 mm", "L", "S"})
            QVERIFY2(texts.contains(text), qPrintable(texts.join('|')));
        jsonFrom("render scan.nii cross.svg --show crosshair --dpi 60");
        QVERIFY(readFile("cross.svg").find("#f06e64") != std::string::npos);
        QVERIFY(readFile("scan.svg").find("#f06e64") == std::string::npos);
    }

    void ffprobeCountsTheFramesOfEachMovie() {
        jsonFrom("render scan.nii orbit.mp4 --movie orbit --length 7 --size 65x48");
        QCOMPARE(streamOf("orbit.mp4"), "66,48,7");
        jsonFrom("render scan.nii slices.webm --movie slices --view y");
        QCOMPARE(streamOf("slices.webm"), "40,24,32");
        QCOMPARE(jsonFrom("render map.nc figure.mp4 --movie frames --figure --dpi 50")["frames"], 5);
        QVERIFY(streamOf("figure.mp4").endsWith(",5"));
        VERIFY_CONTAINS(refusalOf("render scan.nii o.mp4 --movie frames"), "one frame");
        VERIFY_CONTAINS(refusalOf("render scan.nii o.mp4"), "--movie");
    }

    void aMovieShowsEachFrameInItsColours() {
        for (const QString name : {"frames.webp", "frames.mp4"})
            jsonFrom("render map.nc --movie frames --range 0:4 --colormap viridis --fps 5 " + name);
        QCOMPARE(python(R"(
import matplotlib, subprocess
from PIL import Image, ImageSequence
webp = [(np.array(frame.convert('RGB')), frame.info['duration']) for frame in ImageSequence.Iterator(Image.open('frames.webp'))]
mp4 = np.frombuffer(subprocess.check_output('ffmpeg -v error -i frames.mp4 -f rawvideo -pix_fmt rgb24 -'.split()), 'u1').reshape(5, 18, 36, 3)
expected = 255 * matplotlib.colormaps['viridis'](np.arange(5) / 4)[:, :3]
print([duration for _, duration in webp], [bool(abs(np.array(frames)[:, 1, 3] - expected).max() < 6) for frames in ([frame for frame, _ in webp], mp4)]))")
                     .trimmed(),
                 "[200, 200, 200, 200, 200] [True, True]");
    }

    void aMovieThatFailsOrIsCancelledLeavesNoFile() {
        for (const auto& [script, message] :
             {std::pair("", "not on the PATH"), {"echo No such codec >&2; exit 1", "No such codec"}}) {
            QProcess process;
            startWith(process, script);
            QVERIFY(process.waitForFinished());
            QCOMPARE(process.exitCode(), 2);
            VERIFY_CONTAINS(QString(process.readAllStandardError()), message);
            QCOMPARE(filesIn("out"), QStringList());
        }
        QProcess process;
        startWith(process, ": > started; exec /bin/sleep 100");
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists("started"), 60'000);
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(filesIn("out"), QStringList());
    }
};

const bool publishingTestRegistered = registerTest<PublishingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "PublishingTest.moc"
