#include "core/cpu/filters/HostOperations.h"
#include "core/cpu/filters/Rows.h"
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

/// Projects onto one channel of a part of a row of the result.
class RowProjector {
public:
    RowProjector(const Projection& projection, const OperationArgs& job)
        : m_projection(&projection), m_job(&job) {}

    void project(const Region& row, int channel) {
        constexpr std::array members{&ProjectionState::value, &ProjectionState::count,
                                     &ProjectionState::spread};
        const int count = m_projection->stateChannels();
        m_states.resize(row.size().x);
        for (int member = 0; member < count && m_job->pass > 0; ++member) {
            read({m_job->out}, (channel * count) + member, row.begin, row.size().x);
            for (std::size_t x = 0; x < m_states.size(); ++x) m_states[x].*members.at(member) = m_values[x];
        }
        const std::int64_t length = m_projection->lengthIn(m_job->in().storage->shape().size);
        if (m_projection->axis == 0)
            addAlongRow(channel, row.begin, length);
        else
            for (std::int64_t index = 0; index < length; ++index)
                addRow(channel, row.begin + (m_projection->step().as<std::int64_t>() * index),
                       m_job->pass == 0 && index == 0);
        for (int member = 0; member < count; ++member)
            write((channel * count) + member, row.begin, std::mem_fn(members.at(member)));
    }

private:
    void read(const Operand& image, int channel, const Index3& first, std::int64_t count) {
        ScalarRun run = ScalarRun::ofChannel(*image.storage, channel, first, count);
        run.type = m_projection->accessType(run.type);
        m_values.resize(count);
        readRun(run, ValueCoding<double>(run.type, image.rescale, run.type), m_values.data());
    }

    void addAlongRow(int channel, const Index3& first, std::int64_t length) {
        read(m_job->in(), channel, first, length);
        const bool isFirst = m_job->pass == 0;
        if (isFirst) m_states.front() = m_projection->begunWith(m_values.front());
        for (const double value : std::span(m_values).subspan(isFirst ? 1 : 0))
            m_projection->add(m_states.front(), value);
    }

    void addRow(int channel, const Index3& first, bool isFirst) {
        read(m_job->in(), channel, first, std::ssize(m_states));
        const Projection projection = *m_projection;
        for (std::size_t x = 0; x < m_states.size(); ++x) {
            if (isFirst)
                m_states[x] = projection.begunWith(m_values[x]);
            else
                projection.add(m_states[x], m_values[x]);
        }
    }

    template <class ValueOf>
    void write(int channel, const Index3& first, const ValueOf& valueOf) {
        ScalarRun run = ScalarRun::ofChannel(*m_job->out, channel, first, std::ssize(m_states));
        run.type = m_projection->accessType(run.type);
        std::ranges::transform(m_states, m_values.begin(), valueOf);
        writeRun(run, ValueCoding<double>(run.type, {}, run.type), m_values.data());
    }

    const Projection* m_projection;
    const OperationArgs* m_job;
    std::vector<ProjectionState> m_states;
    std::vector<double> m_values;
};

}  // namespace

void applyOnHost(const Projection& projection, const OperationArgs& job) {
    const std::vector<Region> rows = splitIntoTiles(job.region, {1024, 1, 1});
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, rows.size()), [&](const auto& range) {
        RowProjector projector(projection, job);
        for (const Region& row : std::span(rows).subspan(range.begin(), range.size())) {
            job.task.throwIfCancelled();
            for (int channel = 0; channel < job.in().storage->shape().channels; ++channel)
                projector.project(row, channel);
        }
    });
}

}  // namespace texelscope
