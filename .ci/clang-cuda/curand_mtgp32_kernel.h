#pragma once

// clang 19 includes this header, which the compiler's packages do not have. Nothing here uses it.
