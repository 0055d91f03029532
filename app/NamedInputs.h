#pragma once

#include "core/data/sources/Selection.h"
#include "core/io/Open.h"

#include <functional>

namespace texelscope {

struct FilePlace {
    std::filesystem::path path;
    std::optional<std::string> dataset;
};

/// Reads FILE or FILE#DATASET. Both may hold a #, so the file is the longest start of the text that exists.
FilePlace filePlaceOf(const std::string& text);

/// An image that --with has named, cut to go with the main input.
struct NamedInput {
    std::string name;
    std::filesystem::path path;
    /// The options, the dataset's name and the selection with which the window gets `part` out of the file.
    OpenOptions options;
    std::string dataset;
    Selection selection;
    std::shared_ptr<const Dataset> part;
    Warnings warnings;
};

/// The main input of a run, as far as the other inputs follow it.
struct MainInput {
    /// The file whose name replaces {name}. Without --each there is none.
    std::optional<std::filesystem::path> namesake;
    OpenOptions options;
    const Dataset* whole = nullptr;
    Selection selection;
    /// Opens the main input's dataset again, with other options.
    std::function<Dataset(const OpenOptions&)> reopen;
};

/// The arguments of --with, and the files that they have opened.
class NamedInputs {
public:
    /// Takes NAME=FILE or NAME=FILE#DATASET. Throws Error for a name that is bad or taken.
    void add(const std::string& argument);
    bool empty() const { return m_entries.empty(); }

    /// Opens every named file, unless the previous main input has needed the same one. Throws FileError.
    std::vector<NamedInput> open(const MainInput& main);
    /// The files that the opened inputs are read from.
    std::vector<std::filesystem::path> files() const;
    /// The paths that the arguments with {name} stand for, beside one input of --each.
    std::vector<std::filesystem::path> namesakesOf(const std::filesystem::path& input) const;
    /// Whether a dataset serves every input of --each, so that its texels are worth keeping in memory.
    bool isShared(const Dataset& dataset) const;

private:
    struct Opened {
        OpenOptions options;
        std::shared_ptr<const Dataset> dataset;
    };
    struct Entry {
        std::string name;
        /// FILE or FILE#DATASET, as it was typed.
        std::string pattern;
        /// The pattern as it was last opened, with {name} replaced.
        std::string place;
        /// The dataset at `place`, once for each set of options that has been tried.
        std::vector<Opened> opened;
    };

    static Opened openWith(Entry& entry, const OpenOptions& options);
    static Opened openLike(Entry& entry, const MainInput& main);

    std::vector<Entry> m_entries;
};

}  // namespace texelscope
