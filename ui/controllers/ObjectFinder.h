#pragma once

#include "core/scene/items/ObjectListing.h"
#include "ui/document/Cursor.h"
#include "ui/document/Jobs.h"
#include <QTimer>

namespace texelscope {

/// Keeps the table of the objects on screen up to date, and which of them are selected.
class ObjectFinder : public QObject {
    Q_OBJECT

public:
    ObjectFinder(Document& document, Cursor& cursor, Jobs& jobs);

    /// While a step is edited, this is the table of the edit before. Null if there is none yet.
    const std::shared_ptr<const ObjectListing>& listing() const { return m_listing; }
    /// Whether that table is of the images on screen.
    bool isCurrent() const { return m_listing && m_subject && m_listing->images == m_subject->images; }
    /// Why there is no table, or none with the chosen values. Empty if nothing is wrong.
    const QString& fault() const { return m_fault; }
    const ListingChoice& choice() const { return m_choice; }
    void choose(const std::function<void(ListingChoice&)>& change);

    /// A flag for each of the table's rows.
    const std::vector<bool>& selected() const { return m_selected; }
    std::size_t selectedCount() const { return m_selectedCount; }
    void select(const std::function<bool(std::size_t row)>& isSelected);
    /// Moves the crosshair to an object.
    void goTo(std::size_t row);

    /// Objects are only measured while their table is in sight, or colours them.
    void setWanted(bool wanted);
    /// While the table is held, it stays as it is, however the labels change.
    void setHeld(bool held);
    /// Whether the labels keep changing, as they do while a slider is dragged.
    bool isBusy() const { return m_quickEdits >= busyEdits; }
    /// Measures again, although the images are the same.
    void restart();

Q_SIGNALS:
    void changed();
    void selectionChanged();
    void busyChanged();
    /// The user has clicked on an object in a view.
    void picked(std::size_t row);

private:
    static constexpr int busyEdits = 6;

    struct Subject {
        bool operator==(const Subject&) const = default;

        int itemId = 0;
        MeasuredImages images;
        /// The chosen mask as labels, with values that are 1 in the objects.
        std::optional<MeasuredImages> covering;
    };

    std::optional<Subject> subjectOf(const Item& item, QString& fault) const;
    void follow();
    void noteEdit();
    void measure(const Subject& subject, bool letsRunningFinish);
    void list(const MeasuredImages& images, const std::shared_ptr<const ObjectTable>& table,
              std::optional<double> share);
    void take(std::shared_ptr<const ObjectListing> listing);
    void pickAtCrosshair(bool adds);

    Document* m_document;
    Jobs* m_jobs;
    bool m_wanted = false;
    bool m_isHeld = false;
    /// Runs for a moment after each change of the labels.
    QTimer m_lull;
    int m_quickEdits = 0;

    std::optional<Subject> m_subject;
    /// How long the last table took to measure.
    double m_milliseconds = 0;
    ListingChoice m_choice;
    std::shared_ptr<const ObjectListing> m_listing;
    QString m_fault;
    /// The fault of the chosen items, which measuring again does not mend.
    QString m_faultOfChoice;
    std::vector<bool> m_selected;
    std::size_t m_selectedCount = 0;
};

}  // namespace texelscope
