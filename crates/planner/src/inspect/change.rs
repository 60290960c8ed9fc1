//! How the listeners of a Gateway or a ListenerSet differ from their plan.

use crate::k8s::{Listener, ObjectName};

/// One difference in the listeners, which are told apart by name.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Change {
    Added(Listener),
    Changed {
        before: Listener,
        after: Listener,
    },
    Removed(Listener),
    /// Their order is all that differs.
    Reordered,
}

/// One of the companion's ListenerSets, as it is stored and as it is planned. Either has no
/// listeners if there is no such ListenerSet.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the comment above covers them")]
pub struct SetPreview<'a> {
    pub id: &'a ObjectName,
    pub before: &'a [Listener],
    pub listeners: &'a [Listener],
}

impl Change {
    pub(super) fn between(old: &[Listener], new: &[Listener]) -> Vec<Self> {
        // A manifest can have one name twice, so each old listener is paired at most once.
        let (mut unpaired, mut changes) = (Vec::from_iter(old), Vec::new());
        for after in new {
            let same = unpaired.iter().position(|before| *before == after);
            let namesake =
                same.or_else(|| unpaired.iter().position(|it| it.name() == after.name()));
            changes.extend(match namesake.map(|index| unpaired.remove(index)) {
                None => Some(Self::Added(after.clone())),
                Some(before) if before == after => None,
                Some(before) => {
                    Some(Self::Changed { before: before.clone(), after: after.clone() })
                }
            });
        }
        changes.extend(unpaired.into_iter().cloned().map(Self::Removed));
        if changes.is_empty() && new != old {
            changes.push(Self::Reordered);
        }
        changes
    }
}

impl SetPreview<'_> {
    /// Empty if the stored listeners stay exactly as they are.
    pub fn changes(&self) -> Vec<Change> {
        Change::between(self.before, self.listeners)
    }
}
