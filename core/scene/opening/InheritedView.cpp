#include "core/scene/opening/InheritedView.h"

namespace texelscope {

void inheritView(Item& item, const Item& listed) {
    item.rangeGroup = listed.rangeGroup;
    item.showsOriginal = listed.showsOriginal;
    const Work own = std::exchange(item.work, listed.work);
    const ImageShape& before = listed.original->layout.image;
    const ImageShape& now = item.original->layout.image;
    if (listed.ready && before.type == now.type && before.channels == now.channels) {
        // A file that has been read again has been looked at anew for labels, unless it is painted on.
        const bool keepsKind = item.isLive() || !listed.work.painting.isEmpty();
        const std::optional<bool> holdsLabels = (keepsKind ? listed : item).view.holdsLabels;
        item.view = listed.view;
        item.view.holdsLabels = holdsLabels;
        if (item.isLive() && item.view.subresource.frame == listed.original->layout.frames - 1)
            item.view.subresource.frame = item.original->layout.frames - 1;
    } else {
        item.keepRelationsOf(listed.view);
        // An item that is shown for the first time brings the steps of the command line.
        if (item.ready && !listed.ready && listed.work.stack.empty())
            std::tie(item.work.stack, item.work.bindings) = std::tie(own.stack, own.bindings);
    }
}

}  // namespace texelscope
