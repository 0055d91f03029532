#include "core/view/Wording.h"

#include <QFile>
#include <QTextDocument>

#include "core/base/Errors.h"
#include "core/base/Pattern.h"
#include "core/data/geometry/Coordinates.h"
#include <cmath>

namespace texelscope {

QString qt(std::string_view utf8) {
    return QString::fromUtf8(QByteArrayView(utf8));
}
QString qtPath(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}
std::filesystem::path stdPath(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

QString textOf(const std::exception_ptr& failure) {
    return qt(messageOf(failure));
}

QString plainTip(const QString& text) {
    return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}
QString plainCaption(QString text) {
    return text.replace('&', "&&").replace('\t', ' ');
}

QString plainTitle(QString text) {
    return text.replace("[*]", "[*][*]");
}

QString capitalised(const QString& text) {
    return text.left(1).toUpper() + text.mid(1);
}

QString renderModeTitle(RenderMode mode) {
    const std::array titles{QObject::tr("Slices alone"),       QObject::tr("Maximum projection"),
                            QObject::tr("Minimum projection"), QObject::tr("Mean projection"),
                            QObject::tr("Shaded volume"),      QObject::tr("Isosurface")};
    return titles.at(static_cast<std::size_t>(mode));
}

QString slabTitle(RenderMode mode) {
    const std::array titles{QObject::tr("Thin slices"), QObject::tr("Maximum slab"),
                            QObject::tr("Minimum slab"), QObject::tr("Mean slab")};
    return titles.at(static_cast<std::size_t>(mode));
}

QString percentText(double fraction) {
    return QString("%1%").arg(static_cast<int>(100 * fraction));
}

QString coverageText(double fraction) {
    return fraction > 0 ? QObject::tr("approximate · %1 counted").arg(percentText(fraction))
                        : QObject::tr("approximate · from a sample");
}

QString durationText(double milliseconds) {
    if (milliseconds >= 1000) return QString::number(milliseconds / 1000, 'f', 1) + " s";
    if (milliseconds >= 10) return QString::number(milliseconds, 'f', 0) + " ms";
    return QString::number(milliseconds, 'f', milliseconds < 0.1 ? 2 : 1) + " ms";
}

std::pair<double, std::string> inFittingUnit(double volume, std::string unit, int dimensions) {
    for (const std::string_view larger : {"nm", "µm", "mm", "m", "km"}) {
        const double ratio = std::pow(lengthRatio(unit, larger), dimensions);
        if (ratio >= 1 || volume < 1e6 || volume * ratio < 1e-3) continue;
        volume *= ratio;
        unit = larger;
    }
    return {volume, unit};
}

QString unitText(std::string_view unit) {
    static const Pattern power(R"((?<=[A-Za-z])(?:\^|\*\*)?(-?\d)(?![\w.]))");
    static const Pattern celsius(R"((?i)^(deg(rees?)?[_ ]?c(elsius)?|celsius)$)");
    if (unit == "1") return {};
    if (!celsius.matchesIn(unit).empty()) return "°C";
    return qt(power.replacedIn(unitSymbol(unit), [](const Pattern::Match& match) {
        return raisedDigits(qt(match[1])).toStdString();
    }));
}

QString raisedDigits(QString number) {
    for (QChar& digit : number)
        digit = digit.isDigit() ? QString("⁰¹²³⁴⁵⁶⁷⁸⁹").at(digit.digitValue()) : QChar(u'⁻');
    return number;
}

QString textWithin(double value, double width) {
    const double magnitude = std::floor(std::log10(std::abs(value)));
    const double wanted =
        std::fmax(magnitude - std::floor(std::log10(width)) + 4, magnitude < 7 ? magnitude + 1 : 1);
    return qt(toRoundedText(value, static_cast<int>(std::fmin(std::fmax(wanted, 1), 15))));
}

}  // namespace texelscope
