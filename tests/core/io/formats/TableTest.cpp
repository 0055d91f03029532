#include "tests/support/Reading.h"

namespace texelscope::test {

class TableTest : public QObject {
    Q_OBJECT

    static Dataset tableOf(const QString& text) {
        writeFile("table.csv", text.toStdString());
        return opened("table.csv");
    }

    static QString refusalOfText(const QString& text) {
        return errorFrom([&] { tableOf(text); });
    }

    /// A row of points with these cells as their values.
    static QString rowOf(const QStringList& cells, const QString& delimiter) {
        QString text = QStringList{"x", "y", "value\n"}.join(delimiter);
        for (int x = 0; const QString& cell : cells)
            text += QStringList{QString::number(x++), "0", cell + "\n"}.join(delimiter);
        return text;
    }

private Q_SLOTS:
    void aTableMayHaveUnitsAndRemarks() {
        const QString text =
            "x,y,heat,note\nmm,mm,K,-\n0,0,1,checked\n2,0,2,\n0,3,3,not yet\n2,3,4,checked\n";
        writeFile("noted.csv", text.toStdString());
        const Dataset table = opened("noted.csv");
        QCOMPARE(valuesOf(table), (Values{1, 2, 3, 4}));
        QCOMPARE(table.channelNames, std::vector<std::string>{"heat"});
        QCOMPARE(table.geometry.unit, "mm");
        VERIFY_CONTAINS(warningsOf(table), "Column 4, \"note\", was left out");
        VERIFY_CONTAINS(refusalOfText("x,y,z\n0,0,0\n1,0,0\n"), "no column of values");
        VERIFY_CONTAINS(refusalOfText("x,y,v\n0,0,5 K\n1,0,6\n"), "line 2 has \"5 K\"");
        VERIFY_CONTAINS(refusalOfText(QString(text).replace("0,0,1,checked", "0,0,high,")),
                        "line 3 has \"high\"");
        VERIFY_CONTAINS(refusalOfText(QString(text).replace("0,0,1,checked", "?,0,1,")), "line 3 has \"?\"");
    }

    void aTableIsItsGridInAnyOrderAndDialect() {
        python(R"(
z, y, x = np.meshgrid([1, 2], [1, 2, 4.5], [1, 3, 5, 7], indexing='ij')
rows = np.stack([x, y, z, x + 10 * y + 100 * z], -1).reshape(-1, 4)
np.savetxt('whole.txt', rows, '%g'); rows = np.random.default_rng(2).permutation(rows)
np.savetxt('plain.txt', rows); np.savetxt('comma.csv', rows, '%g', ',', '\r\n', 'x,y,z,heat', comments='')
np.savetxt('turned.tsv', rows[:, ::-1], '%g', '\t', header='"heat"\t"Z [m]"\t"Y [m]"\t"X [m]"', comments='')
open('excel.csv', 'w', encoding='utf-8-sig').write(open('comma.csv').read().replace(',', ';').replace('.', ','))
np.savetxt('holes.txt', rows[1:]); np.savetxt('twice.txt', np.vstack([rows, rows[3]]))
np.savetxt('cloud.csv', np.random.default_rng(3).random((50, 4)), delimiter=',')
)");
        for (const char* name : {"whole.txt", "plain.txt", "comma.csv", "turned.tsv", "excel.csv"}) {
            const Dataset table = opened(name);
            QCOMPARE(table.layout.image.size, (Index3{4, 3, 2}));
            QCOMPARE(table.coordinates[1]->values, (Values{1, 2, 4.5}));
            QCOMPARE((std::array{valuesOf(table)[1], valuesOf(table).back(), table.geometry.spacing.x}),
                     (std::array{113.0, 252.0, 2.0}));
        }
        QCOMPARE(opened("turned.tsv").channelNames.front() + opened("turned.tsv").geometry.unit, "heatm");
        VERIFY_CONTAINS(errorFromReading("cloud.csv"), "scattered points");
        VERIFY_CONTAINS(errorFromReading("holes.txt"), "incomplete grid");
        VERIFY_CONTAINS(errorFromReading("twice.txt"), "lines 4 and 25 are for the same point");
    }

    void whatPythonsWriterQuotesComesBackWithAnyLineEnds() {
        python(R"(
import csv
rows = [['note', 'x', 'y', 'heat, "dry"\n(K)']] + [[note, n % 2, n // 2, n + 0.5] for n, note in enumerate(['', 'a, b; c', 'two\nlines', '"1" 2'])]
for n in range(24):
    with open(f'quoted{n}.csv', 'w', newline='') as file:
        csv.writer(file, delimiter=',;\t'[n % 3], lineterminator=['\n', '\r\n', '\r', '\r\r\n'][n // 6], quoting=csv.QUOTE_ALL if n % 2 else csv.QUOTE_NONNUMERIC).writerows(rows)
)");
        for (int index = 0; index < 24; ++index) {
            const Dataset table = opened("quoted" + std::to_string(index) + ".csv");
            QCOMPARE(valuesOf(table), ramp(4, 0.5));
            QCOMPARE(table.channelNames.front(), "heat, \"dry\" (K)");
        }
    }

    void thousandsAreToldFromDecimalsByTheOtherNumbers() {
        for (const QString& text :
             {rowOf({"\"1,250\"", "\"-1,234,567.5\""}, ","), rowOf({"1.250", "-1.234.567,5"}, ";"),
              rowOf({"1 250", "\u22121\u202f234\u202f567,5"}, "\t"), rowOf({"1'250", "-12,34,567.5"}, ";")})
            QCOMPARE(valuesOf(tableOf(text)), (Values{1250, -1234567.5}));
        for (const QString& text : {rowOf({"1,250", "2,500"}, ";"), rowOf({"1.250", "2.500"}, ";"),
                                    rowOf({"\"1,250\"", "\"2,5\""}, ",")})
            QCOMPARE(valuesOf(tableOf(text)), (Values{1.25, 2.5}));
        QCOMPARE(valuesOf(tableOf(rowOf({"950", "\"1,250\""}, ","))), (Values{950, 1250}));
        VERIFY_CONTAINS(refusalOfText(rowOf({"1,250", "2,500"}, "\t")),
                        "line 2 has \"1,250\", whose comma may be");
        VERIFY_CONTAINS(refusalOfText(rowOf({"950", "1.250"}, ";")),
                        "line 3 has \"1.250\", whose point may be");
    }

    void marksOfNoValueAreNanEvenAtTheStartOfARow() {
        for (const QString mark : {"#N/A", "#DIV/0!", "#VALUE!", "#NAME?", "#NV", "NULL", "n/a", "-", ""}) {
            const Values values =
                valuesOf(tableOf(QString("v,x,y\n%1,0,0\n# remark\n2,1,0\n%1,2,0\n").arg(mark)));
            QVERIFY2(largestDifference(values, {std::nan(""), 2, std::nan("")}) == 0, qPrintable(mark));
        }
        VERIFY_CONTAINS(refusalOfText("x,y,v\n0,0,1\n#N/A,0,2\n"), "line 3 has \"#N/A\", where a coordinate");
    }

    void datesAreTheTimesOfFrames() {
        const Values expected{1709164800, 1709251200 + 5400};
        for (const char* text : {"time,x,y,v\n2024-03-01T03:30+02:00,0,0,2\n2024-02-29,0,0,1\n",
                                 "x;y;day;v\n0;0;2024-02-29 00:00:00Z;1\n0;0;2024/03/01 1:30:00.0;2\n",
                                 "date time x y v\n2024-02-29 00:00 0 0 1\n2024-03-01 01:30 0 0 2\n"}) {
            const Dataset table = tableOf(text);
            QCOMPARE(allValuesOf(table), (Values{1, 2}));
            QCOMPARE(table.frameTimes, expected);
            VERIFY_CONTAINS(QString::fromStdString(timeText(expected.back(), table.timeUnit, "")),
                            "2024-03-01 01:30");
        }
        VERIFY_CONTAINS(warningsOf(tableOf("x,y,v,seen\n0,0,1,2024-01-01\n1,0,2,2024-01-02\n")),
                        "\"seen\", was left out");
        VERIFY_CONTAINS(refusalOfText("x,y,v,time\n0,0,1,01/02/2024\n"),
                        "line 2 has \"01/02/2024\", where a number or a time");
    }

    void rowNumbersWithNoNameAreLeftOutAndNamed() {
        for (const char* text :
             {",x,y,v\n0,0,0,5\n1,1,0,6\n", "\"x\" \"y\" \"v\"\n\"1\" 0 0 5\n\"2\" 1 0 6\n"}) {
            QCOMPARE(valuesOf(tableOf(text)), (Values{5, 6}));
            VERIFY_CONTAINS(warningsOf(tableOf(text)), "Column 1 was left out");
        }
    }
};

const bool tableTestRegistered = registerTest<TableTest>(Runs::Once);

}  // namespace texelscope::test

#include "TableTest.moc"
