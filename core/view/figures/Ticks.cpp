#include "core/view/figures/Ticks.h"
#include "core/view/Wording.h"
#include <QStringList>
#include <QtMath>

namespace texelscope {
namespace {

QString withMinus(QString number) {
    return number.replace('-', u'−');
}

double stepOfTicks(double least, Ticks::Measure measure) {
    if (measure == Ticks::Measure::Whole) least = std::max(least, 1.0);
    for (const double degrees : {10, 15, 20, 30, 45, 60, 90})
        if (measure >= Ticks::Measure::Longitude && least > 5 && degrees >= least) return degrees;
    const double decade = std::pow(10, std::floor(std::log10(least)));
    for (const double multiple : {1, 2, 5})
        if (multiple * decade >= least * (1 - 1e-9)) return multiple * decade;
    return 10 * decade;
}

QString degreesText(double degrees, int decimals, Ticks::Measure measure) {
    const bool isLongitude = measure == Ticks::Measure::Longitude;
    if (isLongitude) degrees = std::remainder(degrees, 360);
    QString number = QString::number(std::abs(degrees), 'f', decimals) + "°";
    if (degrees == 0 || std::abs(degrees) == 180) return number;
    return number + (isLongitude ? "WE" : "SN")[degrees > 0 ? 1 : 0];
}

}  // namespace

Ticks Ticks::within(const ValueRange& range, int most, Measure measure) {
    const double step = stepOfTicks(range.width() / std::max(most, 2), measure);
    const double largest = std::max(-range.low, range.high);
    Ticks ticks;
    // A range that is too narrow for its doubles has no round values.
    if (!std::isnormal(step) || largest / step > 1e15) return ticks;
    const int exponent =
        measure == Measure::Real && (largest >= 1e6 || largest < 1e-3) ? qFloor(std::log10(largest)) : 0;
    if (exponent != 0) ticks.factor = "× 10" + raisedDigits(QString::number(exponent));
    const int decimals = std::max(exponent - qFloor(std::log10(step) + 1e-9), 0);
    constexpr double slack = 1e-6;
    for (auto count = std::llround(std::ceil((range.low / step) - slack));
         static_cast<double>(count) <= (range.high / step) + slack; ++count) {
        const double value = ticks.values.emplace_back(static_cast<double>(count) * step);
        ticks.labels << (measure >= Measure::Longitude
                             ? degreesText(value, decimals, measure)
                             : withMinus(QString::number(value / std::pow(10, exponent), 'f', decimals)));
    }
    return ticks;
}

Ticks Ticks::of(const ToneMapping& tone, int most) {
    const ValueRange decades{std::log10(tone.range.low), std::log10(tone.range.high)};
    if (!tone.isLogarithmic || decades.width() < 1) return within(tone.range, most);
    Ticks ticks;
    if (decades.width() >= 2.5) {
        for (const double power : within(decades, most, Measure::Whole).values) {
            ticks.values.push_back(std::pow(10, power));
            ticks.labels << "10" + raisedDigits(QString::number(power));
        }
        return ticks;
    }
    for (int power = qFloor(decades.low); power <= decades.high; ++power)
        for (const double multiple : {1, 2, 5}) {
            const double value = multiple * std::pow(10, power);
            if (value < tone.range.low * 0.999999 || value > tone.range.high * 1.000001) continue;
            ticks.values.push_back(value);
            ticks.labels << withMinus(QString::number(value));
        }
    return ticks;
}

}  // namespace texelscope
