#include "app/commands/Viewing.h"

namespace texelscope {

std::vector<NamedInput> ViewingInvocation::openOthers(const Dataset& whole) {
    // A view cuts out only a region and channels. The frame, layer and face only say where the view starts.
    const Selection cut{.level = selection.region ? selection.level : std::nullopt,
                        .region = selection.region,
                        .channels = selection.channels};
    std::vector<NamedInput> others = openNamedInputs(whole, cut);
    view.others.clear();
    for (const NamedInput& other : others)
        view.others.push_back(
            {other.name,
             other.path,
             {.options = other.options, .dataset = other.dataset, .selection = other.selection}});
    return others;
}

Options ViewingInvocation::withViewingOptions(Options more) {

    std::ranges::move(lookOptions(), std::back_inserter(more));
    const Options own{
        filterOption(view.steps),
        {.name = "--overlay",
         .placeholder = "FILE[#DATASET]",
         .help = "An image, a mask or labels to lay over the first file. Repeat it for more",
         .take =
             [this](const std::string& text) {
                 const auto [path, name] = filePlaceOf(text);
                 view.overlays.push_back({.path = path, .opening = {.dataset = name}});
             },
         .repeats = true},
        withOption(),
    };
    more.insert(more.end(), own.begin(), own.end());
    return withSharedOptions(std::move(more));
}

}  // namespace texelscope
