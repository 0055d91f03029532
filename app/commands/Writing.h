#pragma once

#include "app/Invocation.h"
#include "core/io/Save.h"

namespace texelscope {

/// The options and the state that the commands which write a dataset share.
struct WritingInvocation : Invocation {
    /// Lists IN and OUT, then `more`, then the options for writing and the shared options.
    Options withWritingOptions(const Options& more);

    /// The options in `saving`, with the other inputs of --each and --with as files to spare.
    SaveOptions saveOptions() const;

    std::filesystem::path target;
    SaveOptions saving;
};

}  // namespace texelscope
