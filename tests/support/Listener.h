#pragma once

#include "core/engine/Engine.h"
#include "core/link/LinkService.h"
#include "core/link/Server.h"
#include "tests/support/Registry.h"

namespace texelscope::test {

/// The window's end of the live link, without a window.
struct Listener {
    explicit Listener(const EngineOptions& options = engineOptions()) : engine(options) {}

    Engine engine;
    LinkService service{engine, [] {}};
    Server server{ListeningSocket::claim(linkSocketPath()), std::bind_front(&LinkService::serve, &service)};
};

}  // namespace texelscope::test
