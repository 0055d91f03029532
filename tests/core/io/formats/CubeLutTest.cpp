#include "tests/support/Fixtures.h"

namespace texelscope::test {

class CubeLutTest : public QObject {
    Q_OBJECT

    static QString clean() {
        QString text = "TITLE \"warm\"\nLUT_3D_SIZE 2\n";
        for (int row = 0; row < 8; ++row)
            text += QString("%1 %2 %3\n").arg(3 * row).arg((3 * row) + 1).arg((3 * row) + 2);
        return text;
    }

private Q_SLOTS:
    void redIsXAndEveryWayOfSavingReadsTheSame() {
        for (const QString& text :
             {clean(), clean().replace("\n", "\r\n"), clean().replace('\n', '\r'),
              "\ufeff# made by hand\n\n" + clean(), clean().replace(' ', "\t "), clean().trimmed(),
              clean().replace("\n3 ", "\n\n# next\n+3.0e0 ").toLower()}) {
            writeFile("look.cube", text.toStdString());
            QCOMPARE(opened("look.cube").layout.image, (ImageShape{{2, 2, 2}, 3, ScalarType::Float32}));
            QCOMPARE(valuesOf(opened("look.cube")), ramp(24));
        }
    }

    void aShaperComesBeforeItsCubeAndTheDomainIsTheGeometry() {
        writeFile("two.cube", ("LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE -1 3\n" +
                               clean().replace("SIZE 2\n", "SIZE 2\n0 0 0\n1 1 1\n4 4 4\n"))
                                  .toStdString());
        const Contents contents = openPath("two.cube");
        QCOMPARE(valuesOf(contents.datasets.at(0)).back(), 4);
        QCOMPARE(contents.datasets[0].geometry.worldPosition({2, 0, 0}).x, 3);
        QCOMPARE(valuesOf(contents.datasets.at(1)), ramp(24));
    }

    void faultsAreNamedWithTheirLine() {
        for (const auto& [text, cause] : {std::pair(clean().replace("3 4 5", "3,5 4,5 5,5"), "decimal comma"),
                                          {clean().replace("3 4 5", "3 4"), "line 4"},
                                          {clean() + "1 1 1\n", "line 11"},
                                          {clean().remove("21 22 23\n"), "7 rows of 8"},
                                          {clean().replace("SIZE 2", "SIZE 2000"), "truncated"}}) {
            writeFile("bad.cube", text.toStdString());
            VERIFY_CONTAINS(errorFromReading("bad.cube"), cause);
        }
    }
};

const bool cubeLutTestRegistered = registerTest<CubeLutTest>(Runs::Once);

}  // namespace texelscope::test

#include "CubeLutTest.moc"
