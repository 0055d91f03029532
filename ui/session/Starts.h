#pragma once

#include "core/scene/opening/InitialView.h"
#include "ui/document/Document.h"

namespace texelscope {

/// Keeps what the command line has asked of each listed item, until that item is first shown.
class Starts {
public:
    explicit Starts(Document& document) : m_document(&document) {}

    /// Many items may share one view.
    void set(int id, std::shared_ptr<const InitialView> view) { m_views[id] = std::move(view); }
    void erase(int id) { m_views.erase(id); }
    /// The initial view that an item awaits, or null if it awaits none.
    std::shared_ptr<const InitialView> find(int id) const;

    /// The view for `initialItem`, with the present nodes of the items that its steps read.
    InitialView viewFor(int id) const;
    /// Adds the steps that an item awaits to its stack, and binds the names that they read.
    void addSteps(Item& item) const;
    /// Gives an item its steps ahead of its first sight, for another item that is about to read it.
    void bringStepsForward(int id);

private:
    Document* m_document;
    std::map<int, std::shared_ptr<const InitialView>> m_views;
};

}  // namespace texelscope
