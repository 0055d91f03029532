#include "tests/support/Commands.h"
#include "tests/support/Dicom.h"

namespace texelscope::test {

class StudyCommandTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aStudyGivesItsLargestSeriesAndNamesTheOthers() {
        withPydicom(R"(
for z in range(3): dicom(f'study/{z}', flat(z), z)
dicom('study/scout', flat(9), SeriesInstanceUID='1.2.4', SeriesDescription='Scout')
)");
        VERIFY_CONTAINS(texelscope("convert study largest.npy").errors, "There is also \"CT 1 Scout\"");
        QCOMPARE(slicesOf(opened("largest.npy", {.axes = "zyx"})), ramp(3));
        QCOMPARE(texelscope("stats study --dataset \"CT 1 Scout\"").errors, "");
        QCOMPARE(texelscope("filter study filtered.nrrd abs").errors.count("CT 1 Scout"), 1);
    }
};

const bool studyCommandTestRegistered = registerTest<StudyCommandTest>(Runs::Once);

}  // namespace texelscope::test

#include "StudyCommandTest.moc"
