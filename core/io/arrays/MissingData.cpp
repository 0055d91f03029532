#include "core/io/arrays/MissingData.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace texelscope {
namespace {

/// Stores one number in place of all that are missing.
class FilledSource final : public Source {
public:
    FilledSource(const Dataset& dataset, MissingData missing)
        : m_source(dataset.source), m_type(dataset.layout.image.type), m_fill(dataset.fill.value_or(NAN)),
          m_missing(std::move(missing)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        m_source->read(subresource, region, out);
        tbb::parallel_for(
            tbb::blocked_range<std::int64_t>(0, std::ssize(out) / bytesOf(m_type), 1 << 16),
            [&](const auto& range) {
                visitScalar(m_type, [&]<class T>() { fill<T>(out.data(), range.begin(), range.end()); });
            });
    }

    Index3 chunkSize() const override { return m_source->chunkSize(); }

private:
    template <class T>
    void fill(std::byte* scalars, std::int64_t begin, std::int64_t end) const {
        const Arithmetic<T> stored = saturatedCast<T>(m_fill);
        for (std::int64_t index = begin; index < end; ++index) {
            const auto number = static_cast<double>(loadScalar<T>(scalars, index));
            if (number < m_missing.valid.low || number > m_missing.valid.high ||
                std::ranges::find(m_missing.marks, number) != m_missing.marks.end())
                storeScalar<T>(scalars, index, stored);
        }
    }

    std::shared_ptr<const Source> m_source;
    ScalarType m_type;
    double m_fill;
    MissingData m_missing;
};

/// Rounds a number to a float type's precision. A file may give a float's special numbers with more digits
/// than the float has.
double roundedToFloats(double number, ScalarType type) {
    if (!isFloat(type) || type == ScalarType::Float64 || std::abs(number) > 1.000001 * rangeOfType(type).high)
        return number;
    const auto single = static_cast<float>(std::clamp(number, rangeOfType(type).low, rangeOfType(type).high));
    return type == ScalarType::Float16 ? static_cast<float>(Half(single)) : single;
}

/// One end of the valid range, as a stored number. Packed integers may have their range in floats, which is
/// then a range of the unpacked values.
std::optional<double> validLimit(const Attributes& attributes, const Dataset& dataset, std::size_t end,
                                 bool& reverses) {
    const Attribute& range = attributeOf(attributes, "valid_range");
    const bool isPair = numbersOf(range).size() == 2;
    const Attribute& given = isPair ? range : attributeOf(attributes, end == 0 ? "valid_min" : "valid_max");
    const std::vector<double> numbers = numbersOf(given);
    if (numbers.empty() || std::isnan(numbers[isPair ? end : 0])) return std::nullopt;
    const double limit = numbers[isPair ? end : 0];
    const Rescale& rescale = dataset.rescale;
    if (!given.hasFloats || rescale.isIdentity() || isFloat(dataset.layout.image.type)) return limit;
    reverses = rescale.slope < 0;
    return std::rint((limit - rescale.intercept) / rescale.slope);
}

}  // namespace

MissingData MissingData::of(const Attributes& attributes, const Dataset& dataset, bool wraps) {
    const ScalarTraits& type = traitsOf(dataset.layout.image.type);
    const auto wrapped = [&](double number) {
        return number < 0 ? number + std::ldexp(1, 8 * type.bytes) : number;
    };
    MissingData missing;
    for (const char* name : {"_FillValue", "missing_value"})
        for (const double mark : numbersOf(attributeOf(attributes, name)))
            missing.marks.push_back(type.kind == ScalarKind::Unsigned ? wrapped(mark) : mark);

    bool reverses = false;
    std::optional<double> low = validLimit(attributes, dataset, 0, reverses);
    std::optional<double> high = validLimit(attributes, dataset, 1, reverses);
    if (reverses) std::swap(low, high);
    ValueRange valid{low.value_or(-HUGE_VAL), high.value_or(HUGE_VAL)};
    if (wraps && high && *high < 0) valid = {low ? wrapped(*low) : valid.low, wrapped(*high)};
    if (valid.low < valid.high) missing.valid = valid;
    return missing;
}

void MissingData::applyTo(Dataset& dataset) const {
    constexpr std::size_t mostMarks = 256;
    const ScalarType type = dataset.layout.image.type;
    const ValueRange whole = rangeOfType(type);
    MissingData own{.valid = {roundedToFloats(valid.low, type), roundedToFloats(valid.high, type)}};
    if (marks.size() > mostMarks) throw BadData("it has more missing values than the limit of 256.");
    for (const double given : marks) {
        const double mark = roundedToFloats(given, type);
        const bool canOccur =
            (mark >= whole.low && mark <= whole.high && (isFloat(type) || std::trunc(mark) == mark)) ||
            (isFloat(type) && std::isinf(mark));
        if (canOccur && std::ranges::count(own.marks, mark) == 0) own.marks.push_back(mark);
    }
    const bool hasRange = own.valid.low > whole.low || own.valid.high < whole.high;
    if (!own.marks.empty())
        dataset.fill = own.marks.front();
    else if (hasRange && !isFloat(type))
        dataset.fill = own.valid.low > whole.low ? whole.low : whole.high;
    if (hasRange || own.marks.size() > 1)
        dataset.source = std::make_shared<FilledSource>(dataset, std::move(own));
}

std::optional<double> netCdfDefaultFill(ScalarType type) {
    if (bytesOf(type) == 1 || type == ScalarType::Float16) return std::nullopt;
    if (isFloat(type)) return 9.9692099683868690e+36;
    // The fill values of 64-bit types are a little nearer to zero, but a double cannot show the difference.
    return traitsOf(type).kind == ScalarKind::Signed ? rangeOfType(type).low + 1 : rangeOfType(type).high;
}

bool containsNumber(ScalarType type, Bytes scalars, double number) {
    return visitScalar(type, [&]<class T>() {
        for (std::int64_t index = 0; index < std::ssize(scalars) / bytesOf(type); ++index)
            if (static_cast<double>(loadScalar<T>(scalars.data(), index)) == number) return true;
        return false;
    });
}

ValueRange rangeOfType(ScalarType type) {
    return visitScalar(type, []<class T>() {
        const auto highest = static_cast<double>(std::numeric_limits<T>::max());
        return ValueRange{
            std::is_integral_v<T> ? static_cast<double>(std::numeric_limits<T>::min()) : -highest, highest};
    });
}

}  // namespace texelscope
