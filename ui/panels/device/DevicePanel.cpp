#include "ui/panels/device/DevicePanel.h"

#include "core/base/Text.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FactTable.h"

#include <QThread>

namespace texelscope {
namespace {

constexpr int cpuChoice = -1;

FactTable::Rows rowsOf(const DeviceDescription& device) {
    FactTable::Rows rows{{DevicePanel::tr("GPU %1").arg(device.index)},
                         {DevicePanel::tr("Name"), qt(device.name)}};
    if (!device.obstacle.empty()) rows << QStringList{DevicePanel::tr("Unusable"), qt(device.obstacle)};
    // The first group goes on under the GPU's own heading.
    std::string group = device.properties.empty() ? "" : device.properties.front().group;
    for (const DeviceProperty& property : device.properties) {
        if (std::exchange(group, property.group) != property.group) rows << QStringList{qt(group)};
        rows << QStringList{qt(property.label), qt(property.text())};
    }
    return rows;
}

}  // namespace

DevicePanel::DevicePanel(Hardware& hardware)
    : m_choice(choiceBox(tr("Device"), tr("Where slices, statistics and filters are computed"))),
      m_reason(paragraph()), m_table(new FactTable(tr("Device properties"), {1, 1})) {
    m_reason->setAccessibleName(tr("Why no GPU is used"));
    auto* const top = new QVBoxLayout;
    top->setContentsMargins(3, 4, 8, 0);
    top->addWidget(m_choice);
    top->addWidget(m_reason);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(7, 6, 2, 0);
    column->addLayout(top);
    column->addWidget(m_table, 1);

    connect(&hardware, &Hardware::described, this,
            [this, &hardware] { showState(hardware.state().value_or(Hardware::State())); });
    connect(m_choice, &QComboBox::activated, this, [this, &hardware](int row) {
        if (row == m_rowInUse) return;
        const int device = m_choice->currentData().toInt();
        m_choice->setCurrentIndex(m_rowInUse);  // Until the move has succeeded.
        hardware.use(device == cpuChoice ? std::nullopt : std::optional(device));
    });
}

void DevicePanel::showState(const Hardware::State& state) {
    const DeviceReport& report = state.report;
    m_choice->clear();
    FactTable::Rows rows;
    for (const DeviceDescription& device : report.devices) {
        if (device.obstacle.empty())
            m_choice->addItem(tr("GPU %1: %2").arg(device.index).arg(qt(device.name)), device.index);
        rows << rowsOf(device);
    }
    m_choice->addItem(tr("CPU"), cpuChoice);
    m_rowInUse = m_choice->findData(state.inUse.device.value_or(cpuChoice));
    m_choice->setCurrentIndex(m_rowInUse);

    const std::string& reason = state.whyNotGpu.empty() ? report.reason : state.whyNotGpu;
    m_reason->setVisible(!reason.empty());
    m_reason->setText(tr("%1 Everything runs on the CPU.").arg(qt(reason)));

    const auto version = [](const std::optional<std::string>& text) { return text ? qt(*text) : tr("None"); };
    rows << FactTable::Rows{{tr("CPU")},
                            {tr("Name"), qt(processorName())},
                            {tr("Threads"), QString::number(QThread::idealThreadCount())},
                            {tr("Memory"), qt(formatBytes(hostMemory().total))},
                            {"CUDA"},
                            {tr("Driver version"), version(report.driver)},
                            {tr("Runtime version"), version(report.runtime)}};
    m_table->setRows(rows);
}

}  // namespace texelscope
