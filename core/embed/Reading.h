#pragma once

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/data/sources/Selection.h"
#include "core/embed/Inputs.h"
#include "core/io/Open.h"
#include "core/io/formats/raw/Raw.h"

#include <fmt/format.h>

namespace texelscope::embed {

inline Option indexOption(const std::string& name, std::optional<std::int64_t>& target) {
    return {.name = name, .take = [&target](const std::string& text) { target = parseCount(text, "it"); }};
}

/// The settings that say how a file is read, and which part of it.
struct Reading {
    Options options() {
        return {
            {.name = "--dataset", .take = [this](const std::string& text) { dataset = text; }},
            {.name = "--region",
             .take = [this](const std::string& text) { selection.region = parseRegion(text); }},
            {.name = "--channels", .take = [this](const std::string& text) { selection.channels = text; }},
            indexOption("--frame", selection.frame),
            indexOption("--layer", selection.layer),
            indexOption("--face", selection.face),
            indexOption("--level", selection.level),
            {.name = "--axes", .take = [this](const std::string& text) { opening.axes = lowercased(text); }},
            {.name = "--as-frames", .take = [this](const std::string&) { opening.asFrames = true; }},
            {.name = "--raw",
             .take = [this](const std::string& text) { opening.raw = {parseRawShape(text)}; }}};
    }

    const Dataset& chosenIn(Contents& contents) const {
        if (dataset) {
            contents.addFieldNamed(*dataset);
            return contents.datasets[contents.indexOf(*dataset)];
        }
        if (const std::vector<std::string> names = contents.unrelatedNames(); !names.empty())
            throw BadData(
                fmt::format("the folder holds several unrelated datasets: {}. Choose one with dataset=NAME.",
                            listOfNames(names)));
        return contents.datasets[contents.preferred()];
    }

    std::optional<std::string> dataset;
    OpenOptions opening;
    Selection selection;
};

}  // namespace texelscope::embed
