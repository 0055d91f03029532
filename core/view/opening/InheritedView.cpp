#include "core/view/opening/InheritedView.h"

namespace texelscope {

void inheritView(Item& item, const Item& listed) {
    item.rangeGroup = listed.rangeGroup;
    const ImageShape& before = listed.original->layout.image;
    const ImageShape& now = item.original->layout.image;
    if (listed.ready && before.type == now.type && before.channels == now.channels) {
        // A file that has been read again has been looked at anew for labels.
        const std::optional<bool> holdsLabels = (item.isLive() ? listed : item).view.holdsLabels;
        item.view = listed.view;
        item.view.holdsLabels = holdsLabels;
        if (item.isLive() && item.view.subresource.frame == listed.original->layout.frames - 1)
            item.view.subresource.frame = item.original->layout.frames - 1;
    } else {
        // An item that is shown for the first time brings the steps of the command line.
        const ViewState own = item.view;
        item.keepWorkOf(listed.view);
        if (item.ready && !listed.ready && listed.view.stack.empty())
            std::tie(item.view.stack, item.view.bindings) = std::tie(own.stack, own.bindings);
    }
}

}  // namespace texelscope
