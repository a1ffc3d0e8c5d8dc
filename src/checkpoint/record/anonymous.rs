//! Numbers in place of the names of hosts and cards, for what is published.

use std::collections::HashMap;

use super::{Records, RunInfo, RunRecord};

const HOST: &str = "host#";
const CARD: &str = "card#";

/// Whether a host's name is one of those numbers. No real name has that sign.
pub(crate) fn is_numbered(host: &str) -> bool {
    host.starts_with(HOST)
}

fn number<K: Eq + std::hash::Hash>(numbers: &mut HashMap<K, usize>, key: K) -> usize {
    let next = numbers.len() + 1;
    *numbers.entry(key).or_insert(next)
}

impl RunInfo {
    pub(super) fn names_its_host(&self) -> bool {
        self.host.as_deref().is_some_and(|host| !is_numbered(host))
    }
}

impl Records {
    /// Numbers the hosts and the cards in the order of their first runs, and leaves out the jobs.
    /// Runs that were on one host or one card still are.
    pub(crate) fn number_machines(&mut self) {
        let mut runs = Vec::from_iter(self.runs.values_mut());
        runs.sort_by_key(|run| run.info.order());
        let has_numbers = runs.iter().any(|run| run.info.host.as_deref().is_some_and(is_numbered));
        let (mut hosts, mut cards) = (HashMap::new(), HashMap::new());
        for RunRecord { details, info, .. } in runs {
            let Some(details) = details else { continue };
            // Beside earlier numbers, a new one would claim another host, which it need not be.
            let host = info.host.clone().filter(|host| is_numbered(host) == has_numbers);
            let host = host.map(|host| format!("host={HOST}{}", number(&mut hosts, host)));
            let card =
                info.card().map(|(host, address)| (host.map(str::to_owned), address.to_owned()));
            let card = card.map(|card| format!("address={CARD}{}", number(&mut cards, card)));
            let (words, cpu) = details.split_at(details.find(" cpu=").unwrap_or(details.len()));
            let is_private =
                |word: &str| ["host=", "job=", "address="].iter().any(|key| word.starts_with(key));
            let public = words.split(' ').filter(|word| !is_private(word)).map(str::to_owned);
            *details = Vec::from_iter(public.chain(card).chain(host)).join(" ") + cpu;
            *info = RunInfo::parse(details);
        }
    }
}
