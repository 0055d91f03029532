#pragma once

#include "core/engine/graph/Node.h"

namespace texelscope {

/// An estimate of some work, by which a command decides whether starting a GPU is worth its time.
struct Workload {
    /// The work of making every image of a node.
    static Workload of(const SharedNode& node);
    /// The work of going through every scalar of a dataset, at so many nanoseconds of one core for each.
    static Workload ofPass(const Dataset& dataset, double nanoseconds);
    static Workload needingGpu() { return {HUGE_VAL}; }

    Workload operator+(const Workload& other) const {
        return {coreSeconds + other.coreSeconds, bytes + other.bytes};
    }
    Workload operator*(double count) const { return {coreSeconds * count, bytes * count}; }

    /// Whether a GPU would finish sooner than so many cores, although it must first be started.
    bool paysOnGpu(int cores) const;

    /// The time that one core of the CPU back end would take.
    double coreSeconds = 0;
    /// The bytes that would go to a GPU and back.
    double bytes = 0;
};

}  // namespace texelscope
