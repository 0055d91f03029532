#pragma once

#include "core/engine/graph/ImageRequest.h"

#include <mutex>

namespace texelscope {

class Engine;

/// One image that a running program has shown. While it is in the back end's memory alone, the next live
/// array may overwrite it. Once it has a copy on the host it never changes. Safe to use from any thread.
class LiveImage {
public:
    LiveImage(Engine& engine, const ImageShape& shape) : m_engine(&engine), m_shape(shape) {}
    LiveImage(const LiveImage&) = delete;
    LiveImage& operator=(const LiveImage&) = delete;
    ~LiveImage();

    /// Reads a region. Without a copy on the host, this asks the worker, which must then not be waiting for
    /// this thread.
    void read(const Region& region, WritableBytes out) const;
    HostBuffer inMemory() const;

    bool isOnHost() const { return hostCopy().source != nullptr; }
    void setHostCopy(std::shared_ptr<const Source> source, const Subresource& place = {});

    /// Whether the image's only copy was on a GPU that has failed.
    bool isLost() const { return m_isLost; }
    void markLost() { m_isLost = true; }

private:
    struct HostCopy {
        std::shared_ptr<const Source> source;
        Subresource place;
    };

    HostCopy hostCopy() const;

    Engine* m_engine;
    ImageShape m_shape;
    mutable std::mutex m_mutex;
    HostCopy m_host;
    std::atomic<bool> m_isLost = false;
};

/// One version of an item that a running program shows. Versions share the images that they have in common.
class LiveSource final : public Source {
public:
    /// The images of a version, with layers varying fastest.
    using Images = std::vector<std::shared_ptr<LiveImage>>;

    LiveSource(std::string name, Images images, std::int64_t layers)
        : m_name(std::move(name)), m_images(std::move(images)), m_layers(layers) {}

    /// The live source of a dataset, or null if the dataset is not live.
    static const LiveSource* of(const Dataset& dataset) {
        return dynamic_cast<const LiveSource*>(dataset.source.get());
    }

    const std::string& name() const { return m_name; }
    const Images& images() const { return m_images; }
    const std::shared_ptr<LiveImage>& imageAt(const Subresource& place) const {
        return m_images.at((place.frame * m_layers) + place.layer);
    }
    bool isLost() const;

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override;
    HostBuffer inMemory(const Subresource& subresource) const override {
        return imageAt(subresource)->inMemory();
    }

private:
    std::string m_name;
    Images m_images;
    std::int64_t m_layers;
};

/// The live sources that an image is made from, or compared with.
std::vector<const LiveSource*> liveSourcesOf(const ImageRequest& request);

}  // namespace texelscope
