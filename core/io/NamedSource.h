#pragma once

#include "core/base/Timeline.h"
#include "core/io/Format.h"

namespace texelscope {

/// A source that adds the file's name to its reads in the timeline, and to errors that only appear once
/// texels are read.
class NamedSource final : public Source {
public:
    /// Wraps `source`. `reading` identifies the dataset among those of the files, and how it was read.
    NamedSource(std::string name, std::shared_ptr<const Source> source,
                std::shared_ptr<const Provenance> provenance, std::string reading)
        : m_name(std::move(name)), m_source(std::move(source)), m_provenance(std::move(provenance)),
          m_reading(std::move(reading)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        Timeline::timeOnHost({ActivityKind::Read, "reading", std::ssize(out), m_name},
                             [&] { namingFile(m_name, [&] { m_source->read(subresource, region, out); }); });
    }
    std::shared_ptr<const SparseImage> sparse(const Subresource& subresource) const override {
        return namingFile(m_name, [&] { return m_source->sparse(subresource); });
    }
    void prepare(const Task& task) const override {
        Timeline::timeOnHost({ActivityKind::Read, "decoding", 0, m_name},
                             [&] { namingFile(m_name, [&] { m_source->prepare(task); }); });
    }
    bool isSequential() const override { return m_source->isSequential(); }
    Index3 chunkSize() const override { return m_source->chunkSize(); }
    std::string fingerprint() const override {
        return m_provenance->files.empty() ? "" : digestOfStamps(m_provenance->files) + m_reading;
    }

    HostBuffer inMemory(const Subresource& subresource) const override {
        return namingFile(m_name, [&] { return m_source->inMemory(subresource); });
    }

    HostBuffer blocks(const Subresource& subresource) const override {
        return namingFile(m_name, [&] { return m_source->blocks(subresource); });
    }

    HostBuffer blockAt(const Subresource& subresource, const Index3& texel) const override {
        return namingFile(m_name, [&] { return m_source->blockAt(subresource, texel); });
    }

private:
    std::string m_name;
    std::shared_ptr<const Source> m_source;
    std::shared_ptr<const Provenance> m_provenance;
    std::string m_reading;
};

}  // namespace texelscope
