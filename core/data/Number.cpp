#include "core/data/Number.h"

#include "core/data/VisitScalar.h"

#include <fmt/core.h>

#include <cmath>

namespace texelscope {

Number loadNumber(ScalarType type, const std::byte* scalar) {
    return visitScalar(type, [&]<class T>() { return numberOf(loadScalar<T>(scalar, 0)); });
}

Number numberOfType(ScalarType type, double value) {
    return visitScalar(type, [&]<class T>() { return numberOf(static_cast<Arithmetic<T>>(value)); });
}

double toDouble(const Number& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

std::string toRoundedText(double number, int digits) {
    return std::isfinite(number) ? fmt::format("{:.{}g}", number, digits) : toText(number);
}

std::string toText(const Number& number) {
    const double approximate = toDouble(number);
    if (std::isnan(approximate)) return "NaN";
    if (std::isinf(approximate)) return approximate > 0 ? "+Inf" : "-Inf";
    return std::visit([](auto value) { return fmt::format("{}", value); }, number);
}

}  // namespace texelscope
