#include "core/view/looks/ColourMaps.h"

#include "core/base/Errors.h"
#include "core/base/Text.h"

#include <QFile>
#include <fmt/format.h>

#include <map>

namespace texelscope {
namespace {

struct ColourMap {
    std::string name;
    QByteArray hex;
};

const ColourMap& findColourMap(std::string_view name) {
    static const auto byLowerCase = [] {
        QFile file(":/colourmaps.txt");
        file.open(QIODevice::ReadOnly);
        std::map<std::string, ColourMap> maps;
        while (!file.atEnd()) {
            const QList<QByteArray> words = file.readLine().split(' ');
            maps[words[0].toLower().toStdString()] = {words[0].toStdString(), words[1]};
        }
        maps["grey"] = maps["gray"];
        maps["grey_r"] = maps["gray_r"];
        return maps;
    }();
    const auto found = byLowerCase.find(lowercased(name));
    if (found == byLowerCase.end())
        throw Error(fmt::format("\"{}\" is not one of matplotlib's colour maps. Try {}.", name,
                                fmt::join(offeredColourMaps, ", ")));
    return found->second;
}

}  // namespace

std::string knownColourMap(std::string_view name) {
    return findColourMap(name).name;
}

QImage colourMapImage(std::string_view name) {
    return colourMapImage(name, std::identity());
}

QImage colourMapImage(std::string_view name, const std::function<double(double)>& curve) {
    const QByteArray colours = QByteArray::fromHex(findColourMap(name).hex);
    QImage image(256, 1, QImage::Format_RGBA8888);
    for (qsizetype x = 0; x < image.width(); ++x) {
        const auto entry =
            static_cast<qsizetype>(std::min(256 * curve((static_cast<double>(x) + 0.5) / 256), 255.0));
        std::copy_n(colours.begin() + (4 * entry), 4, image.bits() + (4 * x));
    }
    return image;
}

}  // namespace texelscope
