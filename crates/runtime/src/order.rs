//! Stable sorting that is compiled once. The standard library's is compiled for each type and comparison,
//! which made an eighth of the web player's code.

use std::cmp::Ordering;

pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (one, other) in sorting_swaps(items.len(), &|a, b| compare(&items[a], &items[b])) {
        items.swap(one, other);
    }
}

pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

/// In order, and each once.
pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    sort_by(&mut items, T::cmp);
    items.dedup();
    items
}

fn sorting_swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..count).all(|index| compare(index - 1, index).is_le()) {
        return swaps;
    }
    // For each place, where its item is now.
    let mut sources = Vec::from_iter(0..count);
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for start in 0..count {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_gives_the_order_of_the_standard_stable_sort() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut items = Vec::from_iter((0..rng.usize(..80)).map(|index| (rng.u8(..12), index)));
            let mut expected = items.clone();
            expected.sort_by_key(|&(key, _)| key);
            super::sort_by_key(&mut items, |&(key, _)| key);
            assert_eq!(items, expected);
        }
    }
}
