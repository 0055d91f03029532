#pragma once

#include "core/backend/objects/Executor.h"

namespace texelscope {

/// Disjoint sets, as trees in which a root is its own parent. Any number of steps may use them at once.
struct Forest {
    /// Finds a root, and halves the path to it.
    ON_EXECUTOR std::uint32_t rootOf(std::uint32_t member) const {
        while (true) {
            const std::uint32_t parent = shared(parents[member]).load();
            if (parent == member) return member;
            const std::uint32_t grandparent = shared(parents[parent]).load();
            if (grandparent == parent) return parent;
            shared(parents[member]).store(grandparent);
            member = grandparent;
        }
    }

    /// Joins two sets under the lesser root, so that the roots do not depend on the order of the joins.
    ON_EXECUTOR void unite(std::uint32_t one, std::uint32_t other) const {
        while (true) {
            one = rootOf(one);
            other = rootOf(other);
            const std::uint32_t greater = std::max(one, other);
            if (one == other || shared(parents[greater]).replace(greater, std::min(one, other)) == greater)
                return;
        }
    }

    std::uint32_t* parents = nullptr;
    std::uint32_t count = 0;
};

/// Makes each member a set of its own.
template <class Executor>
void separate(Executor& executor, const Forest& forest) {
    executor.forEach("starting sets", forest.count,
                     [=] ON_EXECUTOR(std::uint32_t member) { forest.parents[member] = member; });
}

/// Makes each member's root its parent.
template <class Executor>
void flatten(Executor& executor, const Forest& forest) {
    executor.forEach("shortening paths", forest.count,
                     [=] ON_EXECUTOR(std::uint32_t member) { forest.rootOf(member); });
    // Halving writes to other members, and so could undo what they have found.
    executor.forEach("finding roots", forest.count, [=] ON_EXECUTOR(std::uint32_t member) {
        std::uint32_t root = member;
        for (std::uint32_t next = 0; (next = shared(forest.parents[root]).load()) != root;) root = next;
        shared(forest.parents[member]).store(root);
    });
}

}  // namespace texelscope
