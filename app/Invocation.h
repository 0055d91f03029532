#pragma once

#include "app/Command.h"
#include "core/data/Selection.h"
#include "core/engine/Engine.h"
#include "core/io/Open.h"

namespace texelscope {

/// What the options that every command shares have said.
class Invocation {
public:
    /// A command's own options, followed by the shared ones, which write into this.
    Options withSharedOptions(Options own);

    /// The argument that names the input.
    Option fileArgument(std::string name = "FILE");

    /// Throws Error if the options contradict each other.
    OpenOptions openOptions() const;

    /// Opens the input and prints its warnings.
    Contents openContents() const;
    const Dataset& chooseFrom(const Contents& contents) const;

    /// The chosen part of a dataset. Frames, layers, faces and levels that are not chosen stay.
    Dataset partOf(const Dataset& whole) const;
    Dataset openPart() const { return partOf(chooseFrom(openContents())); }

    /// The first image of that part.
    ImageRequest openImage() const { return {.dataset = std::make_shared<const Dataset>(openPart())}; }

    /// Runs `work` with an engine. Unless a GPU was asked for, one that has no room even for bricks gives way
    /// to the CPU.
    void withEngine(const std::function<void(Engine&)>& work) const;

    std::filesystem::path file;
    bool json = false;
    std::optional<std::string> dataset;
    Selection selection;
    EngineOptions engine;

private:
    Options selectionOptions();
    Options readingOptions();
    Options engineOptions();

    OpenOptions m_open;
    std::optional<ImageShape> m_rawShape;
    std::optional<std::int64_t> m_rawOffset;
    std::optional<bool> m_rawBigEndian;
};

}  // namespace texelscope
