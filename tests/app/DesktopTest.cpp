#include "core/io/Format.h"
#include "tests/support/Commands.h"

#include <QMimeDatabase>
#include <QTest>

namespace texelscope::test {

class DesktopTest : public QObject {
    Q_OBJECT

    /// What bash offers for the last word of a line.
    static QString completionsOf(const QString& line) {
        return runProgram("bash", {"-c", "source completion; COMP_WORDS=(" + line +
                                             "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                                             "_texelscope texelscope \"${COMP_WORDS[-1]}\" "
                                             "\"${COMP_WORDS[-2]}\"; echo ${COMPREPLY[@]}"})
            .out.trimmed();
    }

private Q_SLOTS:
    void theDesktopEntryOffersEveryFormat() {
        const std::string share = QCoreApplication::applicationDirPath().toStdString() + "/../share/";
        const std::string entry = readFile(share + "applications/org.texelscope.Texelscope.desktop");
        const std::string own = readFile(share + "mime/packages/org.texelscope.Texelscope.xml");
        for (const Format& format : formats()) {
            const std::string extension(format.extensions.front());
            // One is a folder, and few tables are grids.
            if (extension == "zarr" || extension == "csv") continue;
            QString type =
                QMimeDatabase()
                    .mimeTypeForFile(QString::fromStdString("a." + extension), QMimeDatabase::MatchExtension)
                    .name();
            if (const std::size_t glob = own.find("*." + extension + '"'); glob != std::string::npos)
                type = QString::fromStdString(own.substr(own.rfind("<mime-type", glob))).section('"', 1, 1);
            QVERIFY2(entry.find(type.toStdString() + ';') != std::string::npos, extension.c_str());
        }
    }

    void bashCompletesCommandsFlagsChoicesAndFiles() {
        writeFile("completion", texelscope("--generate bash").out.toStdString());
        writeFile("lung.mha", "");
        QCOMPARE(completionsOf("texelscope sta"), "stats");
        QCOMPARE(completionsOf("texelscope diff --tol"), "--tolerance");
        QCOMPARE(completionsOf("texelscope stats --backend c"), "cuda cpu");
        QCOMPARE(completionsOf("texelscope --view z lu"), "lung.mha");
    }

    void theManualPageHasEveryFlagOfEveryCommand() {
        const QString page = texelscope("--generate man").out.replace("\\-", "-");
        for (const QString command : {"", "info", "stats", "probe", "sample", "filter", "convert", "diff",
                                      "render", "blocks", "devices"})
            for (const QRegularExpressionMatch& flag : QRegularExpression("\n  (--(?!version)[a-z-]+)")
                                                           .globalMatch(texelscope(command + " --help").out))
                VERIFY_CONTAINS(page, flag.captured(1) + "\\fR");
    }
};

const bool desktopTestRegistered = registerTest<DesktopTest>(Runs::Once);

}  // namespace texelscope::test

#include "DesktopTest.moc"
