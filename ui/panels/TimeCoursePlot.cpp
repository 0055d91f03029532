#include "ui/panels/TimeCoursePlot.h"

#include "core/engine/analysis/Description.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

namespace texelscope {

TimeCoursePlot::TimeCoursePlot(Document& document, TimeCourse& timeCourse, QAction& exportAction)
    : m_document(&document), m_timeCourse(&timeCourse), m_title(quietLabel()),
      m_plot(new Plot(tr("Values over time"),
                      tr("The value under the crosshair in each frame. Click to go to one"))) {
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 6);
    column->setSpacing(2);
    column->addWidget(row({{m_title, 1}, {toolButton(exportAction, "box-arrow-up"), 0}}));
    column->addWidget(m_plot);
    connect(m_plot, &Plot::picked, this, [&](double frame) {
        document.edit([&](ViewState& view) { view.subresource.frame = std::llround(frame); });
    });
    connect(&timeCourse, &TimeCourse::changed, this, &TimeCoursePlot::showCourse);
    connect(&document, &Document::changed, this, &TimeCoursePlot::showFrame);
    hide();
}

void TimeCoursePlot::showCourse() {
    const std::optional<TimeCourse::Course>& course = m_timeCourse->course();
    std::vector<Plot::Series> all;
    QStringList names;
    for (const int channel : course ? course->question.channels : std::vector<int>()) {
        const std::vector<Number>& values = course->values[all.size()];
        const bool isAlone = course->values.size() == 1;
        Plot::Series series{isAlone ? theme().accent : axisColours.at(all.size() % 3),
                            {0, static_cast<double>(values.size() - 1)}};
        for (const Number& value : values) series.values.push_back(toDouble(value));
        if (!isAlone) names << qt(course->question.image.described().channelNames.at(channel));
        all.push_back(std::move(series));
    }
    m_title->setText(names.isEmpty() ? tr("The crosshair's value over time")
                                     : tr("%1 over time").arg(names.join(", ")));
    m_plot->showSteps(std::move(all),
                      [node = course ? course->question.image.node : nullptr](std::int64_t frame) {
                          return qt(frameNameOf(node->description(), frame));
                      });
}

void TimeCoursePlot::showFrame() {
    const Item* const item = m_document->current();
    setVisible(item != nullptr && item->dataset->layout.frames > 1);
    if (item != nullptr) m_plot->mark(static_cast<double>(item->view.subresource.frame));
}

}  // namespace texelscope
