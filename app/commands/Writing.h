#pragma once

#include "app/Invocation.h"
#include "core/io/Save.h"

namespace texelscope {

/// What the commands that write a dataset share.
struct WritingInvocation : Invocation {
    /// IN and OUT, then `more`, then the options for writing and the shared ones.
    Options withWritingOptions(const Options& more);

    /// `saving`, which also spares the other inputs of --each.
    SaveOptions saveOptions() const;

    std::filesystem::path target;
    SaveOptions saving;
};

}  // namespace texelscope
