#include "ui/menus/Menus.h"

#include "core/view/export/Export.h"
#include "ui/dialogs/FileDialogs.h"

#include <QMenu>

namespace texelscope {
namespace {

/// From the least to the greatest value of the channels that the range applies to.
ValueRange rangeIn(const Item& item, const Measurer::Reading& reading) {
    ValueRange range{std::nan(""), std::nan("")};
    for (std::size_t index = 0; const ChannelStatistics& found : reading.statistics)
        if (std::ranges::count(item.rangedChannels(), reading.question.channels[index++]) > 0)
            range = {std::fmin(range.low, toDouble(found.minimum)),
                     std::fmax(range.high, toDouble(found.maximum))};
    return range;
}

void takeRangeFromRegion(Workbench& bench) {
    const ValueRange range =
        rangeIn(*bench.document.current(), *bench.measurer.readingOf(*bench.measurer.selected()));
    if (range.width() > 0)
        bench.document.edit([&](ViewState& view) { view.tone().setRange(range); });
    else
        bench.messages.post(
            {Severity::Notice,
             Actions::tr("The region does not hold two different values, so it has no range.")});
}

void exportTable(Workbench& bench, QWidget& window, const QString& ending, const CsvTable& table) {
    if (bench.document.current() == nullptr) return;
    askForFileToSave(bench, &window, Actions::tr("Export as CSV"),
                     fileStemOf(*bench.document.current()) + ending, "csv",
                     [&bench, table](const std::filesystem::path& path) {
                         bench.exporter.exportFile(path, [table, path](const Task&) {
                             writeCsv(table, path);
                             return Warnings();
                         });
                     });
}

}  // namespace

void addMeasuringTools(Actions& actions, QMenu& menu, Workbench& bench) {
    actions.tools().addSeparator();
    using enum Measurement::Kind;
    using Tool = std::optional<Measurement::Kind>;
    for (auto [spec, tool] : std::initializer_list<std::pair<Actions::Spec, Tool>>{
             {{Actions::tr("&Navigate"), Qt::Key_V, "cursor"}, std::nullopt},
             {{Actions::tr("&Ruler and Line Profile"), Qt::Key_U, "rulers"}, Ruler},
             {{Actions::tr("&Angle"), Actions::tr("Shift+U"), "triangle"}, Angle},
             {{Actions::tr("&Box Region"), Qt::Key_Q, "bounding-box"}, Box},
             {{Actions::tr("&Ellipsoid Region"), Actions::tr("Shift+Q"), "circle"}, Ellipsoid}}) {
        spec.enabled = anyItem;
        spec.checked = [&bench, tool = tool](const Item&) {
            return bench.measurer.tool() == tool && !bench.painter.tool();
        };
        actions.add(menu, spec, [&bench, tool = tool] {
            bench.painter.setTool(std::nullopt);
            bench.measurer.setTool(tool);
            bench.document.editItem([&](Item& item) {
                if (tool) arrange(item, Arrangement::Single);
                if (tool && item.view.framing.soleAxis == volumePane) item.view.framing.soleAxis.reset();
            });
        });
    }
}

MeasureActions addMeasuring(Actions& actions, QMenu& menu, Workbench& bench, QWidget& window) {
    Measurer& measurer = bench.measurer;

    menu.addSeparator();
    const auto hasRegion = [&](const Item&) {
        const Measurement* const selected = measurer.selected();
        return selected != nullptr && selected->isRegion() && measurer.readingOf(*selected) != nullptr;
    };
    const auto hasRuler = [&](const Item&) {
        return measurer.selected() != nullptr && measurer.selected()->kind == Measurement::Kind::Ruler;
    };
    const auto exporter = [&](const QString& ending) {
        return std::bind_front(exportTable, std::ref(bench), std::ref(window), ending);
    };
    return {actions.add(menu, {Actions::tr("Take the Ran&ge from the Region"), {}, {}, hasRegion},
                        [&] { takeRangeFromRegion(bench); }),
            actions.add(
                menu,
                {Actions::tr("&Crop to the Region, as a New Item"),
                 {},
                 {},
                 [=](const Item& item) { return item.hasFile() && hasRegion(item); }},
                [&] { bench.loader.openPart(areaOf(*bench.document.current(), *measurer.selected()).box); }),
            actions.add(menu, {Actions::tr("Export the &Profile…"), {}, {}, hasRuler},
                        [&, save = exporter("-profile")] { measurer.tabulateProfile(save); }),
            actions.add(menu,
                        {Actions::tr("&Delete the Measurement"),
                         Qt::Key_Delete,
                         {},
                         [&](const Item&) { return measurer.selected() != nullptr; }},
                        [&] { measurer.removeSelected(); }),
            actions.add(menu,
                        {Actions::tr("Export &Measurements…"),
                         {},
                         {},
                         [](const Item& item) { return !item.work.measurements.empty(); }},
                        [&, save = exporter("-measurements")] { measurer.tabulateAll(save); }),
            actions.add(menu,
                        {Actions::tr("Export the Values over &Time…"),
                         {},
                         {},
                         [](const Item& item) { return item.dataset->layout.frames > 1; }},
                        [&, save = exporter("-over-time")] {
                            bench.timeCourse.read(
                                [save](const TimeCourse::Course& course) { save(course.table()); });
                        })};
}

}  // namespace texelscope
