//! The claims that win or lose together.

use std::collections::BTreeMap;

use super::placement::Placement;

/// On the shared listener the data plane serves whatever a Secret has, so all claims for a place
/// there with that Secret are one lot. Any other claim is a lot of its own.
#[derive(Default)]
pub(super) struct SecretGroup<'a> {
    pub wishes: Vec<Placement<'a>>,
    /// The other claims with that Secret. The refusal of one sinks this lot, but each is heard
    /// in its own turn, and neither gains nor loses by this one.
    pub beside: Vec<Placement<'a>>,
}

impl<'a> SecretGroup<'a> {
    /// In the order of their first claims.
    pub fn all(wishes: Vec<Placement<'a>>) -> impl Iterator<Item = Self> {
        let sharing = wishes.iter().enumerate().rev().filter(|(_, wish)| wish.shares_secret());
        let firsts: BTreeMap<_, _> =
            sharing.map(|(place, it)| (it.claim.by.secret, place)).collect();
        let mut lots = BTreeMap::<_, Self>::new();
        for (place, wish) in wishes.into_iter().enumerate() {
            let place = match firsts.get(wish.claim.by.secret) {
                Some(&first) if wish.shares_secret() => first,
                Some(&first) => {
                    lots.entry(first).or_default().beside.push(wish.clone());
                    place
                }
                None => place,
            };
            lots.entry(place).or_default().wishes.push(wish);
        }
        lots.into_values()
    }
}
