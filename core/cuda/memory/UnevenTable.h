#pragma once

#include <algorithm>
#include <vector>

#include "core/cuda/memory/Buffer.h"
#include "core/data/geometry/UnevenAxes.h"

namespace texelscope::cuda {

/// Keeps the table of an uneven grid on the device, for the kernels that are queued next.
class UnevenTable {
public:
    UnevenTable(const Stream& stream, std::string owner)
        : m_stream(&stream), m_onDevice(stream, std::move(owner)) {}

    /// Points a conversion at a copy of its table on the device.
    void upload(UnevenAxes& axes) {
        if (axes.isEven()) return;
        if (!std::ranges::equal(axes.table(), m_uploaded)) {
            m_uploaded.clear();
            std::vector<float> table(axes.table().begin(), axes.table().end());
            const BufferView deviceCopy = m_onDevice.resize(std::ssize(std::as_bytes(axes.table())));
            copyAsync({table.data(), deviceCopy.size()}, deviceCopy, *m_stream);
            m_uploaded = std::move(table);
        }
        axes.centres = m_onDevice.view().as<float>().data();
    }

private:
    const Stream* m_stream;
    DeviceBuffer m_onDevice;
    std::vector<float> m_uploaded;
};

}  // namespace texelscope::cuda
