#include "core/io/Save.h"
#include "tests/support/Commands.h"
#include "tests/support/Reading.h"

#include <QJsonArray>

namespace texelscope::test {
namespace {

Values valuesIn(const QString& file) {
    return allValuesOf(opened(file.toStdString()));
}

}  // namespace

/// The options --with and --channels, as a user gives them.
class NamedInputsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import os, nibabel, netCDF4
random = np.random.default_rng(1)
def noise(*shape): return random.integers(0, 999, shape).astype('i2')
a, b, flat = noise(7, 9, 11), noise(7, 9, 11), noise(9, 11)
for name, value in {'a': a, 'b': b, 'b#1': b, 'flat': flat, 'a-b': a - b, 'cut': (a - b)[1:4, 2:9, 3:8],
                    'cut-flat': (a - flat)[1:4, 2:9, 3:8], 'small': b[1:4, 2:9, 3:8]}.items(): np.save(name + '.npy', value)
np.savez('both.npz', first=a, second=b); a.tofile('a.bin'); b.tofile('b.bin')
affine = nibabel.affines.from_matvec(np.diag([0.5, 1, 2]), [3, 4, 5])
nibabel.Nifti1Image(a.T, affine).to_filename('a.nii')
nibabel.Nifti1Image(b.T, affine).as_reoriented(np.array([[2, -1], [0, 1], [1, -1]])).to_filename('turned.nii')
affine[0, 3] += 0.2; nibabel.Nifti1Image(b.T, affine).to_filename('moved.nii')
blocks = np.kron([[[3, 700], [90, 3]]], np.ones((7, 6, 6))).astype('i2')
nibabel.Nifti1Image(blocks.T, affine).to_filename('labels.nii')

series, dark = noise(3, 5, 6, 7, 3), noise(3, 5, 6, 7, 3)
np.save('series', series); np.save('dark', dark); np.save('picked', (series - dark)[2][..., [2, 0]])
np.save('green', series[..., 1])
for folder in 'stacks', 'darks', 'results': os.mkdir(folder)
for name, value, partner in ('one', a, b), ('two', b, a):
    np.save(f'stacks/{name}', value); np.save(f'darks/{name}', partner); np.save(name, value - partner - flat)

tas = random.normal(280, 5, (6, 9, 11)).astype('f4'); tas[2, 3, 4] = np.nan
with netCDF4.Dataset('tas.nc', 'w') as file:
    for name, length in zip(('time', 'lat', 'lon'), tas.shape):
        file.createDimension(name, length); file.createVariable(name, 'f8', name)[:] = np.arange(length)
    file['time'].units = 'days since 2000-01-01'
    file.createVariable('tas', 'f4', ('time', 'lat', 'lon'), fill_value=-999)[:] = np.ma.masked_invalid(tas)
np.save('anomaly', tas - np.nanmean(tas, 0, 'f8'))
)");
    }

    void anotherInputIsReadAndCutLikeTheMainOne_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("expected");
        const QString region = " --region 3:8,2:,1:4";
        QTest::newRow("a file") << "a.npy --with b=b.npy" << "a-b.npy";
        QTest::newRow("a # in its name") << "a.npy --with b=b#1.npy" << "a-b.npy";
        QTest::newRow("a dataset") << "a.npy --with b=both.npz#second" << "a-b.npy";
        QTest::newRow("both raw") << "a.bin --raw int16:11x9x7 --with b=b.bin" << "a-b.npy";
        QTest::newRow("one raw") << "a.bin --raw int16:11x9x7 --with b=b.npy" << "a-b.npy";
        QTest::newRow("a corrected grid") << "a.nii --spacing 3 --with b=a.nii" << "";
        QTest::newRow("a region") << "a.npy --with b=b.npy" + region << "cut.npy";
        QTest::newRow("a region of a plane") << "a.npy --with b=flat.npy" + region << "cut-flat.npy";
        QTest::newRow("a region in another order") << "a.nii --with b=turned.nii" + region << "cut.npy";
        QTest::newRow("a frame and channels")
            << "series.npy --axes tzyxc --with b=dark.npy --frame 2 --channels 2,0" << "picked.npy";
    }

    void anotherInputIsReadAndCutLikeTheMainOne() {
        QFETCH(const QString, arguments);
        QFETCH(const QString, expected);
        jsonFrom("filter " + arguments + " out.npy calc:expr=v-b --force");
        QCOMPARE(valuesIn("out.npy"), expected.isEmpty() ? Values(7UL * 9 * 11) : valuesIn(expected));
    }

    void anInputThatIsNotCutIsRefusedOrWarnedOf() {
        VERIFY_CONTAINS(refusalOf("filter a.nii no.npy calc:expr=v-b --with b=moved.nii --region 3:8,2:,1:4"),
                        "regrid");
        VERIFY_CONTAINS(
            texelscope("filter a.npy out.npy calc:expr=v-b --with b=small.npy --region 3:8,2:,1:4 --force")
                .errors,
            "--region has not cut it");
    }

    void chosenChannelsPairByName() {
        const auto write = [](const char* file, const std::vector<std::string>& names, const Values& values) {
            Dataset dataset = datasetOf({{2, 1, 1}, std::ssize(names), ScalarType::Float32}, values);
            dataset.channelNames = names;
            save(dataset, file, {});
        };
        write("main.exr", {"DAPI", "GFP"}, {10, 20, 30, 40});
        write("other.exr", {"Cy5", "DAPI"}, {1, 2, 3, 4});
        jsonFrom("filter main.exr out.npy calc:expr=v-b --with b=other.exr --channels DAPI --force");
        QCOMPARE(valuesIn("out.npy"), (Values{8, 26}));
        VERIFY_CONTAINS(refusalOf("filter main.exr no.npy calc:expr=v-b --with b=other.exr --channels GFP"),
                        "no channel GFP");
    }

    void aMaskThatItsFileDoesNotMarkIsInvertedAsOne() {
        jsonFrom("filter labels.nii mask.nii calc:expr=v>100");
        jsonFrom("filter labels.nii outside.nii calc:expr=where(v>100,0,v)");
        jsonFrom("filter labels.nii masked.nii calc:expr=where(~m,v,0) --with m=mask.nii");
        QCOMPARE(valuesIn("masked.nii"), valuesIn("outside.nii"));
    }

    void aBadArgumentIsRefused() {
        for (const auto& [arguments, message] : {std::pair("--with b.npy", "NAME=FILE"),
                                                 {"--with input=b.npy", "input"},
                                                 {"--with b=b.npy --with b=a.npy", "twice"},
                                                 {"--with b=none.npy", "none.npy"},
                                                 {"--with b=both.npz#third", "second"},
                                                 {"--channels 1", "no channel"}})
            VERIFY_CONTAINS(refusalOf(QString("filter a.npy no.npy abs ") + arguments), message);
    }

    void forceSparesEveryInput() {
        const std::string before = readFile("b.npy");
        VERIFY_CONTAINS(refusalOf("filter a.npy b.npy calc:expr=v-b --with b=b.npy --force"),
                        "would destroy");
        QVERIFY(readFile("b.npy") == before);
        jsonFrom("render b.npy b.png");
        VERIFY_CONTAINS(refusalOf("render a.npy b.png --with b=b.png --force"), "would destroy");
        jsonFrom("convert b.npy b.zarr");
        VERIFY_CONTAINS(refusalOf("blocks a.npy store calc:expr=v-b --with b=b.zarr --target b.zarr --force"),
                        "would destroy");
    }

    void eachFileHasItsNamesakeAndTheSharedInput() {
        jsonFrom("filter stacks results/{name}.npy calc:expr=v-dark-flat --each --with dark=darks/{name}.npy "
                 "--with flat=flat.npy");
        QCOMPARE(valuesIn("results/one.npy"), valuesIn("one.npy"));
        QCOMPARE(valuesIn("results/two.npy"), valuesIn("two.npy"));
    }

    void anAnomalyOverTimeEqualsNumpys() {
        jsonFrom("filter tas.nc anomaly.nc project:axis=t,mode=mean,as=usual calc:expr=input-usual");
        QCOMPARE(opened("anomaly.nc").layout.frames, 6);
        QVERIFY(largestDifference(valuesIn("anomaly.nc"), valuesIn("anomaly.npy")) < 1e-4);
    }

    void anotherInputThatLooksLikeLabelsIsNotBlended() {
        VERIFY_CONTAINS(
            texelscope("filter a.nii atlas.npy regrid:from=atlas,like=input --with atlas=labels.nii").errors,
            "atlas look like labels");
        for (const double value : valuesIn("atlas.npy"))
            QVERIFY(value == 0 || value == 3 || value == 90 || value == 700);
    }

    void renderShowsTheResultOfSeveralInputs() {
        jsonFrom("render a.npy made.png --with b=b.npy --filter calc:expr=v-b --region 3:8,2:,1:4 --range "
                 "-999:999 --colormap gray");
        jsonFrom("render cut.npy right.png --range -999:999 --colormap gray");
        QCOMPARE(valuesIn("made.png"), valuesIn("right.png"));
    }

    void aJobChangesWithItsOtherInputsAndItsChannels() {
        const auto jobOf = [](const QString& options) {
            return jsonFrom("blocks series.npy store calc:expr=v-b --plan --axes tzyxc " + options)["job"]
                .toString();
        };
        writeFile("copy.npy", readFile("dark.npy"));
        const QSet<QString> jobs{jobOf("--with b=copy.npy"), jobOf("--with b=copy.npy"),
                                 jobOf("--with b=copy.npy --channels 0"),
                                 jobOf("--with b=copy.npy --channels 1")};
        QCOMPARE(jobs.size(), 3);
        QTest::qSleep(15);  // A file's time has steps of some milliseconds.
        writeFile("copy.npy", readFile("series.npy"));
        QVERIFY(!jobs.contains(jobOf("--with b=copy.npy")));
    }

    void everyCommandTakesChannels() {
        const QString input = " series.npy --axes tzyxc --channels 1 ";
        const double first = valuesIn("green.npy").front();
        QCOMPARE(jsonFrom("info" + input)["channels"].toInt(), 1);
        QCOMPARE(jsonFrom("stats" + input).value("channels")[0]["name"].toString(), "1");
        QCOMPARE(jsonFrom("probe" + input + "--at 0,0,0").value("values")[0].toArray(), QJsonArray{first});
        QCOMPARE(jsonFrom("sample" + input + "--at 0.5,0.5,0.5").value("values")[0].toArray(),
                 QJsonArray{first});
        jsonFrom("convert" + input + "green.nrrd");
        QCOMPARE(allValuesOf(opened("green.nrrd")), allValuesOf(opened("green.npy", {.axes = "tzyx"})));
    }

    void theHelpExplainsNamesUnitsAndExpressions() {
        const QString help = texelscope("filter --help").out;
        for (const char* part : {"as=NAME", "from=NAME", "like=input", "sigma=1.5um", "atan2"})
            VERIFY_CONTAINS(help, part);
    }
};

const bool namedInputsTestRegistered = registerTest<NamedInputsTest>(Runs::Once);

}  // namespace texelscope::test

#include "NamedInputsTest.moc"
