#include "core/engine/graph/Filtered.h"
#include "core/io/Open.h"
#include "core/io/Save.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class WindTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view clean = "2 1 1 2\n\n1.5 -2 3 4 5e-3 6\n\n\n7 8 9 10 11 12.25\n\n\n";

    static QString refusalOfText(const QString& text) {
        writeFile("bad.txt", text.toStdString());
        return errorFromReading("bad.txt");
    }

private Q_SLOTS:
    void anyFloatsComeBackExactlyThroughTheBackEnd() {
        python(R"(
a = np.random.default_rng(1).integers(0, 2**32, (2, 5, 6, 7, 3), 'u4').view('f4').copy()
a[np.isnan(a)] = np.nan; a[0, 0, 0, 0] = np.nan, -np.inf, 1e-45; np.save('bits', a)
)");
        Engine engine(engineOptions());
        const auto through = [&](const char* from, const char* to) {
            save(filtered(engine, graphOf(opened(from), {"dilate:size=1"})).dataset, to, {});
        };
        through("bits.npy", "bits.wind");
        QVERIFY(QFile::copy("bits.wind", "any name"));
        QCOMPARE(opened("any name").layout, (Layout{{{7, 6, 5}, 3, ScalarType::Float32}, 2}));
        through("any name", "back.npy");
        const QString found = python(R"(
a, text = np.load('bits.npy'), open('bits.wind').read()
print(np.array_equal(a, np.load('back.npy'), True), np.array_equal(a.reshape(-1, 21), np.loadtxt('bits.wind', 'f4', skiprows=1), True))
print([bool(line) for line in text.splitlines()] == [1, 0] + (([1] * 6 + [0]) * 5 + [0]) * 2, text.splitlines()[0])
)");
        QCOMPARE(found, "True True\nTrue 7 6 5 2");
    }

    void filesAsPeopleSaveThemReadAsACleanOne() {
        const QString text = QString::fromUtf8(clean.data());
        const auto with = [&](const char* from, const char* to) { return QString(text).replace(from, to); };
        writeFile("clean", clean);
        const Values expected = allValuesOf(opened("clean"));
        QCOMPARE(expected.back(), 12.25);
        for (const QString& variant :
             {with("\n", "\r\n"), with("\n", "\r"), QChar(0xfeff) + text, with(" ", "\t"), with(" ", ","),
              with(" ", ", "), with(" ", "\n"), text.simplified(), "Storm of 3 May\n# nx ny nz nt\n\n" + text,
              "2024 run\n" + text, with(" 3", " +3"), with("1.5", "0.15D+01"),
              QString("2 1 1 2\n1.5 -2 3 4\n5e-3 6 7 8\n9 10 11 12.25")}) {
            writeFile("variant.txt", variant.toStdString());
            QVERIFY2(allValuesOf(opened("variant.txt")) == expected, qPrintable(variant));
        }
        writeFile("odd", "1 1 1 1\nNaN 1e-60 -1e60");
        QCOMPARE(largestDifference(valuesOf(opened("odd")), {std::nan(""), 0, -INFINITY}), 0);
    }

    void aSpreadsheetsCellsAreNumbers() {
        writeFile("cells.csv", "\"2\",\"1\",\"1\",\"1\"\r\"1,000.25\",#N/A,\"-2\"\r#DIV/0!,\"0,5\",NA\r");
        const double none = std::nan("");
        QCOMPARE(largestDifference(valuesOf(opened("cells.csv")), {1000.25, none, -2, none, 0.5, none}), 0);
        VERIFY_CONTAINS(refusalOfText("1 1 1 1\n1,000.25 2 3"), "separators of thousands");
    }

    void aFaultGivesItsLineAndWhatWasExpected() {
        const QString text = QString::fromUtf8(clean.data());
        VERIFY_CONTAINS(refusalOfText(QString(text).replace(" 12.25", "")),
                        "ends in line 6, after 11 of the 12 numbers");
        VERIFY_CONTAINS(refusalOfText(text + "13"), "line 9 goes on after the 12 numbers");
        VERIFY_CONTAINS(refusalOfText(QString(text).replace(" 8", " calm")),
                        "line 6 has \"calm\", where a number");
        VERIFY_CONTAINS(refusalOfText(QString(text).replace('.', ',')),
                        "line 3 has \"1,5\", so it seems to be written with decimal commas");
        VERIFY_CONTAINS(refusalOfText("9000 9000 9000 9\n1 2 3"), "after 3 of the 19683000000000 numbers");
    }

    void linesAreCountedAcrossPieces() {
        python(R"(
rows = ['0.5 1.25 -3'] * 300000
open('long.wind', 'w', newline='\r\n').write('100 100 30 1\n' + '\n'.join(rows)); rows[250000] = '1 x 2'
open('stray.wind', 'w', newline='\r\n').write('100 100 30 1\n' + '\n'.join(rows))
)");
        const Values values = valuesOf(opened("long.wind"));
        QCOMPARE(std::reduce(values.begin(), values.end()), -1.25 * 300'000);
        VERIFY_CONTAINS(errorFromReading("stray.wind"), "line 250002 has \"x\"");
    }

    void numberedFilesAreFramesInTheirNaturalOrder() {
        python(R"(
import os; os.mkdir('run')
for n in (1, 2, 10): np.save(f'run/step{n}', np.full((5, 6, 7), n, 'f4' if n == 2 else 'u1'))
)");
        const Dataset series = opened("run", {.asFrames = true});
        QCOMPARE(series.layout, (Layout{{{7, 6, 5}, 1, ScalarType::Float32}, 3}));
        QCOMPARE((Values{valuesOf(series, {0})[9], valuesOf(series, {1})[9], valuesOf(series, {2})[9]}),
                 (Values{1, 2, 10}));
        python("np.save('run/step11', np.zeros((5, 6, 8)))");
        VERIFY_CONTAINS(errorFromReading("run", {.asFrames = true}),
                        "step11.npy: it does not hold the same as step1.npy");
    }
};

const bool windTestRegistered = registerTest<WindTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "WindTest.moc"
